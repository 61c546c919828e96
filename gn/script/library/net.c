/* The net as scripts see it: `gn`, its places and its transitions. */
#include "gn/script/library/fuzzy.h"
#include "gn/script/vm/vm.h"

#include "gn/script/library/console.h"

#include <stdlib.h>

/** A list of tokens that no script holds, so that `x.tokens[i]` in a loop makes it only once. */
typedef struct gni_listing {
    uint64_t epoch;
    gn_value tokens;
} gni_listing;

static const gn_net *net_of(const gni_vm *vm)
{
    return gni_host_of(vm->sim)->net;
}

static gn_value part_or_null(gni_kind kind, gn_index index)
{
    return index != GN_NO_INDEX ? gni_handle(kind, index) : GNI_NULL;
}

/* For properties that are the same index seen as another kind, which is their variant. */
static gn_value give_handle(const gni_call *call)
{
    bool has_index = gni_kind_of(call->self) == GNI_KIND_TRANSITION;
    return gni_handle(call->builtin->variant, has_index ? gni_handle_index(call->self) : 0);
}

/* Places and transitions */

static gn_value get_id(const gni_call *call)
{
    return gni_concatenate(call->vm, &call->self, 1);
}

static gn_value get_name(const gni_call *call)
{
    gn_index index = gni_handle_index(call->self);
    const gn_net *net = net_of(call->vm);
    const char *name = gni_kind_of(call->self) == GNI_KIND_PLACE ? gn_net_place(net, index)->name
                                                                 : gn_net_transition(net, index)->name;
    return gni_make_word(call->vm, name != NULL ? name : "");
}

static gn_value get_priority(const gni_call *call)
{
    gn_index index = gni_handle_index(call->self);
    const gn_net *net = net_of(call->vm);
    return gni_number(gni_kind_of(call->self) == GNI_KIND_PLACE ? gn_net_place(net, index)->priority
                                                                : gn_net_transition(net, index)->priority);
}

static gn_value get_room(const gni_call *call)
{
    gn_index place = gni_handle_index(call->self);
    double capacity = gn_net_place(net_of(call->vm), place)->capacity;
    return gni_number(isinf(capacity) ? capacity : capacity - (double)gn_sim_token_count(call->vm->sim, place));
}

static gn_value get_neighbour(const gni_call *call)
{
    return part_or_null(GNI_KIND_TRANSITION, (call->builtin->variant ? gn_net_taker : gn_net_feeder)(
                                                 net_of(call->vm), gni_handle_index(call->self)));
}

/* Of a place, a vector. Of the net, a record by id. */
static gn_value list_tokens(gni_vm *vm, gn_index place)
{
    gn_value list = gni_sim_list_tokens(vm->sim, place);
    if (gni_vm_failed(vm))
        return GNI_UNDEFINED;
    const gni_array *tokens = gni_address(list);
    gni_vm_charge(vm, 8 * tokens->count);
    if (place != GN_NO_INDEX)
        return list;
    gn_value by_id = gni_object_value(GNI_TAG_RECORD, gni_record_create(vm->heap));
    for (size_t i = 0; i < tokens->count && !gni_vm_failed(vm); i++)
        gni_set_index(vm, by_id, tokens->items[i], tokens->items[i]);
    return by_id;
}

static gn_value get_tokens(const gni_call *call)
{
    return list_tokens(call->vm,
                       gni_kind_of(call->self) == GNI_KIND_PLACE ? gni_handle_index(call->self) : GN_NO_INDEX);
}

static gn_value cached_tokens(gni_vm *vm, gn_index place)
{
    size_t places = gn_net_place_count(net_of(vm));
    if (vm->listings == NULL && (vm->listings = calloc(places + 1, sizeof *vm->listings)) == NULL) {
        gni_sim_fail(vm->sim, GN_ERR_MEMORY, "out of memory");
        return GNI_UNDEFINED;
    }
    gni_listing *listing = &vm->listings[place != GN_NO_INDEX ? place : places];
    if (listing->epoch != vm->epoch)
        *listing = (gni_listing){vm->epoch, list_tokens(vm, place)};
    return listing->tokens;
}

