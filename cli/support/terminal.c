#include "cli/support/terminal.h"

#include "base/compiler.h"
#include "cli/support/exit.h"
#include "cli/support/json.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 500, PROGRESS_PERIOD_MS = 200, SECOND_INTERRUPT_MS = 1000 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static atomic_int caught_signal;
static atomic_llong caught_at;

static bool progress_wanted, progress_shown;
static long long next_progress;
static FILE *unfinished_line; /* Where a script's last output lacks its line end. */
static int output_failure;    /* The errno of a script's output that failed. */

void cli_begin_program(void)
{
    /* To die of these would leave partial files behind. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    /* Else the first file to be opened would take the stream's number, and all that is printed. */
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0)
            open("/", O_RDONLY);
}

int cli_end_program(int status)
{
    cli_json_close();
    if ((fflush(stdout) == 0 && !ferror(stdout)) || (status == CLI_FAILED && output_failure == 0))
        return status;
    fprintf(stderr, "gnrun: standard output cannot be written: %s\n",
            strerror(output_failure ? output_failure : errno));
    return CLI_FAILED;
}

static long long milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void die_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

/* A quick repeat is ignored, since timeout(1) and others send one request twice. */
static void on_stop_signal(int number)
{
    if (caught_signal == 0) {
        caught_at = milliseconds();
        caught_signal = number;
    } else if (milliseconds() - caught_at > SECOND_INTERRUPT_MS) {
        die_by(number);
    }
}

static void catch_stop_signals(int flags)
{
    for (size_t i = 0; i < GNI_LENGTH(stop_signals); i++) {
        struct sigaction old;
        bool under_nohup = stop_signals[i] == SIGHUP && sigaction(SIGHUP, NULL, &old) == 0 && old.sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(stop_signals[i], &(struct sigaction){.sa_handler = on_stop_signal, .sa_flags = flags}, NULL);
    }
}

void cli_begin_work(void)
{
    catch_stop_signals(SA_RESTART);
    progress_wanted = isatty(STDERR_FILENO);
    next_progress = milliseconds() + FIRST_PROGRESS_MS;
}

bool cli_interrupted(void)
{
    return caught_signal != 0;
}

void cli_die_if_terminated(void)
{
    if (caught_signal != 0 && caught_signal != SIGINT)
        die_by(caught_signal);
}

bool cli_progress_due(void)
{
    return progress_wanted && unfinished_line == NULL && milliseconds() >= next_progress;
}

void cli_progress(const char *format, ...)
{
    char line[80]; /* One that wrapped could not be erased. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%s\033[K", line);
    progress_shown = true;
    next_progress = milliseconds() + PROGRESS_PERIOD_MS;
}

static void erase_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void cli_progress_clear(void)
{
    erase_progress();
    if (unfinished_line != NULL)
        fputc('\n', unfinished_line);
    unfinished_line = NULL;
}

void cli_print_for_script(FILE *stream, const char *text, size_t length)
{
    if (length == 0)
        return;
    erase_progress();
    if (fwrite(text, 1, length, stream) < length && stream == stdout)
        output_failure = errno;
    unfinished_line = text[length - 1] == '\n' ? NULL : stream;
}

bool cli_output_failed(void)
{
    return output_failure != 0;
}

const char *cli_prompt(const char *name, const char *current)
{
    static char line[4096]; /* The most that a terminal hands over at once. */
    if (!isatty(STDIN_FILENO) || cli_interrupted())
        return NULL;
    cli_progress_clear();
    fflush(stdout);
    if (current != NULL)
        fprintf(stderr, "%s [%s]: ", name, current);
    else
        fprintf(stderr, "%s: ", name);

    catch_stop_signals(0); /* So that Ctrl-C ends the wait. */
    bool answered = fgets(line, sizeof line, stdin) != NULL;
    cli_begin_work();
    if (!answered) {
        fputc('\n', stderr);
        return NULL;
    }
    line[strcspn(line, "\r\n")] = '\0';
    return line[0] != '\0' ? line : NULL;
}
