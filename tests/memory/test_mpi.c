/* Schedules, machines, their runs and recordings, without enough memory. */
#include "tests/memory/shortage.h"

#include "base/compiler.h"
#include "tests/mpi_patterns/record/entries.h"
#include "tests/scratch.h"

#include <gnet/mpi_patterns.h>
#include <gnet/report.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void note_result(const gnmpi_result *result)
{
    note("%a %a %a %a %a %a", result->time, result->perfect_time, result->overlap.hidden, result->overlap.uncertain,
         result->path[GNMPI_PART_LATENCY], result->traffic.waiting);
    for (size_t i = 0; i < result->worst_message_count; i++)
        note("%u", result->worst_messages[i].operation);
}

static gn_status write_goal(const gnmpi_schedule *schedule, gn_error *error)
{
    FILE *file = fopen("written.goal", "w");
    if (file == NULL)
        return note_new_text(NULL, error);
    gn_status status = gnmpi_write_goal(schedule, file, error);
    fclose(file);
    note_file("written.goal");
    return status;
}

/* Destroys the schedule. */
static gn_status simulate(gnmpi_schedule *schedule, const gnmpi_machine *machine, gn_error *error)
{
    gnmpi_machine usual = gnmpi_machine_defaults();
    gnmpi_result result;
    for (uint32_t i = 0; i < gnmpi_schedule_operations(schedule); i++)
        note("%s %d", gnmpi_schedule_describe(schedule, i).text, gnmpi_schedule_source(schedule, i).origin.line);
    gn_status status = gnmpi_simulate(schedule, machine != NULL ? machine : &usual, NULL, &result, error);
    if (status == GN_OK)
        note_result(&result);
    gnmpi_schedule_destroy(schedule);
    return status;
}

static gn_status run_pattern(const void *pattern, gn_error *error)
{
    gnmpi_schedule *schedule;
    gn_status status = gnmpi_pattern_build(pattern, &schedule, error);
    return THEN(simulate(schedule, NULL, error));
}

static gn_status rank_algorithms(const void *pattern, gn_error *error)
{
    gnmpi_machine machine = gnmpi_machine_defaults();
    gnmpi_standing *standings = NULL;
    size_t count = 0;
    gn_status status = gnmpi_rank_algorithms(pattern, &machine, NULL, &standings, &count, error);
    for (size_t i = 0; status == GN_OK && i < count; i++)
        note("%s %d %a", standings[i].algorithm, standings[i].error.status, standings[i].result.time);
    free(standings);
    return status;
}

static void patterns_run(void)
{
    const char *const names[] = {"allreduce", "alltoall", "stencil"};
    for (size_t i = 0; i < GNI_LENGTH(names); i++) {
        gnmpi_pattern pattern = gnmpi_pattern_defaults(names[i], 6);
        pattern.overlapped = true;
        pattern.slices = 2;
        survive_shortages(names[i], run_pattern, &pattern, GN_OK);
    }
    gnmpi_pattern scan = gnmpi_pattern_defaults("scan", 3);
    survive_shortages("ranking", rank_algorithms, &scan, GN_OK);
}

static gn_status run_on_machine(const void *json, gn_error *error)
{
    gnmpi_machine machine;
    gnmpi_schedule *schedule;
    gnmpi_pattern pattern = gnmpi_pattern_defaults("alltoall", 8);
    pattern.bytes = 100000;
    pattern.overlapped = true;
    gn_status status = gnmpi_machine_load(&machine, json, error);
    THEN(gnmpi_machine_set(&machine, "jitter", "0.1", error));
    THEN(note_new_text(gnmpi_machine_json(&machine), error));
    THEN(gnmpi_pattern_build(&pattern, &schedule, error));
    return THEN(simulate(schedule, &machine, error));
}

static void machines_are_read(void)
{
    const char *const machines[] = {
        "{\"base\": \"infiniband\", \"G\": [[0, 0.2], [65536, 0.085]], \"topology\": \"torus2d\", \"progress\": "
        "\"in-call\"}",
        "{\"ranks_per_node\": 2, \"node\": {\"L\": 120}, \"topology\": \"bus\", \"progress\": \"cpu\"}",
    };
    for (size_t i = 0; i < GNI_LENGTH(machines); i++)
        survive_shortages("machine", run_on_machine, write_scratch_file("machine.json", machines[i]), GN_OK);
}

