/* gnrun record -o DIR -- mpirun ... */
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/recorded.h"
#include "cli/support/launch.h"
#include "cli/support/problems.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double CALIBRATION_SECONDS = 0.3;
static const double LEAST_CPU_SHARE = 0.55; /* Two ranks that take turns on one CPU have a half. */

typedef struct request {
    const char *folder;
    char **command;
    bool no_calibration, quiet;
} request;

/* The folder */

static int is_rank_file(const struct dirent *entry)
{
    return fnmatch("rank-*.gnr", entry->d_name, 0) == 0;
}

static int is_part_of_recording(const struct dirent *entry)
{
    return is_rank_file(entry) || strcmp(entry->d_name, "lines.json") == 0 ||
           strcmp(entry->d_name, CLI_RECORDED_MACHINE) == 0;
}

static bool holds_recording(const char *folder)
{
    DIR *listing = opendir(folder);
    const struct dirent *entry = NULL;
    while (listing != NULL && (entry = readdir(listing)) != NULL && !is_rank_file(entry))
        continue;
    if (listing != NULL)
        closedir(listing);
    return entry != NULL;
}

/* Moves a recording's files and no others; to NULL means deleting them. */
static bool move_recording(const char *from, const char *to)
{
    struct dirent **files;
    int count = scandir(from, &files, is_part_of_recording, NULL);
    bool moved = count >= 0;
    for (int i = 0; i < count; i++) {
        cli_path old = cli_path_in(from, files[i]->d_name);
        moved =
            moved && (to != NULL ? rename(old.text, cli_path_in(to, files[i]->d_name).text) : unlink(old.text)) == 0;
        free(files[i]);
    }
    if (count >= 0)
        free(files);
    return moved;
}

static bool make_folder(const char *path)
{
    return (mkdir(path, 0777) == 0 || errno == EEXIST) && access(cli_path_in(path, ".").text, W_OK) == 0;
}

static bool make_folders(const char *path)
{
    cli_path above;
    for (const char *slash = path; *slash != '\0' && (slash = strchr(slash + 1, '/')) != NULL;) {
        snprintf(above.text, sizeof above.text, "%.*s", (int)(slash - path), path);
        mkdir(above.text, 0777);
    }
    return make_folder(path);
}

/* A run may have taken hours, so the last recording is kept beside the new one. */
static gn_status prepare_folder(const char *folder, bool occupied, cli_path *absolute, gn_error *error)
{
    cli_path previous = cli_path_in(folder, "previous");
    if (make_folders(folder) && realpath(folder, absolute->text) != NULL &&
        (!occupied ||
         (make_folder(previous.text) && move_recording(previous.text, NULL) && move_recording(folder, previous.text))))
        return GN_OK;
    return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = folder}, "no recording can be made here: %s",
                       strerror(errno));
}

/* The run */

static void put_first_in_variable(const char *name, const char *value)
{
    const char *others = getenv(name);
    gni_text list = {0};
    gni_text_printf(&list, "%s%s%s", value, others != NULL ? ":" : "", others != NULL ? others : "");
    cli_require_memory(!list.failed && setenv(name, list.items, true) == 0);
    free(list.items);
}

/* LD_PRELOAD cannot hold a path with a space in it, but the search path can. */
static void preload(cli_path recorder, const char *folder)
{
    char *name = recorder.text;
    if (strchr(name, ' ') != NULL) {
        name = strrchr(name, '/');
        *name++ = '\0';
        put_first_in_variable("LD_LIBRARY_PATH", recorder.text);
    }
    put_first_in_variable("LD_PRELOAD", name);
    put_first_in_variable("ASAN_OPTIONS", "verify_asan_link_order=0"); /* Or a program built with it will not start. */
    cli_require_memory(setenv(GNMPI_RECORD_VARIABLE, folder, true) == 0);
}

static gn_status run_recorded(const request *asked, int *exit_status, gn_error *error)
{
    cli_path recorder, folder;
    bool occupied = holds_recording(asked->folder);
    gn_status status = cli_find_mpi_helper("gnet-recorder.so", &recorder, error);
    status = status ? status : prepare_folder(asked->folder, occupied, &folder, error);
    if (status != GN_OK)
        return status;
    preload(recorder, folder.text);
    status = cli_launch(asked->command, cli_json_wanted() ? STDERR_FILENO : STDOUT_FILENO, exit_status, error);
    unsetenv(GNMPI_RECORD_VARIABLE);
    unsetenv("LD_PRELOAD");
    if (holds_recording(folder.text))
        return status;
    if (occupied)
        move_recording(cli_path_in(folder.text, "previous").text, folder.text);
    return status ? status
                  : gni_fail(error, GN_ERR_RUN,
                             "nothing was recorded: no process called MPI_Init in a shared MPI library");
}

