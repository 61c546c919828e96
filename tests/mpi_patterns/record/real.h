/* Real MPI jobs for tests. CTest runs each test_real_NAME.c once for each library, which it names in MPICC, MPIFORT and
 * MPIEXEC. By hand: tests/outside mpi build/tests/TEST, for the default library. */
#ifndef TESTS_MPI_PATTERNS_RECORD_REAL_H
#define TESTS_MPI_PATTERNS_RECORD_REAL_H

#include "tests/gnrun.h"

/* Programs that have gone wrong before, and the tests' own. */
#define CASES SOURCE_DIR "/tests/data/programs/"
#define PROGRAMS SOURCE_DIR "/tests/mpi_patterns/record/programs/"

#define RECORD(folder, ranks, ...)                                                                                     \
    RUN_GNRUN("record", "-o", folder, "--no-calibration", "--", mpiexec(), "-n", ranks, __VA_ARGS__)

const char *mpiexec(void);
/** Compiles C or Fortran with debug information, and gives the program's path back. More options may follow `source`
 *  after a space. A program that is there already is kept. */
const char *build_program(const char *program, const char *source);

/** What `gnrun overlap --json` gives. */
const cJSON *overlap_of(const char *folder);
/** The first site of that function, at that line unless it is 0. */
const cJSON *site_of(const cJSON *overlap, const char *function, int line);
/** Also that all were matched and modelled, and that the replay ends. Gives the overlap. */
const cJSON *expect_messages(const char *folder, double messages, double bytes);

#endif
