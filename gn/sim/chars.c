/* The characteristics of tokens. One that remembers more than its value holds a history object in place of it. */
#include "gn/sim/chars.h"
#include "gn/sim/failure.h"
#include "gn/sim/state.h"

#include <stdlib.h>

/** A ring, once it is as long as its limit. */
typedef struct history {
    gni_object object;
    gn_value *items;
    size_t count, capacity;
    size_t limit, oldest;
} history;

/** Where a characteristic is kept: in a cell, or else under its name in the token's record. */
typedef struct slot {
    gn_key cell;
    const gni_string *name;
} slot;

static void mark_history(gni_heap *heap, gni_object *object)
{
    const history *past = (history *)object;
    for (size_t i = 0; i < past->count; i++)
        gni_heap_mark(heap, past->items[i]);
}

static void release_history(gni_object *object)
{
    free(((history *)object)->items);
}

static const gni_class history_class = {.name = "a history", .mark = mark_history, .release = release_history};

static history *as_history(gn_value stored)
{
    bool is_history =
        gni_tag_of(stored) == GNI_TAG_OBJECT && ((gni_object *)gni_address(stored))->type == &history_class;
    return is_history ? gni_address(stored) : NULL;
}

static size_t remembered_count(gn_value stored)
{
    const history *past = as_history(stored);
    return past != NULL ? past->count : !gni_same(stored, GNI_ABSENT);
}

/** Counting from the oldest. */
static gn_value remembered(gn_value stored, size_t index)
{
    const history *past = as_history(stored);
    if (past == NULL)
        return stored;
    index += past->oldest;
    return past->items[index < past->count ? index : index - past->count];
}

static gn_value current(gn_value stored)
{
    return remembered(stored, remembered_count(stored) - 1);
}

static bool remember(gni_heap *heap, history *past, gn_value value)
{
    if (past->count == past->limit) {
        past->items[past->oldest] = value;
        past->oldest = past->oldest + 1 < past->count ? past->oldest + 1 : 0;
        return true;
    }
    if (past->count == past->capacity &&
        !gni_heap_grow(heap, &past->object, &past->items, &past->capacity, past->count + 1, sizeof value))
        return false;
    past->items[past->count++] = value;
    return true;
}

static gn_value with_history(gni_heap *heap, gn_value stored, size_t limit)
{
    history *past = limit > 1 ? gni_heap_alloc(heap, &history_class, sizeof *past) : NULL;
    if (past == NULL)
        return current(stored);
    past->limit = limit;
    for (size_t i = 0; i < remembered_count(stored); i++)
        if (!remember(heap, past, remembered(stored, i)))
            return GNI_NULL;
    return gni_pointer(GNI_TAG_OBJECT, past);
}

static gn_value copy_stored(gni_heap *heap, gn_value stored, gni_copy_mode mode)
{
    if (as_history(stored) == NULL)
        return gni_value_copy(heap, stored, mode);
    gn_value copy = with_history(heap, stored, as_history(stored)->limit);
    history *past = as_history(copy);
    if (past == NULL)
        return GNI_NULL;
    for (size_t i = 0; i < past->count; i++)
        past->items[i] = gni_value_copy(heap, past->items[i], mode);
    return copy;
}

static slot slot_of_key(const gn_sim *sim, gn_key key)
{
    return (slot){key < sim->pool.cell_count ? key : GN_NO_INDEX, sim->host.net->scripts.keys.items[key]};
}

static gn_key cell_named(const gn_sim *sim, const char *name, size_t length)
{
    gn_key key = gni_map_find(&sim->host.net->scripts.key_names, name, length);
    return key < sim->pool.cell_count ? key : GN_NO_INDEX;
}

static slot slot_named(const gn_sim *sim, const gni_string *name)
{
    return (slot){cell_named(sim, name->text, name->length), name};
}

static const gni_record *record_of(const gn_token *token)
{
    return token->extra != NULL ? token->extra->chars : NULL;
}

/** What readers and writers of a characteristic know it by. */
static const void *address_of(const gn_token *token, gn_key cell)
{
    return cell != GN_NO_INDEX ? (const void *)&token->cells[cell] : &token->extra;
}

static gn_value load_text(const gn_sim *sim, const gn_token *token, gn_key cell, const char *name, size_t length)
{
    gni_note_token_read(sim, token, address_of(token, cell));
    if (cell != GN_NO_INDEX)
        return token->cells[cell];
    return record_of(token) != NULL ? gni_record_get(record_of(token), name, length) : GNI_ABSENT;
}

static gn_value load(const gn_sim *sim, const gn_token *token, slot where)
{
    return load_text(sim, token, where.cell, where.name->text, where.name->length);
}

static gn_value load_by_name(const gn_sim *sim, const gn_token *token, const char *name)
{
    size_t length = strlen(name);
    return load_text(sim, token, cell_named(sim, name, length), name, length);
}

