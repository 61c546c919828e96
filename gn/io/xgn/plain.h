/* What a writer does otherwise for plain XGN, the form that GN IDE reads: it has no additions of gnet's. */
#ifndef GN_IO_XGN_PLAIN_H
#define GN_IO_XGN_PLAIN_H

#include "gn/io/xgn/markup.h"

/** The net's name as an XML id that no part has, in the writer's scratch. */
const char *gni_xgn_plain_net_name(xgn_writer *writer);
/** Refuses an attribute of the part in hand that plain XGN lacks, or a value that it cannot have. */
void gni_xgn_check_plain(xgn_writer *writer, xgn_name name, const char *value);
/** Refuses a transition that GN IDE's conventions would change. */
void gni_xgn_check_plain_transition(xgn_writer *writer, const gn_transition_spec *spec);
/** Plain XGN only names functions, so any other script becomes a function in the writer's `definitions`. */
const char *gni_xgn_plain_function(xgn_writer *writer, const char *role, const gn_function *function);
/** Adds the parameters and the named predicates to `definitions`. */
void gni_xgn_define_plain_names(xgn_writer *writer);

#endif
