/* What the measurement shares with the replay. */
#ifndef MPI_PATTERNS_RECORD_REPLAY_H
#define MPI_PATTERNS_RECORD_REPLAY_H

#include "mpi_patterns/program/program.h"
#include "mpi_patterns/record/recording.h"

/** A call that may have communicated unseen lasts so many nanoseconds at least, and so does one that never returned. */
enum { GNMPII_LEAST_UNKNOWN = 1 };

/** Adds a rank's part in a collective to the program's flow. */
void gnmpii_add_recorded_collective(gnmpi_program *program, const gnmpi_recording *recording,
                                    const gnmpii_recorded_operation *own);

#endif