/* Afterwards */

/* Only then do two ranks under the same launcher meet the costs that the recorded ones did. */
static bool can_calibrate(const request *asked, const gnmpi_recorded_run *run)
{
    const char *launcher = basename(asked->command[0]);
    return run->hosts == 1 && run->ranks > 1 && run->finished_ranks == run->ranks &&
           (fnmatch("mpirun*", launcher, 0) == 0 || fnmatch("mpiexec*", launcher, 0) == 0);
}

static void calibrate(const request *asked)
{
    cli_path path = cli_path_in(asked->folder, CLI_RECORDED_MACHINE);
    gnmpi_calibration measured;
    gnmpi_machine machine;
    gn_error error;
    /* Launchers pass their input on, and the rest of ours is not this job's to use up. */
    if (access(path.text, F_OK) == 0 || freopen("/dev/null", "r", stdin) == NULL)
        return;
    char *launcher[] = {asked->command[0], "-n", "2", NULL};
    gn_status status = cli_calibrate(launcher, CALIBRATION_SECONDS, path.text, &measured, &machine, &error);
    if (status == GN_OK && measured.cpu_share < LEAST_CPU_SHARE) {
        unlink(path.text);
        status = gni_fail(&error, GN_ERR_RUN, "this machine is too busy to be calibrated");
    }
    if (status != GN_OK)
        fprintf(stderr, "%s: warning: %s\n", asked->folder, error.message);
}

static gn_status finish(const request *asked, int exit_status, gn_error *error)
{
    gnmpi_recording *recording;
    gn_status status = gnmpi_recording_read(asked->folder, &recording, error);
    if (status != GN_OK)
        return status;
    gnmpi_recorded_run run = gnmpi_recording_run(recording);
    if (gnmpi_recording_save_lines(recording, asked->folder, error) != GN_OK)
        fprintf(stderr, "%s: warning: %s\n", asked->folder, error->message);
    if (!asked->no_calibration && can_calibrate(asked, &run))
        calibrate(asked);
    if (cli_json_wanted()) {
        cJSON *document = cJSON_CreateObject();
        cli_json_add_number(document, "exit_status", exit_status);
        cli_json_add_recorded_run(document, recording);
        cli_json_print(document);
    } else if (!asked->quiet) {
        fprintf(stderr, "%s: recorded %s\n", asked->folder, cli_describe_recorded_run(&run).text);
        cli_warn_of_recording(asked->folder, recording);
    }
    gnmpi_recording_destroy(recording);
    return GN_OK;
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {0};
    const cli_option options[] = {
        {"-o, --output", "DIR", "The folder for the recording; one that is there moves to DIR/previous",
         cli_text(&asked.folder)},
        {"--no-calibration", NULL, "Do not measure this machine afterwards", cli_flag(&asked.no_calibration)},
        {"-q, --quiet", NULL, "Print no summary", cli_flag(&asked.quiet)},
        cli_json_option(),
        {"--", "COMMAND...", "What runs the program. Its output and exit status are passed on", {0}},
        {0},
    };
    asked.command = cli_parse(command, arguments, options, NULL);
    if (asked.folder == NULL || asked.command == NULL)
        cli_usage_error(command, "give a folder and a command: -o DIR -- mpirun -n 2 ./program");

    int exit_status = 0;
    gn_error error;
    if (run_recorded(&asked, &exit_status, &error) == GN_OK && finish(&asked, exit_status, &error) == GN_OK)
        return exit_status;
    cli_fail(&error);
    return exit_status != 0 ? exit_status : CLI_FAILED;
}

const cli_command cli_record_command = {
    .name = "record",
    .summary = "Record an unmodified MPI program, for 'gnrun overlap' and 'gnrun mpi'",
    .example = "gnrun record -o run -- mpirun -n 2 ./halo\n"
               "gnrun overlap run\n"
               "gnrun mpi run --machine infiniband",
    .run = run,
};
