/* What the front, which is preloaded and knows no MPI library, hands to the recorder for the program's library.
 *
 * One signature serves all MPI functions: none has more than thirteen arguments, each is an integer or a pointer, and
 * 64-bit Linux gives every such argument one word and leaves the caller to clean up. */
#ifndef MPI_PATTERNS_RECORD_PRELOAD_INVOCATION_H
#define MPI_PATTERNS_RECORD_PRELOAD_INVOCATION_H

#include "mpi_patterns/record/format.h"

#include <stdbool.h>

typedef uintptr_t rec_word;

enum { REC_MOST_ARGUMENTS = 13 };

#define REC_PARAMETERS                                                                                                 \
    rec_word a, rec_word b, rec_word c, rec_word d, rec_word e, rec_word f, rec_word g, rec_word h, rec_word i,        \
        rec_word j, rec_word k, rec_word l, rec_word m
#define REC_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m

typedef int rec_function(REC_PARAMETERS);

typedef enum rec_row {
#define CALL(name, ...) REC_ROW_##name,
#include "mpi_patterns/record/preload/calls.h"
    REC_ROWS
} rec_row;

typedef struct rec_thread {
    bool inside_call; /* Calls that the MPI library makes of itself are not the program's. */
    uint32_t number;
    gnmpii_entry *state; /* Its THREAD entry, once it has one. */
    uint64_t spin_end;   /* The length of the file, in entries, after its last call if that was spinning; or 0. */
} rec_thread;

typedef struct rec_invocation {
    rec_row row;
    rec_function *target;
    rec_thread *thread;
    const void *return_address;
    rec_word arguments[REC_MOST_ARGUMENTS];
} rec_invocation;

static inline int rec_invoke(const rec_invocation *in)
{
    const rec_word *w = in->arguments;
    return in->target(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
}

/** Makes the call and records it. This is all that a recorder exports. */
typedef int rec_recorder(rec_invocation *in);
__attribute__((visibility("default"))) rec_recorder gnet_record_call;

#endif
