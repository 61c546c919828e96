#include "cli/support/files.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OUTPUTS = 8 };

static const cli_command *writer;
static const char *outputs[MOST_OUTPUTS]; /* They point into the arguments, so each option has its own address. */
static size_t output_count;
static atomic_bool has_clash;
static gn_error clash;

static void note_output(const char *output)
{
    for (size_t i = 0; i < output_count; i++) {
        if (outputs[i] == output)
            return;
        if (gni_outputs_collide(outputs[i], output))
            cli_usage_error(writer, "two options would both write '%s'", output);
    }
    if (output_count < MOST_OUTPUTS)
        outputs[output_count++] = output;
}

/* A folder is an input only as a recording. */
static bool is_recorded_in(const char *folder, const char *output)
{
    const char *slash = strrchr(output, '/'), *name = slash != NULL ? slash + 1 : output;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return (strcmp(gni_path_extension(name), "gnr") == 0 || strcmp(name, "lines.json") == 0) &&
           gni_path_same(path, output);
}

bool cli_may_use_file(const char *path, void *user)
{
    (void)user;
    for (size_t i = 0; i < output_count; i++) {
        if (!gni_path_same(path, outputs[i]) && !is_recorded_in(path, outputs[i]))
            continue;
        if (!atomic_exchange(&has_clash, true))
            snprintf(clash.message, sizeof clash.message, "writing '%s' would overwrite the input '%s'", outputs[i],
                     path);
        return false;
    }
    return true;
}

bool cli_has_clash(void)
{
    return has_clash;
}

void cli_exit_on_clash(void)
{
    if (has_clash)
        cli_usage_error(writer, "%s", clash.message);
}

static void protect(const char *input)
{
    if (input != NULL && !cli_may_use_file(input, NULL))
        cli_exit_on_clash();
}

void cli_protect_input(const cli_command *command, const char *input, const char *output)
{
    writer = command;
    if (output != NULL)
        note_output(output);
    protect(input);
}

void cli_protect_net(const gn_net *net)
{
    if (net != NULL && output_count > 0)
        cli_require_memory(gn_net_visit_files(net, cli_may_use_file, NULL, NULL) != GN_ERR_MEMORY);
    cli_exit_on_clash();
}

/* All of a rank's actions are in one file. */
void cli_protect_schedule(const gnmpi_schedule *schedule)
{
    const char *last = NULL;
    for (int rank = 0; output_count > 0 && rank < gnmpi_schedule_ranks(schedule); rank++) {
        uint32_t first = gnmpi_schedule_first(schedule, rank);
        if (first == gnmpi_schedule_first(schedule, rank + 1))
            continue;
        const char *file = gnmpi_schedule_source(schedule, first).origin.file;
        if (file != last)
            protect(file);
        last = file;
    }
}

void cli_keep_earlier(gni_output *output)
{
    output->is_partial = true;
    char *aside = output->target != NULL && output->failure == 0 ? gni_path_for_partial(output->path) : NULL;
    if (aside != NULL)
        fprintf(stderr, "gnrun: the earlier %s is kept; that of this unfinished run goes to %s\n", output->path, aside);
    free(aside);
}
