/* Questions about a run: where its tokens are. */
#include "gn/sim/failure.h"
#include "gn/sim/state.h"

static const gni_place_state *read_place(const gn_sim *sim, gn_index place)
{
    static const gni_place_state nowhere = {0};
    const gni_place_state *state = gni_place_state_at(sim, place);
    if (state == NULL)
        return &nowhere;
    gni_note_place_read(sim, state);
    return state;
}

size_t gn_sim_token_count(const gn_sim *sim, gn_index place)
{
    return read_place(sim, place)->count;
}

gn_token *gn_sim_first_token(const gn_sim *sim, gn_index place)
{
    return gni_place_first_token(read_place(sim, place));
}

gn_token *gn_token_next(const gn_token *token)
{
    return gni_token_inside(token) ? gni_place_token_after(token->place, &token->link) : NULL;
}

const gn_token *gn_sim_left_token(const gn_sim *sim, size_t index)
{
    gni_note_population_read(sim);
    size_t oldest = sim->left < GN_LEFT_KEPT ? 0 : sim->oldest_left;
    return index < GN_LEFT_KEPT ? sim->last_left[(oldest + index) % GN_LEFT_KEPT] : NULL;
}

gn_index gn_token_place(const gn_sim *sim, const gn_token *token)
{
    if (token == sim->host.probe.subject)
        gni_note_flag(sim, GNI_READ_TOKEN);
    else if (gni_token_inside(token))
        gni_note_place_read(sim, token->place);
    else
        gni_note_population_read(sim);
    return gni_place_index(sim, token->place);
}

gn_index gni_token_host(const gn_sim *sim, const gn_token *token)
{
    gn_index place = gn_token_place(sim, token);
    return gni_token_inside(token) ? place : GN_NO_INDEX;
}

bool gni_sim_presence(gn_sim *sim, gn_index place, gni_presence presence)
{
    const gni_place_state *state = read_place(sim, place);
    bool departed = state->last_departure == sim->step && sim->step > 0;
    bool stayed = state->count > 0 && gni_place_first_token(state)->arrival <= sim->arrivals_before_step;
    /* The next step may answer otherwise with no further change to the place. */
    if (departed || (state->count > 0 && !stayed))
        gni_note_flag(sim, GNI_READ_UNKNOWN);
    return stayed || (presence != GNI_IS_THERE && departed) || (presence == GNI_EXISTS && state->count > 0);
}

const char *gn_event_name(gn_event_kind kind)
{
    static const char *const names[] = {"enter", "move", "split", "merge", "leave"};
    return names[kind];
}

const char *gn_stop_name(gn_stop stop)
{
    static const char *const names[] = {"running", "quiescent", "horizon", "condition", "interrupted", "failed"};
    return names[stop];
}
