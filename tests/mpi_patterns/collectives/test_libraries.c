/* Collectives as MPICH and Open MPI make them. */
#include "tests/harness.h"

#include <gnet/mpi_patterns.h>

#include <stdlib.h>
#include <string.h>

static gnmpi_schedule *build(gnmpi_pattern pattern)
{
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_pattern_build(&pattern, &schedule, NULL) == GN_OK);
    return schedule;
}

static double bytes_sent(const gnmpi_schedule *schedule)
{
    double bytes = 0;
    for (uint32_t i = 0; i < gnmpi_schedule_operations(schedule); i++)
        if (gnmpi_schedule_operation(schedule, i).kind == GNMPI_SEND)
            bytes += gnmpi_schedule_operation(schedule, i).amount;
    return bytes;
}

static void expect_as_counted(const char *line)
{
    char library[16], name[32], made[200], *rest;
    int length = 0;
    REQUIRE(sscanf(line, "%15s %31s%n", library, name, &length) == 2);
    gnmpi_pattern pattern = gnmpi_pattern_defaults(name, 0);
    pattern.library = library;
    pattern.overlapped = strtol(line + length, &rest, 10) == 1;
    pattern.ranks = (int)strtol(rest, &rest, 10);
    pattern.bytes = strtol(rest, &rest, 10);
    gnmpi_schedule *schedule = build(pattern);
    snprintf(made, sizeof made, "%.*s %u %.0f\n", (int)(rest - line), line, gnmpi_schedule_messages(schedule),
             bytes_sent(schedule));
    EXPECT_TEXT(made, line);
    gnmpi_schedule_destroy(schedule);
}

static void they_send_what_the_real_libraries_did(void)
{
    FILE *file = fopen(SOURCE_DIR "/tests/data/library_messages.txt", "r");
    REQUIRE(file != NULL);
    int rows = 0;
    for (char line[200]; fgets(line, sizeof line, file) != NULL; rows++)
        if (line[0] != '#')
            expect_as_counted(line);
    fclose(file);
    CU_ASSERT(rows > 400);
}

static const char *choice_of(const char *library, const char *name, int ranks, int64_t bytes, bool nonblocking)
{
    gnmpi_pattern pattern = gnmpi_pattern_defaults(name, ranks);
    pattern.library = library;
    pattern.bytes = bytes;
    pattern.overlapped = nonblocking;
    return gnmpi_pattern_resolve(&pattern, NULL) == GN_OK ? pattern.algorithm : "refused";
}

static void the_choice_follows_size_and_ranks(void)
{
    EXPECT_TEXT(choice_of("mpich", "allreduce", 64, 8 << 20, false), "rabenseifner");
    EXPECT_TEXT(choice_of("mpich", "bcast", 64, 8 << 20, false), "scatter-allgather");
    EXPECT_TEXT(choice_of("mpich", "bcast", 64, 12288, false), "binomial");
    EXPECT_TEXT(choice_of("mpich", "bcast", 64, 12288, true), "scatter-doubling");
    EXPECT_TEXT(choice_of("MPICH", "alltoall", 256, 8, false), "bruck");
    EXPECT_TEXT(choice_of("openmpi", "allreduce", 128, 8, false), "reduce-bcast");
    EXPECT_TEXT(choice_of("openmpi", "allgather", 32, 1024, false), "neighbours");
    EXPECT_TEXT(choice_of("openmpi", "stencil", 32, 1024, false), "2d");
    EXPECT_TEXT(choice_of("none", "allreduce", 64, 8 << 20, false), "recursive-doubling");
    EXPECT_TEXT(choice_of(NULL, "allreduce", 64, 8 << 20, false), "recursive-doubling");
    EXPECT_TEXT(choice_of("mvapich", "allreduce", 64, 8, false), "refused");
}

static uint32_t messages_of(const char *choices, gnmpi_call call, int ranks, bool nonblocking)
{
    gnmpi_program *program = gnmpi_program_create(ranks);
    gnmpi_choose_algorithms(program, choices);
    for (int rank = 0; rank < ranks; rank++) {
        gnmpi_begin_rank(program, rank);
        if (nonblocking)
            gnmpi_wait(program, gnmpi_icollective(program, call));
        else
            gnmpi_collective(program, call);
    }
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_program_finish(program, &schedule, NULL) == GN_OK);
    uint32_t messages = gnmpi_schedule_messages(schedule);
    gnmpi_schedule_destroy(schedule);
    return messages;
}

static void a_reduction_is_cut_only_where_its_operation_allows(void)
{
    gnmpi_call call = {GNMPI_ALLREDUCE, .bytes = 1 << 20};
    EXPECT_EQUAL(messages_of("library=mpich", call, 8, false), 48);
    EXPECT_EQUAL(messages_of("ring,library=mpich", call, 8, false), 112);
    call.element_bytes = 1 << 18;
    EXPECT_EQUAL(messages_of("library=mpich", call, 8, false), 24);
    call = (gnmpi_call){GNMPI_ALLREDUCE, .bytes = 1 << 20, .combined_by = GNMPI_COMMUTING_OP};
    EXPECT_EQUAL(messages_of("library=mpich", call, 8, false), 24);
    EXPECT_EQUAL(messages_of("library=openmpi", call, 8, false), 48);
    call.combined_by = GNMPI_ORDERED_OP;
    EXPECT_EQUAL(messages_of("library=openmpi", call, 8, false), 14);
}

/* A choice that names no algorithm of its collective would be refused. */
static void every_choice_is_an_algorithm(void)
{
    const char *name;
    for (size_t i = 0; (name = gnmpi_pattern_name(i)) != NULL; i++)
        for (int ranks = 1; ranks < 5000; ranks += ranks / 2 + 1)
            for (int64_t bytes = 1; bytes < 1 << 23; bytes *= 2)
                for (int form = 0; form < 4; form++)
                    CU_ASSERT(strcmp(choice_of(form / 2 ? "mpich" : "openmpi", name, ranks, bytes, form % 2),
                                     "refused") != 0);
}

int main(void)
{
    return RUN_TESTS(TEST(they_send_what_the_real_libraries_did), TEST(the_choice_follows_size_and_ranks),
                     TEST(a_reduction_is_cut_only_where_its_operation_allows), TEST(every_choice_is_an_algorithm));
}
