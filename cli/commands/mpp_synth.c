/* gnrun mpp synth TASK.c */
#include "cli/commands/commands.h"
#include "cli/commands/mpp.h"
#include "cli/support/files.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"

#include <inttypes.h>
#include <stdlib.h>

static const uint64_t UNSET = UINT64_MAX;
enum { MOST_ROWS_UNASKED = 200 };

typedef struct request {
    const char *task, *output, *machine;
    cli_settings settings;
    uint64_t processors, deadline;
    bool tables, text, summary;
} request;

static void print_json(const request *asked, mpp_synthesis *synthesis)
{
    gn_sink *json = cli_json();
    mpp_synthesis_describe(synthesis, json);
    if (asked->tables)
        mpp_tables_describe(synthesis, json);
    if (asked->text)
        mpp_texts_describe(mpp_synthesis_program(synthesis), json);
}

/* A sink that prints the description of BF, CF and BFM. The first row of each gives its headings. */
typedef struct table_printer {
    gn_sink sink;
    cli_table headings, body;
    size_t tables, rows;
    bool in_row;
} table_printer;

static void print_item(gn_sink *sink, const gn_item *item)
{
    static const char *const layouts[][2] = {{"BF: the operators", "rrrrrrrrrrrrl"},
                                             {"CF: their operands and consumers", "rrrrrrrrrrr"},
                                             {"BFM: their processors and times", "rrrrrrrrrrl"}};
    table_printer *out = (table_printer *)sink;
    if (item->kind == GN_ITEM_LIST) {
        printf("\n%s\n", layouts[out->tables][0]);
        out->headings = (cli_table){layouts[out->tables++][1], .indent = 2};
        out->rows = out->body.cells.count = 0;
    } else if (item->kind == GN_ITEM_RECORD || (item->kind == GN_ITEM_END && out->in_row)) {
        out->in_row = !out->in_row;
        out->rows += out->in_row;
    } else if (item->kind == GN_ITEM_END) {
        gni_text_append(&out->headings.cells, out->body.cells.items, out->body.cells.count);
        cli_table_print(&out->headings);
    } else {
        if (out->rows == 1)
            cli_cell(&out->headings, "%s", item->name);
        if (item->kind == GN_ITEM_TEXT)
            cli_cell(&out->body, "%s", item->text);
        else
            cli_cell(&out->body, "%" PRId64, item->count);
    }
}

static void print_figures(const request *asked, const mpp_program *program, const mpp_figures *figures)
{
    printf("%s: %zu operator%s in %zu block%s, for ", asked->task, figures->operators, cli_plural(figures->operators),
           figures->blocks, cli_plural(figures->blocks));
    cli_mpp_print_machine(mpp_program_machine(program), mpp_program_processor_count(program));
    putchar('\n');
    cli_table table = {.columns = "lrl", .indent = 2};
    cli_cell(&table, "makespan|%" PRId64 "|cycles, %.2f times as fast as serial", figures->makespan,
             (double)figures->serial / (double)figures->makespan);
    cli_cell(&table, "serial|%" PRId64 "|one row at a time", figures->serial);
    cli_cell(&table, "lower bound|%" PRId64 "|%s", figures->lower_bound,
             figures->lower_bound == figures->makespan ? "which is reached" : "if messages were free");
    cli_cell(&table, "processors used|%d", figures->processors);
    if (figures->processors > 1)
        cli_cell(&table, "the busiest has %.2f times the mean work", figures->imbalance);
    else
        cli_cell(&table, "%s", mpp_program_processor_count(program) > 1 ? "more were no faster" : "");
    cli_cell(&table, "rows|%zu|with %zu message%s", figures->rows, figures->messages, cli_plural(figures->messages));
    cli_table_print(&table);
}

