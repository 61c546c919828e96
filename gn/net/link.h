/* Linking turns a builder's specs into the net that the engine reads. It goes on past errors, to report them all. */
#ifndef GN_NET_LINK_H
#define GN_NET_LINK_H

#include "base/problems.h"
#include "base/suggest.h"
#include "base/text.h"
#include "gn/net/net.h"

/** A part of the net, as messages name it. */
typedef struct gni_part {
    const char *kind, *id;
    gn_origin origin;
} gni_part;

/** Where a place stands among the inputs, or the outputs, of the last transition that listed it. */
typedef struct gni_listing {
    const gni_transition *transition;
    uint32_t position;
} gni_listing;

/** A place named in a type. */
typedef struct gni_mention {
    gn_index place;
    uint32_t term;
} gni_mention;

/** A transition's index matrix, between the resolving of its names and the making of its arcs. */
typedef struct gni_matrix {
    struct gni_column *columns; /* The outputs, in the order in which they are walked. */
    struct gni_cell *cells;     /* Those that the spec lists, row by row in that order. */
    size_t cell_count;
    const gni_function *fallback; /* For the other cells. */
    bool broken;                  /* Some name in it is wrong. */
} gni_matrix;

typedef struct gni_linker {
    gn_net *net;
    gni_problems *problems;
    gni_arena scratch;
    gni_listing *as_input, *as_output; /* By place. */
    bool *in_doubt;                    /* By place: an error may be all that keeps tokens from it. */
    gni_matrix *matrices;              /* By transition. */
    GNI_ARRAY(gni_mention) mentions;
    bool *predicate_is_noted; /* By named predicate: as having only words. */
    gni_text lacking;         /* The functions that have only words, */
    size_t unlisted;          /* and how many more there are. */
    size_t expanded_bytes;    /* Of named predicates. */
    size_t names_compared;    /* In search of hints. */
    bool out_of_memory;
} gni_linker;

void gni_net_open_scripts(gn_net *net);
void gni_link(gn_net *net, gni_problems *problems, bool code_is_missing);

/** Reports an error as "KIND 'ID': MESSAGE". */
void gni_link_error(gni_linker *linker, gni_part part, const char *format, ...) GN_PRINTF(3, 4);
/** Whether that many more names may be tried for a hint. The budget keeps a flood of errors linear. */
bool gni_link_may_suggest(gni_linker *linker, size_t candidates);
/** Reports an unknown id as `role` ("input", "host") of the part, and gives GN_NO_INDEX. */
gn_index gni_link_find_place(gni_linker *linker, gni_part part, const char *role, const char *id);
/** The position of a place among a transition's inputs or outputs, while that transition is being linked. If it is
 *  not there, reports that `user` ("a predicate") names it, and gives GN_NO_INDEX. */
uint32_t gni_link_find_port(gni_linker *linker, const gni_transition *transition, bool input, gn_origin origin,
                            const char *user, const char *id);

/* functions.c */
bool gni_has_code(const gn_function *spec);
/** As code, or in words. */
bool gni_function_given(const gn_function *spec);
/** `wanted` has the role, has_token, spec and attribute. NULL if the spec is empty or wrong. */
const gni_function *gni_link_function(gni_linker *linker, gni_part part, gni_function wanted);
/** Likewise, but costs nothing for `true`, which gives NULL, and `false`. The result is only for making arcs. */
const gni_function *gni_link_predicate(gni_linker *linker, gni_part part, const gn_function *spec, bool if_none);
bool gni_is_constantly(const gni_function *function, bool truth);

/* predicates.c */
/** Its spec, with the code of the named predicates that it uses. NULL if some of that is only in words. */
const gn_function *gni_link_code(gni_linker *linker, gni_part part, const gni_function *wanted);
/** Once the functions and sub-nets are linked. */
void gni_link_lacks(gni_linker *linker);
/** Spells out the cells T, F, 1 and 0 as `true` and `false`, unless the model has its own meaning for the letter. */
void gni_link_short_truths(gn_net *net);

/* arcs.c */
void gni_link_ports(gni_linker *linker, gn_index transition);
void gni_link_matrix(gni_linker *linker, gn_index transition);
/** Once the scripts are compiled, and so the constant predicates known. */
void gni_link_arcs(gni_linker *linker);

/* type.c */
/** Gives the transition's condition, which is its type if that names a function. */
const gn_function *gni_link_type(gni_linker *linker, gni_transition *transition);
void gni_link_mentions(gni_linker *linker);

/* passage.c: NULL for NULL. */
const gni_passage *gni_link_passage(gni_linker *linker, gni_part part, const char *text);

/* subnets.c */
void gni_link_subnets(gni_linker *linker);

/* checks.c: errors in single parts. warnings.c: what is allowed, but cannot be meant. */
void gni_check_settings(gni_linker *linker);
void gni_check_place(gni_linker *linker, const gni_place *place);
void gni_check_transition(gni_linker *linker, const gni_transition *transition);
void gni_check_source(gni_linker *linker, const gni_source *source);
void gni_warn_of_dead_parts(gni_linker *linker);

/* clock_warning.c */
void gni_warn_of_rounded_times(gni_linker *linker);

static inline gni_part gni_place_part(const gni_place *place)
{
    return (gni_part){"place", place->spec.id, place->spec.origin};
}

static inline gni_part gni_transition_part(const gni_transition *transition, gn_origin origin)
{
    return (gni_part){"transition", transition->spec.id, origin};
}

static inline gni_part gni_source_part(const gni_source *source, gn_origin origin)
{
    return (gni_part){source->spec.kind == GN_SOURCE_TOKEN ? "token" : "generator", source->spec.id, origin};
}

#endif
