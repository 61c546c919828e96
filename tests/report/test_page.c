/* The data in a report, against the results that the same command prints. */
#include "tests/gnrun.h"

#include <gnet/gn.h>
#include <gnet/report.h>

#include <math.h>
#include <string.h>

#define QUEUE SOURCE_DIR "/examples/queue.xml"
#define REPORT(...) RUN_GNRUN(__VA_ARGS__, "--json", "--report", "r.html")

static const cJSON *data_of(const char *html)
{
    static const char opening[] = "id=\"data\">";
    const char *start = html != NULL ? strstr(html, opening) : NULL;
    REQUIRE(start != NULL);
    start += strlen(opening);
    char *text = strndup(start, strcspn(start, "<"));
    const cJSON *data = parse_json(text);
    free(text);
    REQUIRE(data != NULL);
    return data;
}

static const cJSON *section(const char *type)
{
    const cJSON *one;
    cJSON_ArrayForEach(one, json_at(data_of(read_whole_file("r.html")), "sections"))
    {
        if (strcmp(json_text(one, "type"), type) == 0)
            return one;
    }
    abandon_test(type, __FILE__, __LINE__);
}

static double sum_of(const cJSON *list)
{
    double sum = 0;
    for (const cJSON *item = list->child; item != NULL; item = item->next)
        sum += item->valuedouble;
    return sum;
}

static const char *const PHASE_TIMES[] = {
    [IFS_HIDDEN] = "hidden", [IFS_EXPOSED] = "exposed", [IFS_UNCERTAIN] = "uncertain"};

static void expect_spans_to_add_up(const cJSON *overlap)
{
    double sums[IFS_UNCERTAIN + 1] = {0};
    for (const cJSON *detail = json_at(section("timeline"), "details")->child; detail != NULL; detail = detail->next)
        if (json_number(detail, "0") <= IFS_UNCERTAIN)
            sums[(int)json_number(detail, "0")] += json_number(detail, "3") - json_number(detail, "2");
    for (int phase = IFS_HIDDEN; phase <= IFS_UNCERTAIN; phase++) {
        CU_ASSERT(sums[phase] > 0);
        EXPECT_NEAR(sums[phase], json_number(overlap, PHASE_TIMES[phase]), 1e-9 * sums[phase]);
    }
    double computation = sums[IFS_COMPUTING] + sums[IFS_COMPUTING_LATE];
    EXPECT_NEAR(computation, json_number(overlap, "computation"), 1e-9 * computation);
}

static void timelines_add_up_to_the_degrees(void)
{
    gnrun_result mpi = REPORT("mpi", "--pattern", "stencil", "--ranks", "9", "--iterations", "5", "--compute", "20000",
                              "--spread", "0.5", "--overlapped", "--set", "jitter=0.3");
    expect_spans_to_add_up(json_at(mpi.json, "overlap"));
    gnrun_result net = REPORT(SOURCE_DIR "/examples/mpi/overlap.xml", "--set", "delay_comm=0.5,delay_comp=0.1");
    expect_spans_to_add_up(json_at(net.json, "overlap"));
}

static void many_ranks_become_bands(void)
{
    gnrun_result result = REPORT("mpi", "--pattern", "stencil", "--ranks", "5000", "--compute", "20000", "--spread",
                                 "0.5", "--overlapped", "--summary");
    const cJSON *timeline = section("timeline");
    double size = json_number(timeline, "bands/size"), width = json_number(timeline, "bands/width"), exposed = 0;
    for (int series = IFS_EXPOSED; series < json_length(timeline, "bands/shares"); series += IFS_UNCERTAIN + 1) {
        double members = fmin(size, 5000 - floor(series / (IFS_UNCERTAIN + 1.0)) * size);
        exposed += sum_of(cJSON_GetArrayItem(json_at(timeline, "bands/shares"), series)) / 100 * width * members;
    }
    EXPECT_NEAR(exposed, json_number(result.json, "overlap/exposed"), 0.01 * exposed);

    double in_triangle = 0;
    for (const cJSON *point = json_at(timeline, "points")->child; point != NULL; point = point->next)
        in_triangle += json_number(point, "1");
    EXPECT_EQUAL(in_triangle, 5000);
    EXPECT_CONTAINS(json_text(timeline, "aggregated/0"), "5000 ranks in bands of 512");
}

static void a_long_timeline_keeps_its_start_whole(void)
{
    REPORT("mpi", "--pattern", "stencil", "--ranks", "4", "--iterations", "8000", "--compute", "9000", "--summary");
    const cJSON *timeline = section("timeline");
    double end = json_number(timeline, "detailedEnd"), computing = 0;
    CU_ASSERT(end > 0 && end < json_number(timeline, "end"));
    for (const cJSON *detail = json_at(timeline, "details")->child; detail != NULL; detail = detail->next)
        if (json_number(detail, "0") == IFS_COMPUTING)
            computing += json_number(detail, "3") - json_number(detail, "2");
    EXPECT_NEAR(computing / 4, 8000 * 9000.0 * end / json_number(timeline, "end"), 2 * 9000);
    EXPECT_CONTAINS(json_text(timeline, "aggregated/1"), "kept until time");
}

