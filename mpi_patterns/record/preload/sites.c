/* A site is the first return address that lies outside MPI's bindings, together with the one after it.
 *
 * Unwinding the stack takes microseconds, so it is done once for each way of getting here, and notes in which slots of
 * the stack the return addresses lay. A call from the same address at the same depth then only reads those slots. */
#include "mpi_patterns/record/preload/sites.h"

#include "base/compiler.h"
#include "base/map.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum { MOST_FRAMES = 8 };

/* A point on the way up the stack: the slot to read next or, if that is NULL, the end. */
typedef struct step {
    const uintptr_t *slot;
    uintptr_t addresses[2]; /* Of the site and its caller, or 0. */
    uint32_t site;          /* GNI_NOT_FOUND until it is needed. */
    bool is_python;
} step;

typedef struct walk {
    uintptr_t addresses[MOST_FRAMES];
    const uintptr_t *slots[MOST_FRAMES]; /* Where each address but the first lay. */
    int count, bindings;
    const uintptr_t *stack; /* Where the last frame's part of it begins. */
} walk;

static GNI_ARRAY(step) steps;
static gni_map step_numbers; /* By all that was read on the way there. */
static gni_map site_numbers;

typedef struct module {
    uintptr_t sought, base;
    const char *name; /* "" for the program itself, and NULL if the address is in none. */
} module;

static int visit_module(struct dl_phdr_info *loaded, size_t size, void *user)
{
    (void)size;
    module *self = user;
    for (const Elf64_Phdr *part = loaded->dlpi_phdr; part < loaded->dlpi_phdr + loaded->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && self->sought - loaded->dlpi_addr - part->p_vaddr < part->p_memsz)
            *self = (module){self->sought, loaded->dlpi_addr, loaded->dlpi_name};
    return self->name != NULL;
}

/* dladdr would search all of the module's symbols, and wait for any thread that is opening a library. */
static module module_of(uintptr_t address)
{
    module found = {.sought = address};
    dl_iterate_phdr(visit_module, &found);
    return found;
}

