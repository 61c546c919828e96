#include "base/describe.h"

#include <gnet/par.h>

#include <stdlib.h>

static void put_statement_name(gn_sink *sink, const char *name, size_t number, bool is_dummy)
{
    char text[32];
    snprintf(text, sizeof text, "s%zu%s", number + 1, is_dummy ? " dummy" : "");
    gni_put_text(sink, name, text);
}

void par_program_describe(const par_program *program, gn_sink *sink)
{
    size_t count;
    const par_statement *statements = par_statements(program, &count);
    gni_open_list(sink, "statements");
    for (size_t i = 0; i < count; i++) {
        gni_open_record(sink, NULL);
        put_statement_name(sink, "name", i, false);
        gni_put_count(sink, "line", statements[i].line);
        gni_put_text(sink, "text", statements[i].text);
        gni_put_text(sink, "rule", par_rule_name(statements[i].rule));
        if (statements[i].transformed != NULL)
            gni_put_text(sink, "transformed", statements[i].transformed);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void par_graph_describe(const par_graph *graph, gn_sink *sink)
{
    gni_open_list(sink, "dependences");
    for (size_t i = 0; i < graph->count; i++) {
        const par_dependence *dependence = &graph->dependences[i];
        gni_open_record(sink, NULL);
        put_statement_name(sink, "from", dependence->from, false);
        put_statement_name(sink, "to", dependence->to, dependence->to_dummy);
        gni_put_text(sink, "kind", par_dependence_name(dependence->kind));
        gni_put_text(sink, "array", dependence->array);
        if (dependence->before != NULL)
            gni_put_text(sink, "before", dependence->before);
        gni_put_text(sink, "after", dependence->after);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void par_result_describe(const par_result *result, gn_sink *sink)
{
    gni_put_truth(sink, "interrupted", result->mpi.interrupted);
    gni_put_count(sink, "processors", result->processors);
    gni_put_number(sink, "time", result->mpi.time);
    gni_put_count(sink, "message_count", (int64_t)result->message_count);
    gni_open_record(sink, "overlap");
    ifs_times_describe(result->mpi.overlap, sink);
    gni_put_end(sink);
}

void par_messages_describe(const par_result *result, gn_sink *sink)
{
    gni_text element = {0};
    gni_open_table(sink, "messages");
    for (size_t i = 0; i < result->message_count; i++) {
        const par_message *message = &result->messages[i];
        gni_open_record(sink, NULL);
        gni_put_count(sink, "from", message->from);
        gni_put_count(sink, "to", message->to);
        gni_text_add(&element, result->arrays[message->array].name);
        gni_text_add(&element, "[");
        gni_text_add_number(&element, message->index);
        gni_text_add(&element, "]");
        gni_put_built(sink, GN_ITEM_TEXT, "element", &element);
        gni_put_count(sink, "value", message->value);
        put_statement_name(sink, "for", message->statement, message->for_dummy);
        if (message->writer != PAR_INITIAL) {
            put_statement_name(sink, "writer", (size_t)message->writer, false);
            gni_put_count(sink, "thread", message->thread);
        }
        gni_put_number(sink, "sent", message->sent);
        gni_put_number(sink, "received", message->received);
        gni_put_end(sink);
    }
    gni_put_end(sink);
    free(element.items);
}

void par_data_describe(const par_result *result, gn_sink *sink)
{
    if (result->mpi.interrupted)
        return;
    par_messages_describe(result, sink);
    gni_open_record(sink, "arrays");
    for (const par_array *array = result->arrays; array < result->arrays + result->array_count; array++) {
        gni_open_list(sink, array->name);
        for (size_t i = 0; array->values != NULL && i < array->length; i++)
            gni_put_count(sink, NULL, array->values[i]);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}
