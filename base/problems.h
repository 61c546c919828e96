/* Gathering what is wrong with a model, so that all of it can be reported at once. */
#ifndef BASE_PROBLEMS_H
#define BASE_PROBLEMS_H

#include <gnet/gn/error.h>

#include <stddef.h>
#include <stdint.h>

typedef struct gni_problems {
    gn_reporter reporter;
    gn_error first; /* Its status is GN_OK until there is an error. */
    size_t errors;
    uint32_t recent[64]; /* Hashes of what was reported, so that a mistake in a repeated part is told once. */
} gni_problems;

void gni_report(gni_problems *problems, gn_severity severity, gn_origin origin, const char *format, ...)
    GN_PRINTF(4, 5);
/** An error whose status is not GN_ERR_MODEL. */
void gni_report_failure(gni_problems *problems, gn_status status, gn_origin origin, const char *format, ...)
    GN_PRINTF(4, 5);
void gni_report_no_memory(gni_problems *problems);
/** The status of the first error, or of a want of memory, which is copied to `error` unless that is NULL. */
gn_status gni_problems_status(const gni_problems *problems, gn_error *error);

#endif
