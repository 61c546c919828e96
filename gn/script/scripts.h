/* The part of a net that its scripts are compiled from and into. */
#ifndef GN_SCRIPT_SCRIPTS_H
#define GN_SCRIPT_SCRIPTS_H

#include "base/arena.h"
#include "gn/value/heap.h"

#include <gnet/gn/net.h>

/** What the engine does with a function, and so how its script is read. */
typedef enum gni_role {
    GNI_ROLE_TEST,    /* An expression, taken for its truth. */
    GNI_ROLE_MEASURE, /* An expression, taken for its value. */
    GNI_ROLE_ACT,     /* Statements. */
    GNI_ROLE_MERGE,   /* Statements that see `absorber` (also as `token`) and `newcomer`. */
} gni_role;

typedef enum gni_function_kind { GNI_CONSTANT, GNI_SCRIPT, GNI_CALLBACK } gni_function_kind;

/** mu x `mu` + nu x `nu` + `constant` > 0, or >= 0. */
typedef struct gni_inequality {
    double mu, nu, constant;
    bool strict;
} gni_inequality;

/** A pair of degrees passes a token if it meets all of these. */
typedef struct gni_passage {
    gni_inequality terms[8];
    size_t count;
} gni_passage;

/** Wherever a part has no function, its pointer to one is NULL. */
typedef struct gni_function {
    gni_function_kind kind;
    gni_role role;
    bool has_token;
    bool is_route;   /* Then all the arcs of its row have the same callback. */
    bool is_suspect; /* Its script may be wrong, so each that is like it is examined too, for its own line. */
    gn_value constant;
    const struct gni_routine *routine;
    const gn_function *spec;
    const gni_passage *passage;    /* Of a transition's test, if the transition states one. */
    const char *attribute, *owner; /* For messages: "delay" and the id of the part that has it. */
    struct gni_function *original; /* Of a script, the first with the same text and way of being called; else NULL. */
} gni_function;

typedef struct gni_scripts {
    const gn_net *net; /* For the ids of its parts. */
    const gn_net_spec *spec;
    GNI_ARRAY(gn_param) params;
    GNI_ARRAY(gn_code) code;
    GNI_ARRAY(gni_function *) functions; /* All that any part points to. */
    const gni_function *on_start, *on_step, *on_end;
    GNI_ARRAY(const gni_string *) keys; /* The names of characteristics, by gn_key. */
    gni_map key_names;
    gni_heap constants;
    struct gni_program *program; /* NULL if there are no scripts. */
} gni_scripts;

/** Finds or adds a key, while the net is being built. GN_NO_INDEX without memory. */
gn_key gni_scripts_add_key(gni_scripts *scripts, const char *name, size_t length);
void gni_scripts_release(gni_scripts *scripts);

#endif
