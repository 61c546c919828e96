#include "base/quote.h"
#include "cli/commands/par_answers.h"
#include "cli/support/degrees.h"

#include <stdio.h>

static void add_statement_name(cJSON *object, const char *key, size_t number, const char *suffix)
{
    char name[40];
    snprintf(name, sizeof name, "s%zu%s", number + 1, suffix);
    cJSON_AddStringToObject(object, key, name);
}

static void add_statements(cJSON *list, const par_program *program)
{
    size_t count;
    const par_statement *statements = par_statements(program, &count);
    for (size_t i = 0; i < count; i++) {
        cJSON *object = cli_json_append_object(list);
        add_statement_name(object, "name", i, "");
        cli_json_add_number(object, "line", statements[i].line);
        cJSON_AddStringToObject(object, "text", statements[i].text);
        cJSON_AddStringToObject(object, "rule", par_rule_name(statements[i].rule));
        if (statements[i].transformed != NULL)
            cJSON_AddStringToObject(object, "transformed", statements[i].transformed);
    }
}

static void add_dependences(cJSON *list, const par_graph *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        const par_dependence *dependence = &graph->dependences[i];
        cJSON *object = cli_json_append_object(list);
        add_statement_name(object, "from", dependence->from, "");
        add_statement_name(object, "to", dependence->to, dependence->to_dummy ? " dummy" : "");
        cJSON_AddStringToObject(object, "kind", par_dependence_name(dependence->kind));
        cJSON_AddStringToObject(object, "array", dependence->array);
        if (dependence->before != NULL)
            cJSON_AddStringToObject(object, "before", dependence->before);
        cJSON_AddStringToObject(object, "after", dependence->after);
    }
}

/* Names are ASCII words, which need no escaping. */
static void add_message(gni_text *json, const par_result *result, const par_message *message)
{
    cli_text_add_number(json, "{\"from\": ", message->from);
    cli_text_add_number(json, ", \"to\": ", message->to);
    gni_text_add(json, ", \"element\": \"");
    gni_text_add(json, result->arrays[message->array].name);
    cli_text_add_number(json, "[", message->index);
    cli_text_add_number(json, "]\", \"value\": ", message->value);
    cli_text_add_number(json, ", \"for\": \"s", message->statement + 1);
    gni_text_add(json, message->for_dummy ? " dummy\"" : "\"");
    if (message->writer != PAR_INITIAL) {
        cli_text_add_number(json, ", \"writer\": \"s", message->writer + 1);
        cli_text_add_number(json, "\", \"thread\": ", message->thread);
    }
    cli_text_add_number(json, ", \"sent\": ", message->sent);
    cli_text_add_number(json, ", \"received\": ", message->received);
    gni_text_add(json, "}");
}

static void add_messages(cJSON *document, const par_result *result)
{
    gni_text list = {0};
    gni_text_add(&list, "[");
    for (size_t i = 0; i < result->message_count; i++) {
        gni_text_add(&list, i > 0 ? ",\n\t\t" : "\n\t\t");
        add_message(&list, result, &result->messages[i]);
    }
    gni_text_add(&list, result->message_count > 0 ? "\n\t]" : "]");
    cli_json_add_text(document, "messages", &list);
}

static void add_arrays(cJSON *object, const par_result *result)
{
    for (const par_array *array = result->arrays; array < result->arrays + result->array_count; array++) {
        gni_text list = {0};
        for (size_t i = 0; i < array->length; i++)
            cli_text_add_number(&list, i > 0 ? ", " : "[", array->values[i]);
        gni_text_add(&list, "]");
        cli_json_add_text(object, array->name, &list);
    }
}

void cli_par_print_json(const cli_par_answer *answer)
{
    const par_result *result = &answer->result;
    cJSON *document = cJSON_CreateObject();
    cJSON_AddBoolToObject(document, "interrupted", result->mpi.interrupted);
    cli_json_add_number(document, "processors", answer->options.processors);
    cli_json_add_number(document, "time", result->mpi.time);
    cli_json_add_number(document, "message_count", (double)result->message_count);
    cli_json_add_degrees(cJSON_AddObjectToObject(document, "overlap"), result->mpi.overlap);
    add_statements(cJSON_AddArrayToObject(document, "statements"), answer->program);
    add_dependences(cJSON_AddArrayToObject(document, "dependences"), answer->graph);
    if (!answer->summary_only && !result->mpi.interrupted) {
        add_messages(document, result);
        add_arrays(cJSON_AddObjectToObject(document, "arrays"), result);
    }
    cli_json_print(document);
}
