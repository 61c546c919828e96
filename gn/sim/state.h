/* The state of a run.
 *
 * A step handles only the places, transitions and sources that are due, which three worklists hold. One that can do
 * nothing leaves its list, and registers with whatever could change that: a full output, an inactive transition, the
 * agenda, or the data that a predicate read. invariants.c states what holds between steps. */
#ifndef GN_SIM_STATE_H
#define GN_SIM_STATE_H

#include "base/text.h"
#include "gn/net/net.h"
#include "gn/script/script.h"
#include "gn/script/vm/host.h"
#include "gn/sim/agenda.h"
#include "gn/sim/queue.h"
#include "gn/sim/random.h"
#include "gn/sim/worklist.h"

typedef struct gni_place_state gni_place_state;

/** A bit for each of a place's first arcs. Later arcs count as members of every set but `false_arcs`. */
typedef uint64_t gni_arc_set;
enum { GNI_SET_ARCS = 64 };

/** Sleeping tokens that wait for room on the same arcs. When one of those has room, only the first token is tried. */
typedef struct gni_sleep_group {
    gni_arc_set arcs;
    gni_queue queue;
} gni_sleep_group;

enum { GNI_MAX_SLEEP_GROUPS = 64, GNI_NO_GROUP = UINT8_MAX };

/** A place's wait for room at the far end of one of its arcs. */
typedef struct gni_wait {
    gni_place_state *place; /* NULL while it is not waiting. */
    struct gni_wait *next;
    bool woken; /* A wait queue woke it, and it must wake the next after its visit. */
} gni_wait;

/** A transition that is not always active. */
typedef struct gni_transition_state {
    const gni_transition *model;
    gni_tick opens, closes; /* The present or next active period. */
    gni_tick ends;          /* As the model gives it: an inclusive period closes a tick later. */
    gni_tick alarm;         /* When the clock may change its condition. */
    gni_tick due;           /* The tick of its item in the agenda. */
    double start;
    uint32_t index;
    bool begun;                      /* The period's length is known. */
    bool type_holds;                 /* With its condition, as tested in this step. */
    bool woken;                      /* It has been made due since it was last tested. */
    gni_place_state *waiting_inputs; /* A list of the inputs that wait for it to be active. */
} gni_transition_state;

/** What else must be done when a place gains or loses a token. */
typedef enum gni_place_flag {
    GNI_PLACE_AWAITED = 1, /* Places or sources wait for room in it. */
    GNI_PLACE_WATCHED = 2, /* A predicate has read its contents. */
    GNI_PLACE_KEYED = 4,   /* It has a merge key. */
    GNI_PLACE_HAS_WAIT_QUEUES = 8,
    GNI_PLACE_ENTERS_SUBNET = 16,
} gni_place_flag;

/** Simple places are visited by shorter code. */
typedef enum gni_shape {
    GNI_GENERAL,
    GNI_PLAIN,  /* Its transition is always active and has no split or arc limits. Its arcs fit in a set, and none leads
                   to a merge or a wait queue. */
    GNI_DIRECT, /* It is plain, has one arc, with no predicate, and passes one token a step. */
} gni_shape;

/** A place, in a run. */
struct gni_place_state {
    gni_queue queue;
    gni_link tokens;
    uint32_t count, capacity;
    gni_place_state *sole_target; /* Of a direct place. */
    const gni_arc *arcs;
    uint32_t arc_count;
    uint32_t rank;          /* In the order of visits. */
    gni_arc_set false_arcs; /* Their predicates are false for every token, until something that those read changes. */
    uint64_t entered, absorbed;
    double stay_sum;
    uint64_t last_departure; /* The step in which a token last left it. */
    const gni_function *characteristic, *delay, *split, *route;
    gni_transition_state *transition;
    bool is_exit, has_taker, moves_all, has_arc_limits, limits_per_period, merges, in_type, has_activity;
    uint8_t shape;
    bool is_idle; /* It is neither due nor blocked: it only lacks a ready token. */
    unsigned flags;
    uint8_t group_count;
    bool awaits_transition, woken_from_queue;
    gn_key degrees; /* Where a token that leaves it keeps them, or GN_NO_INDEX. */
    uint32_t ready; /* Counted only if it is in a type. */
    struct gni_merge_index *keys;