/* A small program is shown whole, unless the user has chosen what to see. */
static void print_summary(const request *asked, mpp_synthesis *synthesis)
{
    const mpp_program *program = mpp_synthesis_program(synthesis);
    mpp_figures figures = mpp_synthesis_figures(synthesis);
    bool has_chosen = asked->tables || asked->text || asked->summary;
    bool shows_all = !has_chosen && figures.rows <= MOST_ROWS_UNASKED;
    if (asked->tables || shows_all) {
        table_printer printer = {.sink.take = print_item};
        mpp_tables_describe(synthesis, &printer.sink);
        cli_require_memory(!printer.sink.out_of_memory && !printer.body.cells.failed);
        free(printer.body.cells.items);
        putchar('\n');
    }
    for (int processor = 1; (asked->text || shows_all) && processor <= mpp_program_processor_count(program);
         processor++) {
        char *text = mpp_program_c_text(program, processor);
        cli_require_memory(text != NULL);
        puts(text);
        free(text);
    }
    print_figures(asked, program, &figures);
    if (!has_chosen && !shows_all)
        puts("--tables shows BF, CF and BFM, and --text each processor's program.");
    if (asked->output != NULL)
        printf("Wrote %s; 'gnrun mpp run' runs it.\n", asked->output);
}

static int serve(const request *asked)
{
    mpp_goal goal = mpp_goal_defaults();
    goal.processors = asked->processors != UNSET ? (int)asked->processors : 0;
    goal.deadline = asked->deadline == UNSET ? 0 : asked->deadline < INT64_MAX ? (int64_t)asked->deadline : INT64_MAX;
    mpp_synthesis *synthesis = NULL;
    gn_error error;
    gn_status status = cli_mpp_change_machine(&goal.machine, asked->machine, &asked->settings, &error);
    status = status ? status : mpp_synthesise_file(asked->task, &goal, &synthesis, &error);
    if (status == GN_OK && asked->output != NULL)
        status = mpp_program_save(mpp_synthesis_program(synthesis), asked->output, &error);
    if (status == GN_OK)
        (cli_json_wanted() ? print_json : print_summary)(asked, synthesis);
    mpp_synthesis_destroy(synthesis);
    return status == GN_OK ? CLI_DONE : cli_fail(&error);
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {.processors = UNSET, .deadline = UNSET};
    const cli_option options[] = {
        {"TASK", NULL, "A serial program in C", cli_text(&asked.task)},
        {"--processors", "N", "The shortest time on N; without it, on as many as help", cli_count(&asked.processors)},
        {"--deadline", "T", "Stop by cycle T, on the fewest processors, evenly loaded", cli_count(&asked.deadline)},
        {"-o, --output", "FILE", "Save the timed program, as .mpp", cli_text(&asked.output)},
        {"--tables", NULL, "Show the tables BF, CF and BFM", cli_flag(&asked.tables)},
        {"--text", NULL, "Show each processor's program in the manner of C", cli_flag(&asked.text)},
        {"--summary", NULL, "Show neither, even for a small program", cli_flag(&asked.summary)},
        cli_mpp_machine_option(&asked.machine),
        cli_set_option(&asked.settings),
        cli_json_option(),
        {0},
    };
    cli_parse(command, arguments, options, NULL);
    if (asked.processors != UNSET && (asked.processors == 0 || asked.processors > MPP_MAX_PROCESSORS))
        cli_usage_error(command, "--processors is from 1 to %d", MPP_MAX_PROCESSORS);
    if (asked.deadline == 0)
        cli_usage_error(command, "--deadline is a cycle, and the first is 1");
    cli_protect_input(command, asked.task, asked.output);
    cli_protect_input(command, asked.machine, asked.output);
    int status = serve(&asked);
    free(asked.settings.items);
    return status;
}

const cli_command cli_mpp_synth_command = {
    .name = "mpp synth",
    .summary = "Make timed programs for several processors from a serial task in C",
    .example = "gnrun mpp synth examples/mpp/task.c --processors 2 -o task.mpp\n"
               "gnrun mpp synth examples/mpp/matrix.c --deadline 1000 --set topology=ring,mul=4",
    .run = run,
};
