/* Timed programs, `par` statements, network algorithms, scaling, tables and sweeps, without enough memory. */
#include "tests/memory/shortage.h"

#include "base/compiler.h"
#include "base/error.h"
#include "tests/scratch.h"

#include <gnet/blocks.h>
#include <gnet/mpi_patterns.h>
#include <gnet/mpp.h>
#include <gnet/par.h>
#include <gnet/report.h>
#include <gnet/scaling.h>

#include <string.h>
#include <unistd.h>

#define EXAMPLE(name) SOURCE_DIR "/examples/" name

/* Destroys the report. */
static gn_status end_report(gn_status status, gn_report *report, gn_error *error)
{
    char *html;
    THEN(gn_report_html(report, &html, error));
    THEN(note_new_text(html, error));
    gn_report_destroy(report);
    return status;
}

/* Closes the sink. */
static gn_status note_json(gn_sink *json, gn_error *error)
{
    char *text;
    gn_status status = gn_json_close(json, &text, error);
    return THEN(note_new_text(text, error));
}

static gn_status run_timed_program(const void *path, gn_error *error)
{
    mpp_machine machine = mpp_machine_defaults();
    mpp_program *program = NULL;
    mpp_run *run = NULL;
    mpp_result result;
    gn_report *report = gn_report_create("timed");
    gn_status status = mpp_machine_load(&machine, path, error);
    THEN(mpp_program_load(path, &program, error));
    THEN(note_new_text(mpp_program_c_text(program, 1), error));
    THEN(mpp_run_create(program, NULL, NULL, &run, error));
    if (THEN(mpp_run_load_inputs(run, "inputs.txt", error)) == GN_OK)
        gn_report_watch_mpp(report, run);
    if (THEN(mpp_run_finish(run, &result, error)) == GN_OK) {
        note("%s", result.printed);
        gn_report_add_mpp(report, &result);
    }
    status = end_report(status, report, error);
    mpp_run_destroy(run);
    mpp_program_destroy(program);
    return status;
}

static gn_status synthesise(const void *goal, gn_error *error)
{
    mpp_synthesis *synthesis;
    mpp_tables tables;
    mpp_run *run = NULL;
    mpp_result result;
    gn_status status = mpp_synthesise_file("task.c", goal, &synthesis, error);
    THEN(mpp_synthesis_tables(synthesis, &tables, error));
    for (size_t i = 0; status == GN_OK && i < tables.operator_count; i++)
        note("%s %d %d", tables.operators[i].name, tables.operators[i].start, tables.operators[i].consumer_count);
    THEN(mpp_program_save(mpp_synthesis_program(synthesis), "task.mpp", error));
    note_file("task.mpp");
    THEN(mpp_run_create(mpp_synthesis_program(synthesis), NULL, NULL, &run, error));
    THEN(mpp_run_parse_input(run, "x", "[3, 1, 4, 1]", error));
    if (THEN(mpp_run_finish(run, &result, error)) == GN_OK)
        note("%s", result.printed);
    mpp_run_destroy(run);
    mpp_synthesis_destroy(synthesis);
    return status;
}

static void timed_programs_are_run_and_made(void)
{
    write_scratch_file("inputs.txt", "7 12 1\n");
    survive_shortages("paper.mpp", run_timed_program, EXAMPLE("mpp/paper.mpp"), GN_OK);
    write_scratch_file("task.c", "#include <stdio.h>\n#define N 4\n"
                                 "int main(void) { int x[N], sum = 0, top;\n"
                                 "for (int i = 0; i < N; i++) { scanf(\"%d\", &x[i]); sum += x[i] * x[i]; }\n"
                                 "if (sum > 9 && x[0]) { top = sum / x[0]; printf(\"large\\n\"); }\n"
                                 "else top = x[1] < x[2] ? x[2] : x[1];\n"
                                 "printf(\"%d %d\\n\", sum, top); return 0; }\n");
    mpp_goal goal = mpp_goal_defaults();
    goal.processors = 2;
    survive_shortages("synthesis", synthesise, &goal, GN_OK);
    goal.deadline = 1000;
    survive_shortages("synthesis to a deadline", synthesise, &goal, GN_OK);
}