    const gni_place *model;
    gni_sleep_group *groups;
    size_t group_capacity;
    gni_tick false_until;       /* When the clock may change the answer of a false arc. */
    gni_wait *waits;            /* One for each arc, made when first needed. */
    gni_wait *waiters;          /* Places that wait for room here. */
    gni_queue *wait_queues;     /* The same, where there may be many: see wait_queue.c. */
    gni_queue *waiting_sources; /* Sources that wait for room here, in file order. */
    gni_place_state *next_waiting_input;
    uint32_t *crossings;    /* For each arc, if it has arc limits. */
    uint64_t ordered_until; /* The tokens that arrived no later than this stand in order of creation. */
    struct gni_age_index *ages;
    gn_token *own_chars;
    struct gni_name *prefix; /* For tokens that are named after it. */
};

/** A source, in a run. */
typedef struct gni_source_state {
    const gni_source *model;
    struct gni_subnet_state *subnet; /* Not NULL if it runs a sub-net; then it has no model. */
    gni_place_state *host;
    gn_token *token; /* The one that it declares, or a generator's model. */
    gni_tick closes;
    gni_tick due;       /* The tick of its item in the agenda. */
    double next_time;   /* Of an interval generator's next token. */
    gni_tick next_tick; /* When it next makes a token, or tests whether to. */
    uint64_t to_make, waiting;
    uint32_t index;
    bool woken;     /* It has been made due since it was last served. */
    bool queued;    /* Among its host's waiting sources. */
    bool listening; /* A write to what its predicate read may wake it before `next_tick`. */
} gni_source_state;

/** A link in a token's id: a word, or a number after its parent. */
typedef struct gni_name {
    gni_object object;
    struct gni_name *parent;
    uint64_t number;
    uint64_t made, copies; /* The last numbers that were given out after an underscore and after a dot. */
    bool is_copy;
    char word[];
} gni_name;

/** A token of the parent run, for one trip through a sub-net. */
typedef struct gni_guest {
    gn_token *token;
    uint64_t arrival, trip;
} gni_guest;

/** What few tokens need. */
typedef struct gni_token_extra {
    gni_object object;
    gni_record *chars; /* Those that have no cell. */
    gni_tick leaving;
    gn_value key;                 /* Its merge key, as last taken. */
    gn_token *next_keyed, **link; /* Its chain in the merge index. */
    ifs_handle activity;          /* The busy interval of its hold, or 0. */
    double busy_until;
    gni_guest guest; /* The token that it stands in for. */
    uint64_t trips;  /* Through sub-nets, counting one that is under way. */
    size_t proxies;  /* That stand in for it on that trip; 0 if it is on none. */
} gni_token_extra;

typedef struct gni_pool {
    gn_token *free;
    gn_token *retired; /* They have left, but a running function may still refer to them. */
    struct gni_slab *slabs;
    size_t token_size, cell_count, made;
    size_t payload_room; /* Before each token, and part of its size. */
    uint64_t serial;
} gni_pool;

/** A copy that a split is about to send along an arc. */
typedef struct gni_branch {
    uint32_t arc;
    ifs_pair degrees;
    gn_token *token;
} gni_branch;

typedef struct gni_visit_state {
    gni_place_state *place;         /* NULL if the visit is sure to be one move and no more. */
    gni_entry furthest;             /* The last in order to be tried. Sleeping tokens before it have had their turn. */
    GNI_ARRAY(gn_token *) deferred; /* Those with GNI_TOKEN_PASSED. */
    GNI_ARRAY(gni_branch) branches;
} gni_visit_state;

/** For each address that a blocked predicate has read, who is to be woken when it is written. */
typedef struct gni_watch_table {
    struct gni_watch *slots;
    size_t used, capacity;
} gni_watch_table;

