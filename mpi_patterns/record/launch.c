#include "mpi_patterns/record/launch.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool find_beside(const char *program, const char *name, gnmpii_path *out)
{
    gnmpii_path folder;
    if (realpath(program, folder.text) == NULL)
        return false;
    *strrchr(folder.text, '/') = '\0';
    return realpath(gnmpii_path_in(gnmpii_path_in(folder.text, "../libexec/gnet").text, name).text, out->text) != NULL;
}

static bool find_installed(const char *name, gnmpii_path *out)
{
    bool found = find_beside("/proc/self/exe", name, out);
    for (const char *at = getenv("PATH"), *end; !found && at != NULL && *at != '\0'; at = end + (*end == ':')) {
        gnmpii_path gnrun;
        end = strchrnul(at, ':');
        snprintf(gnrun.text, sizeof gnrun.text, "%.*s/gnrun", (int)(end - at), at);
        found = find_beside(gnrun.text, name, out);
    }
    return found;
}

gn_status gnmpii_find_helper(const char *name, const gnmpi_launch_options *options, gnmpii_path *out, gn_error *error)
{
    if (options->helpers != NULL) {
        gnmpii_path given = gnmpii_path_in(options->helpers, name);
        return realpath(given.text, out->text) != NULL ? GN_OK : gni_fail_file(error, given.text, "found", errno);
    }
    return find_installed(name, out)
               ? GN_OK
               : gni_fail(error, GN_ERR_FILE,
                          "this gnet was built without MPI, so it lacks %s; install your MPI library's mpicc "
                          "(Debian: libmpich-dev or libopenmpi-dev), and build or install gnet again",
                          name);
}

/* Gives 0 or an errno. */
static int spawn(gnmpii_job job, const sigset_t *mask, pid_t *process)
{
    posix_spawn_file_actions_t streams;
    posix_spawnattr_t attributes;
    sigset_t often_ignored; /* By gnrun and by Python. */
    sigemptyset(&often_ignored);
    sigaddset(&often_ignored, SIGXFSZ);
    sigaddset(&often_ignored, SIGPIPE);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &often_ignored);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&streams);
    int failure = posix_spawn_file_actions_adddup2(&streams, job.output, STDOUT_FILENO);
    if (failure == 0 && job.is_deaf)
        failure = posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (failure == 0)
        failure = posix_spawnp(process, job.command[0], &streams, &attributes, (char **)job.command, job.environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    return failure;
}

static int wait_for(pid_t process, const gnmpi_launch_options *options, int *status)
{
    int failure;
    do
        failure = waitpid(process, status, 0) < 0 ? errno : 0;
    while (failure == EINTR);
    if (options->on_process != NULL)
        options->on_process(0, options->user);
    return failure;
}

gn_status gnmpii_launch(gnmpii_job job, const gnmpi_launch_options *options, int *exit_status, gn_error *error)
{
    /* Signals wait until the caller knows whom to pass them to. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    pid_t process;
    int status = 0, failure = spawn(job, &usual, &process);
    if (failure == 0 && options->on_process != NULL)
        options->on_process(process, options->user);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    failure = failure ? failure : wait_for(process, options, &status);
    if (failure != 0)
        return gni_fail(error, GN_ERR_FILE, "'%s' cannot be run: %s", job.command[0], strerror(failure));
    *exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return GN_OK;
}
