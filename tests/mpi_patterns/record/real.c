#include "tests/mpi_patterns/record/real.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *mpiexec(void)
{
    const char *chosen = getenv("MPIEXEC");
    return chosen != NULL ? chosen : "mpiexec";
}

const char *build_program(const char *program, const char *source)
{
    enter_scratch_folder();
    char command[4096];
    snprintf(command, sizeof command, "%s -g -O0 -w -pthread -fopenmp %s -o %s",
             strstr(source, ".f90") != NULL ? "${MPIFORT:-mpifort} -ffree-line-length-none" : "${MPICC:-mpicc}", source,
             program);
    REQUIRE(access(program, X_OK) == 0 || system(command) == 0);
    return program;
}

const cJSON *overlap_of(const char *folder)
{
    gnrun_result result = RUN_GNRUN("overlap", folder, "--machine", "infiniband", "--json");
    EXPECT_STATUS(result, 0);
    return result.json;
}

const cJSON *site_of(const cJSON *overlap, const char *function, int line)
{
    const cJSON *site;
    cJSON_ArrayForEach(site, json_at(overlap, "sites"))
    {
        if (strcmp(json_text(site, "function"), function) == 0 && (line == 0 || json_number(site, "line") == line))
            return site;
    }
    return NULL;
}

const cJSON *expect_messages(const char *folder, double messages, double bytes)
{
    const cJSON *overlap = overlap_of(folder);
    EXPECT_EQUAL(json_number(overlap, "messages"), messages);
    EXPECT_EQUAL(json_number(overlap, "bytes"), bytes);
    EXPECT_EQUAL(json_number(overlap, "unmatched"), 0);
    EXPECT_EQUAL(json_length(overlap, "unmodelled"), 0);
    EXPECT_STATUS(RUN_GNRUN("mpi", folder, "--machine", "infiniband", "--summary"), 0);
    return overlap;
}
