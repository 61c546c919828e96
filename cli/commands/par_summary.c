#include "cli/commands/mpi_answers.h"
#include "cli/commands/par_answers.h"
#include "cli/support/degrees.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_ROWS = 24, MOST_VALUES = 16 };

static void print_table(cli_table *table, size_t rows)
{
    putchar('\n');
    cli_table_print(table);
    if (rows > MOST_ROWS)
        printf("and %zu more, which --json lists\n", rows - MOST_ROWS);
}

static void print_totals(const cli_par_answer *answer)
{
    cli_table table = {.columns = "ll"};
    cli_cell(&table, "program");
    cli_cell(&table, "%s, on %d processor%s", answer->file, answer->options.processors,
             cli_plural((uint64_t)answer->options.processors));
    cli_mpi_add_machine_row(&table, answer->machine_name, &answer->machine);
    cli_mpi_add_traffic_rows(&table, &answer->result.mpi.traffic);
    cli_cell(&table, "messages");
    cli_cell_count(&table, answer->result.message_count);
    cli_cell(&table, answer->result.mpi.interrupted ? "interrupted at" : "time");
    cli_cell(&table, "%s ns", cli_round(answer->result.mpi.time).text);
    cli_table_print(&table);
}

static void print_statements(const cli_par_answer *answer)
{
    size_t count;
    const par_statement *statements = par_statements(answer->program, &count);
    cli_table table = {.columns = "ll"};
    cli_headings(&table, "statement|owner computes");
    for (size_t i = 0; i < count && i < MOST_ROWS; i++) {
        cli_cell(&table, "s%zu: %s", i + 1, statements[i].text);
        if (statements[i].rule == PAR_DIRECT)
            cli_cell(&table, "as written");
        else if (statements[i].rule == PAR_REWRITTEN)
            cli_cell(&table, "rewritten as %s", statements[i].transformed);
        else if (answer->options.no_dummy)
            cli_cell(&table, "no: without its dummy, the arrays may be wrong");
        else
            cli_cell(&table, "with the dummy %s", statements[i].transformed);
    }
    print_table(&table, count);
}

static void print_dependences(const par_graph *graph)
{
    cli_table table = {.columns = "llll"};
    cli_headings(&table, "dependence|kind|threads before|after");
    for (size_t i = 0; i < graph->count && i < MOST_ROWS; i++) {
        const par_dependence *dependence = &graph->dependences[i];
        cli_cell(&table, "s%zu -> s%zu%s", dependence->from + 1, dependence->to + 1,
                 dependence->to_dummy ? " dummy" : "");
        cli_cell(&table, "%s on %s", par_dependence_name(dependence->kind), dependence->array);
        cli_cell(&table, "%s", dependence->to_dummy ? "-" : dependence->before);
        cli_cell(&table, "%s", dependence->after);
    }
    print_table(&table, graph->count);
}

static void print_messages(const par_result *result)
{
    cli_table table = {.columns = "lrrlrlr"};
    cli_headings(&table, "message for|from|to|element|value|written by|received ns");
    for (size_t i = 0; i < result->message_count && i < MOST_ROWS; i++) {
        const par_message *message = &result->messages[i];
        cli_cell(&table, "s%u%s", message->statement + 1, message->for_dummy ? " dummy" : "");
        cli_cell(&table, "%d", message->from);
        cli_cell(&table, "%d", message->to);
        cli_cell(&table, "%s[%u]", result->arrays[message->array].name, message->index);
        cli_cell(&table, "%d", message->value);
        if (message->writer == PAR_INITIAL)
            cli_cell(&table, "-");
        else
            cli_cell(&table, "s%d, thread %d", message->writer + 1, message->thread);
        cli_cell_number(&table, message->received);
    }
    print_table(&table, result->message_count);
}

static void print_arrays(const par_result *result)
{
    cli_table table = {.columns = "ll"};
    for (size_t number = 0; number < result->array_count && number < MOST_ROWS; number++) {
        const par_array *array = &result->arrays[number];
        gni_text values = {0};
        for (size_t i = 0; i < array->length && i < MOST_VALUES; i++)
            gni_text_printf(&values, "%s%d", i > 0 ? " " : "", array->values[i]);
        if (array->length > MOST_VALUES)
            gni_text_printf(&values, " and %zu more", array->length - MOST_VALUES);
        cli_cell(&table, "%s =", array->name);
        cli_cell(&table, "%s", gni_text_string(&values));
        free(values.items);
    }
    print_table(&table, result->array_count);
}

void cli_par_print(const cli_par_answer *answer)
{
    print_totals(answer);
    print_statements(answer);
    if (answer->graph->count > 0)
        print_dependences(answer->graph);
    if (!answer->summary_only && !answer->result.mpi.interrupted) {
        if (answer->result.message_count > 0)
            print_messages(&answer->result);
        print_arrays(&answer->result);
    }
    putchar('\n');
    cli_print_degrees(answer->result.mpi.overlap, " ns",
                      gnmpi_machine_overruns(&answer->machine) ? "no overrun falls on communication"
                                                               : "nothing overruns on this machine");
}
