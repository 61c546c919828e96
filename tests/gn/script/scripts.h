/* Running small models for the tests of the script languages. */
#ifndef TESTS_GN_SCRIPT_SCRIPTS_H
#define TESTS_GN_SCRIPT_SCRIPTS_H

#include "tests/harness.h"

#include <gnet/gn.h>

/** Any member may be left out. */
typedef struct script_setup {
    const gn_setting *answers; /* Ends with one that has no name. */
    double until;
    uint64_t steps;
    size_t memory;
} script_setup;

/** All of it lasts until the next run. */
typedef struct script_outcome {
    gn_status status;
    const char *output;
    const char *errors; /* Those of the load, or that of the run: a line each. */
    const char *warnings;
    const char *trace; /* "TIME TOKEN>PLACE" for each move, with a space after it. */
    gn_sim *sim;       /* NULL if the model did not load. */
} script_outcome;

/** For the runs that follow. At first it is the compiled subset, with no way out to QuickJS. */
void choose_engine(gn_engine engine);

/** `setup` may be NULL. */
script_outcome run_model_file(const char *path, const script_setup *setup);
/** The model is called model.xml. */
script_outcome run_model_text(const char *xml, const script_setup *setup);
script_outcome run_model_format(const char *format, ...) GN_PRINTF(1, 2);

/** Runs the code, which starts on line 1, in a net where the token t (x = 3, word = "hi", list = [1 2]) goes from a to
 *  b at time 1. It arrives with `action` as b's function. The places c and `tight`, of capacity 1, stand apart. */
script_outcome run_script(const char *code, const char *action, const script_setup *setup);

#endif
