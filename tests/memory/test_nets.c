/* Loading, building, running, saving and drawing nets, without enough memory. */
#include "tests/memory/shortage.h"

#include "base/compiler.h"
#include "gn/script/quickjs/engine.h"
#include "tests/scratch.h"

#include <gnet/gn.h>
#include <gnet/report.h>

#include <string.h>

#define EXAMPLE(name) SOURCE_DIR "/examples/" name
#define DATA(name) SOURCE_DIR "/tests/data/memory/" name

typedef struct model {
    const char *path;
    gn_setting smaller;
    gn_engine engine;
} model;

static const model compiled_models[] = {
    {.path = DATA("scripts.xml")},
    {.path = DATA("lisp.xml")},
    {.path = DATA("positional.xml")},
    {.path = SOURCE_DIR "/tests/data/fuzz/tables.xml"},
    {.path = SOURCE_DIR "/tests/data/rare-attributes.xml"},
    {EXAMPLE("assembly.xml"), .smaller = {"orders", "20"}},
    {EXAMPLE("factory.xml"), .smaller = {"parts", "5"}},
    {.path = EXAMPLE("diagnosis.xml")},
    {.path = EXAMPLE("philosophers.xml")},
    {.path = EXAMPLE("mpi/overlap.xml")},
    {.path = SOURCE_DIR "/tests/data/composed.xml"},
};

static const model full_javascript_models[] = {
    {DATA("scripts.xml"), .engine = GN_ENGINE_QUICKJS},
    {.path = DATA("classes.xml")},
    {.path = EXAMPLE("automaton.json")},
};

static const char *name_of(const model *subject)
{
    return strrchr(subject->path, '/') + 1;
}

static gn_status load(const model *subject, gn_net **net, gn_error *error)
{
    gn_load_options options = {&subject->smaller, subject->smaller.name != NULL, .engine = subject->engine};
    return gn_net_load(subject->path, &options, net, error);
}

/* Loading is left out of the shortage, so that all of the sample falls on what follows it. */
static void survive_with_net(const model *subject, scenario *run)
{
    gn_net *net;
    REQUIRE(load(subject, &net, NULL) == GN_OK);
    survive_shortages(name_of(subject), run, net, GN_OK);
    gn_net_destroy(net);
}

static void note_output(const char *text, size_t length, void *user)
{
    (void)user;
    note("%.*s", (int)length, text);
}

static const char *answer(const char *name, const char *current, void *user)
{
    (void)current, (void)user;
    return strcmp(name, "list") == 0 ? "[4 5]" : strcmp(name, "x") == 0 || strcmp(name, "value") == 0 ? "2.5" : NULL;
}

static gn_status start(const gn_net *net, gn_sim **sim, gn_error *error)
{
    gn_sim_options options = gn_sim_defaults();
    options.until = 40;
    options.console = (gn_console){.print = note_output, .ask = answer};
    return gn_sim_create(net, &options, sim, error);
}

static gn_status run_net(const void *net, gn_error *error)
{
    gn_sim *sim;
    char *json;
    gn_status status = start(net, &sim, error);
    THEN(gn_sim_run(sim, error));
    THEN(gn_result_json(sim, &json, error));
    THEN(note_new_text(json, error));
    gn_sim_destroy(sim);
    return status;
}

static gn_status load_and_run(const void *subject, gn_error *error)
{
    gn_net *net;
    char *xml;
    gn_status status = load(subject, &net, error);
    THEN(gn_net_xml(net, &xml, error));
    THEN(note_new_text(xml, error));
    THEN(run_net(net, error));
    gn_net_destroy(net);
    return status;
}

static void models_load_and_run(void)
{
    for (size_t i = 0; i < GNI_LENGTH(compiled_models); i++)
        survive_shortages(name_of(&compiled_models[i]), load_and_run, &compiled_models[i], GN_OK);
}

static void full_javascript_loads_and_runs(void)
{
    for (size_t i = 0; gni_js_available() && i < GNI_LENGTH(full_javascript_models); i++)
        survive_shortages("QuickJS", load_and_run, &full_javascript_models[i], GN_OK);
}

static void note_problem(const gn_problem *problem, void *user)
{
    (void)user;
    if (problem->severity != GN_ERROR)
        note("%d: %s", problem->origin.line, problem->message);
}

static gn_status parse_and_run(const void *xml, gn_error *error)
{
    gn_net *net;
    gn_load_options options = {.reporter = {.report = note_problem}, .engine = GN_ENGINE_SUBSET};
    gn_status status = gn_net_parse(xml, strlen(xml), "model.xml", &options, &net, error);
    THEN(run_net(net, error));
    gn_net_destroy(net);
    return status;
}