static bool lies_in(uintptr_t address, const char *pattern)
{
    const char *name = module_of(address).name;
    return name != NULL && fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static const char BINDINGS[] = "*/libmpi@(_usempi*|_mpifh|?(ch)fort|?(ch|_)cxx)?(-*).so*";
static const char RUNTIMES[] = "*/lib@(c|pthread|gomp|omp).so*", PYTHON[] = "*/mpi4py/*";

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *user)
{
    walk *self = user;
    uintptr_t address = _Unwind_GetIP(frame);
    const uintptr_t *stack = (const uintptr_t *)_Unwind_GetCFA(frame), *slot = stack - 1;
    if (self->stack == NULL) { /* These frames are still ours. */
        self->stack = address == self->addresses[0] ? stack : NULL;
        return _URC_NO_REASON;
    }
    while (slot >= self->stack && *slot != address)
        slot--;
    if (slot < self->stack || self->count == MOST_FRAMES)
        return _URC_END_OF_STACK;
    if (lies_in(self->addresses[self->count - 1], BINDINGS))
        self->bindings = self->count;
    self->addresses[self->count] = address;
    self->slots[self->count++] = slot;
    self->stack = stack;
    return self->count < self->bindings + 2 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static step *set_step(uint64_t key, step value)
{
    uint32_t number = gni_map_find_key(&step_numbers, key);
    if (number == GNI_NOT_FOUND) {
        number = (uint32_t)steps.count;
        if (!rec_allocated(GNI_PUSH(steps, value) && gni_map_set_key(&step_numbers, key, number)))
            return NULL;
    }
    steps.items[number] = value;
    return &steps.items[number];
}

static GNI_COLD step *unwind(const rec_invocation *in, uint64_t key)
{
    walk way = {.addresses = {(uintptr_t)in->return_address}, .count = 1};
    _Unwind_Backtrace(visit_frame, &way);
    for (int i = 1; i < way.count; i++) {
        set_step(key, (step){.slot = way.slots[i]});
        key = rec_mix(key, way.addresses[i]);
    }
    uintptr_t site = way.addresses[way.bindings], caller = way.addresses[way.count - 1];
    bool has_caller = way.count > way.bindings + 1 && !lies_in(caller, RUNTIMES);
    return set_step(key, (step){NULL, {site, has_caller ? caller : 0}, GNI_NOT_FOUND, lies_in(site, PYTHON)});
}

/* NULL without memory. */
static step *last_step(const rec_invocation *in)
{
    /* The invocation lies on the stack, so its address is the depth. */
    uint64_t first = rec_mix(rec_mix(rec_mix(0, in->row), (uintptr_t)in->return_address), (uintptr_t)in);
    uint32_t number;
    for (uint64_t key = first; (number = gni_map_find_key(&step_numbers, key)) != GNI_NOT_FOUND;) {
        step *at = &steps.items[number];
        if (at->slot == NULL)
            return at;
        key = rec_mix(key, *at->slot);
    }
    return unwind(in, first);
}

/* Whether the site is new, and so has to be appended. */
static bool number_site(uint64_t key, uint32_t *number)
{
    *number = gni_map_find_key(&site_numbers, key);
    if (*number != GNI_NOT_FOUND)
        return false;
    *number = (uint32_t)site_numbers.count;
    return rec_allocated(gni_map_set_key(&site_numbers, key, *number));
}

static void append_address(gnmpii_entry_kind kind, const char *function, uintptr_t address)
{
    module home = module_of(address);
    char path[PATH_MAX];
    int programs_errno = errno;
    bool found = home.name != NULL && realpath(*home.name != '\0' ? home.name : "/proc/self/exe", path) != NULL;
    errno = programs_errno;
    /* The return address may belong to the next line; the byte before it is part of the call. */
    address -= 1 + (found ? home.base : 0);
    rec_append((gnmpii_entry){kind, GNMPII_SITE_ADDRESS, .message.bytes = (int64_t)address});
    rec_append_text(function);
    rec_append_text(found ? path : "");
}

static GNI_COLD uint32_t compiled_site(rec_row row, const char *function, const uintptr_t addresses[2])
{
    uint32_t number;
    if (number_site(rec_mix(rec_mix(rec_mix(0, row), addresses[0]), addresses[1]), &number)) {
        append_address(GNMPII_ENTRY_SITE, function, addresses[0]);
        if (addresses[1] != 0)
            append_address(GNMPII_ENTRY_CALLER, "", addresses[1]);
    }
    return number;
}

/* GNI_NOT_FOUND if no Python code is running, as when the interpreter ends. */
static uint32_t python_site(rec_row row, const char *function)
{
    rec_source sources[2];
    rec_unlock();
    int count = rec_python_sources(sources);
    rec_lock();
    uint64_t key = rec_mix(0, row);
    for (int i = 0; i < count; i++)
        key = rec_mix(rec_mix(rec_mix(key, (uintptr_t)sources[i].file), (uintptr_t)sources[i].routine),
                      (uint64_t)sources[i].line);
    uint32_t number = GNI_NOT_FOUND;
    if (count > 0 && number_site(key, &number))
        for (int i = 0; i < count; i++) {
            rec_append((gnmpii_entry){i == 0 ? GNMPII_ENTRY_SITE : GNMPII_ENTRY_CALLER, GNMPII_SITE_SOURCE,
                                      .message.bytes = sources[i].line});
            rec_append_text(i == 0 ? function : "");
            rec_append_text(sources[i].file);
            rec_append_text(sources[i].routine);
        }
    return number;
}

uint32_t rec_site_of(const rec_invocation *in, const char *function)
{
    step *last = last_step(in);
    if (GNI_UNLIKELY(last == NULL))
        return 0;
    if (last->is_python) {
        step copy = *last; /* Another thread may move the steps. */
        uint32_t number = python_site(in->row, function);
        return number != GNI_NOT_FOUND ? number : compiled_site(in->row, function, copy.addresses);
    }
    if (GNI_UNLIKELY(last->site == GNI_NOT_FOUND))
        last->site = compiled_site(in->row, function, last->addresses);
    return last->site;
}
