/* Reading an XGN document into a builder. What is wrong is reported and replaced by its default, and reading goes on.
 */
#ifndef GN_IO_XGN_READER_H
#define GN_IO_XGN_READER_H

#include "base/array.h"
#include "base/map.h"
#include "base/text.h"
#include "gn/io/xgn/ids.h"
#include "gn/io/xgn/tree.h"

#include <gnet/gn/io.h>

/** What a model shares with the models inside it. */
typedef struct xgn_family {
    size_t subnets, components; /* That have been loaded. */
    size_t made_bytes;          /* By the one that was read last. */
    bool halted;
} xgn_family;

typedef enum xgn_use { XGN_AS_SUBNET, XGN_AS_COMPONENT, XGN_AS_SHIPPED_COMPONENT } xgn_use;

/** A model that another one names. */
typedef struct xgn_inner {
    gn_net *net;    /* NULL if it has errors. */
    size_t bytes;   /* Of its file, and of the text that it made. */
    bool is_needed; /* By the finished net. */
} xgn_inner;

/** The inner model that a reader is loading. */
typedef struct xgn_request {
    xgn_use use;
    const char *path, *with;
    bool is_computed; /* As `computed` of the `with`. */
    int line;
} xgn_request;

typedef struct xgn_reader {
    const char *file;
    gni_problems *problems;
    gn_resolver resolver;
    gn_builder *builder;
    gni_arena lasting; /* Until the whole net is read. */
    gni_arena passing; /* Until the part in hand is with the builder. */
    bool halted;       /* By a limit, or for want of memory. */

    GNI_ARRAY(gn_param) params;
    gni_map param_names;
    GNI_ARRAY(gn_param) counters; /* Of the repeats under way, outermost first. */
    size_t repeated_elements, repeated_parts, made_bytes;

    struct xgn_formulas *formulas;
    gni_text expansion;

    GNI_ARRAY(gn_code) code;
    gni_map imported_names, imported_code;
    bool code_is_missing;

    const struct xgn_reader *parent; /* Reads the model that this one is inside, or is NULL. */
    xgn_family *family;
    xgn_request request;
    GNI_ARRAY(xgn_inner) inner;
    gni_map inner_keys;
    bool component_is_missing;

    bool maybe_gennete;
    GNI_ARRAY(struct xgn_landmark) landmarks;
} xgn_reader;

/** Where a place is drawn. Kept only for what may be a Gennete export. */
typedef struct xgn_landmark {
    const char *id;
    gn_point position;
} xgn_landmark;

/** An attribute or a text, as messages name it. `text` has its templates expanded, and is NULL if there is none. */
typedef struct xgn_value {
    const char *label, *text;
    int line;
    bool may_be_text; /* It is read as a number only for want of a type. */
    bool computed;    /* A template put a -1 into it that arithmetic gave, which does not mean "no bound". */
} xgn_value;

#define XGN_ERROR(reader, line, ...) gni_report((reader)->problems, GN_ERROR, xgn_origin(reader, line), __VA_ARGS__)

static inline gn_origin xgn_origin(const xgn_reader *reader, int line)
{
    return (gn_origin){reader->file, line};
}

/** Passes on whether an allocation succeeded, and halts the reader if it did not. */
static inline bool xgn_allocated(xgn_reader *reader, bool success)
{
    if (!success && !reader->halted)
        gni_report_no_memory(reader->problems);
    reader->halted |= !success;
    return success;
}

/* build.c */
/** Releases the tree. `parent` is reading the model that this is inside, or is NULL. */
gn_net *gni_xgn_build(xgn_tree tree, const char *file, const gn_load_options *options, const xgn_reader *parent,
                      gni_problems *problems);

/* formulas.c */
/** Gives false after reporting why it has no value. The result's text is in `passing`. */
bool gni_xgn_evaluate(xgn_reader *reader, xgn_value formula, gn_param *out);
/** Replaces each `{formula}`. In the id of a part, one that looks misspelt is an error. */
xgn_value gni_xgn_expand(xgn_reader *reader, xgn_value template, bool is_id);
/** Counts text that the file does not itself contain against the limit. */
bool gni_xgn_charge_text(xgn_reader *reader, size_t bytes, int line);
void gni_xgn_release_formulas(xgn_reader *reader);