static void mistakes_are_reported(void)
{
    survive_shortages("warnings", parse_and_run,
                      "<gn><places><place id='a' char='count = 1'/><place id='far'/></places>"
                      "<tokens><token id='t' host='a'/></tokens></gn>",
                      GN_OK);
    survive_shortages("malformed", parse_and_run, "<gn><places></gn>", GN_ERR_MODEL);
    survive_shortages("misspelt", parse_and_run,
                      "<gn><places><place id='queue' char='prnt(1)'/></places>"
                      "<tokens><token id='t' host='qeue'/></tokens></gn>",
                      GN_ERR_MODEL);
    survive_shortages("thrown", parse_and_run,
                      "<gn charOnEntry='true'><places><place id='a' char='throw [1, token.id]'/></places>"
                      "<tokens><token id='t' host='a'/></tokens></gn>",
                      GN_ERR_RUN);
}

static void fill_token(gn_sim *sim, gn_token *token, void *key)
{
    gn_value items[] = {gn_text(sim, "a text of some length"), gn_number(2)};
    gn_token_set(sim, token, "list", gn_vector(sim, items, GNI_LENGTH(items)));
    gn_token_set_number(sim, token, *(const gn_key *)key, 4);
    note("%s %zu", gn_token_id(sim, token), gn_value_length(gn_token_history(sim, token, "size")));
    gn_token_hold(sim, token, gn_sim_exponential(sim));
    gn_sim_add_activity(sim, &(ifs_activity){3, IFS_COMMUNICATE, gn_sim_time(sim) + 1, 1, 2});
    gn_sim_add_token(sim, 2, "extra", NULL);
    gn_sim_place_chars(sim, 2, true);
}

static gn_status build_and_run(const void *subject, gn_error *error)
{
    (void)subject;
    gn_net_spec spec = gn_net_defaults("built");
    spec.clock = GN_CLOCK_EVENT;
    spec.payload_size = 24;
    gn_builder *builder = gn_builder_create(&spec);
    gn_key key = gn_builder_add_key(builder, "size");
    gn_place_spec places[] = {gn_place_defaults("a"), gn_place_defaults("b"), gn_place_defaults("store")};
    places[1].characteristic = (gn_function){.act = fill_token, .user = &key};
    places[1].keep = true;
    for (size_t i = 0; i < GNI_LENGTH(places); i++)
        gn_builder_add_place(builder, &places[i]);
    gn_transition_spec way = gn_transition_defaults("Z");
    way.inputs = &(gn_port){.place = "a"};
    way.outputs = &(gn_port){.place = "b"};
    way.input_count = way.output_count = 1;
    way.default_predicate.script = "gn.places.a.tokens.length > 40";
    gn_builder_add_transition(builder, &way);
    gn_source_spec source = gn_source_defaults("job", "a");
    source.kind = GN_SOURCE_INTERVAL;
    source.interval.script = "0.1";
    source.count = 100;
    source.chars = &(gn_char_spec){"size", GN_NUMBER, .history = 3};
    source.char_count = 1;
    gn_builder_add_source(builder, &source);
    gn_net *net;
    gn_status status = gn_builder_finish(builder, NULL, &net, error);
    THEN(run_net(net, error));
    gn_net_destroy(net);
    return status;
}

static void a_net_is_built_with_callbacks(void)
{
    survive_shortages("callbacks", build_and_run, NULL, GN_OK);
}

static gn_status trace_to(const gn_net *net, const char *path, gn_error *error)
{
    gn_sim *sim;
    gn_trace *trace = NULL;
    gn_status status = start(net, &sim, error);
    THEN(gn_trace_open(sim, path, NULL, &trace, error));
    THEN(gn_sim_run(sim, error));
    if (status == GN_OK)
        status = gn_trace_close(trace, error);
    else
        gn_trace_discard(trace);
    note_file(path);
    gn_sim_destroy(sim);
    return status;
}

static gn_status trace_and_save(const void *net, gn_error *error)
{
    gn_status status = trace_to(net, "trace.csv", error);
    THEN(trace_to(net, "trace.jsonl", error));
    THEN(trace_to(net, "trace.json", error));
    THEN(gn_net_save(net, "saved.xml", error));
    note_file("saved.xml");
    return status;
}

static gn_status convert(const void *net, gn_error *error)
{
    gn_status status = gn_net_save_onlinegn(net, "saved.json", NULL, error);
    note_file("saved.json");
    return status;
}