static gn_status run_file(const void *path, gn_error *error)
{
    gnmpi_schedule *schedule;
    gn_status status = gnmpi_read_schedule(path, &schedule, error);
    if (status == GN_OK && (status = write_goal(schedule, error)) != GN_OK)
        gnmpi_schedule_destroy(schedule);
    return THEN(simulate(schedule, NULL, error));
}

static const char deadlock[] = "num_ranks 2 rank 0 { a: recv 1b from 1 tag 0 } rank 1 { a: recv 1b from 0 tag 0 }";

static void schedules_are_read(void)
{
    survive_shortages("GOAL", run_file, SOURCE_DIR "/tests/data/goal/random_wildcards_5.goal", GN_OK);
    survive_shortages("units", run_file, SOURCE_DIR "/tests/data/goal/two_cpus_two_nics.goal", GN_OK);
    survive_shortages("deadlock", run_file, write_scratch_file("deadlock.goal", deadlock), GN_ERR_RUN);
    write_scratch_file("lost.goal", "num_ranks 2 rank 0 { a: send 1b to 1 tag 0 } rank 1 { }");
    survive_shortages("lost message", run_file, "lost.goal", GN_ERR_MODEL);
    write_scratch_file("cycle.goal",
                       "num_ranks 1\nrank 0 {\nup: calc 1\ndown: calc 1\nup requires down\ndown requires up\n}");
    survive_shortages("cycle", run_file, "cycle.goal", GN_ERR_MODEL);
    write_scratch_file("0.txt",
                       "0 init\n0 location a.c 3\n0 isend 1 5 4\n0 compute 1e6\n0 wait 0 1 5\n0 allreduce 5 7\n"
                       "0 allgatherv 1 1 2\n0 finalize\n");
    write_scratch_file("1.txt", "1 init\n1 irecv 0 5 4\n1 waitall\n1 allreduce 5 7\n1 allgatherv 2 1 2\n1 finalize\n");
    survive_shortages("SimGrid", run_file, write_scratch_file("traces.txt", "0.txt\n1.txt\n"), GN_OK);
    write_scratch_file("polled.txt", "0 isend 0 5 9\n0 alltoall 0 1 1\n0 recv 0 5 9\n0 test 0 0 5\n");
    survive_shortages("a surveyed trace", run_file, "polled.txt", GN_OK);
}

static gn_status run_program(const void *subject, gn_error *error)
{
    (void)subject;
    enum { RANKS = 4 };
    static const int64_t counts[RANKS] = {8, 8, 8, 8};
    gnmpi_program *program = gnmpi_program_create(RANKS);
    gnmpi_choose_algorithms(program, "allreduce=ring");
    gnmpi_comm half = gnmpi_comm_split(program, GNMPI_COMM_WORLD, (int[]){0, 1, 0, 1}, (int[]){3, 2, 1, 0});
    for (int rank = 0; rank < RANKS; rank++) {
        gnmpi_begin_rank(program, rank);
        gnmpi_locate(program, "solver.c", 10);
        gnmpi_request requests[] = {
            gnmpi_irecv(program, 64, GNMPI_ANY_SOURCE, 1, GNMPI_COMM_WORLD),
            gnmpi_isend(program, 64, (rank + 1) % RANKS, 1, GNMPI_COMM_WORLD),
            gnmpi_icollective(program, (gnmpi_call){GNMPI_ALLREDUCE, half, .bytes = 80}),
        };
        gnmpi_compute(program, 1000);
        gnmpi_waitall(program, GNI_LENGTH(requests), requests);
        for (gnmpi_collective_kind kind = GNMPI_BCAST; kind <= GNMPI_ALLTOALLV; kind++)
            gnmpi_collective(program, (gnmpi_call){kind, .bytes = 8, .counts = counts, .recv_counts = counts});
    }
    gnmpi_schedule *schedule;
    gn_status status = gnmpi_program_finish(program, &schedule, error);
    return THEN(simulate(schedule, NULL, error));
}

