#include "models/mpp/c/unroll.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SLOTS = 1 << 22 };

/* Into the program's memory. Frees the text. */
static const char *keep_text(mppi_unroller *state, gni_text *text)
{
    const char *kept = text->failed ? NULL : gni_arena_string(&state->listing->program->strings, gni_text_string(text));
    free(text->items);
    return gni_c_allocated(state->source, kept != NULL) ? kept : "";
}

const char *mppi_slot_name(mppi_unroller *state, uint32_t index)
{
    mppi_slot *slot = &state->slots.items[index];
    if (slot->name != NULL)
        return slot->name;
    const mppi_storage *storage = &state->storages.items[slot->storage];
    gni_text name = {0};
    gni_text_add(&name, storage->name);
    for (int level = 0; level < storage->rank; level++)
        gni_text_printf(&name, "[%u]",
                        (index - storage->first) % storage->extents[level] / storage->extents[level + 1]);
    return slot->name = keep_text(state, &name);
}

mppi_value mppi_load(mppi_unroller *state, uint32_t slot)
{
    if (state->slots.items[slot].value.kind == MPPI_UNSET)
        gni_c_refuse(state->source, state->line, "the variable '%.80s' is unset here", mppi_slot_name(state, slot));
    return gni_c_failed(state->source) ? mppi_constant(0) : state->slots.items[slot].value;
}

void mppi_assign(mppi_unroller *state, uint32_t index, mppi_value value)
{
    mppi_slot *slot = &state->slots.items[index];
    mppi_arm *arm = state->arm;
    if (arm != NULL && slot->saved_in != arm->node) {
        gni_c_allocated(state->source, GNI_PUSH(arm->changes, (mppi_change){index, slot->saved_in, slot->value}));
        slot->saved_in = arm->node;
    }
    slot->value = value;
    if (value.kind == MPPI_COMPUTED && state->listing->nodes.items[value.index].name == NULL)
        state->listing->nodes.items[value.index].name = mppi_slot_name(state, index);
}

static int32_t evaluate_known(mppi_unroller *state, const mppi_syntax *node, const char *what, const char *name)
{
    mppi_value value = mppi_evaluate(state, node);
    if (value.kind != MPPI_CONSTANT)
        gni_c_refuse(state->source, node->line,
                     "%s of '%.80s' depends on the input, but must be known once the loops are unrolled", what, name);
    return value.number;
}

uint32_t mppi_locate(mppi_unroller *state, const mppi_syntax *variable)
{
    if (gni_c_failed(state->source))
        return 0;
    const mppi_storage *storage = &state->storages.items[state->storage_of[variable->number]];
    const uint32_t *extent = storage->extents;
    uint32_t slot = storage->first;
    for (const mppi_syntax *index = variable->first; index != NULL; index = index->next, extent++) {
        int32_t at = evaluate_known(state, index, "an index", storage->name);
        if ((uint32_t)at >= extent[0] / extent[1])
            gni_c_refuse(state->source, variable->line, "the index %d is outside '%.80s', which has 0 to %u there", at,
                         storage->name, extent[0] / extent[1] - 1);
        slot += (uint32_t)at * extent[1];
    }
    state->line = variable->line;
    return gni_c_failed(state->source) ? 0 : slot;
}

/* The first of `count` new slots, or 0. */
static uint32_t add_slots(mppi_unroller *state, uint32_t count, mppi_slot like)
{
    size_t first = state->slots.count;
    if (first + count > MOST_SLOTS)
        gni_c_refuse(state->source, state->line, "the variables pass the limit of %d elements", MOST_SLOTS);
    if (gni_c_failed(state->source) || !gni_c_allocated(state->source, GNI_RESERVE(state->slots, first + count)))
        return 0;
    while (state->slots.count < first + count)
        state->slots.items[state->slots.count++] = like;
    return (uint32_t)first;
}

/* Walks the values in braces for the part of `level` that starts at `offset`, and gives the offset after them. Inner
 * braces may be left out, as in C. A storage without slots is only measured. */
static uint64_t fill(mppi_unroller *state, const mppi_storage *storage, const mppi_syntax *braces, int level,
                     uint64_t offset)
{
    uint64_t end = offset + storage->extents[level];
    for (const mppi_syntax *item = braces->first; item != NULL && !gni_c_failed(state->source); item = item->next) {
        int inner = level + (level < storage->rank);
        while (storage->extents[inner] > 1 && offset % storage->extents[inner] != 0)
            inner++;
        if (offset >= end)
            gni_c_refuse(state->source, item->line, "there are more values than '%.80s' has room for", storage->name);
        else if (item->form == MPPI_FORM_BRACES)
            fill(state, storage, item, inner, offset);
        else if (storage->first != 0)
            mppi_assign(state, storage->first + (uint32_t)offset, mppi_evaluate(state, item));
        offset += item->form == MPPI_FORM_BRACES ? storage->extents[inner] : 1;
    }
    return offset;
}

