/* The rank's file. All but rec_open and rec_is_open are for use while the lock is held. */
#ifndef MPI_PATTERNS_RECORD_PRELOAD_JOURNAL_H
#define MPI_PATTERNS_RECORD_PRELOAD_JOURNAL_H

#include "base/array.h"
#include "mpi_patterns/record/preload/invocation.h"

#include <stddef.h>

typedef GNI_ARRAY(gnmpii_entry) rec_entries;

/** On failure it says why, and the program runs on unrecorded. */
void rec_open(const char *folder, int rank, int ranks);
bool rec_is_open(void);
void rec_close(void);
/** Ends the recording here, and says why. */
void rec_give_up(const char *why);

static inline bool rec_allocated(bool succeeded)
{
    if (!succeeded)
        rec_give_up("out of memory");
    return succeeded;
}

/** Until this is called, the lock costs nothing and guards nothing. */
void rec_expect_threads(void);
void rec_lock(void);
void rec_unlock(void);

int64_t rec_now(void);
void rec_append(gnmpii_entry entry);
void rec_append_data(const void *bytes, size_t length);
void rec_append_text(const char *text);
/** Entries go to `kept` instead of the file, until this is called with NULL. */
void rec_divert(rec_entries *kept);
/** The number that the next operation will have. */
uint32_t rec_operations(void);

/** Marks the thread as inside a call, for whoever reads the file of a rank that hangs. */
void rec_begin_call(rec_thread *thread, uint32_t site, int64_t begin);
/** As it comes back from the library, before anything is appended for it. */
void rec_resume_call(rec_thread *thread);
/** A call that `spins` has appended nothing, and only lengthens one like it that it follows without a pause. */
void rec_end_call(rec_thread *thread, gnmpii_call_flavour flavour, bool spins);

/** Folds a value into a key. Keys of different values are as good as never equal. */
static inline uint64_t rec_mix(uint64_t key, uint64_t value)
{
    key = (key ^ value) * 0x9E3779B97F4A7C15;
    return (key ^ key >> 32) * 0xD6E8FEB86659FD93 + 1;
}

#endif