static gn_value escaping_token(const gn_token *token)
{
    gn_value value = gni_token_value(token);
    gni_value_escapes(value);
    return value;
}

static gn_value token_of_place(gni_vm *vm, gn_index place, gn_value key)
{
    gn_token *token = gni_is_number(key) ? gni_sim_peek_token(vm->sim, place, gni_as_number(key)) : NULL;
    return token != NULL ? escaping_token(token) : gni_get_index(vm, cached_tokens(vm, place), key);
}

static gn_value token_at(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gn_value owner = call->arguments[0], key = call->arguments[1];
    if (gni_kind_of(owner) == GNI_KIND_PLACE)
        return token_of_place(vm, gni_handle_index(owner), key);
    if (gni_members_of(owner) != gni_net_members)
        return gni_get_index(vm, gni_get_index(vm, owner, gni_make_word(vm, "tokens")), key);
    const char *id = gni_is_text(key) ? gn_value_text(key) : "";
    gn_index source = gn_net_find_source(net_of(vm), id);
    if (source != GN_NO_INDEX || (gn_net_describe(net_of(vm))->language == GN_GNTCFL && strcmp(id, "Global") == 0))
        return gni_vm_declared_token(vm, source);
    if (!gni_is_text(key))
        return gni_get_index(vm, cached_tokens(vm, GN_NO_INDEX), key);
    const gn_token *token = gni_sim_find_token(vm->sim, id);
    return token != NULL ? escaping_token(token) : GNI_UNDEFINED;
}

static gn_value token_count(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gn_value owner = call->arguments[0];
    if (GNI_LIKELY(gni_kind_of(owner) == GNI_KIND_PLACE))
        return gni_number((double)gn_sim_token_count(vm->sim, gni_handle_index(owner)));
    return token_at(&(gni_call){vm, call->builtin, call->self, (gn_value[]){owner, gni_make_word(vm, "length")}, 2});
}

const gni_builtin gni_syntax_token_at = GNI_FUNCTION("tokens", 2, 2, token_at);
const gni_builtin gni_syntax_token_count = GNI_FUNCTION("tokens", 1, 1, token_count);

/* A place's own characteristics are those of a token that stands in for it. */
static gn_value stand_in(gni_vm *vm, gn_value place)
{
    return gni_token_value(gn_sim_place_chars(vm->sim, gni_handle_index(place), true));
}

static gn_value get_place_chars(const gni_call *call)
{
    return gni_get_index(call->vm, stand_in(call->vm, call->self), gni_make_word(call->vm, "chars"));
}

static gn_value get_place_char(gni_vm *vm, gn_value self, const gni_string *name)
{
    gn_value token = stand_in(vm, self);
    return gni_vm_failed(vm) ? GNI_UNDEFINED : gni_token_interface.get(vm, token, name);
}

static void set_place_char(gni_vm *vm, gn_value self, const gni_string *name, gn_value value)
{
    gn_value token = stand_in(vm, self);
    if (!gni_vm_failed(vm))
        gni_token_interface.set(vm, token, name, value);
}

static const gni_builtin place_members[] = {
    GNI_PROPERTY("chars", get_place_chars),
    GNI_PROPERTY("id", get_id),
    GNI_PROPERTY("name", get_name),
    GNI_PROPERTY("priority", get_priority),
    GNI_PROPERTY("capacity", get_room),
    GNI_PROPERTY("input", get_neighbour, .variant = false),
    GNI_PROPERTY("output", get_neighbour, .variant = true),
    GNI_PROPERTY("tokens", get_tokens),
    {0},
};

static const gni_builtin transition_members[] = {
    GNI_PROPERTY("id", get_id),
    GNI_PROPERTY("name", get_name),
    GNI_PROPERTY("priority", get_priority),
    GNI_PROPERTY("inputs", give_handle, .variant = GNI_KIND_INPUTS),
    GNI_PROPERTY("outputs", give_handle, .variant = GNI_KIND_OUTPUTS),
    {0},
};

const gni_interface gni_place_interface = {place_members, get_place_char, set_place_char, NULL};
const gni_interface gni_transition_interface = {.members = transition_members};

