/* The search for the plan that suits a goal best. It tries several numbers of processors, each with each strategy.
 * Which numbers it tries below N does not depend on N, so more processors are never slower where the distances between
 * the first of them stay the same, as on a hypercube. */
#include "base/error.h"
#include "models/mpp/synth/plan.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_FILE_SIZE = 1 << 26,
    EVERY_COUNT_UP_TO = 16, /* Then 24, 32, 48, 64, ... */
    MOST_FRUITLESS = 3,     /* Of those larger counts in a row, before the search ends. */
    WORK_OVER_CHAINS = 2,
};

struct mpp_synthesis {
    mpp_program *program;
    mppi_graph graph;
    mppi_plan plan; /* The best so far. */
    mpp_figures figures;
    mppi_block_plan *scratch;
    mpp_tables tables;
    gni_arena memory;
};

mpp_goal mpp_goal_defaults(void)
{
    return (mpp_goal){.machine = mpp_machine_defaults()};
}

static void release_plan(mppi_plan *plan)
{
    void *arrays[] = {plan->flight_times, plan->homes,       plan->first_jobs, plan->jobs.items,
                      plan->tests.items,  plan->order.items, plan->blocks};
    for (size_t i = 0; i < GNI_LENGTH(arrays); i++)
        free(arrays[i]);
    *plan = (mppi_plan){0};
}

static gn_status make_plan(mppi_plan *plan, mppi_strategy strategy, gn_error *error)
{
    const mppi_graph *graph = plan->graph;
    plan->homes = calloc(graph->nodes.count + 1, sizeof *plan->homes);
    plan->first_jobs = calloc(graph->nodes.count + 1, sizeof *plan->first_jobs);
    plan->blocks = calloc(graph->blocks.count, sizeof *plan->blocks);
    gn_status status = mppi_flight_times(graph->machine, plan->size, &plan->flight_times, error);
    bool made = status == GN_OK && plan->homes != NULL && plan->first_jobs != NULL && plan->blocks != NULL &&
                (plan->count == 1 || mppi_place_nodes(plan, strategy)) && mppi_make_jobs(plan) && mppi_time_jobs(plan);
    return made || status != GN_OK ? status : gni_fail_memory(error);
}

static void weigh(const mppi_plan *plan, mpp_figures *figures)
{
    int64_t work[MPP_MAX_PROCESSORS] = {0}, total = 0, most = 0;
    *figures = (mpp_figures){.makespan = plan->makespan, .blocks = plan->graph->blocks.count};
    for (size_t i = 0; i < plan->jobs.count; i++) {
        const mppi_job *job = &plan->jobs.items[i];
        work[job->processor] += job->op != MPP_SCANF ? mppi_node_cycles(plan->graph->machine, job->op) : 0;
        figures->messages += job->op == MPP_SEND;
    }
    for (int i = 0; i < plan->count; i++) {
        figures->processors += work[i] > 0;
        total += work[i];
        most = work[i] > most ? work[i] : most;
    }
    figures->imbalance = total > 0 ? (double)most * figures->processors / (double)total : 1;
    figures->processors += total == 0;
}

/* No block is shorter than its longest chain, or than its work spread over all lanes. */
static int64_t lower_bound(const mpp_synthesis *made, int processors)
{
    const mppi_graph *graph = &made->graph;
    int64_t lanes = (int64_t)processors * graph->machine->lanes;
    for (size_t i = 0; i < graph->blocks.count; i++) {
        const mppi_block *block = &graph->blocks.items[i];
        int64_t spread = (block->work + lanes - 1) / lanes;
        made->scratch[i].length = spread > block->critical_path ? spread : block->critical_path;
    }
    return mppi_lay_out(graph, made->scratch);
}

/* Call it while the plan is still the one for a single processor. */
static int64_t serial_time(const mpp_synthesis *made)
{
    for (size_t i = 0; i < made->graph.blocks.count; i++)
        made->scratch[i].length = 0;
    for (size_t i = 0; i < made->plan.jobs.count; i++) {
        const mppi_job *job = &made->plan.jobs.items[i];
        made->scratch[job->block].length += mppi_node_cycles(made->graph.machine, job->op);
    }
    return mppi_lay_out(&made->graph, made->scratch);
}

