/* The life of a run's script state: creation, limits and collection. */
#include "gn/script/vm/vm.h"

#include "base/error.h"
#include "gn/script/library/subnet.h"
#include "gn/script/quickjs/engine.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STEPS_BETWEEN_POLLS = 1 << 19 };

static void refuel(gni_vm *vm)
{
    uint64_t limit = gni_host_of(vm->sim)->options.limits.script_steps;
    int64_t added = (limit < STEPS_BETWEEN_POLLS ? (int64_t)limit : STEPS_BETWEEN_POLLS) - vm->fuel;
    vm->fuel += added;
    vm->fuel_at_entry += added;
    vm->fuel_drawn += added;
}

/* A call from the engine finds its registers ready, and so need not check. */
static gn_value *least_reach(const gni_vm *vm)
{
    return vm->stack + 1 + vm->program->largest_frame;
}

gni_vm *gni_vm_create(gn_sim *sim, const gni_program *program)
{
    gni_vm *vm = calloc(1, sizeof *vm);
    if (vm == NULL)
        return NULL;
    gni_host *host = gni_host_of(sim);
    *vm = (gni_vm){.sim = sim, .heap = &host->heap, .error = &host->failure, .program = program, .epoch = 1};
    vm->parent = gni_subnet_attach(vm);
    vm->top = vm->reach = vm->stack = malloc(GNI_STACK_SIZE * sizeof *vm->stack);
    vm->globals = calloc(program->globals.count + 1, sizeof *vm->globals);
    if (vm->stack == NULL || vm->globals == NULL || (program->source != NULL && (vm->js = gni_js_create(vm)) == NULL)) {
        gni_vm_destroy(vm);
        return NULL;
    }
    for (size_t i = 0; i < program->globals.count; i++)
        vm->globals[i].value = program->globals.items[i].initial;
    gni_vm_extend(vm, least_reach(vm));
    refuel(vm);
    return vm;
}

void gni_vm_destroy(gni_vm *vm)
{
    if (vm == NULL)
        return;
    gni_js_destroy(vm->js);
    gni_subnet_forget_models(vm);
    free(vm->question.items);
    free(vm->listings);
    free(vm->globals);
    free(vm->stack);
    free(vm);
}

bool gni_vm_review_step(gni_vm *vm, bool was_idle)
{
    return gni_js_review_step(vm->js, was_idle);
}

void gni_vm_start(gni_vm *vm)
{
    if (vm->js != NULL)
        gni_js_start(vm->js);
    for (size_t i = 0; i < vm->program->openings.count && !gni_vm_failed(vm); i++)
        gni_vm_call(vm, vm->program->openings.items[i], NULL, NULL);
}

bool gni_vm_locate(const gni_vm *vm, gn_origin *origin, const char **function)
{
    if (vm->js != NULL)
        return gni_js_locate(vm->js, origin, function);
    for (size_t i = 0; vm->at != NULL && i < vm->program->routines.count; i++) {
        const gni_routine *routine = vm->program->routines.items[i];
        if ((uintptr_t)vm->at - (uintptr_t)routine->code >= routine->length * sizeof *routine->code)
            continue;
        if (routine->is_inline)
            return false;
        *origin = (gn_origin){routine->file, vm->at->line};
        *function = routine->name;
        return true;
    }
    return false;
}

gn_value gni_vm_fail(gni_vm *vm, const char *format, ...)
{
    gn_error error;
    va_list arguments;
    va_start(arguments, format);
    gni_vfail_at(&error, GN_ERR_MODEL, (gn_origin){0}, format, arguments);
    va_end(arguments);
    if (vm->sim != NULL)
        gni_sim_fail(vm->sim, GN_ERR_RUN, "%s", error.message);
    else if (!gni_vm_failed(vm))
        *vm->error = error;
    return GNI_UNDEFINED;
}

void gni_vm_charge_parent(gni_vm *vm)
{
    gni_vm_charge(vm->parent, (size_t)(vm->fuel_drawn - vm->fuel));
    vm->fuel_drawn = vm->fuel;
}

static void check_steps(gni_vm *vm)
{
    uint64_t limit = gni_host_of(vm->sim)->options.limits.script_steps;
    for (gni_vm *level = vm; level != NULL; level = level->parent) {
        if ((uint64_t)(level->fuel_at_entry - level->fuel) > limit)
            gni_sim_fail(vm->sim, GN_ERR_LIMIT,
                         "the script has passed the limit of %" PRIu64 " steps; is a loop endless?", limit);
        if (level->parent != NULL)
            gni_vm_charge_parent(level);
    }
}

