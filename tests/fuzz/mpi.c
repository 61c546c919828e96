/* The targets that are MPI schedules, machines and recordings. */
#include "mpi_patterns/record/format.h"
#include "tests/fuzz/targets.h"

#include <gnet/mpi_patterns.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_RANKS = 256, MOST_OPERATIONS = 2000, MOST_RANK_FILES = 4 };

static gn_status simulate(const gnmpi_schedule *schedule, const gnmpi_machine *machine, double *time, gn_error *error)
{
    gnmpi_result result;
    *time = -1;
    gn_status status = gnmpi_simulate(schedule, machine, NULL, &result, error);
    if (status != GN_OK)
        return status;
    double path = 0;
    for (int part = 0; part < GNMPI_PARTS; part++)
        path += result.path[part];
    promise(fabs(path - result.time) <= 1e-6 * result.time, "the critical path adds up to the run's time", NULL);
    *time = result.time;
    return GN_OK;
}

static void check_saving(const gnmpi_schedule *schedule, const gnmpi_machine *machine, double time)
{
    char *text;
    size_t size;
    gn_error error;
    FILE *file = open_memstream(&text, &size);
    promise(gnmpi_write_goal(schedule, file, &error) == GN_OK, "a schedule can be saved", &error);
    fclose(file);
    gnmpi_schedule *again;
    double time_again;
    file = fmemopen(text, size, "r");
    promise(gnmpi_read_goal(file, "saved", &again, &error) == GN_OK, "a saved schedule loads", &error);
    simulate(again, machine, &time_again, NULL);
    promise(time_again == time, "a saved schedule runs alike", NULL);
    gnmpi_schedule_destroy(again);
    fclose(file);
    free(text);
}

/* Destroys the schedule. */
static gn_status run_if_small(gnmpi_schedule *schedule, const gnmpi_machine *machine, gn_error *error)
{
    gn_status status = GN_OK;
    if (gnmpi_schedule_ranks(schedule) <= MOST_RANKS && gnmpi_schedule_operations(schedule) <= MOST_OPERATIONS) {
        double time;
        status = simulate(schedule, machine, &time, error);
        check_saving(schedule, machine, time);
    }
    gnmpi_schedule_destroy(schedule);
    return status;
}

/* Its files would be opened wherever they are. GOAL needs slashes for its comments, and can name no file. */
static bool may_list_other_folders(fuzz_input input)
{
    return strncmp(input.text, "num_ranks", strlen("num_ranks")) != 0 && strpbrk(input.text, "/\\") != NULL;
}

/* GOAL text, a trace or a list of traces; then a machine; then a trace called "part" for a list to name. */
gn_status fuzz_schedule(fuzz_input input, gn_error *error)
{
    fuzz_input json = cut_at_form_feed(&input), part = cut_at_form_feed(&json);
    if (may_list_other_folders(input))
        return GN_OK;
    save_input("part", part);
    gnmpi_machine machine = gnmpi_machine_defaults();
    gnmpi_schedule *schedule;
    gn_status status = json.size > 0 ? gnmpi_machine_parse(&machine, json.text, "machine", error) : GN_OK;
    status = status ? status : gnmpi_read_schedule(save_input("schedule", input), &schedule, error);
    return status ? status : run_if_small(schedule, &machine, error);
}

/* Each of five ranks computes, and sends a short and a long message. */
static gnmpi_schedule *make_ring(void)
{
    enum { RANKS = 5 };
    gnmpi_builder *builder = gnmpi_builder_create(RANKS);
    for (int rank = 0; rank < RANKS; rank++) {
        gnmpi_builder_begin_rank(builder, rank);
        gnmpi_builder_add(builder, (gnmpi_operation){GNMPI_CALC, 1000 * rank, .in_flops = true});
        for (int distance = 1; distance <= 2; distance++) {
            double bytes = distance == 1 ? 8 : 1e6;
            gnmpi_builder_add(builder, (gnmpi_operation){GNMPI_SEND, bytes, .peer = (rank + distance) % RANKS});
            gnmpi_builder_add(builder, (gnmpi_operation){GNMPI_RECV, bytes, .peer = (rank + RANKS - distance) % RANKS});
        }
    }
    gnmpi_schedule *ring;
    promise(gnmpi_builder_finish(builder, &ring, NULL) == GN_OK, "a ring can be built", NULL);
    return ring;
}

