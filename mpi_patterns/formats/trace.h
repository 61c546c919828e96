/* SimGrid's time-independent traces. Ranks may take turns in a file, so their lines are gathered before they are read.
 */
#ifndef MPI_PATTERNS_FORMATS_TRACE_H
#define MPI_PATTERNS_FORMATS_TRACE_H

#include <gnet/mpi/program.h>

typedef struct gnmpii_trace_line {
    size_t offset; /* Of the action in the text, where it ends with '\n'. */
    int number;
    int rank;
} gnmpii_trace_line;

typedef struct gnmpii_rank_lines {
    const char *path;
    size_t first, count;
} gnmpii_rank_lines;

typedef struct gnmpii_trace {
    const char *text;
    const gnmpii_trace_line *lines; /* Rank after rank. */
    size_t line_count;
    const gnmpii_rank_lines *ranks;
} gnmpii_trace;

/** Makes the calls of all the program's ranks. Failures go to the program. */
void gnmpii_replay_trace(gnmpi_program *program, const gnmpii_trace *trace);

#endif
