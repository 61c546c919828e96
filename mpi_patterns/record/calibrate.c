/* Running the calibration program, and saving the machine. */
#include "base/error.h"
#include "base/number.h"
#include "base/output.h"
#include "base/problems.h"
#include "mpi_patterns/record/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_OUTPUT = 1 << 20 };
static const double IDLE_CPU_SHARE = 0.8;

static gn_status run_program(const char *const *launcher, double seconds, const gnmpi_launch_options *options,
                             FILE *output, gn_error *error)
{
    gnmpii_path program;
    gn_status status = gnmpii_find_helper("gnet-calibrate", options, &program, error);
    gni_digits duration = gni_format_number(seconds);
    size_t words = gnmpii_count_words(launcher);
    const char **command = calloc(words + 3, sizeof *command);
    if (command == NULL)
        return gni_fail_memory(error);
    memcpy(command, launcher, words * sizeof *command);
    command[words] = program.text;
    command[words + 1] = duration.text;
    int exit_status = 0;
    gnmpii_job job = {command, environ, fileno(output), .is_deaf = true};
    status = status ? status : gnmpii_launch(job, options, &exit_status, error);
    free(command);
    if (exit_status != 0)
        return gni_fail(error, GN_ERR_RUN, "the calibration failed: '%s' ended with status %d", *launcher, exit_status);
    return status;
}

static gn_status measure(const char *const *launcher, double seconds, const gnmpi_launch_options *options,
                         gnmpi_calibration *measured, gn_error *error)
{
    FILE *output = tmpfile();
    if (output == NULL)
        return gni_fail(error, GN_ERR_FILE, "no temporary file can be made: %s", strerror(errno));
    char *text = calloc(MOST_OUTPUT + 1, 1);
    gn_status status = text != NULL ? run_program(launcher, seconds, options, output, error) : gni_fail_memory(error);
    bool printed = text != NULL && pread(fileno(output), text, MOST_OUTPUT, 0) > 0;
    /* Launchers explain themselves on standard output. */
    if (status != GN_OK && printed && options->reporter.report != NULL)
        options->reporter.report(&(gn_problem){.severity = GN_NOTE, .message = text}, options->reporter.user);
    status = status ? status : gnmpi_calibration_parse(text, measured, error);
    free(text);
    fclose(output);
    return status;
}

/* A user may have added to a calibration, as for a cluster, and that cannot be measured again. */
static gn_status spare_additions(const gni_output *output, gn_error *error)
{
    if (output->old.st_size == 0)
        return GN_OK;
    gnmpi_machine old = gnmpi_machine_defaults(), measurable = old;
    gn_status status =
        gnmpi_machine_load(&old, gnmpii_path_in(*output->path == '/' ? "" : ".", output->path).text, NULL);
    memcpy(measurable.network, old.network, sizeof old.network);
    measurable.progress = old.progress;
    char *whole = gnmpi_machine_json(&old), *part = gnmpi_machine_json(&measurable);
    if (status == GN_ERR_MEMORY || whole == NULL || part == NULL)
        status = gni_fail_memory(error);
    else if (status != GN_OK || strcmp(whole, part) != 0)
        status = gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = output->path},
                             "has more in it than a calibration; choose another name, or remove it first");
    free(whole);
    free(part);
    return status;
}

static gn_status save(gni_output *output, const gnmpi_machine *machine, gn_error *error)
{
    char *json = gnmpi_machine_json(machine);
    if (json == NULL)
        return gni_fail_memory(error);
    gni_output_write(output, json, strlen(json));
    free(json);
    return gni_output_commit(output, error);
}

gn_status gnmpii_calibrate(const char *const *launcher, const char *path, double seconds, double least_cpu_share,
                           const gnmpi_launch_options *options, gnmpi_calibrated *out, gn_error *error)
{
    gni_output output = {0};
    gn_status status = path != NULL ? gni_output_claim(&output, path, GNI_FILE_MACHINE, error) : GN_OK;
    status = status ? status : spare_additions(&output, error);
    status = status ? status : measure(launcher, seconds, options, &out->measured, error);
    if (status == GN_OK && out->measured.cpu_share < least_cpu_share)
        status = gni_fail(error, GN_ERR_RUN, "this machine is too busy to be calibrated");
    status = status ? status : gnmpi_calibration_fit(&out->measured, &out->machine, error);
    if (status == GN_OK && path != NULL)
        status = save(&output, &out->machine, error);
    gni_output_discard(&output);
    return status;
}

gn_status gnmpi_calibrate(const char *const *launcher, const char *path, double seconds,
                          const gnmpi_launch_options *options, gnmpi_calibrated *out, gn_error *error)
{
    if (launcher == NULL || launcher[0] == NULL || !(seconds >= 0 && seconds <= GNMPI_MAX_CALIBRATION_SECONDS))
        return gni_fail(error, GN_ERR_ARGUMENT, "a calibration needs a launcher, and from 0 to %d seconds",
                        GNMPI_MAX_CALIBRATION_SECONDS);
    const gnmpi_launch_options given = options != NULL ? *options : (gnmpi_launch_options){0};
    gn_status status = gnmpii_calibrate(launcher, path, seconds, 0, &given, out, error);
    if (status == GN_OK && out->measured.cpu_share < IDLE_CPU_SHARE)
        gni_report(&(gni_problems){.reporter = given.reporter}, GN_WARNING, (gn_origin){.file = path},
                   "the ranks ran only %.0f%% of the time; calibrate again on an idle machine",
                   100 * out->measured.cpu_share);
    return status;
}
