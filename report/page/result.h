/* Showing fields of a result in a report, as the result describes them. */
#ifndef REPORT_PAGE_RESULT_H
#define REPORT_PAGE_RESULT_H

#include "report/page/page.h"

/** A number becomes a key figure. A list of records becomes a table, if it has columns. */
typedef struct gni_shown {
    const char *field, *title;
    const char *unit;    /* Of a number, or NULL. */
    const char *columns; /* Fields of the records, in the order in which they are described: "rank|line|time". */
} gni_shown;

typedef struct gni_result_view {
    gn_sink sink;
    gn_report *report;
    const gni_shown *shown; /* Ends with {0}. */
    int depth;
    const char *columns; /* Of the table under way, or NULL. */
    const char *next;    /* Those that its row still lacks. */
} gni_result_view;

/** Describe the result to its `sink`. It owns nothing. */
gni_result_view gni_page_view(gn_report *report, const gni_shown *shown);

#endif
