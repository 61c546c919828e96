#include "cli/support/launch.h"

#include "base/compiler.h"
#include "cli/support/json.h"

#include <errno.h>
#include <signal.h>

static const int stop_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static struct sigaction usual[GNI_LENGTH(stop_signals)];
static volatile sig_atomic_t child;

/* What the terminal sends reaches the whole job anyway. */
static void pass_on(int number, siginfo_t *sender, void *context)
{
    (void)context;
    int interrupted_errno = errno;
    if (child > 0 && sender->si_code != SI_KERNEL)
        kill(child, number);
    errno = interrupted_errno;
}

static void on_process(int id, void *user)
{
    (void)user;
    child = id;
    const struct sigaction passing = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < GNI_LENGTH(stop_signals); i++)
        sigaction(stop_signals[i], id != 0 ? &passing : &usual[i], id != 0 ? &usual[i] : NULL);
}

static void print_warning(const gn_problem *problem, void *user)
{
    (void)user;
    if (problem->origin.file != NULL)
        fprintf(stderr, "%s: warning: %s\n", problem->origin.file, problem->message);
    else
        fputs(problem->message, stderr); /* A launcher's own lines. */
}

gn_reporter cli_warning_printer(void)
{
    return (gn_reporter){.report = print_warning};
}

gnmpi_launch_options cli_launch_options(void)
{
    return (gnmpi_launch_options){
        .output_to_stderr = cli_json_wanted(), .reporter = cli_warning_printer(), .on_process = on_process};
}
