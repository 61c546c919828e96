#include "tests/gn/script/scripts.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static struct {
    gni_text output, errors, warnings, trace;
    const gn_setting *answers;
    gn_net *net;
    gn_sim *sim;
} last;

static gn_engine chosen_engine = GN_ENGINE_SUBSET;

void choose_engine(gn_engine engine)
{
    chosen_engine = engine;
}

static void forget_last_run(void)
{
    gn_sim_destroy(last.sim);
    gn_net_destroy(last.net);
    free(last.output.items);
    free(last.errors.items);
    free(last.warnings.items);
    free(last.trace.items);
    memset(&last, 0, sizeof last);
}

static void note_problem(const gn_problem *problem, void *user)
{
    (void)user;
    gni_text_printf(problem->severity == GN_ERROR ? &last.errors : &last.warnings, "%d: %s\n", problem->origin.line,
                    problem->message);
}

static void note_output(const char *text, size_t length, void *user)
{
    (void)user;
    gni_text_append(&last.output, text, length);
}

static void note_event(gn_sim *sim, const gn_event *event, void *user)
{
    (void)user;
    if (event->kind == GN_EVENT_MOVE)
        gni_text_printf(&last.trace, "%g %s>%s ", event->time, gn_token_id(sim, event->token),
                        gn_net_place(last.net, event->place)->id);
}

static const char *answer(const char *name, const char *current, void *user)
{
    (void)current, (void)user;
    for (const gn_setting *given = last.answers; given != NULL && given->name != NULL; given++)
        if (strcmp(given->name, name) == 0)
            return given->value;
    return NULL;
}

static gn_status run_loaded(script_setup setup)
{
    gn_sim_options options = gn_sim_defaults();
    options.console = (gn_console){.print = note_output, .ask = answer};
    options.until = setup.until > 0 ? setup.until : options.until;
    options.limits.script_steps = setup.steps > 0 ? setup.steps : options.limits.script_steps;
    options.limits.script_memory = setup.memory > 0 ? setup.memory : options.limits.script_memory;
    last.answers = setup.answers;
    REQUIRE(gn_sim_create(last.net, &options, &last.sim, NULL) == GN_OK);
    gn_sim_observe(last.sim, &(gn_observer){.on_event = note_event});
    gn_error error;
    gn_status status = gn_sim_run(last.sim, &error);
    if (status != GN_OK)
        gni_text_printf(&last.errors, "%s\n", error.message);
    return status;
}

static script_outcome run_model(const char *path, const char *xml, const script_setup *setup)
{
    forget_last_run();
    gn_load_options options = {.reporter = {.report = note_problem}, .engine = chosen_engine};
    gn_status status = xml != NULL ? gn_net_parse(xml, strlen(xml), path, &options, &last.net, NULL)
                                   : gn_net_load(path, &options, &last.net, NULL);
    if (status == GN_OK)
        status = run_loaded(setup != NULL ? *setup : (script_setup){0});
    return (script_outcome){status,
                            gni_text_string(&last.output),
                            gni_text_string(&last.errors),
                            gni_text_string(&last.warnings),
                            gni_text_string(&last.trace),
                            last.sim};
}

script_outcome run_model_file(const char *path, const script_setup *setup)
{
    return run_model(path, NULL, setup);
}

script_outcome run_model_text(const char *xml, const script_setup *setup)
{
    return run_model("model.xml", xml, setup);
}

script_outcome run_script(const char *code, const char *action, const script_setup *setup)
{
    gni_text xml = {0};
    gni_text_printf(&xml,
                    "<gn name='demo'><functions><![CDATA[%s]]></functions>\n"
                    "<params><param name='n' value='4'/></params>"
                    "<transitions><transition id='Z' priority='2'><inputs><input ref='a'/></inputs>"
                    "<outputs><output ref='b'/></outputs><predicates default='true'/></transition></transitions>"
                    "<places><place id='a'/><place id='b' keep='true' char=\"%s\"/>"
                    "<place id='c' priority='5'/><place id='tight' capacity='1'/></places>"
                    "<tokens><token id='t' host='a'><char name='x' type='double' history='3'>3</char>"
                    "<char name='word' type='string'>hi</char><char name='list' type='vector'>[1 2]</char>"
                    "</token></tokens></gn>",
                    code, action);
    script_outcome outcome = run_model_text(gni_text_string(&xml), setup);
    free(xml.items);
    return outcome;
}

script_outcome run_model_format(const char *format, ...)
{
    char xml[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(xml, sizeof xml, format, arguments);
    va_end(arguments);
    return run_model_text(xml, NULL);
}
