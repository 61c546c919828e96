/* Ways for two ranks to wait for each other; the argument names one. Work is a sleep, so a busy machine changes little.
 */
#include <mpi.h>
#include <string.h>
#include <unistd.h>

enum { WORK_MICROSECONDS = 100000 };

static int rank, other, number, answer;

static void work_on(int worker)
{
    if (rank == worker)
        usleep(WORK_MICROSECONDS);
}

static void send_number(void)
{
    MPI_Send(&number, 1, MPI_INT, other, 0, MPI_COMM_WORLD);
}

static void receive_number(void)
{
    MPI_Recv(&answer, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* In each of these, rank 1 waits while rank 0 works. */

static void synchronous(void)
{
    if (rank == 0)
        receive_number();
    else
        MPI_Ssend(&number, 1, MPI_INT, other, 0, MPI_COMM_WORLD);
}

static void backoff(void)
{
    if (rank == 0) {
        send_number();
        return;
    }
    for (int found = 0; !found; usleep(found ? 0 : 500))
        MPI_Iprobe(other, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    receive_number();
}

static void neighbours(void)
{
    MPI_Comm ring;
    int gathered[2];
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    MPI_Neighbor_allgather(&number, 1, MPI_INT, gathered, 1, MPI_INT, ring);
}

static void intercommunicator(void)
{
    MPI_Comm across;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, other, 0, &across);
}

/* These do rank 0's work themselves. */

static MPI_Win make_window(void)
{
    MPI_Win window;
    int *memory;
    MPI_Win_allocate(sizeof *memory, sizeof *memory, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    return window;
}

static void fence(MPI_Win window)
{
    MPI_Win_fence(0, window);
    work_on(0);
    MPI_Get(&answer, 1, MPI_INT, other, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
}

static void epoch(MPI_Win window)
{
    MPI_Group all, partner;
    MPI_Win_get_group(window, &all);
    MPI_Group_incl(all, 1, &other, &partner);
    if (rank == 1) {
        MPI_Win_post(partner, 0, window);
        MPI_Win_wait(window);
        return;
    }
    MPI_Win_start(partner, 0, window);
    work_on(0);
    MPI_Put(&number, 1, MPI_INT, other, 0, 1, MPI_INT, window);
    MPI_Win_complete(window);
}

/* The ranks start them in opposite orders. */
static void persistent(void)
{
#if MPI_VERSION >= 4
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[rank]);
    MPI_Allreduce_init(&number, &answer, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[other]);
    work_on(0);
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, statuses);
#else
    work_on(0);
    MPI_Barrier(MPI_COMM_WORLD);
#endif
}

static const struct {
    const char *name;
    void (*after_work)(void), (*with_work)(void), (*with_window)(MPI_Win);
} ways[] = {
    {"synchronous", .after_work = synchronous},
    {"backoff", .after_work = backoff},
    {"neighbours", .after_work = neighbours},
    {"intercommunicator", .after_work = intercommunicator},
    {"persistent", .with_work = persistent},
    {"fence", .with_window = fence},
    {"epoch", .with_window = epoch},
};

int main(int argc, char **argv)
{
    size_t way = 0;
    while (strcmp(ways[way].name, argv[1]) != 0)
        way++;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    other = 1 - rank;
    MPI_Win window = ways[way].with_window != NULL ? make_window() : MPI_WIN_NULL;
    if (window != MPI_WIN_NULL) {
        ways[way].with_window(window);
    } else if (ways[way].with_work != NULL) {
        ways[way].with_work();
    } else {
        work_on(0);
        ways[way].after_work();
    }
    work_on(1);
    if (window != MPI_WIN_NULL)
        MPI_Win_free(&window);
    return MPI_Finalize();
}
