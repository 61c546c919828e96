/* A run of a net, for replay. Its first events are kept one by one, and all of it as the mean number of tokens in each
 * place over slices of time. Tokens are numbered in the order in which the report meets them. */
#ifndef REPORT_PAGE_REPLAY_H
#define REPORT_PAGE_REPLAY_H

#include "base/map.h"
#include "report/page/bins.h"
#include "report/page/page.h"

#include <gnet/gn/expert.h>

enum { GNI_MOST_REPLAYED_PARTS = 2500 }; /* Places and transitions. A larger net gets tables only. */

typedef struct gni_occupancy {
    double since;
    size_t tokens;
} gni_occupancy;

/** Of what the record last said about a token. */
typedef struct gni_token_hashes {
    uint32_t id, chars;
} gni_token_hashes;

typedef struct gni_replay {
    gn_sim *sim;
    bool machinery; /* The net is a library's, not the user's. */
    double start;
    uint64_t event_count;
    gni_occupancy *places; /* NULL if the net is too large. */
    gni_bins occupancy;    /* A series for each place. */

    /* The items of JSON lists. */
    gni_json_writer tokens;  /* [id, the place where it stood at the start or -1] */
    gni_json_writer events;  /* [time, kind, token, place, the place it came from or -1, holder] */
    gni_json_writer changes; /* [events so far, token, characteristics] */
    gni_json_writer renames; /* [events so far, token, id] */
    size_t kept_events, most_events;
    bool full;
    double last_time;

    gni_map numbers;                    /* From a token's address. */
    GNI_ARRAY(gni_token_hashes) hashes; /* By token. */
    gni_json_writer scratch;
    size_t surveyed; /* The work spent on finding what functions did to other tokens than their own. */
    bool surveys_skipped, failed;
} gni_replay;

/** Brings the record up to the present. */
void gni_replay_catch_up(gni_replay *replay);
/** GNI_NOT_FOUND for a token that the record does not have. */
uint32_t gni_replay_find_token(const gni_replay *replay, const gn_token *token);

void gni_replay_write(void *state, gn_sink *json);
/** A list of [name, value as short text]. */
void gni_page_put_chars(gn_sink *json, const gn_sim *sim, const gn_token *token);

#endif