static void store(gn_sim *sim, gn_token *token, slot where, gn_value stored)
{
    gni_note_token_write(sim, token, address_of(token, where.cell));
    if (where.cell != GN_NO_INDEX) {
        token->cells[where.cell] = stored;
        return;
    }
    gni_token_extra *extra = gni_token_extra_of(sim, token);
    if (extra != NULL && (extra->chars != NULL || (extra->chars = gni_record_create(&sim->host.heap)) != NULL))
        gni_record_set(&sim->host.heap, extra->chars, where.name, stored);
}

static void assign(gn_sim *sim, gn_token *token, slot where, gn_value value)
{
    gni_value_escapes(value);
    history *past = gni_same(value, GNI_ABSENT) ? NULL : as_history(load(sim, token, where));
    if (past == NULL) {
        store(sim, token, where, value);
        return;
    }
    gni_note_token_write(sim, token, address_of(token, where.cell));
    remember(&sim->host.heap, past, value);
}

/** Steps through the characteristics that a token has, as they are stored. */
static bool next_stored(const gn_sim *sim, const gn_token *token, size_t *cursor, slot *where, gn_value *stored)
{
    size_t cells = sim->pool.cell_count;
    const gni_record *record = record_of(token);
    while (*cursor < cells + (record != NULL ? record->count : 0)) {
        size_t index = (*cursor)++;
        *where =
            index < cells ? slot_of_key(sim, (gn_key)index) : (slot){GN_NO_INDEX, record->items[index - cells].name};
        *stored = index < cells ? load(sim, token, *where) : record->items[index - cells].value;
        if (!gni_same(*stored, GNI_ABSENT))
            return true;
    }
    return false;
}

void gni_chars_copy(gn_sim *sim, gn_token *copy, const gn_token *original)
{
    gni_heap *heap = &sim->host.heap;
    if (sim->pool.payload_room > 0)
        memcpy(gni_token_payload(sim, copy), gni_token_payload(sim, original), sim->pool.payload_room);
    for (size_t cell = 0; cell < sim->pool.cell_count; cell++) {
        gn_value value = original->cells[cell];
        copy->cells[cell] = gni_tag_of(value) > GNI_TAG_STRING ? copy_stored(heap, value, GNI_COPY_WITHIN) : value;
    }
    const gni_record *record = record_of(original);
    for (size_t i = 0; record != NULL && i < record->count; i++)
        store(sim, copy, (slot){GN_NO_INDEX, record->items[i].name},
              copy_stored(heap, record->items[i].value, GNI_COPY_WITHIN));
}

void gni_chars_absorb(gn_sim *sim, gn_token *absorber, const gn_token *newcomer)
{
    slot where;
    gn_value stored;
    for (size_t cursor = 0; next_stored(sim, newcomer, &cursor, &where, &stored);) {
        if (gni_same(load(sim, absorber, where), GNI_ABSENT))
            store(sim, absorber, where, stored);
        else
            assign(sim, absorber, where, current(stored));
    }
}

gn_value gni_token_get_key(gn_sim *sim, const gn_token *token, gn_key key)
{
    return current(load(sim, token, slot_of_key(sim, key)));
}

void gni_token_set_key(gn_sim *sim, gn_token *token, gn_key key, gn_value value)
{
    assign(sim, token, slot_of_key(sim, key), value);
}

gn_value gni_token_get_named(gn_sim *sim, const gn_token *token, const gni_string *name)
{
    return current(load(sim, token, slot_named(sim, name)));
}

void gni_token_set_named(gn_sim *sim, gn_token *token, const gni_string *name, gn_value value)
{
    assign(sim, token, slot_named(sim, name), value);
}

void gni_token_set_history(gn_sim *sim, gn_token *token, const gni_string *name, size_t limit)
{
    slot where = slot_named(sim, name);
    gn_value stored = load(sim, token, where);
    if (!gni_same(stored, GNI_ABSENT))
        store(sim, token, where, with_history(&sim->host.heap, stored, limit));
}

void gni_token_rename_char(gn_sim *sim, gn_token *token, const gni_string *name, const gni_string *new_name)
{
    gn_value stored = load(sim, token, slot_named(sim, name));
    store(sim, token, slot_named(sim, name), GNI_ABSENT);
    store(sim, token, slot_named(sim, new_name), stored);
}

gn_token *gni_token_declare(gn_sim *sim, const char *id, const gni_initial_char *chars, size_t count)
{
    gn_token *token = gni_token_create(sim, id);
    for (const gni_initial_char *initial = chars; token != NULL && count-- > 0; initial++) {
        gni_token_set_key(sim, token, initial->key, gni_value_copy(&sim->host.heap, initial->value, GNI_COPY_WITHIN));
        if (initial->history > 1)
            gni_token_set_history(sim, token, sim->host.net->scripts.keys.items[initial->key], initial->history);
    }
    return token;
}