/* Maps from ids to places or transitions */

static gn_value get_part(gni_vm *vm, gn_value self, const gni_string *id)
{
    const gn_net *net = net_of(vm);
    gni_kind kind = gni_kind_of(self);
    gn_index index = (kind == GNI_KIND_TRANSITIONS ? gn_net_find_transition : gn_net_find_place)(net, id->text);
    if (index == GN_NO_INDEX || (kind == GNI_KIND_INPUTS && gn_net_taker(net, index) != gni_handle_index(self)) ||
        (kind == GNI_KIND_OUTPUTS && gn_net_feeder(net, index) != gni_handle_index(self)))
        return GNI_ABSENT;
    return gni_handle(kind == GNI_KIND_TRANSITIONS ? GNI_KIND_TRANSITION : GNI_KIND_PLACE, index);
}

/* NULL past the last. */
static const char *part_id(const gn_net *net, gn_value parts, gn_index i)
{
    gni_kind kind = gni_kind_of(parts);
    if (kind == GNI_KIND_PLACES)
        return i < gn_net_place_count(net) ? gn_net_place(net, i)->id : NULL;
    if (kind == GNI_KIND_TRANSITIONS)
        return i < gn_net_transition_count(net) ? gn_net_transition(net, i)->id : NULL;
    const gn_transition_spec *transition = gn_net_transition(net, gni_handle_index(parts));
    if (kind == GNI_KIND_INPUTS)
        return i < transition->input_count ? transition->inputs[i].place : NULL;
    return i < transition->output_count ? transition->outputs[i].place : NULL;
}

static void list_parts(gni_vm *vm, gn_value self, gni_array *names)
{
    const char *id;
    for (gn_index i = 0; !gni_vm_failed(vm) && (id = part_id(net_of(vm), self, i)) != NULL; i++)
        gni_add_item(vm, names, gni_make_word(vm, id));
}

const gni_interface gni_parts_interface = {.get = get_part, .list = list_parts};

/* The net */

gn_value gni_read_time(const gni_call *call)
{
    return gni_number(gn_sim_time(call->vm->sim));
}

static gn_value get_net_name(const gni_call *call)
{
    const char *name = gn_net_describe(net_of(call->vm))->name;
    return gni_make_word(call->vm, name != NULL ? name : "");
}

static gn_value create_token(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gn_index place = gni_place_argument(call, 0);
    if (place == GN_NO_INDEX)
        return GNI_UNDEFINED;
    if (call->count == 2 && gni_kind_of(call->arguments[1]) != GNI_KIND_RECORD)
        return gni_reject(call, "a record of characteristics, or names and values in turn", call->arguments[1]);
    gn_token *token = gni_token_draft(vm->sim, gn_net_place(net_of(vm), place)->id, NULL);
    if (token != NULL && call->count == 2)
        gni_assign_fields(vm, gni_token_value(token), call->arguments[1]);
    return gni_admit_token(call, token, place, call->count == 2 ? 2 : 1, false);
}

const gni_builtin gni_net_members[] = {
    GNI_PROPERTY("name", get_net_name),
    GNI_PROPERTY("time", gni_read_time),
    GNI_FIXED_PROPERTY("places", give_handle, .variant = GNI_KIND_PLACES),
    GNI_FIXED_PROPERTY("transitions", give_handle, .variant = GNI_KIND_TRANSITIONS),
    GNI_PROPERTY("tokens", get_tokens),
    GNI_PROPERTY("overlap", gni_read_overlap),
    GNI_FUNCTION("overlapOf", 1, 1, gni_read_rank_overlap),
    GNI_FUNCTION("create", 1, GNI_ANY_COUNT, create_token),
    {0},
};

static const gni_builtin console_members[] = {GNI_STANDARD("log", gni_print_javascript), {0}};

const gni_builtin gni_run_globals[] = {
    GNI_PROPERTY("time", gni_read_time),         GNI_NAMESPACE("gn", gni_net_members),
    GNI_NAMESPACE("ifs", gni_ifs_members),       GNI_NAMESPACE("console", console_members),
    GNI_STANDARD("print", gni_print_javascript), {0},
};
