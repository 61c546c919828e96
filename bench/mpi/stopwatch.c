/* Preloaded, it times a program from the end of MPI_Init to MPI_Finalize: by the wall clock, and on a CPU. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

static double start;
static clock_t cpu_start;

int MPI_Init(int *argc, char ***argv)
{
    int status = PMPI_Init(argc, argv);
    cpu_start = clock();
    start = PMPI_Wtime();
    return status;
}

int MPI_Finalize(void)
{
    double elapsed = PMPI_Wtime() - start, on_cpu = (double)(clock() - cpu_start) / CLOCKS_PER_SEC;
    printf("\nstopwatch %.0f\ncpu %.0f\n", elapsed * 1e9, on_cpu * 1e9);
    return PMPI_Finalize();
}