static bool is_better(const mppi_plan *plan, const mpp_figures *figures, const mpp_synthesis *made, int64_t deadline)
{
    const mpp_figures *best = &made->figures;
    bool both_in_time = figures->makespan <= deadline && best->makespan <= deadline;
    if (!both_in_time && figures->makespan != best->makespan)
        return figures->makespan < best->makespan;
    if (figures->processors != best->processors)
        return figures->processors < best->processors;
    return plan->count != made->plan.count ? plan->count < made->plan.count : figures->imbalance < best->imbalance;
}

/* Keeps the best plan on `count` processors, if it beats the one that is there. */
static gn_status try_count(mpp_synthesis *made, const mpp_goal *goal, int count, gn_error *error)
{
    gn_status status = GN_OK;
    int size = goal->processors > 0 && goal->deadline == 0 ? goal->processors : count;
    for (mppi_strategy strategy = 0; strategy < (count > 1 ? MPPI_STRATEGIES : 1) && status == GN_OK; strategy++) {
        mppi_plan plan = {.graph = &made->graph, .count = count, .size = size};
        mpp_figures figures = {0};
        status = make_plan(&plan, strategy, error);
        if (status == GN_OK)
            weigh(&plan, &figures);
        if (status == GN_OK && (count == 1 || is_better(&plan, &figures, made, goal->deadline))) {
            release_plan(&made->plan);
            made->plan = plan;
            made->figures = figures;
        } else {
            release_plan(&plan);
        }
    }
    return status;
}

static int next_count(int count)
{
    bool is_power_of_two = (count & (count - 1)) == 0;
    return count + (count < EVERY_COUNT_UP_TO ? 1 : is_power_of_two ? count / 2 : count / 3);
}

static int previous_count(int count)
{
    bool is_power_of_two = (count & (count - 1)) == 0;
    return count - (count <= EVERY_COUNT_UP_TO ? 1 : is_power_of_two ? count / 4 : count / 3);
}

/* The largest count at which the work still weighs much more than the longest chains. */
static int first_count(const mpp_synthesis *made, int most)
{
    int64_t chains = lower_bound(made, INT32_MAX);
    int count = most < EVERY_COUNT_UP_TO ? most : EVERY_COUNT_UP_TO;
    while (next_count(count) <= most && lower_bound(made, next_count(count)) >= WORK_OVER_CHAINS * chains)
        count = next_count(count);
    return count;
}

/* The larger counts come first, since a good plan rules out all counts whose lower bound is above it. */
static gn_status seek_shortest(mpp_synthesis *made, const mpp_goal *goal, int most, gn_error *error)
{
    const int64_t *best = &made->figures.makespan, bound = lower_bound(made, most);
    gn_status status = GN_OK;
    if (*best == bound)
        return GN_OK;
    int first = first_count(made, most);
    for (int count = first; status == GN_OK && count > 1 && lower_bound(made, count) <= *best;
         count = previous_count(count))
        status = try_count(made, goal, count, error);
    for (int count = next_count(first), fruitless = 0;
         status == GN_OK && count <= most && *best > bound && fruitless < MOST_FRUITLESS; count = next_count(count)) {
        int64_t before = *best;
        status = try_count(made, goal, count, error);
        fruitless = *best == before ? fruitless + 1 : 0;
    }
    return status;
}

static gn_status search(mpp_synthesis *made, const mpp_goal *goal, gn_error *error)
{
    int most = goal->processors > 0 ? goal->processors : MPP_MAX_PROCESSORS;
    gn_status status = try_count(made, goal, 1, error);
    if (status != GN_OK)
        return status;
    int64_t serial = serial_time(made);
    for (int count = 2; status == GN_OK && count <= most && made->figures.makespan > goal->deadline;
         count = next_count(count))
        if (lower_bound(made, count) <= goal->deadline)
            status = try_count(made, goal, count, error);
    if (status == GN_OK && made->figures.makespan > goal->deadline)
        status = seek_shortest(made, goal, most, error);
    made->figures.serial = serial;
    made->figures.lower_bound = lower_bound(made, most);
    return status;
}

