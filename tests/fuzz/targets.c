#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_STEPS = 200 };

#define SEEDS "tests/data/fuzz/"
#define JAVASCRIPT_SEEDS SEEDS "*.js"
#define SCRIPT_SOURCES "gn/script/*.c gn/script/library/*.c"

const fuzz_target fuzz_targets[] = {
    {"xgn", fuzz_model, "examples/[!f]*.xml examples/mpi/*.xml tests/data/*.xml tests/data/nets/*.xml " SEEDS "*.xml",
     "gn/io/xgn/*.c gn/io/xml/*.c gn/net/*.c gn/net/compose/*.c gn/script/component/*.c gn/value/*.c"},
    {"document", fuzz_document, "examples/[a-d]*.xml " SEEDS "typed.xml", "gn/io/document/*.c gn/io/xml/*.c"},
    {"onlinegn", fuzz_model, "examples/*.json " SEEDS "*.json", "gn/io/onlinegn/*.c"},
    {"javascript", fuzz_javascript, JAVASCRIPT_SEEDS, SCRIPT_SOURCES},
    {"quickjs", fuzz_quickjs, JAVASCRIPT_SEEDS " " SEEDS "*.quickjs", SCRIPT_SOURCES " gn/script/quickjs/*.c"},
    {"gntcfl", fuzz_gntcfl, SEEDS "*.gntcfl", SCRIPT_SOURCES},
    {"sweep", fuzz_sweep, SEEDS "*.sweep", "gn/experiment/*.c"},
    {"activities", fuzz_activities, "examples/mpi/*.csv", "ifs/table.c"},
    {"goal", fuzz_schedule, "tests/data/goal/[flopstw]*.goal " SEEDS "*.goal",
     "mpi_patterns/formats/goal*.c mpi_patterns/machine/*.c"},
    {"trace", fuzz_schedule, SEEDS "*.trace", "mpi_patterns/formats/trace*.c mpi_patterns/collectives/catalogue.c"},
    {"machine", fuzz_machine, SEEDS "*.machine", "mpi_patterns/machine/*.c mpi_patterns/topology/*.c"},
    {"recording", fuzz_recording, SEEDS "*.gnr", "mpi_patterns/record/*.[ch]"},
    {"kineto", fuzz_kineto, SEEDS "*.kineto", "mpi_patterns/traces/kineto.c"},
#ifdef HAS_OTF2
    {"otf2", fuzz_otf2, SEEDS "*.events", "tests/mpi_patterns/traces/*.c"},
#endif
    {"mpp", fuzz_mpp, "examples/mpp/*.mpp " SEEDS "*.mpp", "models/mpp/program/*.c mpi_patterns/topology/*.c"},
    {"c", fuzz_c, "examples/mpp/*.c tests/data/mpp/*.txt", "models/mpp/c/*.c"},
    {"par", fuzz_par, SEEDS "*.par examples/par/[ci]*.par", "models/par/*.c"},
    {0},
};

const fuzz_target *find_fuzz_target(const char *name)
{
    for (const fuzz_target *target = fuzz_targets; target->name != NULL; target++)
        if (strcmp(target->name, name) == 0)
            return target;
    return NULL;
}

gn_status run_fuzz_target(const fuzz_target *target, const void *bytes, size_t size, gn_error *error)
{
    fuzz_input input = {calloc(size + 1, 1), size};
    promise(input.text != NULL, "there is memory for the input", NULL);
    memcpy(input.text, bytes, size);
    *error = (gn_error){0};
    gn_status status = target->run(input, error);
    promise(status == GN_OK || (error->status == status && error->message[0] != '\0'), "a failure says why", error);
    promise(status != GN_ERR_MEMORY, "a small input needs little memory", error);
    free(input.text);
    return status;
}

fuzz_input cut_at_form_feed(fuzz_input *input)
{
    char *end = input->text + input->size, *feed = memchr(input->text, '\f', input->size);
    if (feed == NULL)
        return (fuzz_input){end, 0};
    *feed = '\0';
    input->size = (size_t)(feed - input->text);
    return (fuzz_input){feed + 1, (size_t)(end - feed - 1)};
}

const char *save_input(const char *name, fuzz_input input)
{
    unlink(name); /* Truncating it instead would make some file systems wait for the disk. */
    FILE *file = fopen(name, "wb");
    promise(file != NULL && fwrite(input.text, 1, input.size, file) == input.size && fclose(file) == 0,
            "the current folder can be written", NULL);
    return name;
}

gn_sim_options small_limits(void)
{
    gn_sim_options options = gn_sim_defaults();
    options.limits = (gn_limits){.tokens = 300, .script_memory = 4 << 20, .script_steps = 20000, .instant_events = 100};
    return options;
}

bool stops_soon(gn_sim *sim)
{
    for (int step = 0; step < MOST_STEPS && gn_sim_stop(sim) == GN_RUNNING; step++)
        gn_sim_step(sim, NULL);
    return gn_sim_stop(sim) != GN_RUNNING;
}

void promise(bool holds, const char *what, const gn_error *error)
{
    if (holds)
        return;
    fprintf(stderr, "Broken promise: %s\n%s\n", what, error != NULL ? error->message : "");
    abort();
}
