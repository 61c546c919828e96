/* Libraries that are opened only when a trace needs them. One list of a library's functions gives both their pointers
 * and their names:
 *
 *     #define ZLIB(X) X(gzopen) X(gzread)
 *     struct { ZLIB(GNMPII_POINTER) } zlib;
 *     gnmpii_load("libz.so.1", "zlib1g", ZLIB(GNMPII_NAME), &zlib, error);
 */
#ifndef MPI_PATTERNS_TRACES_LOADABLE_H
#define MPI_PATTERNS_TRACES_LOADABLE_H

#include <gnet/gn/error.h>

#define GNMPII_POINTER(function) __typeof__(function) *function; /* NOLINT(bugprone-macro-parentheses) */
#define GNMPII_NAME(function) #function "\0"

/** The library stays loaded. If it is missing, the message names Debian's `package`. */
gn_status gnmpii_load(const char *file, const char *package, const char *names, void *pointers, gn_error *error);

#endif
