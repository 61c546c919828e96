#include "base/problems.h"

#include "base/compiler.h"
#include "base/error.h"
#include "base/map.h"

#include <stdio.h>
#include <string.h>

static bool told_already(gni_problems *problems, const gn_problem *problem)
{
    uint64_t place = (uint64_t)problem->origin.line << 32;
    if (problem->origin.file != NULL)
        place |= gni_hash_text(problem->origin.file, strlen(problem->origin.file));
    uint32_t hash = gni_hash_text(problem->message, strlen(problem->message)) ^ gni_hash_bits(place);
    uint32_t *slot = &problems->recent[hash % GNI_LENGTH(problems->recent)];
    bool told = *slot == hash;
    *slot = hash;
    return told;
}

GN_PRINTF(5, 0)
static void tell(gni_problems *problems, gn_severity severity, gn_status status, gn_origin origin, const char *format,
                 va_list arguments)
{
    /* Parts are missing once memory has run out, so whatever else seems wrong may not be. */
    if (problems->first.status == GN_ERR_MEMORY) {
        problems->errors += severity == GN_ERROR;
        return;
    }
    bool first_error = severity == GN_ERROR && (problems->errors++ == 0 || status == GN_ERR_MEMORY);
    if (!first_error && problems->reporter.report == NULL)
        return;
    char message[sizeof problems->first.message];
    vsnprintf(message, sizeof message, format, arguments);
    if (first_error)
        gni_fail_at(&problems->first, status, origin, "%s", message);
    gn_problem problem = {severity, origin, message};
    if (problems->reporter.report != NULL && !told_already(problems, &problem))
        problems->reporter.report(&problem, problems->reporter.user);
}

void gni_report(gni_problems *problems, gn_severity severity, gn_origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(problems, severity, GN_ERR_MODEL, origin, format, arguments);
    va_end(arguments);
}

void gni_report_failure(gni_problems *problems, gn_status status, gn_origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(problems, GN_ERROR, status, origin, format, arguments);
    va_end(arguments);
}

void gni_report_no_memory(gni_problems *problems)
{
    gni_report_failure(problems, GN_ERR_MEMORY, (gn_origin){0}, "out of memory");
}

gn_status gni_problems_status(const gni_problems *problems, gn_error *error)
{
    if (problems->errors > 0 && error != NULL)
        *error = problems->first;
    return problems->first.status;
}
