/* What the tests record: scenarios NAME. Each checks the data that it is sent, so a recorder that disturbs a call makes
 * it fail. The comments give what one rank sends. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(condition) ((condition) ? (void)0 : (void)MPI_Abort(MPI_COMM_WORLD, __LINE__ % 100 + 100))
#define WORLD MPI_COMM_WORLD

enum { LARGE = 1 << 16, MANY = 40 };

static int rank, ranks, next, previous;
static int out[LARGE], in[LARGE];
/* Where GCC can see MPICH's constant, it takes it for an array that is too short. */
static MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;

/* Sleeping leaves the CPU to others, and to the recorder it is computation like any other. */
static void compute(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

/* 4 messages: 4 + 8 + 12 + 16 bytes. */
static void send_modes(void)
{
    static char room[1024];
    MPI_Request requests[4];
    MPI_Buffer_attach(room, sizeof room);
    for (int i = 0; i < 4; i++)
        MPI_Irecv(in + (size_t)8 * i, 8, MPI_INT, previous, i, WORLD, &requests[i]);
    MPI_Send(out, 1, MPI_INT, next, 0, WORLD);
    MPI_Bsend(out, 2, MPI_INT, next, 1, WORLD);
    MPI_Ssend(out, 3, MPI_INT, next, 2, WORLD);
    MPI_Barrier(MPI_COMM_SELF);
    MPI_Send(out, 4, MPI_INT, next, 3, WORLD);
    for (int i = 0, index; i < 5; i++) {
        MPI_Waitany(4, requests, &index, MPI_STATUS_IGNORE);
        CHECK(i < 4 ? in[(size_t)8 * index] == previous : index == MPI_UNDEFINED);
    }
}

/* 4 x 40 messages of 4 bytes, found by wildcards and completed in four ways. */
static void many_requests(void)
{
    for (int way = 0; way < 4; way++) {
        MPI_Request requests[2 * MANY];
        int indices[2 * MANY], done = 0;
        MPI_Comm own;
        MPI_Comm_dup(WORLD, &own);
        for (int i = 0; i < MANY; i++) {
            MPI_Irecv(in + i, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, own, &requests[i]);
            MPI_Isend(out, 1, MPI_INT, next, i % 3, own, &requests[MANY + i]);
        }
        while (way == 0 && done != MPI_UNDEFINED)
            MPI_Waitsome(2 * MANY, requests, &done, indices, no_statuses);
        while (way == 1 && done != MPI_UNDEFINED)
            MPI_Testsome(2 * MANY, requests, &done, indices, no_statuses);
        while (way == 2 && !done)
            MPI_Testall(2 * MANY, requests, &done, no_statuses);
        while (way == 3 && !(done && indices[0] == MPI_UNDEFINED))
            MPI_Testany(2 * MANY, requests, indices, &done, MPI_STATUS_IGNORE);
        CHECK(in[MANY - 1] == previous);
        MPI_Comm_free(&own);
    }
}

/* 3 messages of a type with 60 bytes of data, and gaps. */
static void persistent(void)
{
    MPI_Datatype column;
    MPI_Request requests[2];
    MPI_Type_vector(5, 3, 10, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Recv_init(in, 100, MPI_INT, MPI_ANY_SOURCE, 7, WORLD, &requests[0]);
    MPI_Send_init(out, 1, column, next, 7, WORLD, &requests[1]);
    MPI_Type_free(&column);
    for (int i = 0; i < 3; i++) {
        MPI_Status statuses[2];
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses);
        CHECK(statuses[0].MPI_SOURCE == previous);
    }
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE); /* It is inactive. */
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* 3 messages of 20 bytes, whose requests are freed. */
static void probes(void)
{
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    for (int i = 0; i < 3; i++) {
        MPI_Isend(out, 5, MPI_INT, next, 20 + i, WORLD, &request);
        MPI_Request_free(&request);
    }
    MPI_Probe(previous, 20, WORLD, &status);
    MPI_Recv(in, 5, MPI_INT, status.MPI_SOURCE, MPI_ANY_TAG, WORLD, &status);
    CHECK(status.MPI_TAG == 20);
    MPI_Mprobe(MPI_ANY_SOURCE, 21, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 5, MPI_INT, &message, MPI_STATUS_IGNORE);
    for (int found = 0; !found;)
        MPI_Improbe(previous, 22, WORLD, &found, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(in, 5, MPI_INT, &message, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

/* 3 messages: 262144 + 0 + 8 bytes, the last one truncated. The rest sends nothing. */
static void odd_ones(void)
{
    MPI_Request request;
    MPI_Status status;
    int cancelled;
    MPI_Sendrecv(out, LARGE, MPI_INT, next, 30, in, LARGE, MPI_INT, MPI_ANY_SOURCE, 30, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(in, 0, MPI_INT, previous, 31, next, 31, WORLD, MPI_STATUS_IGNORE);
    MPI_Send(out, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(in, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(in, 9, MPI_INT, next, 99, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(cancelled);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CHECK(MPI_Send(out, 1, MPI_INT, ranks, 0, WORLD) != MPI_SUCCESS);
    MPI_Irecv(in, 1, MPI_INT, previous, 32, WORLD, &request);
    MPI_Send(out, 2, MPI_INT, next, 32, WORLD);
    CHECK(MPI_Wait(&request, MPI_STATUS_IGNORE) != MPI_SUCCESS);
}

static void messages(void)
{
    send_modes();
    many_requests();
    persistent();
    probes();
    odd_ones();
}

/* On 4 ranks: 16 calls each, in the world and in its halves, whose order is reversed. One message of 44 bytes. */
static void collectives(void)
{
    const int counts[] = {1, 2, 3, 4}, offsets[] = {0, 10, 20, 30}, own[] = {rank + 1, rank + 1, rank + 1, rank + 1};
    const MPI_Datatype none = MPI_DATATYPE_NULL;
    MPI_Comm half;
    MPI_Request request;
    int place;
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    MPI_Comm_rank(half, &place);
    MPI_Sendrecv(out, 11, MPI_INT, 1 - place, 0, in, 11, MPI_INT, 1 - place, 0, half, MPI_STATUS_IGNORE);
    CHECK(in[0] == (rank + 2) % 4);

    MPI_Barrier(WORLD);
    MPI_Bcast(in, 100, MPI_INT, 1, half);
    MPI_Reduce(out, in, 3, MPI_INT, MPI_SUM, 2, WORLD);
    MPI_Iallreduce(out, in, 5, MPI_INT, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(in[4] == 6);
    MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, half);
    MPI_Exscan(out, in, 1, MPI_INT, MPI_SUM, half);
    MPI_Gather(rank == 0 ? MPI_IN_PLACE : out, 2, rank == 0 ? none : MPI_INT, in, 2, rank == 0 ? MPI_INT : none, 0,
               WORLD);
    MPI_Scatter(out, 2, rank == 3 ? MPI_INT : none, in, 2, MPI_INT, 3, WORLD);
    MPI_Gatherv(out, rank + 1, MPI_INT, in, rank == 1 ? counts : NULL, offsets, MPI_INT, 1, WORLD);
    MPI_Scatterv(out, rank == 1 ? counts : NULL, offsets, MPI_INT, in, rank + 1, MPI_INT, 1, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, none, in, 6, MPI_INT, half);
    MPI_Allgatherv(out, rank + 1, MPI_INT, in, counts, offsets, MPI_INT, WORLD);
    MPI_Alltoall(out, 7, MPI_INT, in, 7, MPI_INT, WORLD);
    MPI_Ialltoallv(out, own, offsets, MPI_INT, in, counts, offsets, MPI_INT, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(in[33] == 3);
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(out, in, 2, MPI_INT, MPI_SUM, half);
}

/* On a ring of 2, whose neighbours are the same rank, and on a graph with loops. 4 messages: 4 + 4 + 8 + 16 bytes. */
static void neighbours(void)
{
    MPI_Comm ring;
    MPI_Request request;
    MPI_Cart_create(WORLD, 1, &ranks, &(int){1}, 0, &ring);
    MPI_Neighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, ring);
    CHECK(in[0] == previous && in[1] == next);
    MPI_Dist_graph_create_adjacent(WORLD, 2, (int[]){rank, next}, (int[]){1, 1}, 2, (int[]){rank, next}, (int[]){1, 1},
                                   MPI_INFO_NULL, 0, &ring);
    MPI_Ineighbor_alltoallv(out, (int[]){2, 4}, (int[]){0, 2}, MPI_INT, in, (int[]){2, 4}, (int[]){0, 2}, MPI_INT, ring,
                            &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(in[5] == next);
}

/* 6 transfers under the three kinds of synchronisation: 8 + 12 + 40 + 20 + 4 + 4 bytes. */
static void windows(void)
{
    MPI_Win window;
    MPI_Group all, other;
    MPI_Request request;
    int *shown;
    MPI_Win_allocate(1024, sizeof(int), MPI_INFO_NULL, WORLD, &shown, &window);
    memset(shown, 0, 1024);
    MPI_Win_fence(0, window);
    MPI_Put(out, 2, MPI_INT, next, 0, 2, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    CHECK(shown[1] == previous);

    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &next, &other);
    MPI_Win_post(other, 0, window);
    MPI_Win_start(other, 0, window);
    MPI_Accumulate(out, 3, MPI_INT, next, 10, 3, MPI_INT, MPI_SUM, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    CHECK(shown[12] == previous);

    MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window);
    MPI_Get(in, 10, MPI_INT, next, 0, 10, MPI_INT, window);
    MPI_Win_flush(next, window);
    CHECK(in[1] == rank);
    MPI_Rget(in, 5, MPI_INT, next, 0, 5, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Fetch_and_op(out, in, MPI_INT, next, 20, MPI_SUM, window);
    MPI_Win_unlock(next, window);
    MPI_Win_free(&window);
}

/* 2 messages: 12 + 20 bytes. 5 collectives, of which the persistent ones start in another order on each rank. */
static void newer(void)
{
#if MPI_VERSION >= 4
    MPI_Request requests[2];
    MPI_Isendrecv(out, 3, MPI_INT, next, 0, in, 3, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Sendrecv_c(out, 5, MPI_INT, next, 1, in, 5, MPI_INT, previous, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Allgatherv_c(out, 2, MPI_INT, in, (MPI_Count[]){2, 2}, (MPI_Aint[]){0, 2}, MPI_INT, WORLD);
    MPI_Allreduce_init(out, in, 4, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Bcast_init(in + 4, 1, MPI_INT, 0, WORLD, MPI_INFO_NULL, &requests[1]);
    for (int i = 0; i < 2; i++) {
        MPI_Start(&requests[rank]);
        MPI_Start(&requests[1 - rank]);
        MPI_Waitall(2, requests, no_statuses);
    }
    CHECK(in[3] == 1);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
#endif
}

static void unmodelled(void)
{
    MPI_File file;
    CHECK(MPI_File_open(WORLD, "written", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    for (int i = 0; i < 3; i++)
        CHECK(MPI_File_write_at_all(file, (MPI_Offset)4 * rank, out, 1, MPI_INT, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    MPI_File_close(&file);
}

static void *talk_to_self(void *tag)
{
    for (int i = 0, word; i < 3000; i++) {
        MPI_Request requests[2];
        MPI_Irecv(&word, 1, MPI_INT, rank, *(int *)tag, WORLD, &requests[0]);
        MPI_Isend(&i, 1, MPI_INT, rank, *(int *)tag, WORLD, &requests[1]);
        MPI_Waitall(2, requests, no_statuses);
        CHECK(word == i);
    }
    return NULL;
}

/* 6000 messages of 4 bytes, which take several blocks of the file. */
static void threads(void)
{
    pthread_t other;
    int tags[] = {1, 2};
    pthread_create(&other, NULL, talk_to_self, &tags[0]);
    talk_to_self(&tags[1]);
    pthread_join(other, NULL);
}

/* 5 messages of 8 bytes from rank 0, which arrive while rank 1 computes. */
static void eager(void)
{
    for (int i = 0; i < 5; i++) {
        MPI_Request request;
        if (rank == 1)
            MPI_Irecv(in, 2, MPI_INT, 0, 0, WORLD, &request);
        MPI_Barrier(WORLD);
        compute(rank == 0 ? 15 : 60);
        if (rank == 0)
            MPI_Send(out, 2, MPI_INT, 1, 0, WORLD);
        else
            MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

/* 10 messages of 4 bytes. Then rank 1 is killed, while rank 0 waits for it. */
static void killed(void)
{
    for (int i = 0; i < 10; i++)
        MPI_Sendrecv(out, 1, MPI_INT, next, 0, in, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    if (rank == 0)
        MPI_Ssend(out, 0, MPI_INT, 1, 1, WORLD);
    else
        MPI_Probe(0, 1, WORLD, MPI_STATUS_IGNORE);
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"messages", messages}, {"collectives", collectives}, {"unmodelled", unmodelled}, {"threads", threads},
        {"eager", eager},       {"killed", killed},           {"neighbours", neighbours}, {"windows", windows},
        {"newer", newer}};
    int provided;
    MPI_Init_thread(&argc, &argv, strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    next = (rank + 1) % ranks;
    previous = (rank + ranks - 1) % ranks;
    for (int i = 0; i < LARGE; i++)
        out[i] = rank;
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (strcmp(argv[1], scenarios[i].name) == 0)
            scenarios[i].run();
    if (rank == 0)
        printf("%s is done\n", argv[1]);
    MPI_Finalize();
    return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
