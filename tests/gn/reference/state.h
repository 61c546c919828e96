/* The stepper's state, shared by its rules (stepper.c, subnets.c) and its bookkeeping (state.c). */
#ifndef TESTS_GN_REFERENCE_STATE_H
#define TESTS_GN_REFERENCE_STATE_H

#include "gn/sim/time_grid.h"
#include "program.h"
#include "stepper.h"

typedef struct ref_char {
    double values[REF_MAX_HISTORY]; /* Oldest first. */
    int count, depth;
} ref_char;

typedef struct ref_token {
    char id[REF_ID_SIZE];
    double priority, leaving;
    ref_char chars[REF_KEYS];
    int place; /* REF_NONE outside the net. */
    int arrived_in_step, tried_in_step, copies;
    int stay; /* Changes whenever it comes or goes. */
    bool held, was_refused;
    double held_until, entered_at, arrived_at;
    uint64_t arrival;        /* Its rank in order of arrival, in any place. */
    size_t position;         /* In its place's queue. */
    size_t serial;           /* Its rank in order of creation. */
    struct ref_trip *trip;   /* Its own latest, or NULL. */
    struct ref_trip *errand; /* For a proxy and its copies, that of the token that they stand for. */
} ref_token;

/** One trip of a parent's token, the guest, through a sub-net. */
typedef struct ref_trip {
    ref_token *token, *proxy; /* There is no proxy until the end of the parent's step. */
    int stand_ins;            /* The proxy and its copies that have not been absorbed. */
    int leave_phase;          /* That in which it was brought back, or 0. */
    bool over;
} ref_trip;

typedef struct ref_queue {
    GNI_ARRAY(ref_token *) tokens; /* In order of arrival. */
    ref_token own;                 /* Holds the place's own characteristics. */
    int created;
    double stays, total_stay;
} ref_queue;

typedef struct ref_supply {
    int made, entered;
    double next_due;
} ref_supply;

/** A transition's present or next active period. */
typedef struct ref_period {
    double start, end;
    bool begun;
    int crossings[REF_MAX_INPUTS][REF_MAX_PLACES]; /* In this period, or in this step. */
} ref_period;

typedef struct ref_state {
    ref_world world;
    const ref_model *model;
    ref_outcome *outcome;
    ref_coverage *coverage; /* Shared with its sub-nets. */
    bool *seen;             /* Its situations. */
    gn_net *empty_net;      /* An idle run of it supplies the engine's random numbers. */
    gn_sim *random;
    GNI_ARRAY(ref_token *) all_tokens;
    ref_queue queues[REF_MAX_PLACES];
    ref_supply supplies[REF_MAX_SOURCES];
    ref_period periods[REF_MAX_TRANSITIONS];
    struct ref_state *parent, *subnets[REF_MAX_SUBNETS]; /* A sub-net's run starts with its first guest. */
    GNI_ARRAY(ref_trip *) trips; /* All that have been begun through this net, in order of arrival. */
    uint64_t seed, arrivals;
    uint64_t changes; /* By functions, to tokens and places. */
    int idle_steps;
    int leave_phase;         /* During one, a positive number for it; otherwise 0. */
    int step, visited_place; /* `step` is the present or latest one. */
    ref_passage passage;     /* The rule of the transition whose test is running. */
    ifs_pair degrees;        /* What the latest test gave. */
    double now, tolerance;
    gni_time_grid grid; /* The rounding of sums is the engine's own, and has its own tests. */
    double last_activity, total_time_in_net;
    bool halted;   /* It has failed, or has grown too long. */
    bool stopped;  /* The net's `stop` has held. */
    bool in_use;   /* It has had a guest at some point since the end of the parent's last step. */
    bool stirred;  /* This step has had an event or an early release. */
    bool restless; /* A function has read the clock or drawn a number. */
} ref_state;

void ref_state_start(ref_state *s, const ref_model *model, uint64_t seed, ref_outcome *outcome, ref_coverage *coverage);
/** Fills in the outcome for a run that ended at `time`, and frees the state. */
void ref_state_finish(ref_state *s, double time);
void ref_fail(ref_state *s, const char *why);

double ref_call(ref_state *s, ref_program program, ref_token *own, ref_token *newcomer);
double ref_draw(ref_state *s);
bool ref_reached(const ref_state *s, double time);
double ref_on_grid(ref_state *s, double time);
bool ref_full(const ref_state *s, int place);

/** A token outside the net: a copy of `model`, named `stem`, then `separator` and `number` unless that is 0. */
ref_token *ref_new_token(ref_state *s, const ref_token *model, const char *stem, char separator, int number);
void ref_record(ref_state *s, gn_event_kind kind, const ref_token *token, int place, int from, const ref_token *holder);
void ref_put(ref_state *s, ref_token *token, int place);
void ref_take(ref_state *s, ref_token *token);
void ref_enter(ref_state *s, ref_token *token, int place);
void ref_leave(ref_state *s, ref_token *token);
void ref_hold(ref_state *s, ref_token *token, double duration);
void ref_assign(ref_state *s, ref_token *token, ref_key key, double value);

/* stepper.c */
/** False once the run has failed or grown too long. */
bool ref_going(ref_state *s);
void ref_step(ref_state *s);
/** INFINITY if there is none. */
double ref_next_step_time(ref_state *s);
/** The end of an arrival or an entry: the place's function, if wanted, and its delay or sub-net. */
void ref_settle(ref_state *s, ref_token *token, int index, bool run_function);

/* subnets.c */
void ref_hand_over(ref_state *s, ref_token *token);
void ref_run_subnets(ref_state *s);
/** `token` is being taken from its place. */
void ref_call_off_trip(ref_state *s, ref_token *token);
/** `token` has left `place`, and may be a proxy. */
void ref_proxy_left(ref_state *s, const ref_token *token, int place);
void ref_proxy_absorbed(ref_state *s, const ref_token *newcomer, ref_token *absorber);

#endif
