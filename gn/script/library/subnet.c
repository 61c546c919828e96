/* Running sub-nets. A token that is handed to one stays in its own place, while a proxy runs inside. */
#include "gn/script/library/subnet.h"

#include "gn/script/vm/vm.h"

#include <stdlib.h>

enum {
    MAX_NESTING = 32,
    /* What a run takes beyond its heap: a base, and so much for each part and token. */
    RUN_BYTES = 64 << 10,
    PART_BYTES = 256,
    /* In the parent's steps. */
    START_COST = 2000,
    STEP_COST = 32,
    MOVE_COST = 8,
};

typedef struct guest {
    gn_token *token, *proxy;
    bool held;
} guest;

typedef struct subnet {
    gni_script_object header;
    gni_vm *parent, *child; /* The child is NULL if the sub-net has no scripts. */
    gni_model *model;
    gn_sim *sim;
    size_t charged; /* Bytes that the parent's heap has been told of. */
    bool started;
    GNI_ARRAY(guest) guests;
} subnet;

static void mark_subnet(gni_heap *heap, gni_object *object)
{
    const subnet *self = (subnet *)object;
    for (size_t i = 0; i < self->guests.count; i++)
        gni_heap_mark(heap, gni_token_value(self->guests.items[i].token));
}

static void release_subnet(gni_object *object)
{
    subnet *self = (subnet *)object;
    gn_sim_destroy(self->sim);
    gni_model_close(self->model);
    free(self->guests.items);
}

/* A sub-net's console is its parent's. */

static const gn_console *parent_console(void *user)
{
    return &gni_host_of(((const subnet *)user)->parent->sim)->options.console;
}

static void forward_print(const char *text, size_t length, void *user)
{
    const gn_console *console = parent_console(user);
    if (console->print != NULL)
        console->print(text, length, console->user);
}

static const char *forward_ask(const char *name, const char *current, void *user)
{
    const gn_console *console = parent_console(user);
    return console->ask != NULL ? console->ask(name, current, console->user) : NULL;
}

static bool forward_file(const char *path, void *user)
{
    const gn_console *console = parent_console(user);
    return console->may_use_file == NULL || console->may_use_file(path, console->user);
}

/* An interruption stops the parent when its step ends, so the sub-net must finish what that step asked of it. */
static bool forward_poll(const gn_sim *sim, void *user)
{
    (void)sim;
    gni_sim_poll(((const subnet *)user)->parent->sim);
    return true;
}

gni_vm *gni_subnet_attach(gni_vm *vm)
{
    const gn_console *console = &gni_host_of(vm->sim)->options.console;
    if (console->keep_going != forward_poll)
        return NULL;
    subnet *self = console->user;
    self->child = vm;
    return self->parent;
}

static void copy_chars(gni_vm *vm, gn_sim *from_sim, const gn_token *from, gn_sim *to_sim, gn_token *to)
{
    const gni_heap *heap = &gni_host_of(to_sim)->heap;
    size_t bytes = heap->bytes;
    gni_chars_transfer(from_sim, from, to_sim, to);
    gni_vm_charge(vm, MOVE_COST + (heap->bytes - bytes) / sizeof(gn_value));
}

/* A proxy that leaves the sub-net, or is absorbed there, hands its characteristics back. */
static void watch_proxies(gn_sim *sim, const gn_event *event, void *user)
{
    subnet *self = user;
    if (event->kind != GN_EVENT_LEAVE && event->kind != GN_EVENT_MERGE)
        return;
    gni_vm_charge(self->parent, self->guests.count / 16);
    for (size_t i = 0; i < self->guests.count; i++) {
        guest visitor = self->guests.items[i];
        if (visitor.proxy != event->token)
            continue;
        self->guests.items[i] = self->guests.items[--self->guests.count];
        copy_chars(self->parent, sim, visitor.proxy, self->parent->sim, visitor.token);
        if (visitor.held && gni_token_inside(visitor.token))
            gn_token_release(self->parent->sim, visitor.token);
        return;
    }
}

/* However deep the nesting, the message names only the outermost call and the innermost cause. */
static void pass_failure_on(gni_vm *vm, const gn_error *failure)
{
    if (vm->parent == NULL)
        gni_sim_fail(vm->sim, failure->status, "in a sub-net: %s", failure->message);
    else if (!gni_vm_failed(vm))
        *vm->error = *failure;
}

/* Passes on a failure of the sub-net, and charges the parent for its growth. False after any failure. */
static bool settle(subnet *self)
{
    gni_vm *vm = self->parent;
    const gni_host *host = gni_host_of(self->sim);
    if (gni_sim_failed(self->sim))
        pass_failure_on(vm, &host->failure);
    if (self->child != NULL)
        gni_vm_charge_parent(self->child);
    size_t parts =
        gn_net_place_count(host->net) + gn_net_transition_count(host->net) + gn_sim_statistics(self->sim).tokens;
    size_t bytes = RUN_BYTES + PART_BYTES * parts + host->heap.bytes;
    if (bytes > self->charged && gni_heap_charge(vm->heap, &self->header.object, bytes - self->charged))
        self->charged = bytes;
    return !gni_vm_failed(vm);
}

static bool advance(subnet *self, gn_status (*step)(gn_sim *sim, gn_error *error))
{
    uint64_t moves = gn_sim_statistics(self->sim).moves;
    self->started = true;
    step(self->sim, NULL);
    return settle(self) &&
           gni_vm_spend(self->parent, STEP_COST + MOVE_COST * (gn_sim_statistics(self->sim).moves - moves));
}

