/* A run's statistics. The engine's counters only ever grow, so a reset notes where they stood. */
#include "gn/sim/activity.h"
#include "gn/sim/failure.h"
#include "gn/sim/state.h"

#include <stdlib.h>

typedef struct place_totals {
    uint64_t entered, departed;
    double stays, area;
} place_totals;

typedef struct gni_baseline {
    double time, time_in_net;
    uint64_t moves, entered, left;
    place_totals places[];
} gni_baseline;

static double mean(double sum, double count)
{
    return count > 0 ? sum / count : NAN;
}

static place_totals totals_of(const gn_sim *sim, const gni_place_state *place)
{
    /* The area under a place's count of tokens is the sum of their stays. */
    double area = place->stay_sum;
    for (const gn_token *token = gni_place_first_token(place); token != NULL; token = gn_token_next(token))
        area += sim->host.now - token->arrived_at;
    return (place_totals){place->entered, place->entered - place->absorbed - place->count, place->stay_sum, area};
}

void gn_sim_reset_statistics(gn_sim *sim)
{
    size_t count = sim->host.net->places.count;
    gni_baseline *baseline = realloc(sim->baseline, sizeof *baseline + count * sizeof(place_totals));
    if (baseline == NULL) {
        gni_sim_out_of_memory(sim);
        return;
    }
    sim->baseline = baseline;
    *baseline = (gni_baseline){sim->host.now, sim->time_in_net_sum, sim->moves, sim->entered, sim->left};
    for (size_t i = 0; i < count; i++)
        baseline->places[i] = totals_of(sim, &sim->places[i]);
    gni_activities_restart(sim);
}

gn_sim_stats gn_sim_statistics(const gn_sim *sim)
{
    static const gni_baseline start = {0};
    gni_note_flag(sim, GNI_READ_UNKNOWN);
    const gni_baseline *then = sim->baseline != NULL ? sim->baseline : &start;
    return (gn_sim_stats){
        .moves = sim->moves - then->moves,
        .entered = sim->entered - then->entered,
        .left = sim->left - then->left,
        .tokens = sim->population,
        .mean_time_in_net = mean(sim->time_in_net_sum - then->time_in_net, (double)(sim->left - then->left)),
    };
}

uint64_t gn_sim_rounded_delays(const gn_sim *sim)
{
    return sim->rounded_delays;
}

gn_place_stats gn_sim_place_statistics(const gn_sim *sim, gn_index place)
{
    gni_note_flag(sim, GNI_READ_UNKNOWN);
    const gni_place_state *state = gni_place_state_at(sim, place);
    if (state == NULL)
        return (gn_place_stats){.mean_tokens = NAN, .mean_stay = NAN};
    const gni_baseline *baseline = sim->baseline;
    place_totals now = totals_of(sim, state), then = baseline != NULL ? baseline->places[place] : (place_totals){0};
    double since = baseline != NULL ? baseline->time : sim->clock.start;
    return (gn_place_stats){
        .entered = now.entered - then.entered,
        .tokens = state->count,
        .mean_tokens = mean(now.area - then.area, sim->host.now - since),
        .mean_stay = mean(now.stays - then.stays, (double)(now.departed - then.departed)),
    };
}