/* So many wait at once that the mailbox builds an index. */
static gn_status receive_backwards(const void *subject, gn_error *error)
{
    (void)subject;
    enum { MESSAGES = 80 };
    gnmpi_builder *builder = gnmpi_builder_create(2);
    for (int tag = 0; tag < MESSAGES; tag++)
        gnmpi_builder_add(builder, (gnmpi_operation){GNMPI_SEND, 8, .peer = 1, .tag = tag});
    gnmpi_builder_begin_rank(builder, 1);
    for (int tag = MESSAGES; tag-- > 0;)
        gnmpi_builder_add(builder, (gnmpi_operation){GNMPI_RECV, 8, .tag = tag});
    gnmpi_schedule *schedule;
    gn_status status = gnmpi_builder_finish(builder, &schedule, error);
    return THEN(simulate(schedule, NULL, error));
}

static void schedules_are_built(void)
{
    survive_shortages("builder", receive_backwards, NULL, GN_OK);
    survive_shortages("program", run_program, NULL, GN_OK);
}

static gn_status report_run(const void *schedule, gn_error *error)
{
    gnmpi_machine machine = gnmpi_machine_defaults();
    gnmpi_run *run;
    gn_status status = gnmpi_run_create(schedule, &machine, NULL, &run, error);
    if (status != GN_OK)
        return status;
    gn_report *report = gn_report_create("run");
    gn_report_watch_mpi(report, schedule, run);
    gnmpi_result result;
    status = gnmpi_run_finish(run, &result, error);
    if (status != GN_ERR_MEMORY) {
        char *html;
        gn_report_add_mpi(report, status == GN_OK ? &result : NULL);
        status = gn_report_html(report, &html, error);
        THEN(note_new_text(html, error));
    }
    gn_report_destroy(report);
    gnmpi_run_destroy(run);
    return status;
}

static void runs_are_reported(void)
{
    const char *const paths[] = {SOURCE_DIR "/tests/data/goal/overlap_irequires.goal",
                                 write_scratch_file("deadlock.goal", deadlock)};
    for (size_t i = 0; i < GNI_LENGTH(paths); i++) {
        gnmpi_schedule *schedule;
        REQUIRE(gnmpi_read_schedule(paths[i], &schedule, NULL) == GN_OK);
        survive_shortages("report", report_run, schedule, GN_OK);
        gnmpi_schedule_destroy(schedule);
    }
}

static gn_status analyse_recording(const void *lines, gn_error *error)
{
    gnmpi_machine machine = gnmpi_machine_defaults();
    gnmpi_recording *recording;
    gnmpi_schedule *schedule;
    ifs_times ranks[2], site;
    gn_status status = gnmpi_recording_read("run", &recording, error);
    THEN(gnmpi_recording_save_lines(recording, "run", error));
    if (lines == NULL)
        note_file("run/lines.json");
    if (THEN(gnmpi_recording_overlap(recording, &machine, ranks, &site, error)) == GN_OK)
        note("%a %a %s", ranks[1].hidden, site.exposed, gnmpi_recording_site(recording, 0).origin.file);
    THEN(gnmpi_recording_schedule(recording, NULL, &schedule, error));
    THEN(simulate(schedule, NULL, error));
    gnmpi_recording_destroy(recording);
    return status;
}

static void a_recording_is_analysed(void)
{
    write_conversation();
    survive_shortages("recording", analyse_recording, NULL, GN_OK);
    survive_shortages("recording with lines", analyse_recording,
                      write_scratch_file("run/lines.json", "{\"/program+0xabc\": \"solver.c:7\"}"), GN_OK);
    write_threaded_run();
    survive_shortages("recording with threads", analyse_recording, "", GN_OK);
}

int main(void)
{
    setenv("PATH", "", true); /* Starting Graphviz would take most of the time. */
    return RUN_TESTS(TEST(patterns_run), TEST(machines_are_read), TEST(schedules_are_read), TEST(schedules_are_built),
                     TEST(runs_are_reported), TEST(a_recording_is_analysed));
}