struct gn_sim {
    gni_host host;
    gni_clock clock;
    gni_tick tick, horizon;
    double end_time;      /* The horizon. */
    gni_tick last_active; /* The last tick at which anything happened. */
    bool under_review;    /* See gni_sim_review_if_idle. */
    gni_tick stop_alarm;  /* When the stop condition must be tested, even if nothing happens. */
    uint64_t step;        /* How many have begun. */
    gn_stop stop;
    bool started, running, entering, interrupted, has_step_functions, has_work_ahead;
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
    size_t population;
    double time_in_net_sum;
    gni_tick instant; /* The clock has stood at this tick since `work_at_instant`. */
    uint64_t work_at_instant, next_upkeep;
    uint64_t next_check; /* After this much work, finish_step runs. 0 makes it run after this step. */
    GNI_ARRAY(gn_observer) observers;

    gni_source_state *sources;
    GNI_ARRAY(gni_transition_state) transitions;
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

/* Whoever waits in the agenda or for a write is known by an address, with its kind in the low bits. */
typedef enum gni_sleeper_kind {
    GNI_SLEEPER_TOKEN,
    GNI_SLEEPER_LEAVER,
    GNI_SLEEPER_PLACE,
    GNI_SLEEPER_SOURCE,
    GNI_SLEEPER_TRANSITION,
} gni_sleeper_kind;

enum { GNI_SLEEPER_KINDS = 8 };

GNI_INLINE uintptr_t gni_sleeper(gni_sleeper_kind kind, const void *address)
{
    return (uintptr_t)address | kind;
}

GNI_INLINE gni_sleeper_kind gni_sleeper_kind_of(uintptr_t sleeper)
{
    return (gni_sleeper_kind)(sleeper % GNI_SLEEPER_KINDS);
}

GNI_INLINE void *gni_sleeper_address(uintptr_t sleeper)
{
    return (void *)(sleeper - sleeper % GNI_SLEEPER_KINDS);
}

GNI_INLINE gn_index gni_place_index(const gn_sim *sim, const gni_place_state *place)
{
    return place != NULL ? (gn_index)(place - sim->places) : GN_NO_INDEX;
}

GNI_INLINE void *gni_token_payload(const gn_sim *sim, const gn_token *token)
{
    return (char *)token - sim->pool.payload_room;
}

GNI_INLINE gn_token *gni_place_token_after(const gni_place_state *place, const gni_link *link)
{
    return link->next != &place->tokens ? (gn_token *)link->next : NULL;
}

GNI_INLINE gn_token *gni_place_first_token(const gni_place_state *place)
{
    return place->count > 0 ? (gn_token *)place->tokens.next : NULL;
}

GNI_INLINE bool gni_transition_is_active(const gn_sim *sim, const gni_transition_state *transition)
{
    return transition->type_holds && transition->opens <= sim->tick && sim->tick < transition->closes;
}

GNI_INLINE void gni_name_next(gn_token *token, gni_name *prefix)
{
    token->prefix = prefix;
    token->number = ++prefix->made;
}

GNI_INLINE void gni_source_make_due(gn_sim *sim, gni_source_state *source)
{
    source->woken = true;
    gni_worklist_add(&sim->due_sources, source->index);
}

GNI_INLINE void gni_transition_make_due(gn_sim *sim, gni_transition_state *transition)
{
    transition->woken = true;
    gni_worklist_add(&sim->due_transitions, transition->index);
}

GNI_INLINE bool gni_arc_is_spent(const gni_place_state *place, uint32_t arc)
{
    return place->has_arc_limits && place->crossings[arc] >= place->arcs[arc].capacity;
}

GNI_INLINE void gni_place_forget_crossings(gni_place_state *place)
{
    if (place->has_arc_limits)
        memset(place->crossings, 0, place->arc_count * sizeof *place->crossings);
}

/* sim.c */
gn_status gni_sim_status(gn_sim *sim, gn_error *error);

/* failure.c */
GNI_COLD void gni_sim_fail_at(gn_sim *sim, gn_status status, gn_origin origin, const gn_token *token,
                              const char *format, ...) GN_PRINTF(5, 6);
GNI_COLD void gni_sim_out_of_memory(gn_sim *sim);
/** Passes on the failure of the sub-net that stands for `owner`. */
void gni_sim_fail_with(gn_sim *sim, const gn_error *failure, const char *owner);
void gni_sim_heap_failed(void *owner, gn_status status);
/** The state of a place that a caller of the API has named. NULL, with the run failed, if there is none. */
gni_place_state *gni_place_state_at(const gn_sim *sim, gn_index place);

/* pool.c */
void gni_pool_init(gn_sim *sim);
void gni_pool_release(gni_pool *pool);
bool gni_pool_refill(gn_sim *sim);
void gni_pool_orphan(gn_sim *sim, gn_token *token);
gni_token_extra *gni_token_extra_of(gn_sim *sim, gn_token *token);

/* names.c */
gni_name *gni_name_create(gn_sim *sim, const char *word);
/** The prefix of ids that start with `id`. The run keeps it, so that their numbers go on. */
gni_name *gni_name_find(gn_sim *sim, const char *id);
void gni_name_copy(gn_sim *sim, gn_token *copy, gn_token *original);
/** Names it `ID_INDEX` after the whole, which it may be itself. */
void gni_name_part(gn_sim *sim, gn_token *part, const gn_token *whole, size_t index);

/* chars.c */
/** A token outside the net, with the characteristics that a model declares. */
gn_token *gni_token_declare(gn_sim *sim, const char *id, const gni_initial_char *chars, size_t count);
void gni_chars_copy(gn_sim *sim, gn_token *copy, const gn_token *original);
void gni_chars_absorb(gn_sim *sim, gn_token *absorber, const gn_token *newcomer);

/* watch.c */
/** A write to anything that the probe has recorded from `first_read` on will wake the sleeper. */
void gni_watch_reads(gn_sim *sim, uintptr_t sleeper, size_t first_read);
void gni_watches_release(gni_watch_table *table);
void gni_note_place_read(const gn_sim *sim, const gni_place_state *place);
void gni_note_population_read(const gn_sim *sim);
void gni_note_token_read(const gn_sim *sim, const gn_token *token, const void *part);
void gni_note_token_write(gn_sim *sim, gn_token *token, const void *part);

/* sleep.c */
gni_entry_test gni_entry_is_in_group;
void gni_token_sleep(gn_sim *sim, gn_token *token, gni_arc_set untested);
void gni_token_defer(gn_sim *sim, gn_token *token);
/** Takes a ready token off its queue or sleep group, and leaves it GNI_TOKEN_TRIED. */
void gni_token_unqueue(gn_sim *sim, gn_token *token);
void gni_token_requeue(gn_sim *sim, gn_token *token);
void gni_arc_mark_false(gn_sim *sim, gni_place_state *place, uint32_t arc, size_t first_read);
bool gni_place_make_waits(gn_sim *sim, gni_place_state *place);
void gni_wake(gn_sim *sim, uintptr_t sleeper);

/* throng.c */
bool gni_wait_queues_init(gn_sim *sim);
void gni_wait_queues_release(gni_place_state *place);
void gni_wait_queue_join(gn_sim *sim, gni_wait *wait, gni_place_state *target);
void gni_wait_queues_wake_first(gn_sim *sim, gni_place_state *target);
void gni_wait_queues_wake_all(gn_sim *sim, gni_place_state *target);
/** After the visit to a place that a wait queue woke. */
void gni_wait_queues_wake_next(gn_sim *sim, gni_place_state *place);

/* gates.c */
bool gni_transition_states_init(gn_sim *sim);
void gni_transitions_activate(gn_sim *sim);
/** After the clock has been put back. */
void gni_transitions_reschedule(gn_sim *sim);
/** A place that is in a type has gained its first ready token, or lost its last. */
void gni_transition_input_changed(gn_sim *sim, const gni_place_state *place);
/** Whether its type holds now, the condition aside. */
bool gni_transition_has_inputs(const gn_sim *sim, const gni_transition_state *transition);
/** Whether time alone may let a token through it. */
bool gni_transition_may_admit(const gn_sim *sim, const gni_transition_state *transition);
void gni_place_await_transition(gni_place_state *place);

/* fuzzy.c */
bool gni_judge_result(gn_sim *sim, gn_value result);
void gni_token_keep_degrees(gn_sim *sim, gn_token *token, gn_key key, ifs_pair degrees);

/* inlets.c */
bool gni_source_states_init(gn_sim *sim);
void gni_sources_enter(gn_sim *sim);
/** Lets a token in as a source would, except that a full place fails the run. */
void gni_token_admit(gn_sim *sim, gn_token *token, gn_index place);
void gni_place_wake_sources(gn_sim *sim, gni_place_state *place);

/* merge.c */
bool gni_merge_index_create(gni_place_state *place);
void gni_merge_index_destroy(struct gni_merge_index *index);
void gni_merge_index_add(gn_sim *sim, gn_token *token);
void gni_merge_index_remove(gn_token *token);
/** The token in the place that would absorb `token`, or NULL. */
gn_token *gni_merge_partner(gn_sim *sim, gni_place_state *place, gn_token *token);
void gni_merge(gn_sim *sim, gn_token *absorber, gn_token *newcomer, const gni_place_state *from);

/* motion.c */
GNI_NOINLINE void gni_report_event(gn_sim *sim, gn_event_kind kind, const gn_token *token, const gn_token *holder,
                                   const gni_place_state *place, const gni_place_state *from, bool settled);
void gni_place_gained_token(gn_sim *sim, gn_token *token);
void gni_place_lost_token(gn_sim *sim, gn_token *token);
GNI_COLD void gni_fail_overfull(gn_sim *sim, const gni_place_state *place, const gn_token *token);
GNI_COLD void gni_fail_overpopulated(gn_sim *sim, gn_origin origin);
/** Makes a token neither ready nor held, outside its place's visit. */
void gni_token_withdraw(gn_sim *sim, gn_token *token);
void gni_token_expel(gn_sim *sim, gn_token *token);
void gni_token_set_leaving(gn_sim *sim, gn_token *token, gni_tick leaving);

/* activity.c */
void gni_activity_begin(gn_sim *sim, gn_token *token, double end);
void gni_activity_end(gn_sim *sim, gn_token *token);
void gni_activities_restart(gn_sim *sim);
void gni_activities_destroy(struct gni_activities *activities);

/* hierarchy.c */
bool gni_subnet_runs_init(gn_sim *sim);
void gni_subnet_runs_release(gn_sim *sim);
/** Brings the sub-net up to the present, hands it the tokens that have come, and sets the source's `next_tick`. */
void gni_subnet_serve(gn_sim *sim, gni_source_state *source);
/** Cancels the source's agenda item if its sub-net has nothing left to do. */
void gni_subnet_review(gni_source_state *source);
void gni_subnet_guest_left(gn_sim *sim, gn_token *token);
/** Makes a copy stand in for the same token as its original, if that is a proxy. */
void gni_proxy_copied(gn_sim *sim, gn_token *copy, const gn_token *original);

GNI_INLINE bool gni_token_is_guest(const gn_token *token)
{
    return token->extra != NULL && token->extra->proxies > 0;
}

/* step.c, for a run that is a sub-net */
/** Runs every step up to and including `time`, and leaves the clock there. */
void gni_sim_catch_up(gn_sim *sim, double time);
/** Whether anything lies ahead but active periods that let no token through. Takes a pass over the agenda. */
bool gni_sim_has_work_ahead(gn_sim *sim);
/** Of the next step in which anything may happen, or INFINITY. */
double gni_sim_next_time(gn_sim *sim);

/* lookup.c */
void gni_lookups_release(gn_sim *sim);

/* foresight.c */
enum { GNI_LOOKAHEAD = 8 }; /* A processor cannot fetch many more cache lines at once. */
/** The queue must have twice GNI_LOOKAHEAD entries in its run. */
void gni_prefetch_queue(const gn_sim *sim, const gni_queue *queue);
void gni_prefetch_agenda(const gn_sim *sim);

/* visit.c */
void gni_visit_places(gn_sim *sim);

#endif
