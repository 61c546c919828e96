/* Merging. A place with a merge key indexes its tokens by key, so an arrival does not depend on how many there are. */
#include "gn/sim/motion.h"

#include <stdlib.h>

/** Tokens whose keys have the same hash form a chain. */
typedef struct gni_merge_index {
    gn_token *unindexed; /* The chain of those whose keys are yet to be taken, or may change unseen. */
    GNI_ARRAY(gn_token *) chains;
    gni_map chain_by_hash;
} gni_merge_index;

bool gni_merge_index_create(gni_place_state *place)
{
    place->flags |= GNI_PLACE_KEYED;
    place->keys = calloc(1, sizeof *place->keys);
    return place->keys != NULL;
}

void gni_merge_index_destroy(gni_merge_index *index)
{
    if (index == NULL)
        return;
    gni_map_release(&index->chain_by_hash);
    free(index->chains.items);
    free(index);
}

static uint64_t hash_of(gn_value key)
{
    const gni_string *string = gni_address(key);
    if (gni_tag_of(key) == GNI_TAG_STRING)
        return gni_hash_text(string->text, string->length);
    return gni_is_number(key) ? gni_number(gni_as_number(key) + 0.0).bits : key.bits;
}

static gn_token **chain_for(const gni_merge_index *index, gn_value key)
{
    uint32_t position = gni_map_find_key(&index->chain_by_hash, hash_of(key));
    return position != GNI_NOT_FOUND ? &index->chains.items[position] : NULL;
}

static void link_into(gn_token **chain, gn_token *token)
{
    token->extra->previous_keyed = token;
    token->extra->next_keyed = *chain;
    if (*chain != NULL)
        (*chain)->extra->previous_keyed = token;
    *chain = token;
}

void gni_merge_index_add(gn_sim *sim, gn_token *token)
{
    if (gni_token_extra_of(sim, token) != NULL)
        link_into(&token->place->keys->unindexed, token);
}

static bool add_by_key(gni_merge_index *index, gn_token *token)
{
    gn_value key = token->extra->key;
    gn_token **chain = chain_for(index, key);
    if (chain == NULL) {
        if (!GNI_RESERVE(index->chains, index->chains.count + 1) ||
            !gni_map_set_key(&index->chain_by_hash, hash_of(key), (uint32_t)index->chains.count))
            return false;
        chain = &index->chains.items[index->chains.count++];
        *chain = NULL;
    }
    link_into(chain, token);
    return true;
}

/** The last chain takes the position of the empty one. */
static void drop_chain(gni_merge_index *index, gn_token **chain, gn_value key)
{
    gni_map_remove_key(&index->chain_by_hash, hash_of(key));
    *chain = index->chains.items[--index->chains.count];
    if (*chain != NULL) /* After a removal, the map has room. */
        gni_map_set_key(&index->chain_by_hash, hash_of((*chain)->extra->key), (uint32_t)(chain - index->chains.items));
}

void gni_merge_index_remove(gn_token *token)
{
    gni_merge_index *index = token->place->keys;
    gni_token_extra *extra = token->extra;
    if (extra == NULL || extra->previous_keyed == NULL)
        return;
    gn_token *previous = extra->previous_keyed, *next = extra->next_keyed;
    extra->previous_keyed = NULL;
    if (next != NULL)
        next->extra->previous_keyed = previous != token ? previous : next;
    if (previous != token) {
        previous->extra->next_keyed = next;
    } else if (index->unindexed == token) {
        index->unindexed = next;
    } else {
        gn_token **chain = chain_for(index, extra->key);
        if ((*chain = next) == NULL)
            drop_chain(index, chain, extra->key);
    }
}

void gni_merge_key_changed(gn_sim *sim, gn_token *token)
{
    if (gni_token_inside(token) && token->place->keys != NULL) {
        gni_merge_index_remove(token);
        gni_place_gained_token(sim, token);
    }
}

/** Adds what the key read to the probe. `*is_watchable` says whether the engine will see every change to that. */
static gn_value take_key(gn_sim *sim, const gni_place_state *place, gn_token *token, bool *is_watchable)
{
    gni_probe *probe = &sim->host.probe;
    unsigned flags = probe->flags;
    probe->flags = 0;
    gn_value key = gni_invoke(sim, place->model->merge_key, GNI_ROLE_MEASURE, token, NULL);
    gni_forbid_effects(sim);
    if (gni_tag_of(key) > GNI_TAG_STRING)
        gni_sim_fail(sim, GN_ERR_RUN, "a merge key must be a number or text, not %s", gni_describe(key));
    *is_watchable = (probe->flags & ~(unsigned)GNI_READ_TOKEN) == 0;
    probe->flags |= flags;
    return key;
}

