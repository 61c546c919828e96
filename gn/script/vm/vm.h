/* The state of a run's scripts. */
#ifndef GN_SCRIPT_VM_VM_H
#define GN_SCRIPT_VM_VM_H

#include "gn/script/vm/host.h"
#include "gn/script/vm/program.h"

enum {
    GNI_STACK_SIZE = 1 << 18,
    GNI_MAX_CALL_DEPTH = 10000,
    GNI_BOOKMARKS = 4,
    GNI_BYTES_PER_STEP = 16, /* Bulk work on text is charged at this rate, and on vectors a step for each item. */
};

typedef struct gni_global {
    gn_value value;
    bool watched;
} gni_global;

/** Where a character was last found in a text that is not all ASCII. The next is likely to be near. */
typedef struct gni_bookmark {
    const char *text;
    size_t position, offset;
} gni_bookmark;

/** A variable that closures share. */
typedef struct gni_box {
    gni_object object;
    gn_value value;
} gni_box;

typedef struct gni_closure {
    gni_script_object header;
    const gni_routine *routine;
    size_t count;
    gn_value boxes[];
} gni_closure;

/** Formulas and constant folding use a bare one, with only `heap` and `error`, which runs no instructions. */
struct gni_vm {
    gn_sim *sim;
    gni_heap *heap;
    gn_error *error; /* Its status is GN_OK until there is a failure. */
    const gni_program *program;
    gni_global *globals;
    struct gni_js *js; /* Runs the scripts instead, if the program is one for QuickJS. */

    const gni_instruction *at; /* The last to have called out of the interpreter. NULL while no script runs. */
    gn_value *stack, *top;
    gn_value *reach; /* Every register below it holds a value that the collector can safely look at. */
    unsigned depth;

    int64_t fuel;          /* Steps until the next check on the limit. */
    int64_t fuel_at_entry; /* Less `fuel`, the steps taken in this call from the engine. */
    int64_t fuel_drawn;    /* Less `fuel`, the steps that the parent has not been charged for. */

    uint64_t epoch;               /* Changes whenever tokens may have come or gone. */
    struct gni_listing *listings; /* Lists of tokens made in some epoch: one for each place, and one for the net. */
    gni_bookmark bookmarks[GNI_BOOKMARKS]; /* The latest first. */

    gn_token *global_token;
    gni_text question; /* The name that the last print asked for. */
    bool line_ended;   /* The last print added a line end of its own. */

    gni_vm *parent;                       /* In a sub-net, that of the net that embeds it. */
    GNI_ARRAY(struct gni_model *) models; /* The files that have been loaded as sub-nets. */
};

/** Gives undefined. */
gn_value gni_vm_fail(gni_vm *vm, const char *format, ...) GN_PRINTF(2, 3);

GNI_INLINE bool gni_vm_failed(const gni_vm *vm)
{
    return GNI_UNLIKELY(vm->error->status != GN_OK);
}

/** Counts work towards the limit on steps, which the next loop turn or call then enforces. */
GNI_INLINE void gni_vm_charge(gni_vm *vm, size_t steps)
{
    vm->fuel -= (int64_t)steps;
}

/** What a sub-net's scripts do also counts against the script that steps it. */
void gni_vm_charge_parent(gni_vm *vm);

/** Enforces the limit on steps, and polls. Call it when the fuel has run out. */
void gni_vm_poll(gni_vm *vm);
/** Does that if it is due, and collects if that is. False if the run has failed. */
bool gni_vm_pause(gni_vm *vm);

/** A safe point: every value in use must be in a register or pinned. */
GNI_INLINE bool gni_vm_spend(gni_vm *vm, size_t steps)
{
    gni_vm_charge(vm, steps);
    return GNI_LIKELY(vm->fuel >= 0 && vm->heap->bytes <= vm->heap->threshold && !gni_vm_failed(vm)) ||
           gni_vm_pause(vm);
}

/** Makes the registers below `end` usable, or fails. */
bool gni_vm_extend(gni_vm *vm, gn_value *end);
/** Keeps a value from the collector until the builtin that is running returns. False after a failure. */
bool gni_vm_pin(gni_vm *vm, gn_value value);
/** Calls any function. A safe point. */
gn_value gni_vm_apply(gni_vm *vm, gn_value function, const gn_value *arguments, size_t count);
/** Checks the number of arguments, and calls. */
gn_value gni_call_builtin(gni_vm *vm, const gni_builtin *builtin, gn_value self, const gn_value *arguments,
                          size_t count);

gn_value gni_box_create(gni_vm *vm, gn_value value);
gn_value gni_closure_create(gni_vm *vm, const gni_routine *routine, const gn_value *boxes, size_t count);
/** A source's token, or for GN_NO_INDEX the token Global. */
gn_value gni_vm_declared_token(gni_vm *vm, gn_index source);

/* Every read and write of a vector or a record goes through these. */

GNI_INLINE void *gni_vm_read(const gni_vm *vm, gn_value value)
{
    if (vm->sim != NULL)
        gni_note_object_read(vm->sim, gni_address(value));
    return gni_contents(value);
}

GNI_INLINE void *gni_vm_write_part(gni_vm *vm, gn_value value, uint64_t part)
{
    if (vm->sim != NULL)
        gni_note_object_write(vm->sim, gni_address(value), part);
    return gni_address(value);
}

GNI_INLINE void *gni_vm_write(gni_vm *vm, gn_value value)
{
    return gni_vm_write_part(vm, value, GNI_ANY_PART);
}

#endif
