/* What a writer does otherwise for plain XGN, the form that GN IDE reads: it has no additions of gnet's. */
#ifndef GN_IO_XGN_PLAIN_H
#define GN_IO_XGN_PLAIN_H

#include "gn/io/xgn/markup.h"

/** The net's name as an XML id that no part has, in the writer's scratch. */
const char *gni_xgn_plain_net_name(xgn_writer *writer);
/** Refuses an attribute of the part in hand that plain XGN lacks, or a value that it cannot have. */
void gni_xgn_check_plain(xgn_writer *writer, xgn_name name, const char *value);
/** Makes it mean the same under GN IDE's conventions, or refuses it. */
void gni_xgn_make_transition_plain(xgn_writer *writer, gn_transition_spec *spec);
/** Its type with `all` and `any` written out, in the writer's scratch; or NULL if it always holds. */
const char *gni_xgn_plain_type(xgn_writer *writer, const gn_transition_spec *spec);
/** Plain XGN only names functions, so any other script becomes a function in the writer's `definitions`. */
const char *gni_xgn_plain_function(xgn_writer *writer, const char *role, const gn_function *function);
/** Adds the parameters and the named predicates to `definitions`. */
void gni_xgn_define_plain_names(xgn_writer *writer);

#endif