static gn_status calibrate(const char *output, gnmpi_machine *machine, gn_error *error)
{
    gnmpi_calibration calibration;
    gn_status status = gnmpi_calibration_parse(output, &calibration, error);
    return status ? status : gnmpi_calibration_fit(&calibration, machine, error);
}

/* A machine file if it starts with a brace, and otherwise the output of a calibration. */
gn_status fuzz_machine(fuzz_input input, gn_error *error)
{
    gnmpi_machine machine = gnmpi_machine_defaults(), again;
    gn_status status = input.text[0] == '{' ? gnmpi_machine_parse(&machine, input.text, "machine", error)
                                            : calibrate(input.text, &machine, error);
    if (status != GN_OK)
        return status;
    char *json = gnmpi_machine_json(&machine);
    promise(gnmpi_machine_parse(&again, json, "saved", error) == GN_OK, "a saved machine loads", error);
    free(json);
    gnmpi_schedule *ring = make_ring();
    double time, time_again;
    status = simulate(ring, &machine, &time, error);
    simulate(ring, &again, &time_again, NULL);
    promise(time_again == time, "a saved machine runs alike", NULL);
    gnmpi_schedule_destroy(ring);
    return status;
}

/* Ends the input where the next rank's file starts, and gives the rest. */
static fuzz_input cut_at_header(fuzz_input *input, size_t skipped)
{
    char *end = input->text + input->size;
    char *next = input->size > skipped ? memmem(input->text + skipped, input->size - skipped, GNMPII_RECORD_MAGIC,
                                                strlen(GNMPII_RECORD_MAGIC))
                                       : NULL;
    next = next != NULL ? next : end;
    input->size = (size_t)(next - input->text);
    return (fuzz_input){next, (size_t)(end - next)};
}

static void save_recording(fuzz_input input)
{
    mkdir("recording", 0777);
    for (int rank = -1; rank < MOST_RANK_FILES; rank++) {
        char path[32] = "recording/lines.json";
        if (rank >= 0)
            snprintf(path, sizeof path, GNMPII_RANK_FILE, "recording", rank);
        fuzz_input rest = cut_at_header(&input, rank >= 0);
        if (input.size > 0)
            save_input(path, input);
        else
            unlink(path);
        input = rest;
    }
}

static gn_status measure(const gnmpi_recording *recording, const gnmpi_machine *machine, gn_error *error)
{
    gnmpi_recorded_run run = gnmpi_recording_run(recording);
    ifs_times *times = calloc((size_t)run.ranks + run.sites, sizeof *times);
    gn_status status = gnmpi_recording_overlap(recording, machine, times, times + run.ranks, error);
    free(times);
    return status;
}

gn_status analyse_recording(const char *path, gn_error *error)
{
    gnmpi_machine machine = gnmpi_machine_defaults();
    gnmpi_recording *recording;
    gnmpi_schedule *schedule;
    gn_status status = gnmpi_recording_read(path, &recording, error);
    if (status == GN_OK && gnmpi_recording_run(recording).ranks <= MOST_RANKS) {
        status = measure(recording, &machine, error);
        status = status ? status : gnmpi_recording_schedule(recording, NULL, &schedule, error);
        status = status ? status : run_if_small(schedule, &machine, error);
    }
    gnmpi_recording_destroy(recording);
    return status;
}

/* The files of a recording, end to end: its lines if it has them, and then each rank's. */
gn_status fuzz_recording(fuzz_input input, gn_error *error)
{
    save_recording(input);
    return analyse_recording("recording", error);
}