static void index_new_tokens(gn_sim *sim, gni_place_state *place, const gn_token *newcomer)
{
    gni_probe *probe = &sim->host.probe;
    for (gn_token *token = place->keys->unindexed, *next; token != NULL && !gni_sim_failed(sim); token = next) {
        next = token->extra->next_keyed;
        if (token == newcomer)
            continue;
        bool is_watchable;
        size_t first_read = probe->reads.count;
        gn_value key = token->extra->key = take_key(sim, place, token, &is_watchable);
        token->flags |= GNI_TOKEN_WATCHED;
        if (!is_watchable)
            continue;
        gni_watch_reads(sim, gni_sleeper(GNI_SLEEPER_MERGE_KEY, token), first_read);
        probe->reads.count = first_read;
        gni_merge_index_remove(token);
        /* NaN matches nothing, and would only make a long chain. */
        if (gni_equal(key, key) && !add_by_key(place->keys, token))
            gni_sim_out_of_memory(sim);
    }
}

static gn_token *earliest_match(gn_token *chain, gn_value key, const gn_token *newcomer, gn_token *earliest)
{
    for (gn_token *token = chain; token != NULL; token = token->extra->next_keyed)
        if (token != newcomer && gni_equal(token->extra->key, key) &&
            (earliest == NULL || token->arrival < earliest->arrival))
            earliest = token;
    return earliest;
}

static gn_token *partner_by_key(gn_sim *sim, gni_place_state *place, gn_token *token)
{
    gni_note_place_read(sim, place);
    gni_note_flag(sim, GNI_READ_TOKEN);
    index_new_tokens(sim, place, token);
    bool is_watchable;
    gn_value key = take_key(sim, place, token, &is_watchable);
    if (gni_sim_failed(sim))
        return NULL;
    gn_token **chain = chain_for(place->keys, key),
             *earliest = earliest_match(place->keys->unindexed, key, token, NULL);
    return chain != NULL ? earliest_match(*chain, key, token, earliest) : earliest;
}

gn_token *gni_merge_partner(gn_sim *sim, gni_place_state *place, gn_token *token)
{
    if (place->keys == NULL || place->count == 0)
        return gni_place_first_token(place);
    if (sim->host.probe.recording)
        return partner_by_key(sim, place, token);
    gni_probe_begin(sim);
    gn_token *partner = partner_by_key(sim, place, token);
    gni_probe_end(sim, 0);
    return partner;
}

static void count_as_arrived(gn_sim *sim, gn_token *absorber)
{
    if (absorber->state >= GNI_TOKEN_QUEUED)
        gni_token_withdraw(sim, absorber);
    if (absorber->flags & GNI_TOKEN_ABSORBER)
        return;
    absorber->flags |= GNI_TOKEN_ABSORBER;
    if (!GNI_PUSH(sim->absorbers, absorber))
        gni_sim_out_of_memory(sim);
}

void gni_merge(gn_sim *sim, gn_token *absorber, gn_token *newcomer, const gni_place_state *from)
{
    gni_place_state *place = absorber->place;
    uint64_t arrival = absorber->arrival;
    place->entered++;
    place->absorbed++;
    sim->had_event = true;
    sim->population--;
    gni_population_changed(sim);
    newcomer->place = place;
    newcomer->state = GNI_TOKEN_GONE;
    gni_token_retire(sim, newcomer);
    count_as_arrived(sim, absorber);
    gni_report_event(sim, GN_EVENT_MERGE, newcomer, absorber, place, from, false);

    if (place->model->merge_rule != NULL)
        gni_invoke(sim, place->model->merge_rule, GNI_ROLE_MERGE, absorber, newcomer);
    else
        gni_chars_absorb(sim, absorber, newcomer);
    if (gni_token_inside(absorber) && absorber->arrival == arrival && !gni_sim_failed(sim))
        gni_token_finish_arrival(sim, absorber, place, place->characteristic, false);
    gni_report_event(sim, GN_EVENT_MERGE, newcomer, absorber, place, from, true);
}
