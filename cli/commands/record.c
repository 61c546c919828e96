/* gnrun record -o DIR -- mpirun ... */
#include "cli/commands/commands.h"
#include "cli/commands/recorded.h"
#include "cli/support/launch.h"
#include "cli/support/problems.h"

static void print_answer(const char *folder, const gnmpi_recording *recording, int exit_status, bool quiet)
{
    gnmpi_record_describe(recording, exit_status, cli_json());
    if (cli_json_wanted() || quiet)
        return;
    gnmpi_recorded_run run = gnmpi_recording_run(recording);
    fprintf(stderr, "%s: recorded %s\n", folder, cli_describe_recorded_run(&run).text);
    gnmpi_recording_warn(recording, cli_warning_printer());
}

static int run(const cli_command *command, char **arguments)
{
    const char *folder = NULL;
    bool quiet = false;
    gnmpi_launch_options launch = cli_launch_options();
    const cli_option options[] = {
        {"-o, --output", "DIR", "The folder for the recording; one that is there moves to DIR/previous",
         cli_text(&folder)},
        {"--no-calibration", NULL, "Do not measure this machine afterwards", cli_flag(&launch.no_calibration)},
        {"-q, --quiet", NULL, "Print no summary", cli_flag(&quiet)},
        cli_json_option(),
        {"--", "COMMAND...", "What runs the program. Its output and exit status are passed on", {0}},
        {0},
    };
    char **words = cli_parse(command, arguments, options, NULL);
    if (folder == NULL || words == NULL)
        cli_usage_error(command, "give a folder and a command: -o DIR -- mpirun -n 2 ./program");

    int exit_status;
    gnmpi_recording *recording;
    gn_error error;
    if (gnmpi_record((const char *const *)words, folder, &launch, &exit_status, &recording, &error) == GN_OK) {
        print_answer(folder, recording, exit_status, quiet);
        gnmpi_recording_destroy(recording);
        return exit_status;
    }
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
