/* Describing, building and inspecting a net.
 *
 * Start each spec from its `_defaults` function and change what differs. The builder copies all that it is given.
 * Parts name each other by id, in any order; nothing is checked until gn_builder_finish. No bound is INFINITY.
 * A `description` says in words what a part is or does, and may be NULL. */
#ifndef GNET_GN_NET_H
#define GNET_GN_NET_H

#include <gnet/gn/error.h>
#include <gnet/gn/value.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gn_builder gn_builder;
typedef struct gn_net gn_net; /* Immutable; threads may share it. */
typedef struct gn_token gn_token;

/** Places, transitions and sources are each numbered from 0, in the order in which they were added. */
typedef uint32_t gn_index;
#define GN_NO_INDEX UINT32_MAX

/** An element of a model's XML: see gnet/gn/document.h. The `element` of a part is the one that made it, and so the
 *  same for all the parts that a <repeat> makes from one. A part that came from elsewhere has GN_NO_ELEMENT. */
typedef uint32_t gn_element;
#define GN_NO_ELEMENT 0

/** Supplies the files that a model names, in place of the file system. All zero means the file system. */
typedef struct gn_resolver {
    /** Gives the content of the file at `path` and sets `*size`, or gives NULL if there is none. The content is copied
     *  at once. A run calls it too, on the run's thread, when a script loads a sub-net. */
    const char *(*read)(const char *path, size_t *size, void *user);
    void *user; /* It must outlive the net. */
} gn_resolver;

/** What a C predicate's answer depends on, which decides when a token that it blocks is tried again. */
typedef enum gn_reads {
    GN_READS_ANYTHING, /* Tried in every step. */
    GN_READS_RUN,      /* Only its token, its payload and what it asks of this API: tried when one of them changes. */
} gn_reads;

/** A function of the net: a script or one C callback of the kind that its role needs. All zero means none. */
typedef struct gn_function {
    const char *script; /* `true`, `false`, the name of one of the model's functions, or JavaScript. */
    bool (*test)(gn_sim *sim, gn_token *token, void *user);
    void (*act)(gn_sim *sim, gn_token *token, void *user);
    double (*measure)(gn_sim *sim, gn_token *token, void *user);
    void (*merge)(gn_sim *sim, gn_token *absorber, gn_token *newcomer, void *user);
    /** In place of `test`, for all the predicates of a row of an index matrix at once: gives the one output for which
     *  the predicate holds, or GN_NO_INDEX. It is called once for each try, and is taken to read anything. */
    gn_index (*route)(gn_sim *sim, gn_token *token, void *user);
    void *user;
    gn_reads reads;
    gn_origin origin; /* By default, that of the part that has the function. */
    /** With neither a script nor a callback, the function is only in words: its net can be drawn, but not run. */
    const char *description;
} gn_function;

/** Whether it has a C callback of any kind. */
bool gn_function_is_callback(const gn_function *function);

/** Drawing data, which never affects a run. NaN where a model gives none. */
typedef struct gn_point {
    double x, y;
} gn_point;

typedef enum gn_clock { GN_CLOCK_STEPPED, GN_CLOCK_EVENT } gn_clock;
typedef enum gn_language { GN_JAVASCRIPT, GN_GNTCFL } gn_language;

/** What runs a net's JavaScript. By default it is compiled if it keeps to the subset, and otherwise runs in QuickJS. */
typedef enum gn_engine { GN_ENGINE_AUTOMATIC, GN_ENGINE_SUBSET, GN_ENGINE_QUICKJS } gn_engine;

typedef struct gn_net_spec {
    const char *name;
    gn_clock clock;
    double time_start, time_step;
    double horizon;           /* NaN: 256 steps of a stepped clock, and none for an event clock. */
    bool outputs_as_listed;   /* Ignore the priorities of outputs. */
    bool inclusive_life_time; /* A transition is still active at start_time + life_time. */
    bool char_on_entry;
    bool outputs_by_arcs;      /* Outputs of equal priority are tried in the order of `arcs`, if no default applies. */
    bool visit_by_transitions; /* A transition's inputs are visited together, and its priority counts before theirs. */
    bool split_into_parts;     /* A split names the token and its copies ID_0, ID_1, ... */
    bool overfill;             /* Tokens enter even a place that is full. */
    const char *passage;       /* When a predicate's pair of degrees passes a token; NULL means "mu > nu". */
    gn_language language;      /* Of the code given to gn_builder_add_code. */
    gn_engine engine;
    gn_function stop;     /* test, without a token */
    gn_function on_start; /* act, without a token: before the first step */
    gn_function on_step;  /* act, without a token: after Enter in every step */
    gn_function on_end;   /* act, without a token: once the run has stopped */
    size_t payload_size;  /* Bytes of C data in every token: see gn_token_payload. */
    /** Names the tokens that gn_sim_add_token makes without an id, by the contract of snprintf. */
    int (*name_token)(const gn_sim *sim, const gn_token *token, char *buffer, size_t size);
    /** A hint for speed, in runs with many tokens: these will probably be tried soon, so what their payloads refer to
     *  is worth prefetching. Some may have left already. It must change nothing. */
    void (*foresee)(const gn_sim *sim, const gn_token *const *tokens, size_t count);
    gn_origin origin; /* Sub-nets are sought beside its file. */
    gn_element element;
    bool clock_is_stated; /* So no warning suggests the other. */
    gn_resolver resolver;
    /** Makes the net that a script names as a sub-net, which the run then owns, or sets `*out` to NULL if there is
     *  none of that name. If this is NULL, the name is that of a model file, which comes from `resolver`. */
    gn_status (*load_subnet)(const struct gn_net_spec *parent, const char *name, gn_net **out, gn_error *error);
    const char *description;
    bool visit_by_tokens; /* A step makes one move: that of the best token in the whole net that can move. */
} gn_net_spec;

