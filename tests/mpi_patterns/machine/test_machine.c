#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/mpi/machine.h>

#include <math.h>

static const char *const FILE_TEXT = "\xEF\xBB\xBF{\r\n \"name\": \"ours\", \"base\": \"cluster\",\r\n"
                                     " \"G\": [[0, 6], [4096, 0.25]], \"S\": \"inf\",\r\n"
                                     " \"node\": {\"L\": 70}, \"progress\": \"CPU\", \"jitter\": 0.1\r\n}";

static void a_file_changes_its_base(void)
{
    gnmpi_machine machine;
    REQUIRE(gnmpi_machine_load(&machine, write_scratch_file("ours.json", FILE_TEXT), NULL) == GN_OK);
    EXPECT_EQUAL(gnmpi_machine_value(&machine, GNMPI_GAP_PER_BYTE, 4095, false), 6);
    EXPECT_EQUAL(gnmpi_machine_value(&machine, GNMPI_GAP_PER_BYTE, 4096, false), 0.25);
    EXPECT_EQUAL(gnmpi_machine_value(&machine, GNMPI_LATENCY, 1, false), 1000);
    EXPECT_EQUAL(gnmpi_machine_value(&machine, GNMPI_LATENCY, 1, true), 70);
    CU_ASSERT(isinf(gnmpi_machine_value(&machine, GNMPI_EAGER_LIMIT, 1, false)));
    CU_ASSERT(machine.ranks_per_node == 32 && machine.progress == GNMPI_CPU && gnmpi_machine_overruns(&machine));
}

static void expect_round_trip(const char *name)
{
    gnmpi_machine machine, again;
    REQUIRE(gnmpi_machine_load(&machine, name, NULL) == GN_OK);
    char *text = gnmpi_machine_json(&machine);
    EXPECT_EQUAL(gnmpi_machine_parse(&again, text, "again", NULL), GN_OK);
    free(text);
    for (int parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
        for (int variant = 0; variant < 4; variant++)
            CU_ASSERT(gnmpi_machine_value(&again, parameter, variant * 3000, variant % 2) ==
                      gnmpi_machine_value(&machine, parameter, variant * 3000, variant % 2));
    CU_ASSERT(again.progress == machine.progress && again.ranks_per_node == machine.ranks_per_node &&
              again.flops == machine.flops && again.jitter == machine.jitter);
}

static void every_machine_reads_back_from_its_json(void)
{
    for (size_t i = 0; gnmpi_machine_preset(i) != NULL; i++)
        expect_round_trip(gnmpi_machine_preset(i)->name);
    expect_round_trip(write_scratch_file("ours.json", FILE_TEXT));
}

static void a_wrong_file_names_its_line(void)
{
    const char *const cases[][2] = {
        {"", "m.json:1: this is not valid JSON"},
        {"{\n\"L\": 1,\n\"o\": }", "m.json:3: this is not valid JSON"},
        {"[1]", "m.json:1: expected an object"},
        {"{\"L\": 1,\n\"node\": {\n\"L\": -1}}", "m.json:3: 'node.L' is -1, but must be at least 0"},
        {"{\"L\": 1,\n\"L\": 2}", "m.json:2: 'L' is given twice"},
        {"{\n\"jiter\": 1}", "m.json:2: a machine has no key 'jiter'; did you mean 'jitter'?"},
        {"{\"L\": \"2us\"}", "not a plain number"},
        {"{\"L\": null}", "'L' is 'null'"},
        {"{\"L\": 1e999}", "must be at most"},
        {"{\"G\": [1, 2]}", "list of [bytes, value] pairs"},
        {"{\"G\": []}", "needs from 1 to 32 ranges"},
        {"{\"G\": [[0, 1], [0, 2]]}", "must start at 0 and rise"},
        {"{\"S\": [[0, 1], [5, 2]]}", "cannot depend on one"},
        {"{\"ranks_per_node\": 1.5}", "whole number"},
        {"{\"progress\": \"incall\"}", "did you mean 'in-call'?"},
        {"{\n\n\"base\": \"clutser\"}", "m.json:3: 'clutser' is not a preset; did you mean 'cluster'?"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gnmpi_machine machine = {.flops = 7};
        gn_error error = {0};
        EXPECT_EQUAL(gnmpi_machine_parse(&machine, cases[i][0], "m.json", &error), GN_ERR_MODEL);
        EXPECT_CONTAINS(error.message, cases[i][1]);
        EXPECT_EQUAL(machine.flops, 7);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(a_file_changes_its_base), TEST(every_machine_reads_back_from_its_json),
                     TEST(a_wrong_file_names_its_line));
}
