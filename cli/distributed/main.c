/* gnrun-mpi: gnrun sweep, with its runs shared among MPI ranks. */
#include "cli/commands/commands.h"
#include "cli/commands/sweep.h"
#include "cli/support/problems.h"
#include "cli/support/terminal.h"

#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef GNI_ARRAY(char) buffer;

static void abort_unless(bool can_go_on, const char *reason)
{
    if (can_go_on)
        return;
    fprintf(stderr, "gnrun-mpi: %s\n", reason);
    MPI_Abort(MPI_COMM_WORLD, CLI_FAILED);
}

static void send_message(int to, const void *bytes, size_t size, void *user)
{
    (void)user;
    abort_unless(size <= INT_MAX, "a run's results are too large for one message");
    MPI_Send(bytes, (int)size, MPI_BYTE, to, 0, MPI_COMM_WORLD);
}

static const void *receive_message(int *from, size_t *size, void *user)
{
    buffer *inbox = user;
    int has_come, count;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    if (!has_come)
        return NULL;
    MPI_Get_count(&status, MPI_BYTE, &count);
    *from = status.MPI_SOURCE;
    *size = (size_t)count;
    abort_unless(GNI_RESERVE(*inbox, *size), "out of memory");
    MPI_Recv(inbox->items, count, MPI_BYTE, *from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return inbox->items;
}

/* The ranks on a machine share its cores, unless the launcher has bound each to fewer, or the user has chosen. */
static size_t default_threads(void)
{
    MPI_Comm machine;
    int neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    if (getenv("OMP_NUM_THREADS") != NULL)
        return 0;
    long share = sysconf(_SC_NPROCESSORS_ONLN) / neighbours;
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) < share)
        share = CPU_COUNT(&allowed);
    return share > 1 ? (size_t)share : 1;
}

/* Rank 0 speaks for all: they have its arguments, and tell it of their failures. */
static void fall_silent(void)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return;
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

static int dispatch(char **arguments, gn_sweep_options options)
{
    const char *word = arguments[0] != NULL ? arguments[0] : "";
    if (strcmp(word, "--version") == 0) {
        printf("gnrun-mpi %s\n", gn_version());
        return CLI_DONE;
    }
    if (strcmp(word, "sweep") != 0) {
        bool wants_help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
        fputs("Usage: mpirun -n K gnrun-mpi sweep ...\n"
              "Share the runs of a sweep among MPI ranks. The options are those of 'gnrun sweep'.\n",
              wants_help ? stdout : stderr);
        return wants_help ? CLI_DONE : CLI_BAD_USAGE;
    }
    if (arguments[1] != NULL && strcmp(arguments[1], "mpi") == 0)
        return cli_sweep(&cli_sweep_mpi_command, arguments + 2, options);
    return cli_sweep(&cli_sweep_command, arguments + 1, options);
}

static void leave_mpi(void)
{
    fflush(stdout);
    MPI_Finalize();
}

int main(int argc, char **argv)
{
    cli_begin_program();
    int support;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &support);
    abort_unless(support >= MPI_THREAD_SERIALIZED, "this MPI library cannot be called from threads");
    atexit(leave_mpi); /* Help and bad usage exit. */

    buffer inbox = {0};
    gn_sweep_options options = gn_sweep_defaults();
    options.threads = default_threads();
    options.link = (gn_sweep_link){.send = send_message, .receive = receive_message, .user = &inbox};
    MPI_Comm_rank(MPI_COMM_WORLD, &options.link.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &options.link.size);
    if (options.link.rank > 0)
        fall_silent();

    char **arguments = argv + (argc > 0);
    cli_json_detect(arguments);
    int status = cli_end_program(dispatch(arguments, options));
    free(inbox.items);
    if (options.link.rank == 0)
        cli_die_if_terminated();
    return status;
}