static void files_are_written(void)
{
    survive_with_net(&(model){.path = DATA("scripts.xml")}, trace_and_save);
    survive_with_net(&(model){.path = EXAMPLE("mpi/overlap.xml")}, trace_and_save);
    if (!gni_js_available())
        return;
    survive_with_net(&(model){.path = DATA("positional.xml")}, convert);
    survive_with_net(&(model){.path = EXAMPLE("automaton.json")}, convert);
    gn_net *net;
    REQUIRE(gn_net_load(DATA("positional.xml"), NULL, &net, NULL) == GN_OK &&
            gn_net_save_onlinegn(net, "converted.json", NULL, NULL) == GN_OK);
    gn_net_destroy(net);
    survive_shortages("converted.json", load_and_run, &(model){.path = "converted.json"}, GN_OK);
}

static gn_status draw_as(const gn_net *net, gn_draw_format format, gn_error *error)
{
    char *text;
    gn_status status =
        gn_draw(net, &(gn_draw_options){format, .definitions = true, .tokens = true, .capacities = true}, &text, error);
    return THEN(note_new_text(text, error));
}

static gn_status draw_and_report(const void *net, gn_error *error)
{
    gn_sim *sim = NULL;
    char *html;
    gn_status status = draw_as(net, GN_DRAW_TIKZ, error);
    THEN(draw_as(net, GN_DRAW_DOT, error));
    THEN(start(net, &sim, error));
    gn_report *report = gn_report_create("title");
    gn_report_add_fact(report, "seed", "1");
    gn_report_add_alert(report, "Look here");
    if (status == GN_OK)
        gn_report_watch(report, sim);
    THEN(gn_sim_run(sim, error));
    THEN(gn_report_html(report, &html, error));
    THEN(note_new_text(html, error));
    gn_report_destroy(report);
    gn_sim_destroy(sim);
    return status;
}

static void pictures_are_made(void)
{
    survive_with_net(&(model){.path = DATA("scripts.xml")}, draw_and_report);
    survive_with_net(&(model){.path = DATA("positional.xml")}, draw_and_report);
    survive_with_net(&(model){.path = EXAMPLE("mpi/overlap.xml")}, draw_and_report);
}

static gn_status fit_and_write_layout(const void *path, gn_error *error)
{
    gn_document *document = NULL;
    gn_net *net = NULL, *drawn = NULL;
    gn_status status = gn_document_load(path, &document, error);
    THEN(
        gn_element_set_attribute(document, gn_document_find(document, 0, 0, "place", "l6"), "positionY", "300", error));
    THEN(gn_document_build(document, NULL, &net, error));
    THEN(gn_document_write_layout(document, net, NULL, error));
    THEN(gn_document_build(document, NULL, &drawn, error));
    THEN(draw_as(drawn, GN_DRAW_TIKZ, error));
    gn_net_destroy(net);
    gn_net_destroy(drawn);
    gn_document_destroy(document);
    return status;
}

static gn_status edit_document(const void *path, gn_error *error)
{
    gn_document *document;
    gn_status status = gn_document_load(path, &document, error);
    if (status != GN_OK)
        return status;
    gn_element root = gn_document_root(document), made = GN_NO_ELEMENT;
    char *text = NULL;
    gn_net *net = NULL;
    THEN(gn_element_insert(document, root, gn_element_first_child(document, root),
                           "<place id='new'>\n<char/>\n</place>", &made, error));
    THEN(gn_element_set_attribute(document, made, "name", "\xD0\xB6 & co", error));
    THEN(gn_element_set_text(document, made + 1, "2", error));
    THEN(gn_element_move(document, made, root, GN_NO_ELEMENT, error));
    THEN(gn_element_xml(document, made, &text, error));
    THEN(note_new_text(text, error));
    THEN(gn_element_remove(document, made + 1, error));
    THEN(gn_document_relocate(document, "edited.xml", error));
    THEN(gn_document_build(document, NULL, &net, error));
    THEN(gn_document_save(document, "edited.xml", error));
    if (status == GN_OK)
        note_file("edited.xml");
    gn_net_destroy(net);
    gn_document_destroy(document);
    return status;
}

static void documents_are_edited(void)
{
    write_scratch_file("latin.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><gn name='\xE9'><places/></gn>");
    survive_shortages("a document in Latin-1", edit_document, "latin.xml", GN_OK);
    survive_shortages("a document with a sub-net", edit_document, EXAMPLE("factory.xml"), GN_OK);
    survive_shortages("a layout", fit_and_write_layout, SOURCE_DIR "/tests/report/tanks.xml", GN_OK);
}

int main(void)
{
    return RUN_TESTS(TEST(models_load_and_run), TEST(full_javascript_loads_and_runs), TEST(mistakes_are_reported),
                     TEST(a_net_is_built_with_callbacks), TEST(files_are_written), TEST(documents_are_edited),
                     TEST(pictures_are_made));
}
