/* Merging. A place with a merge key indexes its tokens by key, so an arrival does not depend on how many there are. */
#include "gn/sim/motion.h"

#include <stdlib.h>

typedef struct gni_merge_index {
    gn_token *unkeyed; /* Their keys are yet to be taken, or depend on more than themselves. */
    gn_token **chains;
    size_t chain_count;
} gni_merge_index;

enum { FEWEST_CHAINS = 8 };

bool gni_merge_index_create(gni_place_state *place)
{
    place->flags |= GNI_PLACE_KEYED;
    place->keys = calloc(1, sizeof *place->keys);
    return place->keys != NULL;
}

void gni_merge_index_destroy(gni_merge_index *index)
{
    if (index != NULL)
        free(index->chains);
    free(index);
}

static void link_into(gn_token **chain, gn_token *token, gn_value key)
{
    token->extra->key = key;
    token->extra->link = chain;
    token->extra->next_keyed = *chain;
    if (*chain != NULL)
        (*chain)->extra->link = &token->extra->next_keyed;
    *chain = token;
}

void gni_merge_index_add(gn_sim *sim, gn_token *token)
{
    if (gni_token_extra_of(sim, token) != NULL)
        link_into(&token->place->keys->unkeyed, token, GNI_NULL);
}

void gni_merge_index_remove(gn_token *token)
{
    gni_token_extra *extra = token->extra;
    if (extra == NULL || extra->link == NULL)
        return;
    *extra->link = extra->next_keyed;
    if (extra->next_keyed != NULL)
        extra->next_keyed->extra->link = extra->link;
    extra->link = NULL;
}

static gn_token **chain_for(const gni_merge_index *index, gn_value key)
{
    uint32_t hash = gni_hash_bits(gni_is_number(key) ? gni_number(gni_as_number(key) + 0.0).bits : key.bits);
    if (gni_tag_of(key) == GNI_TAG_STRING) {
        const gni_string *string = gni_address(key);
        hash = gni_hash_text(string->text, string->length);
    }
    return &index->chains[hash & (index->chain_count - 1)];
}

static bool make_chains(gni_merge_index *index, size_t tokens)
{
    if (tokens <= index->chain_count)
        return true;
    gni_merge_index old = *index;
    size_t count = FEWEST_CHAINS;
    while (count < tokens)
        count *= 2;
    gn_token **chains = calloc(count, sizeof *chains);
    if (chains == NULL)
        return false;
    index->chains = chains;
    index->chain_count = count;
    for (size_t i = 0; i < old.chain_count; i++) {
        for (gn_token *token = old.chains[i], *next; token != NULL; token = next) {
            next = token->extra->next_keyed;
            link_into(chain_for(index, token->extra->key), token, token->extra->key);
        }
    }
    free(old.chains);
    return true;
}

/** Adds what the key read to the probe. `*is_own` says whether that was only the token itself. */
static gn_value take_key(gn_sim *sim, const gni_place_state *place, gn_token *token, bool *is_own)
{
    gni_probe *probe = &sim->host.probe;
    unsigned flags = probe->flags;
    size_t reads = probe->reads.count;
    probe->flags = 0;
    gn_value key = gni_invoke(sim, place->model->merge_key, GNI_ROLE_MEASURE, token, NULL);
    gni_forbid_effects(sim);
    if (gni_tag_of(key) > GNI_TAG_STRING)
        gni_sim_fail(sim, GN_ERR_RUN, "a merge key must be a number or text, not %s", gni_describe(key));
    *is_own = (probe->flags & ~(unsigned)GNI_READ_TOKEN) == 0 && probe->reads.count == reads;
    probe->flags |= flags;
    return key;
}

static void index_new_tokens(gn_sim *sim, gni_place_state *place, const gn_token *newcomer)
{
    for (gn_token *token = place->keys->unkeyed, *next; token != NULL && !gni_sim_failed(sim); token = next) {
        next = token->extra->next_keyed;
        if (token == newcomer)
            continue;
        bool is_own;
        token->extra->key = take_key(sim, place, token, &is_own);
        token->flags |= GNI_TOKEN_WATCHED;
        if (is_own) {
            gni_merge_index_remove(token);
            link_into(chain_for(place->keys, token->extra->key), token, token->extra->key);
        }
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
    if (!make_chains(place->keys, place->count)) {
        gni_sim_out_of_memory(sim);
        return NULL;
    }
    gni_note_place_read(sim, place);
    gni_note_flag(sim, GNI_READ_TOKEN);
    index_new_tokens(sim, place, token);
    bool is_own;
    gn_value key = take_key(sim, place, token, &is_own);
    if (gni_sim_failed(sim))
        return NULL;
    return earliest_match(*chain_for(place->keys, key), key, token,
                          earliest_match(place->keys->unkeyed, key, token, NULL));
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
