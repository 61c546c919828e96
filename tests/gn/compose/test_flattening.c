/* A net made of components must run as the one that is written by hand, and so must the file that it is saved to. */
#include "base/splitmix.h"
#include "gn/script/quickjs/engine.h"
#include "tests/gn/reference/model.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/gn.h>

#include <stdio.h>
#include <string.h>

enum { NETS = 150, MOST_STEPS = 60, MOST_EVENTS = 1000, KINDS = 3, MOST_INSTANCES = 6 };

typedef struct trace {
    gni_text text;
    size_t events;
    bool by_position; /* Names places by their indexes, and tokens without a prefix. */
} trace;

static void record(gn_sim *sim, const gn_event *event, void *user)
{
    trace *self = user;
    const char *token = gn_token_id(sim, event->token), *place = gn_net_place(gn_sim_net(sim), event->place)->id;
    if (self->by_position)
        gni_text_printf(&self->text, "%s in %u", strchr(token, '/') ? strchr(token, '/') + 1 : token, event->place);
    else
        gni_text_printf(&self->text, "%s in %s", token, place);
    gni_text_printf(&self->text, ": %s at %.17g, x = %g\n", gn_event_name(event->kind), event->time,
                    gn_value_number(gn_token_get(sim, event->holder, "x")));
    if (++self->events > MOST_EVENTS)
        gn_sim_fail(sim, "enough");
}

static gn_net *parse(const char *xml, gn_engine engine)
{
    gn_net *net;
    gn_error error;
    if (gn_net_parse(xml, strlen(xml), "host.xml", &(gn_load_options){.engine = engine}, &net, &error) != GN_OK)
        printf("\n%s\n%s", error.message, xml);
    REQUIRE(net != NULL);
    return net;
}

static trace run(const gn_net *net, bool by_position)
{
    trace result = {.by_position = by_position};
    gn_sim_options options = gn_sim_defaults();
    options.limits.instant_events = options.limits.tokens = MOST_EVENTS;
    gn_sim *sim;
    REQUIRE(gn_sim_create(net, &options, &sim, NULL) == GN_OK);
    gn_sim_observe(sim, &(gn_observer){.on_settle = record, .user = &result});
    for (int step = 0; step < MOST_STEPS && gn_sim_stop(sim) == GN_RUNNING; step++)
        gn_sim_step(sim, NULL);
    gni_text_printf(&result.text, "%s at %g, %g exposed", gn_stop_name(gn_sim_stop(sim)), gn_sim_time(sim),
                    gn_sim_overlap(sim).exposed);
    gn_sim_destroy(sim);
    return result;
}

/* Gives the number of events, and frees the texts. */
static size_t expect_alike(gni_text by_hand, gni_text composed, gn_engine engine, bool by_position)
{
    gn_net *nets[3] = {parse(by_hand.items, engine), parse(composed.items, engine)};
    char *saved;
    REQUIRE(gn_net_xml(nets[1], &saved, NULL) == GN_OK);
    nets[2] = parse(saved, engine);
    trace expected = run(nets[0], by_position);
    for (int i = 1; i < 3; i++) {
        trace actual = run(nets[i], by_position);
        if (strcmp(actual.text.items, expected.text.items) != 0)
            printf("\n%s\n%s\n%s\n\n%s\n", by_hand.items, saved, expected.text.items, actual.text.items);
        REQUIRE(strcmp(actual.text.items, expected.text.items) == 0);
        free(actual.text.items);
    }
    for (int i = 0; i < 3; i++)
        gn_net_destroy(nets[i]);
    free(saved);
    free(expected.text.items);
    free(by_hand.items);
    free(composed.items);
    return expected.events;
}

/* The host has the settings of `xml`. It joins the first places, so that all keep their indexes. */
static gni_text host_of(const ref_model *model, const char *xml)
{
    gni_text host = {0};
    gni_text_append(&host, xml, strcspn(xml, "\n"));
    int joined = (int)(model->seed % (uint64_t)(model->place_count + 1));
    for (int i = 0; i < joined; i++)
        gni_text_printf(&host, "<place id='p%d' keep='%d'/>", i, model->places[i].keep);
    gni_text_printf(&host,
                    "<include file='net0.xml' prefix='a/'><repeat var='i' from='0' to='%d - 1'>"
                    "<join place='p{i}' to='p{i}'/></repeat></include><param name='cells' value='5'/>"
                    "<functions>var g0 = 7, state = 1; function f0() { throw 'the host'; }</functions></gn>",
                    joined);
    return host;
}

static void nets_of_every_kind_keep_their_meaning_in_a_host(void)
{
    ref_family *family = malloc(sizeof *family);
    REQUIRE(family != NULL);
    size_t events = 0;
    for (uint64_t seed = 1; seed <= NETS; seed++) {
        gn_engine engine = seed % 5 == 0 && gni_js_available() ? GN_ENGINE_QUICKJS : GN_ENGINE_SUBSET;
        ref_random_family(family, seed, REF_JAVASCRIPT, engine);
        family->nets[0].stop = NULL;
        gni_text xml = {0};
        for (int i = family->count - 1; i >= 0; i--) {
            char file[20];
            snprintf(file, sizeof file, REF_FILE_NAME, i);
            xml.count = 0;
            ref_write_xgn(&xml, &family->nets[i]);
            write_scratch_file(file, xml.items);
        }
        REQUIRE(xml.items != NULL);
        events += expect_alike(xml, host_of(&family->nets[0], xml.items), engine, true);
    }
    free(family);
    CU_ASSERT(events > 30 * (size_t)NETS);
}

