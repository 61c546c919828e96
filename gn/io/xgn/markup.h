/* Writing XGN's elements, attributes and text so that the reader gives back exactly what was written. */
#ifndef GN_IO_XGN_MARKUP_H
#define GN_IO_XGN_MARKUP_H

#include "base/arena.h"
#include "base/number.h"
#include "base/text.h"
#include "gn/io/xgn/grammar.h"

#include <gnet/gn/net.h>

/** Start one as {.net = net, .error = error}. After a refusal, writing goes on but is of no use. */
typedef struct xgn_writer {
    const gn_net *net;
    gni_text xml, scratch;
    gni_arena arena;      /* Until the part in hand is written. */
    bool is_plain;        /* See plain.h. */
    gni_text definitions; /* The code that plain XGN needs besides the net's own. */
    size_t definition_count;
    int depth;
    bool in_tag;        /* The latest start tag may still take attributes. */
    bool holds_text;    /* So its end tag follows on the same line. */
    bool on_one_line;   /* Tags start no new lines. */
    size_t param_count; /* How many parameters templates would see by now. */
    struct {
        xgn_element element;
        const char *id;
        gn_origin origin;
    } part; /* The one in hand, for messages. */
    gn_status status;
    gn_error *error;
} xgn_writer;

/** Keeps only the first. The message reads "cannot save PART: WHAT WHY". */
void gni_xgn_refuse_to_write(xgn_writer *writer, const char *what, const char *why);

void gni_xgn_open(xgn_writer *writer, xgn_element element);
void gni_xgn_close(xgn_writer *writer, xgn_element element);
/** The length of the line so far. */
size_t gni_xgn_column(const xgn_writer *writer);
/** NULL writes nothing, as does NaN or the usual number. */
void gni_xgn_put(xgn_writer *writer, xgn_name name, const char *value);
void gni_xgn_put_number(xgn_writer *writer, xgn_name name, double number, double usual);
void gni_xgn_put_coordinate(xgn_writer *writer, xgn_name name, double pixels);
void gni_xgn_put_position(xgn_writer *writer, gn_point position);
void gni_xgn_put_text(xgn_writer *writer, const char *text);
/** Indents each line, and overwrites its end. */
void gni_xgn_put_lines(xgn_writer *writer, char *lines);
/** As a list, with ranges. */
void gni_xgn_put_ids(xgn_writer *writer, xgn_name name, const char *const *ids, size_t count);
/** As CDATA, which people can read. */
void gni_xgn_put_code(xgn_writer *writer, const char *code);

/** Its code and its words, in the arena; or NULL if it has neither. Refuses a callback. */
const char *gni_xgn_function_text(xgn_writer *writer, const char *role, const gn_function *function);
gni_digits gni_xgn_bound_text(double bound);

/* save_matrix.c */
typedef void xgn_attribute_writer(xgn_writer *writer, const gn_transition_spec *spec);
/** Writes a transition's `from`, `to` and `test`, then has its other attributes put, and then writes its content. */
void gni_xgn_write_matrices(xgn_writer *writer, const gn_transition_spec *spec, xgn_attribute_writer *put_others);

#endif
