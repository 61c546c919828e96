#include "cli/support/launch.h"

#include "base/compiler.h"
#include "base/error.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const int stop_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static volatile sig_atomic_t child;

cli_path cli_path_in(const char *folder, const char *name)
{
    cli_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        path.text[0] = '\0'; /* No file has this name. */
    return path;
}

gn_status cli_find_mpi_helper(const char *name, cli_path *out, gn_error *error)
{
    cli_path program = {""};
    char *slash = realpath("/proc/self/exe", program.text) != NULL ? strrchr(program.text, '/') : NULL;
    if (slash != NULL)
        *slash = '\0';
    if (realpath(cli_path_in(cli_path_in(program.text, "../libexec/gnet").text, name).text, out->text) != NULL)
        return GN_OK;
    return gni_fail(error, GN_ERR_FILE,
                    "this gnrun was built without MPI, so it lacks %s; install MPI (Debian: mpich libmpich-dev) and "
                    "build it again",
                    name);
}

/* What the terminal sends reaches the whole job anyway. */
static void pass_on(int number, siginfo_t *sender, void *context)
{
    (void)context;
    int interrupted_errno = errno;
    if (child > 0 && sender->si_code != SI_KERNEL)
        kill(child, number);
    errno = interrupted_errno;
}

static int spawn(char *const *command, int output, const sigset_t *mask)
{
    posix_spawn_file_actions_t streams;
    posix_spawnattr_t attributes;
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGXFSZ);
    sigaddset(&ignored_here, SIGPIPE);
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    pid_t started = 0;
    int failure = posix_spawnp(&started, command[0], &streams, &attributes, command, environ);
    child = started;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    return failure;
}

gn_status cli_launch(char *const *command, int output, int *exit_status, gn_error *error)
{
    /* Signals wait until there is a child to pass them to, which inherits their usual handling. */
    sigset_t stops, usual_mask;
    sigemptyset(&stops);
    for (size_t i = 0; i < GNI_LENGTH(stop_signals); i++)
        sigaddset(&stops, stop_signals[i]);
    sigprocmask(SIG_BLOCK, &stops, &usual_mask);
    int failure = spawn(command, output, &usual_mask), status = 0;
    struct sigaction usual[GNI_LENGTH(stop_signals)];
    for (size_t i = 0; i < GNI_LENGTH(stop_signals); i++)
        sigaction(stop_signals[i], &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART},
                  &usual[i]);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);

    if (failure == 0 && waitpid(child, &status, 0) < 0)
        failure = errno;
    child = 0;
    for (size_t i = 0; i < GNI_LENGTH(stop_signals); i++)
        sigaction(stop_signals[i], &usual[i], NULL);
    if (failure != 0)
        return gni_fail(error, GN_ERR_FILE, "'%s' cannot be run: %s", command[0], strerror(failure));
    *exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return GN_OK;
}