/* These have the marks that `write_out` replaces. */
static const char *const ACTIONS[] = {"token.x += ++seen#", "token.x += k#", "token.x = twice#(token.x) % 11",
                                      "token.x += gn.places['@in'].tokens.length",
                                      "if (token.x % 3 == 0) gn.create('@back', {x: seen#})"};
static const char *const DELAYS[] = {"k#", "exponential(k#)", "1 + token.x % 2", "1 + seen# % 3"};
static const char *const TESTS[] = {"true", "token.x % 2 == 0", "isOdd#", "seen# > k#", "W#", "!W#"};

static size_t below(uint64_t *state, size_t bound)
{
    return (size_t)(gni_splitmix(1, *state += 1) % bound);
}

#define PICK(state, table) (table)[below(state, sizeof(table) / sizeof *(table))]

/* It leads from `in` to `out`, which is not declared here. */
static gni_text random_component(uint64_t *state)
{
    gni_text text = {0};
    gni_text_printf(&text, "<place id='@in' capacity='%zu'/><place id='@back' delay='1'/>", 2 + below(state, 3));
    gni_text_printf(&text, "<place id='@work' activity='communicate' char=\"%s\"", PICK(state, ACTIONS));
    gni_text_printf(&text, " delay='%s'/><predicate id='W#'>token.x %% k# == 0</predicate>", PICK(state, DELAYS));
    gni_text_add(&text, "<transition id='@take' from='@in @back' to='@work' type='or(@in, @back)'/>");
    gni_text_printf(&text, "<transition id='@give' split='%s'>", below(state, 4) == 0 ? "true" : "false");
    gni_text_printf(&text, "<matrix>| ~ | @back\n @work | %s | true</matrix></transition>", PICK(state, TESTS));
    gni_text_printf(&text, "<generator id='@job' host='@in' interval='k#' count='%zu'><char name='x'>k#</char>",
                    below(state, 4));
    gni_text_add(&text, "</generator><functions>let seen# = 0; const twice# = x => 2 * x;"
                        "function isOdd#(t) { return t.x % 2 == 1; }</functions>");
    return text;
}

/* Puts the prefix for @, the suffix of names for #, and the id of the exit for ~. */
static void write_out(gni_text *out, const char *component, const char *prefix, const char *suffix, const char *exit)
{
    for (const char *at = component; *at != '\0'; at++)
        if (strchr("@#~", *at) != NULL)
            gni_text_add(out, *at == '@' ? prefix : *at == '#' ? suffix : exit);
        else
            gni_text_append(out, at, 1);
}

/* A chain of instances, each with its exit joined to the entry of the next. Some chains are closed to a ring. */
static size_t compare_chain(uint64_t state)
{
    gni_text kinds[KINDS], by_hand = {0}, composed = {0};
    for (int i = 0; i < KINDS; i++) {
        gni_text file = {0};
        kinds[i] = random_component(&state);
        gni_text_add(&file, "<gn><param name='k' value='1'/><place id='out'/>");
        write_out(&file, kinds[i].items, "", "", "out");
        gni_text_add(&file, "</gn>");
        write_scratch_file((char[]){(char)('0' + i), '\0'}, file.items);
        free(file.items);
    }
    gni_text_printf(&by_hand, "<gn clock='%s'><place id='end'/>", below(&state, 2) ? "event" : "stepped");
    gni_text_add(&composed, by_hand.items);
    for (size_t i = 0, count = 1 + below(&state, MOST_INSTANCES); i < count; i++) {
        size_t kind = below(&state, KINDS), k = 1 + below(&state, 3);
        char prefix[] = {(char)('a' + i), '.', '\0'}, suffix[] = {prefix[0], '\0'};
        char next[] = {(char)('a' + (i + 1) % count), '.', 'i', 'n', '\0'};
        const char *exit = i + 1 < count || below(&state, 2) ? next : "end";
        gni_text_printf(&by_hand, "<param name='k%s' value='%zu'/>", suffix, k);
        write_out(&by_hand, kinds[kind].items, prefix, suffix, exit);
        gni_text_printf(&composed, "<include file='%zu' prefix='%s' with='k=%zu'><join place='out' to='%s'/></include>",
                        kind, prefix, k, exit);
    }
    gni_text_add(&by_hand, "</gn>");
    gni_text_add(&composed, "</gn>");
    for (int i = 0; i < KINDS; i++)
        free(kinds[i].items);
    return expect_alike(by_hand, composed, GN_ENGINE_SUBSET, false);
}

static void chains_of_instances_run_as_if_written_out(void)
{
    size_t events = 0;
    for (uint64_t seed = 1; seed <= NETS; seed++)
        events += compare_chain(seed << 32);
    CU_ASSERT(events > 30 * (size_t)NETS);
}

int main(void)
{
    return RUN_TESTS(TEST(nets_of_every_kind_keep_their_meaning_in_a_host),
                     TEST(chains_of_instances_run_as_if_written_out));
}
