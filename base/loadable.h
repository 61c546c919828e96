/* Libraries that are opened only when they are needed. One list of a library's functions gives both their pointers
 * and their names:
 *
 *     #define ZLIB(X) X(gzopen) X(gzread)
 *     struct { ZLIB(GNI_LOADABLE_POINTER) } zlib;
 *     gni_load_library("libz.so.1", "zlib1g", ZLIB(GNI_LOADABLE_NAME), &zlib, error);
 */
#ifndef BASE_LOADABLE_H
#define BASE_LOADABLE_H

#include <gnet/gn/error.h>

#define GNI_LOADABLE_POINTER(function) __typeof__(function) *function; /* NOLINT(bugprone-macro-parentheses) */
#define GNI_LOADABLE_NAME(function) #function "\0"

/** The library stays loaded. If it is missing, the message names Debian's `package`. */
gn_status gni_load_library(const char *file, const char *package, const char *names, void *pointers, gn_error *error);

#endif
