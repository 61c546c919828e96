/* Running a program under the recorder. */
#include "base/error.h"
#include "base/text.h"
#include "mpi_patterns/record/folder.h"
#include "mpi_patterns/record/launch.h"
#include "mpi_patterns/record/recording.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double CALIBRATION_SECONDS = 0.3;
static const double LEAST_CPU_SHARE = 0.55; /* Two ranks that take turns on one CPU have a half. */

/* A copy of ours, since the host program's own must not change. */
typedef struct environment {
    GNI_ARRAY(char *) variables;
    gni_arena texts;
} environment;

static bool set_variable(environment *own, const char *name, const char *value, bool keeps_rest)
{
    const char *rest = keeps_rest ? getenv(name) : NULL;
    gni_text text = {0};
    gni_text_printf(&text, "%s=%s%s%s", name, value, rest != NULL ? ":" : "", rest != NULL ? rest : "");
    char *variable = gni_arena_string(&own->texts, text.items);
    free(text.items);
    return variable != NULL && GNI_PUSH(own->variables, variable);
}

static bool inherit_the_rest(environment *own)
{
    size_t changed = own->variables.count;
    for (char **variable = environ; variable != NULL && *variable != NULL; variable++) {
        bool is_changed = false;
        for (size_t i = 0; i < changed; i++)
            is_changed |= strncmp(*variable, own->variables.items[i], strcspn(*variable, "=") + 1) == 0;
        if (!is_changed && !GNI_PUSH(own->variables, *variable))
            return false;
    }
    return GNI_PUSH(own->variables, NULL);
}

static bool preload(environment *own, gnmpii_path recorder, const char *folder)
{
    /* LD_PRELOAD cannot hold a path with a space in it, but the search path can. */
    char *name = recorder.text;
    if (strchr(name, ' ') != NULL) {
        name = strrchr(name, '/');
        *name++ = '\0';
        if (!set_variable(own, "LD_LIBRARY_PATH", recorder.text, true))
            return false;
    }
    return set_variable(own, "LD_PRELOAD", name, true) && set_variable(own, GNMPI_RECORD_VARIABLE, folder, false) &&
           set_variable(own, "ASAN_OPTIONS", "verify_asan_link_order=0", true) && /* Or its programs will not start. */
           inherit_the_rest(own);
}

static gn_status run(const char *const *command, const gnmpii_path *recorder, const gnmpii_folder *folder,
                     const gnmpi_launch_options *options, int *exit_status, gn_error *error)
{
    environment own = {0};
    gn_status status = preload(&own, *recorder, folder->for_ranks.text) ? GN_OK : gni_fail_memory(error);
    gnmpii_job job = {command, own.variables.items,
                      .output = options->output_to_stderr ? STDERR_FILENO : STDOUT_FILENO};
    status = status ? status : gnmpii_launch(job, options, exit_status, error);
    free(own.variables.items);
    gni_arena_release(&own.texts);
    if (status == GN_OK && !gnmpii_folder_has_new_recording(folder))
        return gni_fail(
            error, GN_ERR_RUN,
            "nothing was recorded: no process started MPI in a shared library that gnet has a recorder for");
    return status;
}

/* Only then do two ranks under the same launcher meet the costs that the recorded ones did. */
static bool can_calibrate(const char *launcher, const gnmpi_recorded_run *recorded)
{
    return recorded->hosts == 1 && recorded->ranks > 1 && recorded->finished_ranks == recorded->ranks &&
           gnmpii_is_launcher(launcher);
}

static gn_status save_machine(const char *const *command, const char *folder, const gnmpi_launch_options *options,
                              gn_error *error)
{
    const char **launcher = gnmpii_launcher_of_two(command);
    if (launcher == NULL)
        return gni_fail_memory(error);
    gnmpi_calibrated calibrated;
    gn_status status = gnmpii_calibrate(launcher, gnmpii_path_in(folder, GNMPII_MACHINE_FILE).text, CALIBRATION_SECONDS,
                                        LEAST_CPU_SHARE, options, &calibrated, error);
    free(launcher);
    return status;
}

/* A recording can be read without its lines or its machine, so their lack is only a warning. */
static bool adopt(gn_status made, const char *folder, const char *name, const gn_error *error, gni_problems *warnings)
{
    if (made == GN_OK)
        gnmpii_adopt_file(folder, name);
    else
        gni_report(warnings, GN_WARNING, (gn_origin){.file = folder}, "%s", error->message);
    return made == GN_OK;
}

/* The first reading tells which addresses to look up. */
static gn_status read_with_lines(const char *folder, gni_problems *warnings, gnmpi_recording **out, gn_error *error)
{
    gn_error failure;
    gn_status status = gnmpi_recording_read(folder, out, error);
    if (status != GN_OK || gnmpii_exists_in(folder, GNMPII_LINES_FILE) ||
        !adopt(gnmpi_recording_save_lines(*out, folder, &failure), folder, GNMPII_LINES_FILE, &failure, warnings))
        return status;
    gnmpi_recording_destroy(*out);
    return gnmpi_recording_read(folder, out, error);
}

gn_status gnmpi_record(const char *const *command, const char *folder, const gnmpi_launch_options *options,
                       int *exit_status, gnmpi_recording **out, gn_error *error)
{
    *out = NULL;
    *exit_status = 0;
    if (command == NULL || command[0] == NULL || folder == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "a recording needs a command and a folder");
    const gnmpi_launch_options given = options != NULL ? *options : (gnmpi_launch_options){0};
    gni_problems warnings = {.reporter = given.reporter};
    gnmpii_path recorder;
    gnmpii_folder claimed = {0};
    gn_status status = gnmpii_find_helper("gnet-recorder.so", &given, &recorder, error);
    status = status ? status : gnmpii_folder_claim(&claimed, folder, error);
    status = status ? status : run(command, &recorder, &claimed, &given, exit_status, error);
    status = status ? status : gnmpii_folder_accept(&claimed, *exit_status != 0, &warnings, error);
    status = status ? status : read_with_lines(folder, &warnings, out, error);
    gn_error failure;
    if (status == GN_OK && !given.no_calibration && can_calibrate(command[0], &(*out)->run) &&
        !gnmpii_exists_in(folder, GNMPII_MACHINE_FILE))
        adopt(save_machine(command, folder, &given, &failure), folder, GNMPII_MACHINE_FILE, &failure, &warnings);
    gnmpii_folder_release(&claimed);
    return status;
}
