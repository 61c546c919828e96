/* Writing a small OTF2 archive of three ranks from text. Each line is a thread, a time and an event:
 *
 *     0 100 enter MPI_Send
 *     0 110 send PEER COMM TAG BYTES
 *
 * Threads 0 to 2 are the ranks, and thread 3 is a second one of rank 0. A tick is 2 ns. Communicator 0 is the world, 1
 * has its ranks in reverse, and 2 is MPI_COMM_SELF. The region "solve" is at solver.c:40. */
#ifndef TESTS_MPI_PATTERNS_TRACES_OTF2_SCRIPT_H
#define TESTS_MPI_PATTERNS_TRACES_OTF2_SCRIPT_H

#include <stdbool.h>

#define OTF2_ANCHOR "archive/traces.otf2"

/** Replaces the archive in the current folder. Lines that make no sense are skipped. False without libotf2. */
bool write_otf2(const char *script);

#endif
