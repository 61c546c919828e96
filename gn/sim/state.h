/* The state of a run.
 *
 * A step handles only the places, transitions and sources that are due, which three worklists hold. One that can do
 * nothing leaves its list, and registers with whatever could change that: a full output, an inactive transition, the
 * agenda, or the data that a predicate read. invariants.c states what holds between steps. */
#ifndef GN_SIM_STATE_H
#define GN_SIM_STATE_H

#include "base/text.h"
#include "gn/script/script.h"
#include "gn/sim/agenda.h"
#include "gn/sim/place.h"
#include "gn/sim/pool.h"
#include "gn/sim/random.h"
#include "gn/sim/time_grid.h"
#include "gn/sim/visit.h"
#include "gn/sim/watch.h"
#include "gn/sim/worklist.h"

struct gn_sim {
    gni_host host;
    gni_clock clock;
    gni_time_grid grid;
    gni_tick tick, horizon;
    double end_time;      /* The horizon. */
    gni_tick last_active; /* The last tick at which anything happened. */
    bool under_review;    /* See gni_sim_review_if_idle. */
    gni_tick stop_alarm;  /* When the stop condition must be tested, even if nothing happens. */
    uint64_t step;        /* How many have begun. */
    gn_stop stop;
    bool started, running, entering, interrupted, has_step_functions, has_work_ahead, checks_invariants;
    bool had_event;          /* There has been an event or a release in this step. */
    bool population_watched; /* A predicate has read which tokens are in the net. */

    gni_place_state *places, **by_rank;
    gni_worklist due_places, due_sources, due_transitions;
    uint64_t arrivals, arrivals_before_step;
    GNI_ARRAY(gn_token *) fresh;
    GNI_ARRAY(gn_token *) absorbers;
    gni_visit_state visit;
    gni_pool pool;
    gni_vm *vm;

    uint64_t moves, entered, left;
    uint64_t rounded_delays;
    size_t population;
    double time_in_net_sum;
    gni_tick instant; /* The clock has stood at this tick since `work_at_instant`. */
    uint64_t work_at_instant, next_upkeep;
    uint64_t next_check; /* After this much work, finish_step runs. 0 makes it run after this step. */
    GNI_ARRAY(gn_observer) observers;

    struct gni_source_state *sources;
    GNI_ARRAY(struct gni_transition_state) transitions;
    bool periods_may_be_endless; /* A transition's functions can keep it in the agenda for ever. */
    gni_tick active_at_review;
    uint64_t next_review;
    ifs_pair degrees;        /* Those that the last predicate gave. */
    uint32_t *true_operands; /* For each term of a type. */
    gni_watch_table watches;
    struct gni_activities *activities;
    struct gni_baseline *baseline; /* NULL unless the statistics have been reset. */
    size_t agenda_limit;           /* Past this many items, it is cleared of the dead ones. */

    struct gni_id_index *ids;
    gni_map prefix_ids;
    GNI_ARRAY(struct gni_name *) prefixes;
    gni_text id;
    size_t oldest_left;
    gn_token *last_left[GN_LEFT_KEPT];
    gni_agenda agenda;
    gni_random random;
};

GNI_INLINE gn_index gni_place_index(const gn_sim *sim, const gni_place_state *place)
{
    return place != NULL ? (gn_index)(place - sim->places) : GN_NO_INDEX;
}

GNI_INLINE void *gni_token_payload(const gn_sim *sim, const gn_token *token)
{
    return (char *)token - sim->pool.payload_room;
}

#endif
