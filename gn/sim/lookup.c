/* Finding tokens by age and by id. A move keeps no index: one is made when a script first asks, and each question then
 * adds the tokens that have arrived since the last, which are at the ends of their places' lists. */
#include "gn/sim/lookup.h"
#include "gn/sim/failure.h"
#include "gn/sim/sources.h"

#include <stdlib.h>

enum { PEEK_DEPTH = 8 }; /* How far from an end of a place a token is found without a list. */
enum { OLDEST, YOUNGEST, ENDS };
enum { SPARE_IDS = 64 };

typedef struct gni_age_index {
    gni_queue queue;
    uint64_t known_until; /* An arrival. */
} gni_age_index;

typedef struct gni_id_index {
    gni_map positions;
    GNI_ARRAY(gn_token *) tokens; /* Some have left since, or have another id. */
    gni_arena ids;
    uint64_t known_until;
} gni_id_index;

/** The first token that came after `arrival`, or NULL. */
static gn_token *first_newcomer(const gni_place_state *place, uint64_t arrival, size_t *count)
{
    const gni_link *link = &place->tokens;
    for (*count = 0; link->previous != &place->tokens && ((const gn_token *)link->previous)->arrival > arrival;
         ++*count)
        link = link->previous;
    return *count > 0 ? (gn_token *)link : NULL;
}

static void list_place(gni_array *list, const gni_place_state *place)
{
    for (const gn_token *token = gni_place_first_token(place); token != NULL; token = gn_token_next(token))
        list->items[list->count++] = gni_pointer(GNI_TAG_TOKEN, token);
}

/** How many tokens have been made since it was. */
static uint32_t age_of(const gn_sim *sim, const gn_token *token)
{
    return (uint32_t)sim->pool.serial - token->serial;
}

static bool is_older(const gn_sim *sim, const gn_token *a, const gn_token *b)
{
    return age_of(sim, a) > age_of(sim, b);
}

static int compare_ages(const void *a, const void *b, void *sim)
{
    const gn_token *x = gni_address(*(const gn_value *)a), *y = gni_address(*(const gn_value *)b);
    return is_older(sim, y, x) - is_older(sim, x, y);
}

static bool is_still_there(const gni_entry *entry, const void *place)
{
    (void)place;
    return gni_token_inside(entry->token) && entry->token->arrival == entry->arrival;
}

/** The place's tokens by age, from one end. NULL without memory. */
static gni_queue *queue_by_age(gn_sim *sim, gni_place_state *place, size_t end)
{
    if (place->ages == NULL && (place->ages = calloc(ENDS, sizeof *place->ages)) == NULL)
        return NULL;
    gni_age_index *index = &place->ages[end];
    size_t count;
    gn_token *token = first_newcomer(place, index->known_until, &count);
    gni_queue_recount(&index->queue, place->count - count);
    for (; token != NULL; token = gn_token_next(token)) {
        double birth = (double)(sim->pool.serial - age_of(sim, token));
        gni_entry entry = {end == OLDEST ? -birth : birth, token->arrival, .token = token};
        if (!gni_queue_push(&index->queue, entry, is_still_there, place))
            return NULL;
        index->known_until = token->arrival;
    }
    return &index->queue;
}

/** The queue must have more than `position` tokens. NULL without memory. */
static gn_token *token_at(gni_queue *queue, uint32_t position)
{
    gni_entry before[PEEK_DEPTH];
    for (uint32_t i = 0; i < position; i++) {
        const gni_entry *first = gni_queue_first(queue, is_still_there, NULL);
        before[i] = *first;
        gni_queue_take(queue, first);
    }
    gn_token *token = gni_queue_first(queue, is_still_there, NULL)->token;
    for (uint32_t i = 0; i < position; i++)
        if (!gni_queue_push(queue, before[i], is_still_there, NULL))
            return NULL;
    return token;
}

