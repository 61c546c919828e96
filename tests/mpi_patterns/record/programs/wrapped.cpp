// All messages go through one wrapper. Each rank sends 3 of 8 bytes from one caller, and 1 of 800 from another.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

namespace grid {
void swap(double *values, int count, int other)
{
    MPI_Sendrecv_replace(values, count, MPI_DOUBLE, other, 0, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
} // namespace grid

int main()
{
    double values[100] = {};
    int rank;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 3; i++)
        grid::swap(values, 1, 1 - rank);
    grid::swap(values, 100, 1 - rank);
    return MPI_Finalize();
}
