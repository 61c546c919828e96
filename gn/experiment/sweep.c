/* A sweep and its options. */
#include "base/error.h"
#include "base/output.h"
#include "gn/experiment/state.h"

#include <stdlib.h>
#include <string.h>

gn_sweep_options gn_sweep_defaults(void)
{
    return (gn_sweep_options){.runs = 1, .seed = gn_sim_defaults().seed};
}

static gn_status check_options(const gn_sweep_options *options, gn_error *error)
{
    const gn_sweep_link *link = &options->link;
    if (options->runs == 0 || options->runs > GN_SWEEP_MAX_ROWS)
        return gni_fail(error, GN_ERR_ARGUMENT, "a sweep takes from 1 to %d runs", GN_SWEEP_MAX_ROWS);
    if (options->threads > GN_SWEEP_MAX_THREADS)
        return gni_fail(error, GN_ERR_ARGUMENT, "a sweep takes at most %d threads", GN_SWEEP_MAX_THREADS);
    if (link->rank < 0 || (link->rank > 0 && link->rank >= link->size) ||
        (link->size > 1 && (link->send == NULL || link->receive == NULL)))
        return gni_fail(error, GN_ERR_ARGUMENT, "a sweep's link needs a rank below its size, and both functions");
    for (size_t i = 0; i < options->setting_count; i++)
        if (options->settings[i].name == NULL || options->settings[i].value == NULL)
            return gni_fail(error, GN_ERR_ARGUMENT, "a sweep's setting needs a name and a value");
    return GN_OK;
}

static bool copy_texts(gn_sweep_options *options, gni_arena *arena)
{
    gn_setting *settings = gni_arena_alloc(arena, options->setting_count + 1, sizeof *settings);
    for (size_t i = 0; settings != NULL && i < options->setting_count; i++)
        settings[i] = (gn_setting){gni_arena_string(arena, options->settings[i].name),
                                   gni_arena_string(arena, options->settings[i].value)};
    options->settings = settings;
    options->output = gni_arena_string(arena, options->output);
    options->trace = gni_arena_string(arena, options->trace);
    return !arena->failed;
}

gn_status gn_sweep_create(const gn_sweep_options *options, gn_sweep **out, gn_error *error)
{
    if (out == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_sweep_create: out is NULL");
    *out = NULL;
    gn_sweep_options chosen = options != NULL ? *options : gn_sweep_defaults();
    gn_status status = check_options(&chosen, error);
    if (status != GN_OK)
        return status;

    gn_sweep *sweep = malloc(sizeof *sweep);
    if (sweep == NULL)
        return gni_fail_memory(error);
    *sweep =
        (gn_sweep){.options = chosen, .point_count = 1, .tally.total = chosen.runs, .folder = "", .last_sources = ""};
    if (!copy_texts(&sweep->options, &sweep->arena)) {
        gn_sweep_destroy(sweep);
        return gni_fail_memory(error);
    }
    *out = sweep;
    return GN_OK;
}

bool gni_sweep_add_setting(gn_sweep *sweep, gn_setting setting)
{
    gn_sweep_options *options = &sweep->options;
    gn_setting *settings = gni_arena_alloc(&sweep->arena, options->setting_count + 1, sizeof *settings);
    if (settings == NULL)
        return false;
    memcpy(settings, options->settings, options->setting_count * sizeof *settings);
    settings[options->setting_count++] =
        (gn_setting){gni_arena_string(&sweep->arena, setting.name), gni_arena_string(&sweep->arena, setting.value)};
    options->settings = settings;
    return !sweep->arena.failed;
}

bool gni_sweep_may_read(gn_sweep *sweep, const gn_sim_options *options, const char *path)
{
    const gn_console *console = options != NULL ? &options->console : &(gn_console){0};
    if ((console->may_use_file == NULL || console->may_use_file(path, console->user)) &&
        (sweep->options.output == NULL || !gni_path_same(path, sweep->options.output)))
        return true;
    if (!atomic_exchange(&sweep->keeps_output, true))
        gni_fail_at(&sweep->refusal, GN_ERR_FILE, (gn_origin){.file = path},
                    "may not be used as an input, since an output would overwrite it");
    return false;
}

void gn_sweep_destroy(gn_sweep *sweep)
{
    if (sweep == NULL)
        return;
    for (size_t i = 0; i < sweep->axis_count; i++)
        gni_map_release(&sweep->axes[i].indices);
    gni_map_release(&sweep->column_indices);
    gni_arena_release(&sweep->arena);
    free(sweep->columns.items);
    free(sweep->metrics.items);
    free(sweep->draft.items);
    free(sweep->rows);
    free(sweep);
}
