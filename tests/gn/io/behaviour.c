#include "tests/gn/io/behaviour.h"

#include "base/text.h"
#include "gn/net/net.h"
#include "tests/harness.h"

#include <gnet/gn.h>

static void add_point(gni_text *text, gn_point point)
{
    gni_text_printf(text, " (%a %a)", point.x, point.y);
}

static void add_string(gni_text *text, const char *string)
{
    gni_text_printf(text, " '%s'", string != NULL ? string : "(none)");
}

static void add_ports(gni_text *text, const gn_port *ports, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_string(text, ports[i].place);
        for (size_t k = 0; k < ports[i].point_count; k++)
            add_point(text, ports[i].points[k]);
    }
}

static void add_function(gni_text *text, const gn_function *function)
{
    add_string(text, function->script);
    add_string(text, function->description);
}

static void add_arcs(gni_text *text, const gni_place *place)
{
    for (uint32_t i = 0; i < place->arc_count; i++) {
        gni_text_printf(text, " -> %u (%u)", place->arcs[i].target, place->arcs[i].capacity);
        if (place->arcs[i].predicate != NULL)
            add_function(text, place->arcs[i].predicate->spec);
    }
}

/* What a short run might not show. */
static void describe(const gn_net *net, gni_text *text)
{
    const gn_net_spec *spec = gn_net_describe(net);
    gni_text_printf(text, "%s %d %a %a %a %d %d %d %d", spec->name, spec->clock, spec->time_start, spec->time_step,
                    spec->horizon, spec->outputs_as_listed, spec->inclusive_life_time, spec->char_on_entry,
                    spec->language);
    for (size_t i = 0; i < gn_net_param_count(net); i++) {
        const gn_param *param = gn_net_param(net, i);
        add_string(text, param->text);
        gni_text_printf(text, " %s %a\n", param->name, param->number);
    }
    for (gn_index i = 0; i < gn_net_place_count(net); i++) {
        const gn_place_spec *place = gn_net_place(net, i);
        add_string(text, place->name);
        add_point(text, place->position);
        gni_text_printf(text, " %s %a %a %d\n", place->id, place->priority, place->capacity, place->activity);
        add_string(text, place->description);
        add_function(text, &place->characteristic);
        add_arcs(text, &net->places.items[i]);
    }
    for (gn_index i = 0; i < gn_net_transition_count(net); i++) {
        const gn_transition_spec *transition = gn_net_transition(net, i);
        add_string(text, transition->name);
        add_point(text, transition->position);
        add_point(text, transition->size);
        add_ports(text, transition->inputs, transition->input_count);
        add_ports(text, transition->outputs, transition->output_count);
        gni_text_printf(text, " %s %a %a\n", transition->id, transition->priority, transition->life_time);
        add_string(text, transition->description);
    }
    for (gn_index i = 0; i < gn_net_source_count(net); i++) {
        const gn_source_spec *source = gn_net_source(net, i);
        add_string(text, source->name);
        add_string(text, source->description);
        gni_text_printf(text, " %s %d %a %a\n", source->id, source->kind, source->leaving, source->count);
    }
}

static void hear(const char *printed, size_t length, void *text)
{
    gni_text_append(text, printed, length);
}

static void see(gn_sim *sim, const gn_event *event, void *text)
{
    gni_text_printf(text, "%a %d %s %u\n", event->time, event->kind, gn_token_id(sim, event->token), event->place);
}

char *behaviour(const gn_net *net)
{
    gni_text text = {0};
    describe(net, &text);
    if (net->lacks_code != NULL)
        return text.items;
    gn_sim_options options = gn_sim_defaults();
    options.limits.tokens = 2000; /* Random nets may double theirs in every step. */
    options.console = (gn_console){.print = hear, .user = &text};
    gn_sim *sim;
    REQUIRE(gn_sim_create(net, &options, &sim, NULL) == GN_OK);
    gn_sim_observe(sim, &(gn_observer){.on_event = see, .user = &text});
    gn_status status = GN_OK;
    for (int step = 0; step < 300 && text.count < 50000 && gn_sim_stop(sim) == GN_RUNNING; step++)
        status = gn_sim_step(sim, NULL);
    char *json = NULL;
    if (status == GN_OK && gn_result_json(sim, &json, NULL) == GN_OK)
        gni_text_add(&text, json);
    free(json);
    gn_sim_destroy(sim);
    return text.items;
}
