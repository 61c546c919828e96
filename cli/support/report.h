/* --report FILE.html. All zero is a report that nobody asked for: `page` stays NULL, which the library's calls accept.
 */
#ifndef CLI_SUPPORT_REPORT_H
#define CLI_SUPPORT_REPORT_H

#include "base/output.h"
#include "cli/support/options.h"

#include <gnet/report.h>

typedef struct cli_report {
    const char *path;
    gn_report *page;
    gni_output output;
} cli_report;

cli_option cli_report_option(cli_report *report);
/** Comes before the work, so that a file that cannot be written is found out first. If `subject` is a file, the title
 * is its bare name. `settings` may be NULL. False once a failure is reported, as by cli_fail. */
bool cli_report_begin(cli_report *report, const char *subject, const cli_settings *settings);
/** Writes the page, if one was begun, while its runs still exist. `failure`, which may be NULL, is shown at its top;
 * the caller reports that. False once a failure to write is reported, as by cli_fail or, after `failure`, as a line. */
bool cli_report_end(cli_report *report, const gn_error *failure);
/** Gives up a report that has not ended. */
void cli_report_release(cli_report *report);

#endif
