/* The results of a run. Nothing is gathered first, since a run may end with millions of tokens. */
#include "gn/io/result.h"

#include "base/describe.h"
#include "gn/io/result_chars.h"
#include "gn/script/vm/host.h"

#include <stdlib.h>

enum { REASON_SIZE = 512 };

typedef struct describer {
    gn_sink *sink;
    gni_text chars;
    bool only_figures;
} describer;

typedef void token_describer(describer *self, gn_sim *sim, const gn_token *token);

static void put_chars(describer *self, const gn_sim *sim, const gn_token *token)
{
    gni_text_add_chars(&self->chars, sim, token);
    gni_put_built(self->sink, GN_ITEM_JSON, "chars", &self->chars);
}

void gn_sim_describe_totals(gn_sim *sim, gn_sink *sink)
{
    gn_sim_stats stats = gn_sim_statistics(sim);
    gni_put_text(sink, "stop", gn_stop_name(gn_sim_stop(sim)));
    gni_put_number(sink, "time", gn_sim_time(sim));
    gni_put_count(sink, "moves", (int64_t)stats.moves);
    gni_put_count(sink, "tokens_entered", (int64_t)stats.entered);
    gni_put_count(sink, "tokens_left", (int64_t)stats.left);
    gni_put_number(sink, "mean_time_in_net", stats.mean_time_in_net);
    if (gn_sim_rank_count(sim) == 0) {
        gni_put_text(sink, "overlap", NULL);
        return;
    }
    gni_open_record(sink, "overlap");
    ifs_times_describe(gn_sim_overlap(sim), sink);
    gni_put_end(sink);
}

void gn_sim_describe_place(gn_sim *sim, gn_index place, gn_sink *sink)
{
    gn_place_stats stats = gn_sim_place_statistics(sim, place);
    gni_put_count(sink, "entered", (int64_t)stats.entered);
    gni_put_count(sink, "tokens", (int64_t)stats.tokens);
    gni_put_number(sink, "mean_tokens", stats.mean_tokens);
    gni_put_number(sink, "mean_stay", stats.mean_stay);
}

static void put_places(describer *self, const char *name, gn_sim *sim)
{
    gn_sink *sink = self->sink;
    const gn_net *net = gn_sim_net(sim);
    gni_open_record(sink, name);
    for (gn_index place = 0; place < gn_net_place_count(net); place++) {
        gni_open_record(sink, gn_net_place(net, place)->id);
        gn_sim_describe_place(sim, place, sink);
        const gn_token *own = self->only_figures ? NULL : gn_sim_place_chars(sim, place, false);
        if (own != NULL)
            put_chars(self, sim, own);
        if (!self->only_figures && gn_sim_subnet(sim, place) != NULL)
            put_places(self, "subnet", gn_sim_subnet(sim, place));
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void gni_sim_describe_places(gn_sim *sim, gn_sink *sink)
{
    put_places(&(describer){.sink = sink, .only_figures = true}, "places", sim);
}

static void open_token(gn_sink *sink, gn_sim *sim, const gn_token *token)
{
    gni_open_record(sink, NULL);
    gni_put_text(sink, "id", gn_token_id(sim, token));
    gni_put_text(sink, "place", gn_net_place(gn_sim_net(sim), gn_token_place(sim, token))->id);
}

static void put_token(describer *self, gn_sim *sim, const gn_token *token)
{
    open_token(self->sink, sim, token);
    put_chars(self, sim, token);
    gni_put_end(self->sink);
}

static void put_token_if_stuck(describer *self, gn_sim *sim, const gn_token *token)
{
    static const char *const names[] = {
        [GN_STUCK_HELD] = "held",         [GN_STUCK_NO_TRANSITION] = "no_transition",
        [GN_STUCK_INACTIVE] = "inactive", [GN_STUCK_TYPE] = "type",
        [GN_STUCK_FULL] = "full",         [GN_STUCK_PREDICATE] = "predicate",
    };
    char reason[REASON_SIZE];
    gn_obstacle obstacle = gn_token_obstacle(sim, token, reason, sizeof reason);
    if (obstacle == GN_NOT_STUCK)
        return;
    open_token(self->sink, sim, token);
    gni_put_text(self->sink, "obstacle", names[obstacle]);
    gni_put_text(self->sink, "reason", reason);
    gni_put_end(self->sink);
}

static void put_tokens_inside(describer *self, const char *name, gn_sim *sim, token_describer *put)
{
    gni_open_list(self->sink, name);
    for (gn_index place = 0; place < gn_net_place_count(gn_sim_net(sim)); place++)
        for (const gn_token *token = gn_sim_first_token(sim, place); token != NULL; token = gn_token_next(token))
            put(self, sim, token);
    gni_put_end(self->sink);
}

static void put_tokens_left(describer *self, gn_sim *sim)
{
    gni_open_list(self->sink, "left");
    const gn_token *token;
    for (size_t i = 0; (token = gn_sim_left_token(sim, i)) != NULL; i++)
        put_token(self, sim, token);
    gni_put_end(self->sink);
}

void gn_sim_describe(gn_sim *sim, gn_sink *sink)
{
    describer self = {.sink = sink};
    gn_sim_describe_totals(sim, sink);
    put_places(&self, "places", sim);
    put_tokens_inside(&self, "tokens", sim, put_token);
    put_tokens_left(&self, sim);
    put_tokens_inside(&self, "stuck", sim, put_token_if_stuck);
    gni_put_failure(sink, gni_host_of(sim)->failure.status == GN_ERR_MEMORY); /* Spelling an id may fail. */
    free(self.chars.items);
}

gn_status gn_result_write(gn_sim *sim, FILE *file, gn_error *error)
{
    gn_sink *json = gn_json_open(file);
    gn_sim_describe(sim, json);
    return gn_json_close(json, NULL, error);
}

gn_status gn_result_json(gn_sim *sim, char **out, gn_error *error)
{
    gn_sink *json = gn_json_open(NULL);
    gn_sim_describe(sim, json);
    return gn_json_close(json, out, error);
}
