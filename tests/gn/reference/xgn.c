/* A model as XGN with JavaScript, for the engine to load and for a person to read. */
#include "model.h"

#include <math.h>
#include <stdlib.h>

typedef struct writer {
    const ref_model *model;
    gni_text *out;
    gni_text functions;
    int function_count;
} writer;

static void write_as_function(writer *w, ref_program program)
{
    bool expression = ref_is_expression(program);
    gni_text_printf(w->out, "f%d", w->function_count);
    gni_text_printf(&w->functions, "function f%d(token, newcomer) { %s", w->function_count++,
                    expression ? "return " : "");
    ref_write_javascript(&w->functions, w->model, program);
    gni_text_add(&w->functions, "}\n");
}

/** An expression stands where it is used; statements become a function. */
static void write_program(writer *w, ref_program program)
{
    if (!ref_is_expression(program)) {
        write_as_function(w, program);
        return;
    }
    gni_text code = {0};
    ref_write_javascript(&code, w->model, program);
    for (const char *c = gni_text_string(&code); *c != '\0'; c++) {
        if (*c == '<' || *c == '&')
            gni_text_add(w->out, *c == '<' ? "&lt;" : "&amp;");
        else
            gni_text_append(w->out, c, 1);
    }
    free(code.items);
}

static void program_attribute(writer *w, const char *name, ref_program program)
{
    if (program == NULL)
        return;
    gni_text_printf(w->out, " %s=\"", name);
    write_program(w, program);
    gni_text_add(w->out, "\"");
}

static void write_bound(gni_text *out, double number)
{
    if (isinf(number))
        gni_text_add(out, "inf");
    else
        gni_text_add_number(out, number);
}

static void number_attribute(writer *w, const char *name, double number, double standard)
{
    if (number == standard)
        return;
    gni_text_printf(w->out, " %s=\"", name);
    write_bound(w->out, number);
    gni_text_add(w->out, "\"");
}

static void flag_attribute(writer *w, const char *attribute, bool wanted)
{
    if (wanted)
        gni_text_printf(w->out, " %s", attribute);
}

static void passage_attribute(writer *w, ref_passage passage)
{
    if (passage != REF_UNSTATED)
        gni_text_printf(w->out, " passage=\"%s\"", ref_passage_rules[passage]);
}

/* A sub-net's file has the wrong time step, which `with` puts right. */
static void subnet_attributes(writer *w, int subnet)
{
    const ref_model *inner = w->model->subnets[subnet];
    gni_text_printf(w->out, " subnet=\"" REF_FILE_NAME "\" with=\"pace=%g\"", inner->number, inner->time_step);
}

/* A namesake needs no mention. */
static void entry_attribute(writer *w, int place)
{
    if (w->model->places[place].entry != place)
        gni_text_printf(w->out, " entry=\"p%d\"", w->model->places[place].entry);
}

static void write_char(writer *w, ref_key key, int history, double value)
{
    gni_text_printf(w->out, "<char name=\"%s\" type=\"double\"", ref_key_names[key]);
    number_attribute(w, "history", history, 1);
    gni_text_add(w->out, ">");
    gni_text_add_number(w->out, value);
    gni_text_add(w->out, "</char>");
}

void ref_write_type(gni_text *out, const ref_transition *transition)
{
    if (transition->type < REF_OR_OF_ANDS) {
        gni_text_add(out, (const char *[]){"", "all", "any"}[transition->type]);
        return;
    }
    bool or_of_ands = transition->type == REF_OR_OF_ANDS;
    gni_text_add(out, or_of_ands ? "or(" : "and(");
    for (int i = 0; i < 2; i++) {
        unsigned term = transition->terms[i];
        bool several = (term & (term - 1)) != 0;
        const char *separator = !several ? "" : or_of_ands ? "and(" : "or(";
        for (int in = 0; in < transition->input_count; in++) {
            if (term >> in & 1) {
                gni_text_printf(out, "%sp%d", separator, transition->inputs[in]);
                separator = ", ";
            }
        }
        gni_text_printf(out, "%s%s", several ? ")" : "", i == 0 ? ", " : ")");
    }
}

