/* Showing a component's names to people as its parts are shown: `x$1` as `oven.x`. */
#ifndef GN_NET_COMPOSE_SPELLING_H
#define GN_NET_COMPOSE_SPELLING_H

#include <gnet/gn/component.h>

/** Notes the prefix of the names that end in `suffix`, and those of the component's own components. */
bool gni_note_prefixes(gn_net *host, const gn_net *component, const char *prefix, const char *suffix);
/** As gn_net_show_names, but in place and cut to `size`. Without memory the text stays as it is. */
void gni_respell(const gn_net *net, char *text, size_t size);

#endif
