/* OnlineGN's JSON models. Its conventions become attributes of the net, and the script conventions.js, through which
 * the model's functions are called. */
#ifndef GN_IO_ONLINEGN_ONLINEGN_H
#define GN_IO_ONLINEGN_ONLINEGN_H

#include "base/problems.h"

#include <gnet/gn/io.h>

/* How the calls of conventions.js begin. What follows is further arguments, in JSON. */
#define ONLINEGN_START "onlinegn.start("
#define ONLINEGN_TEST "onlinegn.test(token"
#define ONLINEGN_ARRIVE "onlinegn.arrive(token"
#define ONLINEGN_END_STEP "onlinegn.endStep()"

/* The format has no infinity, so a capacity of this size stands for it. */
#define ONLINEGN_NO_LIMIT 1e9

enum { ONLINEGN_USUAL_STEP_MS = 5000 };

bool gni_looks_like_json(const char *text, size_t size);
/** NULL if `problems` hold any error. */
gn_net *gni_onlinegn_read(const char *text, size_t size, const char *file, const gn_load_options *options,
                          gni_problems *problems);
const char *gni_onlinegn_conventions(void);

#endif