/** An initial characteristic. */
typedef struct gn_char_spec {
    const char *name;
    gn_type type;     /* GN_NUMBER, GN_TEXT or GN_VECTOR; or GN_RECORD for any value, written as JSON */
    const char *text; /* The value as a model file has it: `2.5`, `red`, `[1 2 [nx 3 0]]`. NULL: use `number`. */
    double number;
    double history; /* How many values it remembers; 0 is taken as 1. */
    gn_origin origin;
    gn_element element;
    const char *description;
} gn_char_spec;

/** A net that stands in place of a place or a transition. */
typedef struct gn_subnet {
    const gn_net *net;       /* NULL for none. It must outlive the net that has it: see gn_builder_adopt. */
    const char *file, *with; /* As a model names it and sets its parameters, or NULL. */
} gn_subnet;

typedef enum gn_activity { GN_IDLE, GN_COMPUTE, GN_COMMUNICATE } gn_activity;

typedef struct gn_place_spec {
    const char *id, *name;
    double priority, capacity;
    bool keep;
    bool merge;
    gn_function merge_key;      /* measure */
    gn_function merge_rule;     /* merge */
    gn_function characteristic; /* act */
    gn_function delay;          /* measure */
    gn_activity activity;
    gn_function rank, estimate; /* measure */
    const gn_char_spec *chars;  /* Its own. */
    size_t char_count;
    gn_subnet subnet;
    const char *entry; /* The place where tokens enter the sub-net; NULL for its namesake or its only input. */
    gn_point position;
    gn_origin origin;
    gn_element element;
    const char *description;
} gn_place_spec;

/** An input or output of a transition, with the line that is drawn to it. */
typedef struct gn_port {
    const char *place;
    const gn_point *points;
    size_t point_count;
    gn_origin origin;
    const char *entry; /* As for a place, if this is an input of a transition that has a sub-net. */
    gn_element element;
} gn_port;

/** A cell of a transition's index matrix. If one is given twice, the later counts. */
typedef struct gn_arc_spec {
    const char *input, *output;
    gn_function predicate; /* test; none means true */
    gn_origin origin;
    gn_element element;
} gn_arc_spec;

typedef struct gn_transition_spec {
    const char *id, *name;
    double priority, start_time, life_time;
    const char *type;      /* `place`, `and(...)`, `or(...)`, `all` or `any`; NULL or empty means always. */
    gn_function condition; /* test, without a token: must hold as well as the type */
    gn_function theta1;    /* measure, without a token, as an active period ends: when the next starts */
    gn_function theta2;    /* measure, without a token, as one starts: its length, in place of `life_time` */
    const char *passage;   /* In place of the net's. */
    const char *degrees;   /* The characteristic in which a token keeps the degrees that passed it, or NULL. */
    bool moves_all;
    bool capacities_per_period; /* Arc capacities count over an active period, not over a step. */
    gn_function split;          /* test */
    const gn_port *inputs, *outputs;
    size_t input_count, output_count;
    const gn_arc_spec *arcs;
    size_t arc_count;
    gn_function default_predicate; /* test, for the cells that `arcs` leaves out; none means false */
    const double *capacities;      /* input_count rows of output_count, or NULL for no limits */
    gn_subnet subnet;
    gn_point position, size;
    gn_origin origin;
    gn_element element;
    const char *description;
} gn_transition_spec;

typedef enum gn_source_kind {
    GN_SOURCE_TOKEN, /* One plain token. The others are generators. */
    GN_SOURCE_PERIODIC,
    GN_SOURCE_CONDITIONAL,
    GN_SOURCE_RANDOM,
    GN_SOURCE_INTERVAL,
} gn_source_kind;

