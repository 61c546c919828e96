/* Loading a model in whichever format its file has. */
#ifndef GN_IO_LOAD_H
#define GN_IO_LOAD_H

#include "base/problems.h"
#include "gn/io/files.h"

#include <gnet/gn/io.h>

struct xgn_reader;

/** Frees the file's bytes as early as it can. `parent` is reading the model that this is inside, or is NULL.
 *  Gives NULL if `problems` hold any error. */
gn_net *gni_load_file(gni_file *file, const gn_load_options *options, const struct xgn_reader *parent,
                      gni_problems *problems);
/** Reports a model that is too large. */
bool gni_model_fits(size_t size, const char *file, gni_problems *problems);

#endif