void gni_vm_poll(gni_vm *vm)
{
    check_steps(vm);
    refuel(vm);
    gni_sim_poll(vm->sim);
}

bool gni_vm_pause(gni_vm *vm)
{
    if (vm->sim == NULL)
        return !gni_vm_failed(vm);
    if (vm->fuel < 0)
        gni_vm_poll(vm);
    if (gni_sim_collection_due(vm->sim) && !gni_vm_failed(vm))
        gni_sim_collect(vm->sim);
    return !gni_vm_failed(vm);
}

bool gni_vm_extend(gni_vm *vm, gn_value *end)
{
    /* The margin lets callers work out the end of the next frame before they ask for it. */
    if (end - vm->stack > GNI_STACK_SIZE - 2 * GNI_MAX_REGISTERS) {
        gni_sim_fail(vm->sim, GN_ERR_LIMIT, "calls are nested too deeply for the stack; is a recursion endless?");
        return false;
    }
    while (vm->reach < end)
        *vm->reach++ = GNI_UNDEFINED;
    return true;
}

bool gni_vm_pin(gni_vm *vm, gn_value value)
{
    if (vm->sim != NULL && !gni_vm_failed(vm) && gni_vm_extend(vm, vm->top + 1))
        *vm->top++ = value;
    return !gni_vm_failed(vm);
}

void gni_vm_mark(gni_vm *vm)
{
    if (vm->js != NULL)
        gni_js_mark(vm->js);
    for (size_t i = 0; i < vm->program->globals.count; i++)
        gni_heap_mark(vm->heap, vm->globals[i].value);
    gni_heap_mark(vm->heap, gni_token_value(vm->global_token));

    /* A register that has not been written yet keeps what an earlier call left there. That is harmless, because every
     * collection either marks it or wipes it; but a token may have gone back to the pool in between. */
    gn_value *top = vm->at != NULL ? vm->top : vm->stack;
    for (const gn_value *value = vm->stack; value < top; value++)
        if (gni_tag_of(*value) != GNI_TAG_TOKEN || ((gn_token *)gni_address(*value))->state != GNI_TOKEN_FREE)
            gni_heap_mark(vm->heap, *value);
    vm->reach = top;
    gni_vm_extend(vm, least_reach(vm));

    vm->epoch++;
    memset(vm->bookmarks, 0, sizeof vm->bookmarks);
}

static void mark_box(gni_heap *heap, gni_object *object)
{
    gni_heap_mark(heap, ((gni_box *)object)->value);
}

gn_value gni_box_create(gni_vm *vm, gn_value value)
{
    static const gni_class type = {.name = "a variable", .mark = mark_box};
    gni_box *box = gni_heap_alloc(vm->heap, &type, sizeof *box);
    gni_value_escapes(value);
    if (box != NULL)
        box->value = value;
    return gni_object_value(GNI_TAG_OBJECT, box);
}

static void mark_closure(gni_heap *heap, gni_object *object)
{
    const gni_closure *closure = (gni_closure *)object;
    for (size_t i = 0; i < closure->count; i++)
        gni_heap_mark(heap, closure->boxes[i]);
}

gn_value gni_closure_create(gni_vm *vm, const gni_routine *routine, const gn_value *boxes, size_t count)
{
    static const gni_class type = {.name = "a function", .mark = mark_closure};
    gni_closure *closure = gni_heap_alloc(vm->heap, &type, sizeof *closure + count * sizeof *boxes);
    if (closure != NULL) {
        closure->header.kind = GNI_KIND_CLOSURE;
        closure->routine = routine;
        closure->count = count;
        memcpy(closure->boxes, boxes, count * sizeof *boxes);
    }
    return gni_object_value(GNI_TAG_OBJECT, closure);
}

gn_value gni_vm_declared_token(gni_vm *vm, gn_index source)
{
    if (source != GN_NO_INDEX)
        return gni_token_value(gni_sim_declared_token(vm->sim, source));
    if (vm->global_token == NULL)
        vm->global_token = gni_token_create(vm->sim, "Global");
    return gni_token_value(vm->global_token);
}