/** Where tokens come from. */
typedef struct gn_source_spec {
    const char *id, *name, *host;
    gn_source_kind kind;
    double priority, entering, leaving;
    double period, count;
    gn_function predicate; /* test, without a token; none means true */
    gn_function interval;  /* measure, without a token */
    const gn_char_spec *chars;
    size_t char_count;
    gn_origin origin;
    gn_element element;
    const char *description;
} gn_source_spec;

/** A constant that scripts see by name: `text` if that is not NULL, else `number`. */
typedef struct gn_param {
    const char *name, *text;
    double number;
    bool fixed;    /* The net's shape or numbers were computed from it, so a saved file does not let it be set. */
    bool computed; /* Arithmetic gave its value. If that is -1, it does not mean "no bound". */
    gn_element element;
} gn_param;

/** A predicate with a name, such as W52, which tests use in its place: alone, or as in `!W52 && W53`. */
typedef struct gn_predicate_spec {
    const char *id;
    gn_function test; /* A script, a description, or both. */
    gn_element element;
} gn_predicate_spec;

/** Function definitions in the net's language. `origin` is where the text's first character stands. */
typedef struct gn_code {
    const char *text;
    gn_origin origin;
} gn_code;

/** A characteristic's name, resolved once so that callbacks need not look it up. */
typedef uint32_t gn_key;

gn_net_spec gn_net_defaults(const char *name);
gn_place_spec gn_place_defaults(const char *id);
gn_transition_spec gn_transition_defaults(const char *id);
gn_source_spec gn_source_defaults(const char *id, const char *host);

/** NULL without memory. The other calls accept that, and remember their own failures for gn_builder_finish. */
gn_builder *gn_builder_create(const gn_net_spec *spec);
void gn_builder_destroy(gn_builder *builder);
gn_index gn_builder_add_place(gn_builder *builder, const gn_place_spec *spec);
gn_index gn_builder_add_transition(gn_builder *builder, const gn_transition_spec *spec);
gn_index gn_builder_add_source(gn_builder *builder, const gn_source_spec *spec);
void gn_builder_add_predicate(gn_builder *builder, const gn_predicate_spec *spec);
void gn_builder_add_param(gn_builder *builder, const gn_param *param);
void gn_builder_add_code(gn_builder *builder, const gn_code *code);
gn_key gn_builder_add_key(gn_builder *builder, const char *name);
/** Has a sub-net destroyed with the builder, or with the net that it makes. Accepts NULL. */
void gn_builder_adopt(gn_builder *builder, gn_net *subnet);

/** Checks and compiles the net, and destroys the builder either way. `reporter` may be NULL. The caller owns `*out`,
 *  which is NULL on failure. Takes O(n log n) in the size of the net. */
gn_status gn_builder_finish(gn_builder *builder, const gn_reporter *reporter, gn_net **out, gn_error *error);
void gn_net_destroy(gn_net *net);

/* A net gives back its description. Pointers last as long as the net; an index out of range gives NULL. */
const gn_net_spec *gn_net_describe(const gn_net *net);
size_t gn_net_place_count(const gn_net *net);
size_t gn_net_transition_count(const gn_net *net);
size_t gn_net_source_count(const gn_net *net);
size_t gn_net_predicate_count(const gn_net *net);
size_t gn_net_param_count(const gn_net *net);
size_t gn_net_code_count(const gn_net *net);
const gn_place_spec *gn_net_place(const gn_net *net, gn_index place);
const gn_transition_spec *gn_net_transition(const gn_net *net, gn_index transition);
const gn_source_spec *gn_net_source(const gn_net *net, gn_index source);
const gn_predicate_spec *gn_net_predicate(const gn_net *net, gn_index predicate);
const gn_param *gn_net_param(const gn_net *net, size_t index);
const gn_code *gn_net_code(const gn_net *net, size_t index);

/** Visits the files that a net was read from: its own, its code's, and those of its declared sub-nets. A file may come
 *  more than once. Gives GN_ERR_FILE as soon as `visit` returns false. */
gn_status gn_net_visit_files(const gn_net *net, bool (*visit)(const char *path, void *user), void *user,
                             gn_error *error);

/* Each of these gives GN_NO_INDEX if there is none. */
gn_index gn_net_find_place(const gn_net *net, const char *id);
gn_index gn_net_find_transition(const gn_net *net, const char *id);
gn_index gn_net_find_source(const gn_net *net, const char *id);
gn_index gn_net_find_predicate(const gn_net *net, const char *id);
gn_key gn_net_find_key(const gn_net *net, const char *name);
/** The transition that puts tokens into a place. */
gn_index gn_net_feeder(const gn_net *net, gn_index place);
/** The transition that takes tokens from a place. */
gn_index gn_net_taker(const gn_net *net, gn_index place);

#ifdef __cplusplus
}
#endif

#endif
