/* The libraries write their nets as XGN, with comments: gn_net_parse loads such a text, and this saves it. */
#ifndef GNET_GN_GENERATED_H
#define GNET_GN_GENERATED_H

#include <gnet/gn/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Writes the text, whole or not at all, with a checksum in a last comment. Such files are there to be edited, so it
 *  replaces only one that it wrote and that has not been changed since. */
gn_status gn_generated_save(const char *xml, const char *path, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
