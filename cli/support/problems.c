#include "cli/support/problems.h"

#include "cli/support/terminal.h"

#include <stdlib.h>
#include <string.h>

typedef struct cli_problem {
    gn_severity severity;
    const char *file; /* Empty if it is not known. */
    int line;
    const char *message;
    size_t order;
} cli_problem;

static const char *const severity_names[] = {[GN_ERROR] = "error", [GN_WARNING] = "warning", [GN_NOTE] = "note"};

static void collect(const gn_problem *problem, void *user)
{
    cli_problems *problems = user;
    cli_problem copy = {
        .severity = problem->severity,
        .file = gni_arena_string(&problems->strings, problem->origin.file != NULL ? problem->origin.file : ""),
        .line = problem->origin.line,
        .message = gni_arena_string(&problems->strings, problem->message),
        .order = problems->list.count,
    };
    cli_require_memory(!problems->strings.failed && GNI_PUSH(problems->list, copy));
    problems->counts[problem->severity]++;
}

gn_reporter cli_problems_reporter(cli_problems *problems)
{
    return (gn_reporter){collect, problems};
}

void cli_problems_add_failure(cli_problems *problems, const gn_error *error)
{
    if (problems->counts[GN_ERROR] > 0)
        return;
    /* Takes "FILE:LINE: " off the front again. */
    gn_error parts = *error;
    gn_problem problem = {.severity = GN_ERROR, .message = parts.message};
    char *end = strstr(parts.message, ": ");
    char *colon = end != NULL ? memrchr(parts.message, ':', (size_t)(end - parts.message)) : NULL;
    if (colon != NULL && colon + 1 + strspn(colon + 1, "0123456789") == end) {
        *colon = '\0';
        problem.origin = (gn_origin){parts.message, (int)strtol(colon + 1, NULL, 10)};
        problem.message = end + 2;
    }
    collect(&problem, problems);
}

static int compare_positions(const void *first, const void *second)
{
    const cli_problem *a = first, *b = second;
    int by_file = strcmp(a->file, b->file);
    if (by_file != 0)
        return by_file;
    return a->line != b->line ? a->line - b->line : (a->order > b->order) - (a->order < b->order);
}

static void sort(cli_problems *problems)
{
    if (problems->list.count > 1)
        qsort(problems->list.items, problems->list.count, sizeof(cli_problem), compare_positions);
}

static void print_problem(const cli_problem *problem, FILE *stream)
{
    if (problem->file[0] != '\0' && problem->line > 0)
        fprintf(stream, "%s:%d: ", problem->file, problem->line);
    else if (problem->file[0] != '\0')
        fprintf(stream, "%s: ", problem->file);
    if (problem->severity != GN_ERROR)
        fprintf(stream, "%s: ", severity_names[problem->severity]);
    fprintf(stream, "%s\n", problem->message);
}

void cli_problems_print(cli_problems *problems, gn_severity mildest, FILE *stream)
{
    sort(problems);
    for (size_t i = 0; i < problems->list.count; i++)
        if (problems->list.items[i].severity <= mildest)
            print_problem(&problems->list.items[i], stream);
}

static void put_problems(const cli_problems *problems, const char *name, bool errors, gn_sink *sink)
{
    gni_open_list(sink, name);
    for (size_t i = 0; i < problems->list.count; i++) {
        const cli_problem *problem = &problems->list.items[i];
        if ((problem->severity == GN_ERROR) != errors)
            continue;
        gni_open_record(sink, NULL);
        gni_put_text(sink, "severity", severity_names[problem->severity]);
        gni_put_text(sink, "file", problem->file[0] != '\0' ? problem->file : NULL);
        gni_put_count(sink, "line", problem->line);
        gni_put_text(sink, "message", problem->message);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void cli_problems_describe(cli_problems *problems, gn_sink *sink)
{
    sort(problems);
    put_problems(problems, "errors", true, sink);
    put_problems(problems, "warnings", false, sink);
}

void cli_problems_release(cli_problems *problems)
{
    free(problems->list.items);
    gni_arena_release(&problems->strings);
}

void cli_problems_fail(cli_problems *problems)
{
    cli_progress_clear();
    fflush(stdout);
    cli_problems_print(problems, GN_ERROR, stderr);
    cli_problems_describe(problems, cli_json());
    cli_json_close();
}

int cli_fail(const gn_error *error)
{
    cli_problems problems = {0};
    cli_problems_add_failure(&problems, error);
    cli_problems_fail(&problems);
    cli_problems_release(&problems);
    return CLI_FAILED;
}
