/* All that tells one net from another, as text. */
#ifndef TESTS_GN_IO_BEHAVIOUR_H
#define TESTS_GN_IO_BEHAVIOUR_H

#include <gnet/gn/net.h>

/** Its parts and arcs and, if it can run, the first events, what they print and the results. The caller frees it. */
char *behaviour(const gn_net *net);

#endif