gn_token *gni_sim_peek_token(gn_sim *sim, gn_index place, double position)
{
    gni_place_state *state = &sim->places[place];
    if (!(position >= 0 && position < state->count) || position != (uint32_t)position)
        return NULL;
    uint32_t before = (uint32_t)position, after = state->count - 1 - before;
    gni_note_place_read(sim, state);
    if (state->count == 1)
        return gni_place_first_token(state);
    if (before > PEEK_DEPTH && after > PEEK_DEPTH)
        return NULL;
    gni_queue *queue = queue_by_age(sim, state, before <= after ? OLDEST : YOUNGEST);
    gn_token *token = queue != NULL ? token_at(queue, before <= after ? before : after) : NULL;
    if (token == NULL)
        gni_sim_out_of_memory(sim);
    return token;
}

gn_value gni_sim_list_tokens(gn_sim *sim, gn_index place)
{
    const gn_net *net = sim->host.net;
    const gni_place_state *state = place != GN_NO_INDEX ? &sim->places[place] : NULL;
    gni_array *list =
        gni_array_create(&sim->host.heap, state != NULL ? state->count : sim->population + net->sources.count);
    if (list == NULL)
        return GNI_UNDEFINED;
    if (state != NULL) {
        gni_note_place_read(sim, state);
        list_place(list, state);
    } else {
        gni_note_population_read(sim);
        for (size_t i = 0; i < net->places.count; i++)
            list_place(list, &sim->places[i]);
        for (size_t i = 0; i < net->sources.count; i++)
            if (!gni_token_inside(sim->sources[i].token))
                list->items[list->count++] = gni_pointer(GNI_TAG_TOKEN, sim->sources[i].token);
    }
    for (size_t i = 0; i < list->count; i++)
        gni_value_escapes(list->items[i]);
    if (list->count > 1)
        qsort_r(list->items, list->count, sizeof *list->items, compare_ages, sim);
    return gni_pointer(GNI_TAG_ARRAY, list);
}

static void forget_ids(gni_id_index *index)
{
    gni_map_release(&index->positions);
    gni_arena_release(&index->ids);
    free(index->tokens.items);
    memset(index, 0, sizeof *index);
}

static void learn_ids(gn_sim *sim, gni_id_index *index)
{
    if (index->tokens.count > 2 * sim->population + SPARE_IDS)
        forget_ids(index);
    for (const gni_place_state *place = sim->places; place != sim->places + sim->host.net->places.count; place++) {
        size_t count;
        for (gn_token *token = first_newcomer(place, index->known_until, &count); token != NULL && !gni_sim_failed(sim);
             token = gn_token_next(token)) {
            const char *id = gni_arena_string(&index->ids, gn_token_id(sim, token));
            if (id == NULL || !GNI_PUSH(index->tokens, token) ||
                !gni_map_set(&index->positions, id, strlen(id), (uint32_t)index->tokens.count - 1))
                gni_sim_out_of_memory(sim);
        }
    }
    index->known_until = sim->arrivals;
}

static gn_token *recall(gn_sim *sim, const gni_id_index *index, const char *id)
{
    uint32_t position = gni_map_find(&index->positions, id, strlen(id));
    gn_token *token = position < index->tokens.count ? index->tokens.items[position] : NULL;
    return token != NULL && gni_token_inside(token) && strcmp(gn_token_id(sim, token), id) == 0 ? token : NULL;
}

gn_token *gni_sim_find_token(gn_sim *sim, const char *id)
{
    gni_note_population_read(sim);
    if (sim->ids == NULL && (sim->ids = calloc(1, sizeof *sim->ids)) == NULL) {
        gni_sim_out_of_memory(sim);
        return NULL;
    }
    gn_token *token = recall(sim, sim->ids, id);
    if (token != NULL)
        return token;
    learn_ids(sim, sim->ids);
    return recall(sim, sim->ids, id);
}

void gni_lookups_release(gn_sim *sim)
{
    if (sim->ids != NULL)
        forget_ids(sim->ids);
    free(sim->ids);
    for (size_t i = 0; sim->places != NULL && i < sim->host.net->places.count; i++) {
        for (size_t end = 0; sim->places[i].ages != NULL && end < ENDS; end++)
            gni_queue_release(&sim->places[i].ages[end].queue);
        free(sim->places[i].ages);
    }
}
