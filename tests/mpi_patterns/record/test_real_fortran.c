/* The three Fortran bindings, with the user's own lines. */
#include "tests/mpi_patterns/record/real.h"

static void expect_site(const cJSON *overlap, const char *function, const char *file, int line, int calls)
{
    const cJSON *site = site_of(overlap, function, line);
    REQUIRE(site != NULL);
    EXPECT_TEXT(json_text(site, "file"), file);
    EXPECT_EQUAL(json_number(site, "calls"), calls);
}

static void mpif_h(void)
{
    gnrun_result result = RECORD("old", "2", build_program("./included", PROGRAMS "included.f90"));
    EXPECT_STATUS(result, 0);
    EXPECT_TEXT(result.out, "30\n");
    const cJSON *overlap = expect_messages("old", 6, 240);
    expect_site(overlap, "MPI_Isend", PROGRAMS "included.f90", 9, 6);
    EXPECT_TEXT(json_text(site_of(overlap, "MPI_Isend", 9), "routine"), "halo::swap");
    expect_site(overlap, "MPI_Allreduce", PROGRAMS "included.f90", 23, 2);
}

static void use_mpi(void)
{
    EXPECT_STATUS(RECORD("module", "2", build_program("./sites", CASES "sites.f90")), 0);
    const cJSON *overlap = expect_messages("module", 0, 0);
    expect_site(overlap, "MPI_Allreduce", CASES "sites.f90", 6, 2);
    expect_site(overlap, "MPI_Allreduce", CASES "sites.f90", 7, 2);
}

static void use_mpi_f08(void)
{
    EXPECT_STATUS(RECORD("new", "2", build_program("./f08", CASES "f08.f90")), 0);
    const cJSON *overlap = expect_messages("new", 40, 320000);
    expect_site(overlap, "MPI_Allreduce", CASES "f08.f90", 8, 40);
    expect_site(overlap, "MPI_Sendrecv", CASES "f08.f90", 9, 40);
}

int main(void)
{
    return RUN_TESTS(TEST(mpif_h), TEST(use_mpi), TEST(use_mpi_f08));
}