/* inner.c */
/** Loads a model once for each way of setting its parameters, which the node's `with` gives. */
xgn_inner gni_xgn_inner(xgn_reader *reader, const xgn_node *node, xgn_use use, xgn_value name);
void gni_xgn_release_inner(xgn_reader *reader);
gn_subnet gni_xgn_subnet(xgn_reader *reader, const xgn_node *node);

/* include.c */
void gni_xgn_read_includes(xgn_reader *reader, const xgn_node *net);

/* values.c. An attribute that is absent or blank gives the fallback. */
xgn_value gni_xgn_value(xgn_reader *reader, const xgn_node *node, xgn_name name);
/** Likewise, but its absence is an error. */
xgn_value gni_xgn_required(xgn_reader *reader, const xgn_node *node, xgn_name name);
/** The text of an XGN_TEXT, or of an element that holds nothing else. */
xgn_value gni_xgn_content(xgn_reader *reader, const xgn_node *node, const char *label);
xgn_value gni_xgn_trim(xgn_reader *reader, xgn_value value);
/** Takes the first word off a list, and gives no text at its end. */
xgn_value gni_xgn_next_word(xgn_reader *reader, xgn_value *list);
/** The ids in a list, with its ranges written out. The caller frees `items`. */
xgn_strings gni_xgn_to_ids(xgn_reader *reader, xgn_value list);
double gni_xgn_to_number(xgn_reader *reader, xgn_value value, double fallback);
/** A number for which -1 means infinity, unless arithmetic gave it. */
double gni_xgn_to_bound(xgn_reader *reader, xgn_value value, double fallback);
gn_function gni_xgn_to_function(xgn_reader *reader, xgn_value value);
double gni_xgn_number(xgn_reader *reader, const xgn_node *node, xgn_name name, double fallback);
double gni_xgn_bound(xgn_reader *reader, const xgn_node *node, xgn_name name, double fallback);
gn_function gni_xgn_function(xgn_reader *reader, const xgn_node *node, xgn_name name);
gn_point gni_xgn_position(xgn_reader *reader, const xgn_node *node);
/** `choices` reads "one, all"; the result is a position in it. */
int gni_xgn_choice(xgn_reader *reader, const xgn_node *node, xgn_name name, const char *choices, int fallback);
bool gni_xgn_flag(xgn_reader *reader, const xgn_node *node, xgn_name name, bool fallback);

/* repeat.c */
typedef void xgn_visitor(xgn_reader *reader, xgn_node *node, void *context);
/** Visits a node's children, with each <repeat> unrolled. */
void gni_xgn_each(xgn_reader *reader, const xgn_node *parent, xgn_visitor *visit, void *context);
/** Counts what the file does not itself spell out against the limits. */
void gni_xgn_count(xgn_reader *reader, int line, size_t elements, size_t parts);
/** Visits the children of each `section` of the net, and their like that stand in the net itself. Includes have no
 *  section but XGN_GN. */
void gni_xgn_each_in(xgn_reader *reader, const xgn_node *net, xgn_element section, xgn_visitor *visit);

/* params.c */
void gni_xgn_read_params(xgn_reader *reader, const xgn_node *net, const gn_load_options *options);
/** Whether a <param> or <repeat> may declare that name, which may be NULL. Reports it if not. */
bool gni_xgn_check_name(xgn_reader *reader, const xgn_node *node, xgn_name attribute, const char *name);

/* code.c */
/** Gathers the code, and gives its language. */
gn_language gni_xgn_read_code(xgn_reader *reader, const xgn_node *net);

/* layout.c */
xgn_visitor gni_xgn_read_placement;

/* parts.c and transition.c */
xgn_visitor gni_xgn_read_place, gni_xgn_read_source, gni_xgn_read_transition, gni_xgn_read_named_predicate;

#endif