static gn_status run_par(const void *path, gn_error *error)
{
    gnmpi_machine machine = gnmpi_machine_defaults();
    par_program *program;
    par_graph *graph = NULL;
    par_run *run = NULL;
    par_result result;
    gn_status status = par_load(path, NULL, &program, error);
    if (THEN(par_graph_create(program, &graph, error)) == GN_OK)
        note("%s", graph->dot);
    size_t count = 0;
    const par_statement *statements = status == GN_OK ? par_statements(program, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        note("%s %s", statements[i].text, statements[i].rule != PAR_DIRECT ? statements[i].transformed : "");
    THEN(par_run_create(program, &(par_options){.processors = 3}, &machine, NULL, &run, error));
    if (THEN(par_run_finish(run, &result, error)) == GN_OK) {
        gn_sink *json = gn_json_open(NULL);
        par_result_describe(&result, json);
        par_data_describe(&result, json);
        status = note_json(json, error);
    }
    par_run_destroy(run);
    par_graph_destroy(graph);
    par_program_destroy(program);
    return status;
}

static void par_statements_run(void)
{
    survive_shortages("colliding.par", run_par, EXAMPLE("par/colliding.par"), GN_OK);
    survive_shortages("invertible.par", run_par, EXAMPLE("par/invertible.par"), GN_OK);
}

typedef struct block {
    topo_kind kind;
    uint32_t size;
    blocks_job job;
    const char *list;
} block;

static gn_status run_block(const void *subject, gn_error *error)
{
    const block *asked = subject;
    topo_network network;
    gn_net *net = NULL;
    gn_sim *sim = NULL;
    gn_status status = topo_make(asked->kind, asked->size, &network, error);
    blocks_job *job = NULL;
    THEN(blocks_job_complete(&network, &asked->job, asked->list, 1, &job, error));
    THEN(blocks_build(&network, job, &net, error));
    THEN(gn_sim_create(net, NULL, &sim, error));
    if (THEN(gn_sim_run(sim, error)) == GN_OK) {
        gn_sink *json = gn_json_open(NULL);
        blocks_describe(job, sim, json);
        status = note_json(json, error);
    }
    blocks_job_destroy(job);
    gn_sim_destroy(sim);
    gn_net_destroy(net);
    return status;
}

static gn_status report_network(const void *subject, gn_error *error)
{
    (void)subject;
    topo_network network;
    gn_report *report = gn_report_create("network");
    gn_status status = topo_parse("ccc", "3", &network, error);
    if (status == GN_OK)
        gn_report_add_topology(report, &network);
    return end_report(status, report, error);
}

static void network_algorithms_run(void)
{
    static const double numbers[] = {3, 1, 4, 2};
    static const char *const words[] = {"a", "b", "c", "d"};
    const block blocks[] = {
        {TOPO_MESH2D, 2, {.task = BLOCKS_SORT}, NULL},
        {TOPO_RING, 4, {BLOCKS_PREFIX, .operation = "b + a", .words = words, .count = 4}, NULL},
        {TOPO_DE_BRUIJN, 2, {.task = BLOCKS_SEMIGROUP}, "3,1,4,2"},
        {TOPO_HYPERCUBE, 2, {BLOCKS_ROUTE, .to = 3, .numbers = numbers, .count = 4}, NULL},
    };
    for (size_t i = 0; i < GNI_LENGTH(blocks); i++)
        survive_shortages(blocks_task_name(blocks[i].job.task), run_block, &blocks[i], GN_OK);
    survive_shortages("network", report_network, NULL, GN_OK);
}

static gn_status simulate_cluster(const void *subject, gn_error *error)
{
    (void)subject;
    scaling_cluster cluster = scaling_defaults();
    scaling_table *table = NULL;
    gn_report *report = gn_report_create("scaling");
    gn_status status = scaling_set(&cluster, "L", "100", error);
    THEN(scaling_table_create(&cluster, (double[]){3}, 1, &table, error));
    if (THEN(scaling_table_simulate(table, NULL, error)) == GN_OK)
        gn_report_add_scaling(report, table);
    scaling_table_destroy(table);
    return end_report(status, report, error);
}

static gn_status measure_table(const void *path, gn_error *error)
{
    ifs_table *table = NULL;
    gn_report *report = gn_report_create("table");
    gn_status status = gn_report_read_table(report, path, &table, error);
    for (size_t i = 0; status == GN_OK && i < table->rank_count; i++)
        note("%s %a", table->ranks[i].name, table->ranks[i].times.hidden);
    gn_report_add_overlap(report, &(ifs_times){.hidden = 1, .exposed = 2}, 1, "ns");
    ifs_table_destroy(table);
    return end_report(status, report, error);
}

static void overlap_is_measured(void)
{
    survive_shortages("scaling", simulate_cluster, NULL, GN_OK);
    survive_shortages("table", measure_table, EXAMPLE("mpi/activities.csv"), GN_OK);
}

/* A run that finds no memory is a failed row, which is tried again when the sweep is resumed. */
static gn_status failure_of_rows(const gn_sweep *sweep, gn_error *error)
{
    for (size_t row = 0; row < gn_sweep_count(sweep).total; row++) {
        const char *failure = gn_sweep_get_row(sweep, row).failure;
        if (failure != NULL)
            return gni_fail(error, strstr(failure, "memory") != NULL ? GN_ERR_MEMORY : GN_ERR_RUN, "%s", failure);
    }
    return GN_OK;
}

static gn_status sweep_once(const char *model, size_t runs, gn_error *error)
{
    gn_sweep_options options = gn_sweep_defaults();
    options.runs = runs;
    options.threads = 1;
    options.output = "sweep.csv";
    options.settings = model != NULL ? &(gn_setting){"parts", "2"} : &(gn_setting){"machine", "infiniband"};
    options.setting_count = 1;
    gn_sweep *sweep;
    gn_model_study study = {model, .warm_up = 0.001, .chars = (const char *[]){"work"}, .char_count = 1};
    gn_status status = gn_sweep_create(&options, &sweep, error);
    THEN(gn_sweep_vary(sweep, model != NULL ? "parts=2:3" : "ranks=2,3, L=100", error));
    THEN(model != NULL ? gn_sweep_run_model(sweep, &study, error)
                       : gnmpi_sweep_run(sweep, &(gnmpi_study){.pattern = gnmpi_pattern_defaults("bcast", 2)}, error));
    THEN(failure_of_rows(sweep, error));
    THEN(gn_sweep_save(sweep, "copy.csv", error));
    note_file("copy.csv");
    if (status == GN_OK && runs > 1) {
        gn_report *report = gn_report_create("sweep");
        gn_report_add_sweep(report, sweep, 0.95, NULL);
        status = end_report(status, report, error);
    }
    gn_sweep_destroy(sweep);
    return status;
}

static gn_status sweep_and_resume(const void *model, gn_error *error)
{
    gn_status status = sweep_once(model, 1, error);
    THEN(sweep_once(model, 2, error));
    note_file("sweep.csv");
    return status;
}

static void sweeps_run_and_resume(void)
{
    survive_shortages("sweep of a model", sweep_and_resume, EXAMPLE("factory.xml"), GN_OK);
    survive_shortages("sweep of a pattern", sweep_and_resume, NULL, GN_OK);
}

int main(void)
{
    setenv("PATH", "", true); /* Starting Graphviz would take most of the time. */
    return RUN_TESTS(TEST(timed_programs_are_run_and_made), TEST(par_statements_run), TEST(network_algorithms_run),
                     TEST(overlap_is_measured), TEST(sweeps_run_and_resume));
}