static gn_status check_time(const mpp_synthesis *made, const mpp_goal *goal, gn_error *error)
{
    const mpp_figures *best = &made->figures;
    gn_origin origin = {made->program->source, 0};
    if (best->makespan >= INT32_MAX)
        return gni_fail_at(error, GN_ERR_LIMIT, origin, "the program would pass the limit of %d cycles", INT32_MAX);
    if (goal->deadline == 0 || best->makespan <= goal->deadline)
        return GN_OK;
    return gni_fail_at(error, GN_ERR_LIMIT, origin,
                       "%s the deadline of %" PRId64 " cycles: what is possible is %" PRId64
                       ", on %d processor%s; the lower bound is %" PRId64,
                       goal->deadline < best->lower_bound ? "it is impossible to meet" : "no program was found for",
                       goal->deadline, best->makespan, best->processors, best->processors == 1 ? "" : "s",
                       best->lower_bound);
}

static gn_status check_goal(const mpp_goal *goal, gn_error *error)
{
    if (goal->processors < 0 || goal->processors > MPP_MAX_PROCESSORS || goal->deadline < 0)
        return gni_fail(error, GN_ERR_ARGUMENT, "a goal has up to %d processors, and a deadline that is not negative",
                        MPP_MAX_PROCESSORS);
    return mppi_machine_check(&goal->machine, error);
}

static gn_status synthesise(mpp_synthesis *made, char *text, const mpp_goal *goal, gn_error *error)
{
    mppi_listing listing = {.program = made->program};
    gn_status status = check_goal(goal, error);
    status = status ? status : mppi_read_task(text, &listing, error);
    if (status == GN_OK && mppi_build_graph(&listing, &made->graph))
        made->scratch = gni_arena_alloc(&made->memory, made->graph.blocks.count, sizeof *made->scratch);
    free(listing.nodes.items);
    status = status ? status : made->scratch != NULL ? search(made, goal, error) : gni_fail_memory(error);
    status = status ? status : check_time(made, goal, error);
    status = status || mppi_emit(&made->plan, made->program) ? status : gni_fail_memory(error);
    made->figures.operators = made->graph.nodes.count;
    for (size_t i = 0; i < made->program->processors.count; i++)
        made->figures.rows += made->program->processors.items[i].rows.count;
    return status;
}

/* Frees the text. */
static gn_status create(gni_text *text, const char *name, const mpp_goal *goal, mpp_synthesis **out, gn_error *error)
{
    mpp_synthesis *made = calloc(1, sizeof *made);
    if (made != NULL)
        made->program = mppi_program_create(name, &goal->machine);
    gn_status status = mppi_prepare_text(text, error);
    if (made == NULL || made->program == NULL)
        status = gni_fail_memory(error);
    else if (status == GN_OK)
        status = synthesise(made, text->items != NULL ? text->items : (char[]){""}, goal, error);
    free(text->items);
    *out = status == GN_OK ? made : NULL;
    if (status != GN_OK)
        mpp_synthesis_destroy(made);
    return status;
}

gn_status mpp_synthesise(const char *source, const char *name, const mpp_goal *goal, mpp_synthesis **out,
                         gn_error *error)
{
    gni_text text = {0};
    gni_text_add(&text, source);
    return create(&text, name, goal, out, error);
}

gn_status mpp_synthesise_file(const char *path, const mpp_goal *goal, mpp_synthesis **out, gn_error *error)
{
    gni_text text = {0};
    *out = NULL;
    gn_status status = gni_text_read_file(&text, path, MAX_FILE_SIZE, error);
    if (status == GN_OK)
        return create(&text, path, goal, out, error);
    free(text.items);
    return status;
}

void mpp_synthesis_destroy(mpp_synthesis *synthesis)
{
    if (synthesis == NULL)
        return;
    release_plan(&synthesis->plan);
    mppi_graph_release(&synthesis->graph);
    mpp_program_destroy(synthesis->program);
    gni_arena_release(&synthesis->memory);
    free(synthesis);
}

const mpp_program *mpp_synthesis_program(const mpp_synthesis *synthesis)
{
    return synthesis->program;
}

mpp_figures mpp_synthesis_figures(const mpp_synthesis *synthesis)
{
    return synthesis->figures;
}

gn_status mpp_synthesis_tables(mpp_synthesis *synthesis, mpp_tables *tables, gn_error *error)
{
    if (synthesis->tables.operators == NULL &&
        !mppi_build_tables(&synthesis->plan, synthesis->program, &synthesis->memory, &synthesis->tables))
        return gni_fail_memory(error);
    *tables = synthesis->tables;
    return GN_OK;
}
