#include "cli/support/report.h"

#include "cli/support/files.h"
#include "cli/support/problems.h"
#include "cli/support/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* The extension guards a model or a table whose name lands here by a slip. */
static const char *read_path(char *text, void *variable) /* NOLINT(readability-non-const-parameter) */
{
    const char *extension = gni_path_extension(text);
    *(const char **)variable = text;
    return strcasecmp(extension, "html") == 0 || strcasecmp(extension, "htm") == 0 ? NULL : "a name that ends in .html";
}

cli_option cli_report_option(cli_report *report)
{
    return (cli_option){"--report", "FILE", "Write a page to explore in a browser: .html", {read_path, &report->path}};
}

bool cli_report_begin(cli_report *report, const char *subject, const cli_settings *settings)
{
    if (report->path == NULL)
        return true;
    gn_error error;
    if (gni_output_claim(&report->output, report->path, GNI_FILE_REPORT, &error) != GN_OK) {
        cli_fail(&error);
        return false;
    }
    const char *slash = subject != NULL && access(subject, F_OK) == 0 ? strrchr(subject, '/') : NULL;
    report->page = gn_report_create(slash != NULL && slash[1] != '\0' ? slash + 1 : subject);
    cli_require_memory(report->page != NULL);
    for (size_t i = 0; settings != NULL && i < settings->count; i++)
        gn_report_add_fact(report->page, settings->items[i].name, settings->items[i].value);
    return true;
}

bool cli_report_end(cli_report *report, const gn_error *failure)
{
    if (report->page == NULL)
        return true;
    if (failure != NULL)
        gn_report_add_alert(report->page, failure->message);
    if (failure != NULL || cli_interrupted())
        cli_keep_earlier(&report->output);
    char *html;
    gn_error error;
    gn_status status = gn_report_html(report->page, &html, &error);
    if (status == GN_OK) {
        gni_output_write(&report->output, html, strlen(html));
        status = gni_output_commit(&report->output, &error);
    }
    free(html);
    cli_report_release(report);
    if (status != GN_OK && failure != NULL)
        fprintf(stderr, "%s\n", error.message);
    else if (status != GN_OK)
        cli_fail(&error);
    return status == GN_OK;
}

void cli_report_release(cli_report *report)
{
    gni_output_discard(&report->output);
    gn_report_destroy(report->page);
    report->page = NULL;
}
