/* A net as plain data, which both the reference stepper and the engine can run. Its functions are small programs. */
#ifndef TESTS_GN_REFERENCE_MODEL_H
#define TESTS_GN_REFERENCE_MODEL_H

#include "base/text.h"

#include <gnet/gn/sim.h>

#include <math.h>

enum {
    REF_MAX_PLACES = 96,
    REF_MAX_INPUTS = 9,
    REF_MAX_TRANSITIONS = 5,
    REF_MAX_SOURCES = 12,
    REF_MAX_SUBNETS = 2, /* In one net. */
    REF_MAX_NETS = 7,    /* A net, its sub-nets and theirs. */
    REF_MAX_NODES = 8192,
    REF_MAX_HISTORY = 4,
    REF_VARIABLES = 3, /* So many globals, and so many cells in the global array. */
    REF_NONE = -1,
};

/** How the engine is given the net's functions. */
typedef enum ref_binding { REF_C_READS_ANYTHING, REF_C_READS_RUN, REF_JAVASCRIPT } ref_binding;

/** Every token has the first three, and `extra` is written but never read. The engine writes the last two, which count
 *  as numbers here: that of the place, and ref_degrees_number. They read as 0 while they are missing. */
typedef enum ref_key { REF_X, REF_K, REF_DUE, REF_EXTRA, REF_EXIT, REF_DEGREES, REF_KEYS } ref_key;
extern const char *const ref_key_names[REF_KEYS];

/** The token that a node is about. If there is none, a value is 0 and a statement does nothing. */
typedef enum ref_whom {
    REF_OWN,
    REF_NEWCOMER,
    REF_LEAST_ID, /* In the node's place. */
    REF_OLDEST,   /* Likewise. Only C sees the order of arrival. */
    REF_DECLARED, /* The plain token of the node's source, while it is in the net. */
    REF_PLACE,    /* No token: the node's place, for its own characteristics. */
} ref_whom;

typedef enum ref_op {
    /* Numbers */
    REF_NUMBER,
    REF_CHAR,
    REF_PRIORITY,
    REF_COUNT,
    REF_GLOBAL,
    REF_CELL, /* cells[a] */
    REF_TIME,
    REF_RANDOM,
    REF_SUM,
    REF_REMAINDER,
    /* Truths */
    REF_TRUTH,
    REF_LESS,
    REF_AT_LEAST,
    REF_EQUAL,
    REF_AND,
    REF_OR,
    REF_FUZZY, /* Only as a whole predicate: the degrees of ref_degrees(a). */
    /* Statements, whose value is `a` */
    REF_SET_CHAR,
    REF_SET_PRIORITY,
    REF_SET_GLOBAL,
    REF_SET_CELL, /* cells[b] = a */
    REF_HOLD,
    REF_RELEASE,
    REF_REMOVE,
    REF_RELOCATE, /* To `target`, if that has room. Only scripts can. */
    REF_CREATE,   /* In `target`, with x = a. */
    REF_IF,       /* if (a) b */
    REF_THEN,     /* The statement a, then b, which gives the result. */
} ref_op;

typedef struct ref_node {
    ref_op op;
    const struct ref_node *a, *b;
    double number;
    int index; /* A ref_key, or which global. */
    ref_whom whom;
    int place, source, target;
} ref_node;

/** NULL means none. */
typedef const ref_node *ref_program;

typedef enum ref_passage { REF_UNSTATED, REF_HALF_TRUE, REF_HARDLY_IN_DOUBT, REF_TAUTOLOGY, REF_PASSAGES } ref_passage;
/** NULL for the first. */
extern const char *const ref_passage_rules[REF_PASSAGES];

typedef struct ref_place {
    double priority, capacity;
    bool keep, merge;
    ref_program merge_key, merge_rule, characteristic, delay;
    int feeder, taker;
    int history;       /* Of its own `x`, which starts at 1; 0 if it has none. */
    int subnet, entry; /* Its own sub-net or its taker's, or REF_NONE; and where its tokens enter that. */
} ref_place;