static void write_ports(writer *w, const char *tag, const int *places, int count, bool with_entries)
{
    gni_text_printf(w->out, "  <%ss>", tag);
    for (int i = 0; i < count; i++) {
        gni_text_printf(w->out, "<%s ref=\"p%d\"", tag, places[i]);
        if (with_entries)
            entry_attribute(w, places[i]);
        gni_text_add(w->out, "/>");
    }
    gni_text_printf(w->out, "</%ss>\n", tag);
}

static void write_matrices(writer *w, const ref_transition *transition)
{
    int cells = transition->input_count * transition->output_count;
    gni_text_add(w->out, "  <predicates");
    program_attribute(w, "default", transition->default_predicate);
    gni_text_add(w->out, ">\n");
    for (int cell = 0; cell < cells; cell++) {
        int in = cell / transition->output_count, out = cell % transition->output_count;
        if (transition->predicates[in][out] == NULL)
            continue;
        gni_text_printf(w->out, "   <predicate input=\"p%d\" output=\"p%d\">", transition->inputs[in],
                        transition->outputs[out]);
        write_program(w, transition->predicates[in][out]);
        gni_text_add(w->out, "</predicate>\n");
    }
    gni_text_add(w->out, "  </predicates>\n");
    if (!transition->has_capacities)
        return;
    gni_text_add(w->out, transition->capacities_per_period ? "  <capacities per=\"period\">" : "  <capacities>");
    for (int cell = 0; cell < cells; cell++) {
        write_bound(w->out, transition->capacities[cell / transition->output_count][cell % transition->output_count]);
        gni_text_add(w->out, cell + 1 < cells ? " " : "</capacities>\n");
    }
}

static void write_transition(writer *w, int index)
{
    const ref_transition *transition = &w->model->transitions[index];
    gni_text_printf(w->out, " <transition id=\"z%d\"", index);
    number_attribute(w, "priority", transition->priority, 0);
    number_attribute(w, "startTime", transition->start_time, 0);
    number_attribute(w, "lifeTime", transition->life_time, INFINITY);
    flag_attribute(w, "moves=\"all\"", transition->moves_all);
    program_attribute(w, "split", transition->split);
    if (transition->condition != NULL && transition->type == REF_ALWAYS && index % 2 == 0) {
        gni_text_add(w->out, " type=\"");
        write_as_function(w, transition->condition);
        gni_text_add(w->out, "\"");
    } else {
        program_attribute(w, "condition", transition->condition);
    }
    passage_attribute(w, transition->passage);
    flag_attribute(w, "degrees=\"degrees\"", transition->keeps_degrees);
    if (transition->subnet != REF_NONE)
        subnet_attributes(w, transition->subnet);
    program_attribute(w, "theta1", transition->theta1);
    program_attribute(w, "theta2", transition->theta2);
    if (transition->type != REF_ALWAYS) {
        gni_text_add(w->out, " type=\"");
        ref_write_type(w->out, transition);
        gni_text_add(w->out, "\"");
    }
    gni_text_add(w->out, ">\n");
    write_ports(w, "input", transition->inputs, transition->input_count, transition->subnet != REF_NONE);
    write_ports(w, "output", transition->outputs, transition->output_count, false);
    write_matrices(w, transition);
    gni_text_add(w->out, " </transition>\n");
}

static void write_place(writer *w, int index)
{
    const ref_place *place = &w->model->places[index];
    gni_text_printf(w->out, " <place id=\"p%d\"", index);
    number_attribute(w, "priority", place->priority, 0);
    number_attribute(w, "capacity", place->capacity, INFINITY);
    flag_attribute(w, "keep=\"true\"", place->keep);
    flag_attribute(w, "merge=\"true\"", place->merge);
    program_attribute(w, "mergeKey", place->merge_key);
    program_attribute(w, "mergeRule", place->merge_rule);
    program_attribute(w, "char", place->characteristic);
    program_attribute(w, "delay", place->delay);
    if (ref_has_own_subnet(w->model, place)) {
        subnet_attributes(w, place->subnet);
        entry_attribute(w, index);
    }
    gni_text_add(w->out, ">");
    if (place->history > 0)
        write_char(w, REF_X, place->history, 1);
    gni_text_add(w->out, "</place>\n");
}

