/* Parsing a file of JSON, gzipped or not, a piece at a time. */
#ifndef MPI_PATTERNS_TRACES_KINETO_STREAM_H
#define MPI_PATTERNS_TRACES_KINETO_STREAM_H

#include <gnet/gn/error.h>

#include <yajl/yajl_parse.h>

/** A callback that ends the parsing must first fill in `error`, which may not be NULL. */
gn_status gnmpii_stream_json(const char *path, const yajl_callbacks *callbacks, void *user, gn_error *error);

#endif