typedef enum ref_type { REF_ALWAYS, REF_ALL, REF_ANY, REF_OR_OF_ANDS, REF_AND_OF_ORS } ref_type;

typedef struct ref_transition {
    double priority, start_time, life_time;
    ref_type type;
    unsigned terms[2]; /* The two inner lists of a nested type, with a bit for each input. */
    bool moves_all, has_capacities, capacities_per_period, keeps_degrees;
    ref_passage passage;
    int subnet;
    ref_program split, default_predicate, condition, theta1, theta2;
    int input_count, output_count;
    int inputs[REF_MAX_INPUTS], outputs[REF_MAX_PLACES];
    ref_program predicates[REF_MAX_INPUTS][REF_MAX_PLACES];
    double capacities[REF_MAX_INPUTS][REF_MAX_PLACES];
} ref_transition;

typedef struct ref_source {
    gn_source_kind kind;
    int host, history;
    int degrees_history; /* If it is not 0, the characteristic is declared, as (0, 0). */
    double priority, entering, leaving, period, count;
    ref_program predicate, interval;
    double chars[REF_EXTRA];
} ref_source;

/** For a whole number from 0. */
static inline ifs_pair ref_degrees(double number)
{
    return (ifs_pair){fmod(number, 4) / 4, fmod(number, 3) / 8};
}

/** A different whole number for each pair that a predicate can give. */
static inline double ref_degrees_number(ifs_pair degrees)
{
    return 4 * degrees.mu + 40 * degrees.nu;
}

/** Places are named p0, p1, ..., transitions z0, ... and sources s0, ...; in a sub-net t0, ..., and below that u0. */
typedef struct ref_model {
    uint64_t seed;
    int number, depth; /* Among the nets of its family; both are 0 for the outermost. */
    ref_binding binding;
    gn_engine engine;
    gn_clock clock;
    double time_start, time_step, horizon;
    bool visit_by_tokens, outputs_as_listed, inclusive_life_time, char_on_entry;
    ref_program stop;
    ref_passage passage;
    int place_count, transition_count, source_count, subnet_count, node_count;
    const struct ref_model *subnets[REF_MAX_SUBNETS]; /* Those of places first. One net may stand here twice. */
    ref_place places[REF_MAX_PLACES];
    ref_transition transitions[REF_MAX_TRANSITIONS];
    ref_source sources[REF_MAX_SOURCES];
    ref_node nodes[REF_MAX_NODES];
} ref_model;

static inline bool ref_is_expression(ref_program program)
{
    return program->op < REF_SET_CHAR;
}

static inline bool ref_is_cyclic(const ref_transition *transition)
{
    return transition->theta1 != NULL || transition->theta2 != NULL;
}

static inline char ref_source_letter(const ref_model *model)
{
    return (char)('s' + model->depth);
}

static inline bool ref_has_own_subnet(const ref_model *model, const ref_place *place)
{
    return place->subnet != REF_NONE &&
           (place->taker == REF_NONE || model->transitions[place->taker].subnet == REF_NONE);
}

/** A net, and after it the sub-nets at every depth. */
typedef struct ref_family {
    int count;
    ref_model nets[REF_MAX_NETS];
} ref_family;

/** Equal arguments give equal nets. They use only what the binding can express. */
void ref_random_family(ref_family *family, uint64_t seed, ref_binding binding, gn_engine engine);

/** The file of a net, by its number. */
#define REF_FILE_NAME "net%d.xml"
/** The value that a source declares for its degrees. */
#define REF_NO_DEGREES "{\"mu\": 0, \"nu\": 0}"

/** Appends the net as XGN with JavaScript. */
void ref_write_xgn(gni_text *out, const ref_model *model);
void ref_write_type(gni_text *out, const ref_transition *transition);
/** An expression, or the body of a function. It needs the globals and functions that the helpers define. */
void ref_write_javascript(gni_text *out, const ref_model *model, ref_program program);
void ref_write_helpers(gni_text *out, const ref_model *model);

#endif