static void measure(mppi_unroller *state, const mppi_syntax *declaration, mppi_storage *storage)
{
    int64_t sizes[MPPI_MAX_RANK] = {0};
    int level = 0;
    for (const mppi_syntax *size = declaration->first; size != NULL; size = size->next)
        sizes[level++] = size->form == MPPI_FORM_OPEN_SIZE ? 0 : evaluate_known(state, size, "the size", storage->name);
    for (storage->extents[level] = 1; level-- > 0 && !gni_c_failed(state->source);) {
        int64_t row = storage->extents[level + 1];
        if (level == 0 && declaration->first->form == MPPI_FORM_OPEN_SIZE && declaration->second != NULL) {
            storage->extents[0] = UINT32_MAX;
            sizes[0] = (int64_t)ceil((double)fill(state, storage, declaration->second, 0, 0) / (double)row);
        }
        if (sizes[level] < 1 || sizes[level] * row > MOST_SLOTS) {
            gni_c_refuse(state->source, declaration->line, "the array '%.80s' must have from 1 to %d elements",
                         storage->name, MOST_SLOTS);
            return;
        }
        storage->extents[level] = (uint32_t)(sizes[level] * row);
    }
}

/* A declaration in a loop uses its slots again, unless its sizes have changed. */
static void bind(mppi_unroller *state, uint32_t *bound, mppi_storage *storage)
{
    const mppi_storage *before = *bound != MPPI_NONE ? &state->storages.items[*bound] : NULL;
    if (before != NULL && memcmp(before->extents, storage->extents, sizeof storage->extents) == 0) {
        storage->first = before->first;
        return;
    }
    *bound = (uint32_t)state->storages.count;
    storage->first = add_slots(state, storage->extents[0], (mppi_slot){{.kind = MPPI_UNSET}, NULL, *bound, MPPI_NONE});
    gni_c_allocated(state->source, GNI_PUSH(state->storages, *storage));
}

void mppi_declare(mppi_unroller *state, const mppi_syntax *declaration)
{
    const mppi_variable *variable = &state->task->variables.items[declaration->number];
    const mppi_syntax *initialiser = declaration->second;
    mppi_storage storage = {.name = variable->name, .rank = variable->rank};
    measure(state, declaration, &storage);
    bind(state, &state->storage_of[declaration->number], &storage);
    if (!mppi_spend(state, storage.extents[0]))
        return;
    bool in_braces = initialiser != NULL && initialiser->form == MPPI_FORM_BRACES;
    mppi_value blank = variable->is_global || in_braces ? mppi_constant(0) : (mppi_value){.kind = MPPI_UNSET};
    for (uint32_t i = 0; i < storage.extents[0]; i++)
        mppi_assign(state, storage.first + i, blank);
    if (in_braces)
        fill(state, &storage, initialiser, 0, 0);
    else if (initialiser != NULL)
        mppi_assign(state, storage.first, mppi_evaluate(state, initialiser));
}

/* `name`, then `name.2` and so on. The count is a variable, so that both arms of an if can read the same input. */
static const char *next_input_name(mppi_unroller *state, const char *name)
{
    uint32_t counter = gni_map_find(&state->counts, name, strlen(name));
    if (counter == GNI_NOT_FOUND) {
        counter = add_slots(state, 1, (mppi_slot){mppi_constant(0), name, MPPI_NONE, MPPI_NONE});
        gni_c_allocated(state->source, gni_map_set(&state->counts, name, strlen(name), counter));
    }
    int32_t count = state->slots.items[counter].value.number + 1;
    mppi_assign(state, counter, mppi_constant(count));
    if (count == 1)
        return name;
    gni_text numbered = {0};
    gni_text_printf(&numbered, "%s.%d", name, count);
    return keep_text(state, &numbered);
}

void mppi_scan(mppi_unroller *state, uint32_t slot)
{
    mpp_program *program = state->listing->program;
    const char *name = next_input_name(state, mppi_slot_name(state, slot));
    uint32_t input = gni_map_find(&state->inputs, name, strlen(name));
    if (input == GNI_NOT_FOUND) {
        input = (uint32_t)program->inputs.count;
        gni_c_allocated(state->source, GNI_PUSH(program->inputs, (mpp_input){name, state->arm != NULL}) &&
                                           gni_map_set(&state->inputs, name, strlen(name), input));
    }
    mppi_assign(state, slot, mppi_add_node(state, (mppi_node){.op = MPP_SCANF, .detail = input}));
}
