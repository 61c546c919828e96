#include "tests/mpi_patterns/run/runs.h"

#include "tests/gnrun.h"

#include <glob.h>
#include <string.h>

gnmpi_machine machine_with(const char *settings)
{
    gnmpi_machine machine = gnmpi_machine_defaults();
    char key[32], value[32];
    for (int length; sscanf(settings, " %31[^=]=%31s%n", key, value, &length) == 2; settings += length)
        REQUIRE(gnmpi_machine_set(&machine, key, value, NULL) == GN_OK);
    return machine;
}

gnmpi_schedule *schedule_from_goal(const char *text)
{
    FILE *stream = fmemopen((void *)text, strlen(text), "r");
    REQUIRE(stream != NULL);
    gnmpi_schedule *schedule;
    gn_error error = {0};
    gnmpi_read_goal(stream, "t.goal", &schedule, &error);
    fclose(stream);
    EXPECT_TEXT(error.message, "");
    REQUIRE(schedule != NULL);
    return schedule;
}

test_run run_schedule(const gnmpi_schedule *schedule, const gnmpi_machine *machine)
{
    test_run outcome = {0};
    gnmpi_run *run;
    REQUIRE(gnmpi_run_create(schedule, machine, NULL, &run, NULL) == GN_OK);
    gnmpi_run_finish(run, &outcome.result, &outcome.error);
    for (int rank = 0; rank < MOST_TEST_RANKS; rank++)
        outcome.ranks[rank] = gnmpi_run_rank(run, rank);
    gnmpi_run_destroy(run);
    return outcome;
}

static test_run run_once(gnmpi_schedule *schedule, const char *settings)
{
    gnmpi_machine machine = machine_with(settings);
    test_run outcome = run_schedule(schedule, &machine);
    gnmpi_schedule_destroy(schedule);
    return outcome;
}

test_run run_goal(const char *text, const char *settings)
{
    return run_once(schedule_from_goal(text), settings);
}

test_run run_pattern(gnmpi_pattern pattern, const char *settings)
{
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_pattern_build(&pattern, &schedule, NULL) == GN_OK);
    return run_once(schedule, settings);
}

static void check_recorded_case(const char *path)
{
    char expected_path[1024];
    snprintf(expected_path, sizeof expected_path, "%.*s.expected.json", (int)(strlen(path) - strlen(".goal")), path);
    const cJSON *expected = parse_json(read_whole_file(expected_path));
    gnmpi_machine machine;
    gnmpi_schedule *schedule;
    REQUIRE(expected != NULL && gnmpi_machine_load(&machine, "loggopsim", NULL) == GN_OK);
    REQUIRE(gnmpi_read_schedule(path, &schedule, NULL) == GN_OK);
    for (int parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
        machine.network[parameter].ranges[0].value =
            json_number(json_at(expected, "params"), gnmpi_parameter_name(parameter));

    test_run outcome = run_schedule(schedule, &machine);
    EXPECT_TEXT(outcome.error.message, "");
    int rank = 0;
    for (const cJSON *finish = json_at(expected, "finish")->child; finish != NULL; finish = finish->next, rank++)
        expect_near(outcome.ranks[rank].finish, finish->valuedouble, 0, path, (unsigned)rank);
    EXPECT_EQUAL(rank, gnmpi_schedule_ranks(schedule));
    gnmpi_schedule_destroy(schedule);
}

size_t check_recorded_times(const char *folder)
{
    char pattern[1024];
    snprintf(pattern, sizeof pattern, "%s/*.goal", folder);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check_recorded_case(found.gl_pathv[i]);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static int below(int limit, unsigned short seed[3])
{
    return (int)(nrand48(seed) % limit);
}

/* An event is a computation or a message. Operations wait only for those of earlier events. */
typedef struct event {
    int ranks[2];
    gnmpi_operation operations[2];
} event;

static event random_event(schedule_shape shape, int number, unsigned short seed[3])
{
    int from = below(shape.ranks, seed), to = below(shape.ranks, seed), cpu = below(shape.cpus, seed);
    if (below(3, seed) == 0)
        return (event){{from, -1}, {{GNMPI_CALC, 100 * below(20, seed), .cpu = cpu}}};
    int tag = shape.tags > 0 ? below(shape.tags, seed) : number;
    event made = {{from, to},
                  {{GNMPI_SEND, 50 * below(7, seed), .peer = to, .tag = tag, .cpu = cpu},
                   {GNMPI_RECV, GNMPI_ANY_SIZE, .peer = from, .tag = tag, .cpu = cpu}}};
    made.operations[0].nic = made.operations[1].nic = below(shape.nics, seed);
    int *wild[] = {&made.operations[1].peer, &made.operations[1].tag, &made.operations[0].tag};
    for (int i = 0; i < 3 && shape.wildcards; i++)
        *wild[i] = below(8, seed) == 0 ? GNMPI_ANY_TAG : *wild[i];
    return made;
}

gnmpi_schedule *random_schedule(schedule_shape shape, unsigned short seed[3])
{
    event *events = calloc((size_t)shape.events, sizeof *events);
    REQUIRE(events != NULL);
    for (int i = 0; i < shape.events; i++)
        events[i] = random_event(shape, i, seed);
    gnmpi_builder *builder = gnmpi_builder_create(shape.ranks);
    for (int rank = 0; rank < shape.ranks; rank++) {
        gnmpi_builder_begin_rank(builder, rank);
        int added = 0;
        for (const event *next = events; next < events + shape.events; next++)
            for (int end = 0, earlier = added; end < 2; end++) {
                if (next->ranks[end] != rank)
                    continue;
                uint32_t operation = gnmpi_builder_add(builder, next->operations[end]), first = operation - added++;
                while (earlier > 0 && erand48(seed) < shape.linked) {
                    uint32_t prerequisite = first + below(earlier, seed);
                    gnmpi_builder_require(builder, operation, prerequisite, below(4, seed) == 0);
                }
            }
    }
    free(events);
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_builder_finish(builder, &schedule, NULL) == GN_OK);
    return schedule;
}
