// Calls that do not end in the usual way; the argument names one. Each rank sends 2 messages of 4 bytes.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include <string>

static int other, out, in;

static void exchange()
{
    MPI_Sendrecv(&out, 1, MPI_INT, other, 0, &in, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void throw_code(MPI_Comm *, int *code, ...)
{
    throw *code;
}

static void catch_an_error()
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(throw_code, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    try {
        MPI_Send(&out, 1, MPI_INT, 77, 0, MPI_COMM_WORLD);
    } catch (int) {
        exchange();
    }
}

static int exchange_on_deletion(MPI_Comm, int, void *, void *)
{
    exchange();
    return MPI_SUCCESS;
}

static void exchange_in_finalize()
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, exchange_on_deletion, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

static void cancel_and_free()
{
    MPI_Request request;
    MPI_Irecv(&in, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Request_free(&request);
    MPI_Barrier(MPI_COMM_WORLD);
    exchange();
}

static void exchange_with(int source, int tag)
{
#if MPI_VERSION >= 4
    MPI_Request request;
    MPI_Isendrecv(&out, 1, MPI_INT, other, 5, &in, 1, MPI_INT, source, tag, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#else
    exchange();
#endif
}

int main(int, char **argv)
{
    const std::string way = argv[1];
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &other);
    other = 1 - other;
    if (way == "throw")
        catch_an_error();
    else if (way == "finalize")
        exchange_in_finalize();
    else if (way == "cancel")
        cancel_and_free();
    else if (way == "any-tag")
        exchange_with(other, MPI_ANY_TAG);
    else
        exchange_with(MPI_ANY_SOURCE, 5);
    exchange();
    return MPI_Finalize();
}