static void occupancy_covers_what_the_replay_does_not(void)
{
    gnrun_result result = REPORT(QUEUE, "--set", "customers=40000");
    const cJSON *replay = section("replay");
    double area = sum_of(json_at(replay, "places/0/occupancy")) * json_number(replay, "sliceWidth");
    double mean = json_number(result.json, "places/line/mean_tokens");
    EXPECT_NEAR(area / json_number(result.json, "time"), mean, 0.01 * mean);
    EXPECT_CONTAINS(json_text(replay, "aggregated/0"), "the first 100000 of 160000 events");
    EXPECT_TEXT(result.out, RUN_GNRUN(QUEUE, "--set", "customers=40000", "--json").out);
}

static void huge_values_and_nets_are_cut_down(void)
{
    write_scratch_file(
        "greedy.xml",
        "<gn time='3000'><places><place id='a' char='grow'/></places><tokens><token id='t' host='a'/></tokens>"
        "<transitions><transition id='Z'><inputs><input ref='a'/></inputs><outputs><output ref='a'/></outputs>"
        "<predicates default='true'/></transition></transitions><functions>function grow(token) {"
        "var v = [gn.time]; for (var i = 0; i != 60; i++) v = [v, v]; token.v = v; }</functions></gn>");
    EXPECT_STATUS(RUN_GNRUN("greedy.xml", "--until", "300", "--report", "r.html"), 0);
    CU_ASSERT(strlen(json_text(section("replay"), "final/0/4/0/1")) < 500);

    EXPECT_STATUS(RUN_GNRUN(SOURCE_DIR "/examples/mpi/overlap.xml", "--set", "n=2000", "--report", "r.html"), 0);
    EXPECT_EQUAL(json_length(section("replay"), "places"), 200);
    EXPECT_CONTAINS(json_text(section("replay"), "aggregated/0"), "not drawn or replayed");
}

static void a_failed_run_is_reported_too(void)
{
    remove("r.html");
    EXPECT_STATUS(REPORT(QUEUE, "--max-tokens", "3"), 1);
    EXPECT_CONTAINS(json_text(data_of(read_whole_file("r.html")), "alerts/0"), "tokens");
    CU_ASSERT(json_length(section("replay"), "events") > 0);

    write_scratch_file("stuck.goal",
                       "num_ranks 2\nrank 0 {\nl1: recv 8b from 1 tag 0\n}\nrank 1 {\nl1: recv 8b from 0 tag 0\n}\n");
    remove("r.html");
    EXPECT_STATUS(REPORT("mpi", "stuck.goal"), 3);
    EXPECT_TEXT(json_text(section("table"), "cells/3"), "they wait in a cycle");
    write_scratch_file("alone.goal", "num_ranks 2\nrank 0 {\nrecv 8b from -1\n}\nrank 1 {\n}\n");
    remove("r.html");
    EXPECT_STATUS(REPORT("mpi", "alone.goal"), 3);
    EXPECT_TEXT(json_text(section("table"), "cells/3"), "none can send");
}

static void a_bad_path_is_refused_before_the_run(void)
{
    EXPECT_STATUS(RUN_GNRUN(QUEUE, "--report", "model.xml"), 2);
    gnrun_result result = RUN_GNRUN(QUEUE, "--set", "customers=1e12", "--report", "absent/r.html");
    EXPECT_STATUS(result, 1);
    EXPECT_CONTAINS(result.err, "absent/r.html");
    EXPECT_STATUS(RUN_GNRUN("mpi", "absent.goal", "--report", "none.html"), 1);
    EXPECT_EQUAL(count_scratch_files("*none.html*"), 0);
}

static void a_report_can_join_a_run_and_be_made_twice(void)
{
    gn_net *net;
    gn_sim *sim;
    char *early, *late;
    REQUIRE(gn_net_load(SOURCE_DIR "/examples/mpi/overlap.xml", NULL, &net, NULL) == GN_OK);
    REQUIRE(gn_sim_create(net, NULL, &sim, NULL) == GN_OK && gn_sim_advance(sim, 1, NULL) == GN_OK);
    gn_report *report = gn_report_create("joined");
    gn_report_watch(report, sim);
    REQUIRE(gn_report_html(report, &early, NULL) == GN_OK && gn_sim_run(sim, NULL) == GN_OK);
    REQUIRE(gn_report_html(report, &late, NULL) == GN_OK);
    EXPECT_EQUAL(json_length(data_of(early), "sections/0/tokens"), 4);
    EXPECT_EQUAL(json_length(data_of(early), "sections/0/events"), 0);
    EXPECT_EQUAL(json_length(data_of(late), "sections/0/events"), 16);
    free(early);
    free(late);
    gn_report_destroy(report);
    gn_sim_destroy(sim);
    gn_net_destroy(net);
}

int main(void)
{
    return RUN_TESTS(TEST(timelines_add_up_to_the_degrees), TEST(many_ranks_become_bands),
                     TEST(a_long_timeline_keeps_its_start_whole), TEST(occupancy_covers_what_the_replay_does_not),
                     TEST(huge_values_and_nets_are_cut_down), TEST(a_failed_run_is_reported_too),
                     TEST(a_bad_path_is_refused_before_the_run), TEST(a_report_can_join_a_run_and_be_made_twice));
}