gn_token *gn_sim_place_chars(gn_sim *sim, gn_index place, bool create)
{
    gni_place_state *state = gni_place_state_at(sim, place);
    if (state == NULL)
        return NULL;
    const gn_place_spec *spec = &state->model->spec;
    if (state->own_chars == NULL && (create || spec->char_count > 0))
        state->own_chars = gni_token_declare(sim, spec->id, state->model->chars, spec->char_count);
    return state->own_chars;
}

static gn_value visible(gn_value stored)
{
    return gni_same(stored, GNI_ABSENT) ? gn_none() : current(stored);
}

gn_value gn_token_get(gn_sim *sim, const gn_token *token, const char *name)
{
    return visible(load_by_name(sim, token, name));
}

static const gni_string *string_for(gn_sim *sim, const char *name)
{
    gn_key key = gn_net_find_key(sim->host.net, name);
    return key != GN_NO_INDEX ? sim->host.net->scripts.keys.items[key]
                              : gni_string_create(&sim->host.heap, name, strlen(name));
}

void gn_token_set(gn_sim *sim, gn_token *token, const char *name, gn_value value)
{
    const gni_string *string = string_for(sim, name);
    if (string != NULL)
        gni_token_set_named(sim, token, string, value);
}

static bool is_key(gn_sim *sim, gn_key key)
{
    if (key >= sim->host.net->scripts.keys.count)
        gni_sim_fail(sim, GN_ERR_ARGUMENT, "the net has no key number %u", key);
    return key < sim->host.net->scripts.keys.count;
}

double gn_token_number(gn_sim *sim, const gn_token *token, gn_key key)
{
    gn_value value = GNI_LIKELY(key < sim->pool.cell_count) ? gni_token_get_cell(sim, token, key)
                     : is_key(sim, key)                     ? gni_token_get_key(sim, token, key)
                                                            : gni_number(0);
    if (GNI_LIKELY(gni_is_number(value)))
        return gni_as_number(value);
    const char *name = sim->host.net->scripts.keys.items[key]->text;
    if (gni_same(value, GNI_ABSENT))
        gni_sim_fail(sim, GN_ERR_RUN, "the token has no characteristic '%s'", name);
    else
        gni_sim_fail(sim, GN_ERR_RUN, "characteristic '%s' is %s, not a number", name, gni_describe(value));
    return 0;
}

void gn_token_set_number(gn_sim *sim, gn_token *token, gn_key key, double number)
{
    if (GNI_LIKELY(key < sim->pool.cell_count))
        gni_token_set_cell(sim, token, key, gn_number(number));
    else if (is_key(sim, key))
        gni_token_set_key(sim, token, key, gn_number(number));
}

size_t gni_token_history_count(gn_sim *sim, const gn_token *token, const char *name)
{
    return remembered_count(load_by_name(sim, token, name));
}

gn_value gni_token_history_at(gn_sim *sim, const gn_token *token, const char *name, size_t index)
{
    gn_value stored = load_by_name(sim, token, name);
    return index < remembered_count(stored) ? remembered(stored, index) : GNI_UNDEFINED;
}

gn_value gn_token_history(gn_sim *sim, const gn_token *token, const char *name)
{
    gn_value stored = load_by_name(sim, token, name);
    gni_array *array = gni_array_create(&sim->host.heap, remembered_count(stored));
    if (array == NULL)
        return gn_none();
    for (; array->count < remembered_count(stored); array->count++)
        array->items[array->count] = remembered(stored, array->count);
    return gni_pointer(GNI_TAG_ARRAY, array);
}

bool gn_token_next_char(const gn_sim *sim, const gn_token *token, size_t *cursor, gn_char *out)
{
    slot where;
    gn_value stored;
    gni_note_token_read(sim, token, address_of(token, GN_NO_INDEX));
    if (!next_stored(sim, token, cursor, &where, &stored))
        return false;
    *out = (gn_char){where.name->text, current(stored)};
    return true;
}

void gni_chars_transfer(gn_sim *from_sim, const gn_token *from, gn_sim *to_sim, gn_token *to)
{
    gn_char next;
    for (size_t cursor = 0; gn_token_next_char(from_sim, from, &cursor, &next);) {
        /* A handle means nothing in another run, and a value that has not changed must not go into the history again.
         */
        gn_type type = gn_value_type(next.value);
        if (type == GN_NONE || (type != GN_HANDLE && !gni_equal(next.value, gn_token_get(to_sim, to, next.name))))
            gn_token_set(to_sim, to, next.name, gni_value_copy(&to_sim->host.heap, next.value, GNI_COPY_ACROSS));
    }
}

void gni_chars_carry(gn_sim *from_sim, const gn_token *from, gn_sim *to_sim, gn_token *to)
{
    gni_heap *heap = &to_sim->host.heap;
    slot where;
    gn_value stored;
    for (size_t cursor = 0; next_stored(from_sim, from, &cursor, &where, &stored);) {
        const gni_string *name = string_for(to_sim, where.name->text);
        if (name != NULL && gn_value_type(current(stored)) != GN_HANDLE)
            store(to_sim, to, slot_named(to_sim, name), copy_stored(heap, stored, GNI_COPY_ACROSS));
    }
}