static bool create_run(gni_vm *vm, subnet *self)
{
    gn_sim_options options = gni_host_of(vm->sim)->options;
    options.seed = (uint64_t)(gn_sim_uniform(vm->sim) * 0x1p53);
    options.until = INFINITY;
    options.console = (gn_console){forward_print, forward_ask, forward_poll, forward_file, self};
    gn_error error;
    if (gn_sim_create(self->model->net, &options, &self->sim, &error) != GN_OK) {
        gni_sim_fail(vm->sim, error.status, "cannot start the sub-net: %s", error.message);
        return false;
    }
    gn_sim_observe(self->sim, &(gn_observer){.on_event = watch_proxies, .user = self});
    gni_vm_charge(vm, START_COST + gn_net_place_count(self->model->net) * MOVE_COST);
    return settle(self);
}

/* The result is pinned. NULL after a failure. */
static subnet *embed(gni_vm *vm, const char *file)
{
    static const gni_class type = {.name = "a sub-net", .mark = mark_subnet, .release = release_subnet};
    int nesting = 0;
    for (const gni_vm *outer = vm->parent; outer != NULL; outer = outer->parent)
        nesting++;
    if (nesting == MAX_NESTING) {
        gni_sim_fail(vm->sim, GN_ERR_LIMIT, "sub-nets are nested more than %d deep; does one embed itself?",
                     MAX_NESTING);
        return NULL;
    }
    subnet *self = gni_heap_alloc(vm->heap, &type, sizeof *self);
    if (self == NULL)
        return NULL;
    self->header.kind = GNI_KIND_SUBNET;
    self->parent = vm;
    self->model = gni_model_open(vm, file);
    return self->model != NULL && create_run(vm, self) && gni_vm_pin(vm, gni_pointer(GNI_TAG_OBJECT, self)) ? self
                                                                                                            : NULL;
}

static subnet *subnet_argument(const gni_call *call, bool accepts_file)
{
    gn_value argument = call->arguments[0];
    gni_note_flag(call->vm->sim, GNI_HAD_EFFECT);
    if (gni_kind_of(argument) == GNI_KIND_SUBNET)
        return gni_address(argument);
    if (accepts_file && gni_is_text(argument))
        return embed(call->vm, gn_value_text(argument));
    gni_reject(call, accepts_file ? "a sub-net or its file" : "a sub-net from 'gn-embed'", argument);
    return NULL;
}

/* The index of the token among the guests, or their count. */
static size_t find_guest(const subnet *self, const gn_token *token)
{
    size_t i = 0;
    while (i < self->guests.count && self->guests.items[i].token != token)
        i++;
    gni_vm_charge(self->parent, i / 16);
    return i;
}

/* Gives the token that the call hands over, or NULL after a failure. */
static gn_token *hand_over(const gni_call *call, subnet *self, bool holds)
{
    gni_vm *vm = call->vm;
    gn_token *token = gni_token_argument(call, 1);
    const gni_string *id = gni_text_argument(call, 2);
    gn_index place = id != NULL && self != NULL ? gni_find_place_of(vm, self->model->net, id->text) : GN_NO_INDEX;
    /* The first step lets the sub-net's own tokens in, which its functions may rely on. */
    if (token == NULL || place == GN_NO_INDEX || (!self->started && !advance(self, gni_sim_tick)))
        return NULL;
    if (find_guest(self, token) < self->guests.count) {
        gni_vm_fail(vm, "the token '%s' is in that sub-net already", gn_token_id(vm->sim, token));
        return NULL;
    }
    gn_token *proxy = gni_token_create(self->sim, gn_token_id(vm->sim, token));
    if (proxy != NULL && !GNI_PUSH(self->guests, ((guest){token, proxy, holds})))
        gni_sim_fail(vm->sim, GN_ERR_MEMORY, "out of memory");
    if (proxy != NULL && !gni_vm_failed(vm)) {
        gni_value_escapes(gni_token_value(token));
        if (holds && gni_token_inside(token))
            gn_token_hold(vm->sim, token, INFINITY);
        gn_token_set_priority(self->sim, proxy, gn_token_priority(vm->sim, token));
        copy_chars(vm, vm->sim, token, self->sim, proxy);
        gni_token_insert(self->sim, proxy, place, true);
    }
    return settle(self) ? token : NULL;
}

gn_value gni_subnet_embed(const gni_call *call)
{
    return gni_text_argument(call, 0) != NULL ? gni_object_value(GNI_TAG_OBJECT, subnet_argument(call, true))
                                              : GNI_UNDEFINED;
}

gn_value gni_subnet_jump(const gni_call *call)
{
    hand_over(call, subnet_argument(call, false), true);
    return gni_number(0);
}

gn_value gni_subnet_step(const gni_call *call)
{
    subnet *self = subnet_argument(call, false);
    if (self != NULL)
        advance(self, gni_sim_tick);
    return gni_number(0);
}

static void fail_stuck(subnet *self, const gn_token *proxy)
{
    char reason[256];
    gn_token_obstacle(self->sim, proxy, reason, sizeof reason);
    gni_vm_fail(self->parent, "the token never leaves the sub-net %s: it stays in '%s'; %s", self->model->path,
                gn_net_place(self->model->net, gn_token_place(self->sim, proxy))->id, reason);
}

gn_value gni_subnet_invoke(const gni_call *call)
{
    subnet *self = subnet_argument(call, true);
    const gn_token *token = hand_over(call, self, false);
    for (bool stopped = false; token != NULL && !gni_vm_failed(call->vm);
         stopped = gn_sim_stop(self->sim) != GN_RUNNING) {
        size_t index = find_guest(self, token);
        if (index == self->guests.count)
            break;
        if (stopped)
            fail_stuck(self, self->guests.items[index].proxy);
        else
            advance(self, gn_sim_step);
    }
    return gni_number(0);
}
