/* OnlineGN takes places in another order than XGN does by default, and runs characteristic functions later. Whether
 * that matters to a net is found by running it both ways: what can be written has no input and draws no random number,
 * so it has only the one run. */
#include "gn/io/onlinegn/writer.h"

#include "base/error.h"
#include "gn/io/result_chars.h"
#include "gn/script/vm/host.h"

#include <gnet/gn/token.h>

#include <stdlib.h>

enum { STEPS = 256, MOST_TOKENS = 1 << 20 };

/** Hashes of a run. */
typedef struct digest {
    uint64_t steps[STEPS], chars;
    gn_error error;
    bool is_incomplete; /* For want of memory. */
} digest;

static uint64_t hash_on(uint64_t hash, const char *text)
{
    return (hash ^ gni_hash_text(text, strlen(text))) * 0x9E3779B97F4A7C15 + 1;
}

static void note_event(gn_sim *sim, const gn_event *event, void *user)
{
    uint64_t *step = &((digest *)user)->steps[(size_t)event->time % STEPS];
    *step = hash_on(*step + event->kind + ((uint64_t)event->place << 8), gn_token_id(sim, event->token));
}

/* The order of a token's characteristics does not count. */
static void note_chars(gn_sim *sim, const gn_token *token, digest *run)
{
    gni_text json = {0};
    gni_text_add_chars(&json, sim, token);
    cJSON *chars = cJSON_Parse(gni_text_string(&json));
    run->is_incomplete |= json.failed || chars == NULL;
    for (const cJSON *one = chars != NULL ? chars->child : NULL; one != NULL; one = one->next) {
        char *value = cJSON_PrintUnformatted(one);
        run->chars += hash_on(hash_on(hash_on(0, gn_token_id(sim, token)), one->string), value != NULL ? value : "");
        run->is_incomplete |= value == NULL;
        cJSON_free(value);
    }
    cJSON_Delete(chars);
    free(json.items);
}

static bool digest_run(const gn_net *net, digest *run)
{
    gn_sim_options options = gn_sim_defaults();
    options.limits.tokens = MOST_TOKENS;
    gn_sim *sim;
    if (gn_sim_create(net, &options, &sim, &run->error) != GN_OK)
        return false;
    gn_sim_observe(sim, &(gn_observer){.on_event = note_event, .user = run});
    bool ran = gn_sim_run(sim, &run->error) == GN_OK;
    for (gn_index place = 0; ran && place < gn_net_place_count(net); place++)
        for (gn_token *token = gn_sim_first_token(sim, place); token != NULL; token = gn_token_next(token))
            note_chars(sim, token, run);
    if (ran && (run->is_incomplete || gni_sim_failed(sim)))
        gni_fail_memory(&run->error);
    gn_sim_destroy(sim);
    return run->error.status == GN_OK;
}

static void report_difference(onlinegn_writer *writer, const digest *own, const digest *theirs)
{
    const gn_net_spec *spec = &writer->net->spec;
    size_t step = 0;
    while (step < STEPS && own->steps[step] == theirs->steps[step])
        step++;
    const char *order = spec->visit_by_transitions ? "" : "it visits places as visitOrder=\"transitions\" does, and ";
    if (step < STEPS)
        gni_report(&writer->problems, GN_ERROR, spec->origin,
                   "OnlineGN would move tokens otherwise at time %zu: %sit runs each 'char' only once all tokens have "
                   "moved, and stops at a step without a move",
                   step, order);
    else if (own->chars != theirs->chars)
        gni_report(
            &writer->problems, GN_ERROR, spec->origin,
            "OnlineGN would give tokens other characteristics: %sit runs each 'char' only once all tokens have moved",
            order);
}

static void report_failure(onlinegn_writer *writer, const char *what, const gn_error *error)
{
    if (error->status == GN_ERR_MEMORY)
        gni_report_no_memory(&writer->problems);
    else
        gni_report(&writer->problems, GN_ERROR, writer->net->spec.origin, "%s: %.900s", what, error->message);
}

void gni_onlinegn_compare_runs(onlinegn_writer *writer)
{
    digest own = {0}, theirs = {0};
    gn_net *converted = NULL;
    if (!digest_run(writer->net, &own))
        report_failure(writer, "the net must run to be converted, but", &own.error);
    else if (gn_net_parse(writer->json.items, writer->json.count, "converted", NULL, &converted, &theirs.error) !=
                 GN_OK ||
             !digest_run(converted, &theirs))
        report_failure(writer, "the net would fail in OnlineGN", &theirs.error);
    else
        report_difference(writer, &own, &theirs);
    gn_net_destroy(converted);
}