static void write_source(writer *w, int index)
{
    const ref_source *source = &w->model->sources[index];
    bool plain = source->kind == GN_SOURCE_TOKEN;
    gni_text_printf(w->out, " <%s id=\"%c%d\" host=\"p%d\"", plain ? "token" : "generator", ref_source_letter(w->model),
                    index, source->host);
    flag_attribute(w, "type=\"periodic\"", source->kind == GN_SOURCE_PERIODIC);
    flag_attribute(w, "type=\"conditional\"", source->kind == GN_SOURCE_CONDITIONAL);
    flag_attribute(w, "type=\"random\"", source->kind == GN_SOURCE_RANDOM);
    number_attribute(w, "priority", source->priority, 0);
    number_attribute(w, "entering", source->entering, 0);
    number_attribute(w, "leaving", source->leaving, INFINITY);
    if (source->kind == GN_SOURCE_PERIODIC)
        number_attribute(w, "period", source->period, 1);
    if (!plain)
        number_attribute(w, "count", source->count, INFINITY);
    program_attribute(w, "predicate", source->predicate);
    program_attribute(w, "interval", source->interval);
    gni_text_add(w->out, ">");
    for (int key = 0; key < REF_EXTRA; key++)
        write_char(w, key, key == REF_X ? source->history : 1, source->chars[key]);
    if (source->degrees_history > 0)
        gni_text_printf(w->out, "<char name=\"degrees\" type=\"json\" history=\"%d\">" REF_NO_DEGREES "</char>",
                        source->degrees_history);
    gni_text_add(w->out, plain ? "</token>\n" : "</generator>\n");
}

static void write_list(writer *w, const char *tag, int count, void (*write_item)(writer *w, int index))
{
    gni_text_printf(w->out, "<%s>\n", tag);
    for (int i = 0; i < count; i++)
        write_item(w, i);
    gni_text_printf(w->out, "</%s>\n", tag);
}

void ref_write_xgn(gni_text *out, const ref_model *model)
{
    writer w = {.model = model, .out = out};
    ref_write_helpers(&w.functions, model);
    gni_text_add(out, "<gn name=\"random\" language=\"JavaScript\"");
    flag_attribute(&w, "clock=\"event\"", model->clock == GN_CLOCK_EVENT);
    number_attribute(&w, "timeStart", model->time_start, 0);
    if (model->depth > 0)
        gni_text_add(out, " timeStep=\"pace\"");
    else
        number_attribute(&w, "timeStep", model->time_step, 1);
    number_attribute(&w, "time", model->horizon, NAN);
    flag_attribute(&w, "visitOrder=\"tokens\"", model->visit_by_tokens);
    flag_attribute(&w, "outputOrder=\"listed\"", model->outputs_as_listed);
    flag_attribute(&w, "lifeTimeEnd=\"inclusive\"", model->inclusive_life_time);
    flag_attribute(&w, "charOnEntry=\"true\"", model->char_on_entry);
    program_attribute(&w, "stop", model->stop);
    passage_attribute(&w, model->passage);
    gni_text_add(out, ">\n");
    if (model->depth > 0)
        gni_text_add(out, "<params><param name=\"pace\" value=\"7\"/></params>\n");
    write_list(&w, "transitions", model->transition_count, write_transition);
    write_list(&w, "places", model->place_count, write_place);
    write_list(&w, "tokens", model->source_count, write_source);
    gni_text_printf(out, "<functions><![CDATA[\n%s]]></functions>\n</gn>\n", gni_text_string(&w.functions));
    free(w.functions.items);
}
