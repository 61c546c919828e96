/* A net's lifetime, and what it tells of itself. */
#include "gn/net/link.h"

#include <stdlib.h>

enum { CONSTANT_BYTES = 256 << 20 };

static void note_failure(void *owner, gn_status status)
{
    gn_net *net = owner;
    net->arena.failed |= status == GN_ERR_MEMORY;
}

void gni_net_open_scripts(gn_net *net)
{
    net->scripts = (gni_scripts){
        .net = net,
        .spec = &net->spec,
        .constants = {.constant = true, .limit = CONSTANT_BYTES, .on_failure = note_failure, .owner = net}};
}

void gn_net_destroy(gn_net *net)
{
    if (net == NULL)
        return;
    gni_scripts_release(&net->scripts);
    for (size_t i = 0; i < net->adopted.count; i++)
        gn_net_destroy(net->adopted.items[i]);
    free(net->adopted.items);
    free(net->subnets.items);
    free(net->included_files.items);
    free(net->name_prefixes.items);
    gni_map_release(&net->name_suffixes);
    free(net->places.items);
    free(net->transitions.items);
    free(net->sources.items);
    free(net->predicates.items);
    free(net->terms.items);
    gni_map_release(&net->place_ids);
    gni_map_release(&net->transition_ids);
    gni_map_release(&net->source_ids);
    gni_map_release(&net->predicate_ids);
    gni_arena_release(&net->arena);
    free(net);
}

const gn_net_spec *gn_net_describe(const gn_net *net)
{
    return &net->spec;
}

size_t gn_net_place_count(const gn_net *net)
{
    return net->places.count;
}

size_t gn_net_transition_count(const gn_net *net)
{
    return net->transitions.count;
}

size_t gn_net_source_count(const gn_net *net)
{
    return net->sources.count;
}

size_t gn_net_predicate_count(const gn_net *net)
{
    return net->predicates.count;
}

size_t gn_net_param_count(const gn_net *net)
{
    return net->scripts.params.count;
}

size_t gn_net_code_count(const gn_net *net)
{
    return net->scripts.code.count;
}

const gn_place_spec *gn_net_place(const gn_net *net, gn_index place)
{
    return place < net->places.count ? &net->places.items[place].spec : NULL;
}

const gn_transition_spec *gn_net_transition(const gn_net *net, gn_index transition)
{
    return transition < net->transitions.count ? &net->transitions.items[transition].spec : NULL;
}

const gn_source_spec *gn_net_source(const gn_net *net, gn_index source)
{
    return source < net->sources.count ? &net->sources.items[source].spec : NULL;
}

const gn_predicate_spec *gn_net_predicate(const gn_net *net, gn_index predicate)
{
    return predicate < net->predicates.count ? &net->predicates.items[predicate] : NULL;
}

const gn_param *gn_net_param(const gn_net *net, size_t index)
{
    return index < net->scripts.params.count ? &net->scripts.params.items[index] : NULL;
}

const gn_code *gn_net_code(const gn_net *net, size_t index)
{
    return index < net->scripts.code.count ? &net->scripts.code.items[index] : NULL;
}

_Static_assert(GNI_NOT_FOUND == GN_NO_INDEX, "a name that is not in a map has no index");

static gn_index find(const gni_map *map, const char *name)
{
    return name != NULL ? gni_map_find(map, name, strlen(name)) : GN_NO_INDEX;
}

gn_index gn_net_find_place(const gn_net *net, const char *id)
{
    return find(&net->place_ids, id);
}

gn_index gn_net_find_transition(const gn_net *net, const char *id)
{
    return find(&net->transition_ids, id);
}

gn_index gn_net_find_source(const gn_net *net, const char *id)
{
    return find(&net->source_ids, id);
}

gn_index gn_net_find_predicate(const gn_net *net, const char *id)
{
    return find(&net->predicate_ids, id);
}

gn_key gn_net_find_key(const gn_net *net, const char *name)
{
    return find(&net->scripts.key_names, name);
}

gn_index gn_net_feeder(const gn_net *net, gn_index place)
{
    return place < net->places.count ? net->places.items[place].feeder : GN_NO_INDEX;
}

gn_index gn_net_taker(const gn_net *net, gn_index place)
{
    return place < net->places.count ? net->places.items[place].taker : GN_NO_INDEX;
}
