/* Finishing a net for a reader of model files, which may have found problems of its own. */
#ifndef GN_NET_BUILDER_H
#define GN_NET_BUILDER_H

#include "base/problems.h"

#include <gnet/gn/net.h>

/** gn_builder_create, once the spec has its `load_subnet`. */
gn_builder *gni_builder_create(const gn_net_spec *spec);
/** As gn_builder_finish, adding to `problems`; NULL if they hold any error. If `code_is_missing`, no script is
 *  compiled, since every name in them would be unknown. */
gn_net *gni_builder_finish(gn_builder *builder, gni_problems *problems, bool code_is_missing);

#endif
