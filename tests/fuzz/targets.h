/* The readers as targets for a fuzzer. Each reads one input, and runs what it has read under small limits. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <gnet/gn/sim.h>

/** A zero byte follows the `size` bytes. */
typedef struct fuzz_input {
    char *text;
    size_t size;
} fuzz_input;

/** Gives the first failure of the reading or the run. It may change the input. */
typedef gn_status fuzz_function(fuzz_input input, gn_error *error);

typedef struct fuzz_target {
    const char *name;
    fuzz_function *run;
    /* Shell patterns from the top of the repository, separated by spaces. */
    const char *seeds;
    const char *sources; /* Their strings make the fuzzer's dictionary. */
} fuzz_target;

/** Ends with one that has no name. */
extern const fuzz_target fuzz_targets[];

/** NULL if there is none. */
const fuzz_target *find_fuzz_target(const char *name);
/** Writes files in the current folder, which should be a scratch one. Aborts if the library breaks a promise. */
gn_status run_fuzz_target(const fuzz_target *target, const void *bytes, size_t size, gn_error *error);

/* For the targets */

fuzz_function fuzz_model, fuzz_document, fuzz_javascript, fuzz_quickjs, fuzz_gntcfl, fuzz_sweep, fuzz_activities;
fuzz_function fuzz_schedule, fuzz_machine, fuzz_recording, fuzz_kineto, fuzz_otf2;
fuzz_function fuzz_mpp, fuzz_c, fuzz_par;

/** Ends the input at its first form feed, and gives what followed that, or nothing. */
fuzz_input cut_at_form_feed(fuzz_input *input);
/** Gives `name` back. */
const char *save_input(const char *name, fuzz_input input);
/** Reads it, and measures and replays it if it is small. */
gn_status analyse_recording(const char *path, gn_error *error);
gn_sim_options small_limits(void);
/** Whether the run stopped within a few steps. A failure is left for the next call on the run to give. */
bool stops_soon(gn_sim *sim);
/** Aborts unless the promise holds. `error` tells why it does not, or is NULL. */
void promise(bool holds, const char *what, const gn_error *error);

#endif
