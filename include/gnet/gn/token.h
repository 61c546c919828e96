/* The tokens of a run. A pointer to one is good until it leaves; if a function removes it, until that function returns.
 */
#ifndef GNET_GN_TOKEN_H
#define GNET_GN_TOKEN_H

#include <gnet/gn/sim.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Makes a token that arrives at once, never merges, runs no function and is ready from the next step. It is named
 *  `ID_1`, `ID_2`, ...; without `id`, after its place or by the net's `name_token`. `payload` may be NULL for zeros.
 *  If the place is full, the run fails and the result is NULL. */
gn_token *gn_sim_add_token(gn_sim *sim, gn_index place, const char *id, const void *payload);

size_t gn_sim_token_count(const gn_sim *sim, gn_index place);
/** A place's tokens in order of arrival; NULL at the end. */
gn_token *gn_sim_first_token(const gn_sim *sim, gn_index place);
gn_token *gn_token_next(const gn_token *token);

enum { GN_LEFT_KEPT = 100 };
/** The last tokens to leave, oldest first; NULL at the end. */
const gn_token *gn_sim_left_token(const gn_sim *sim, size_t index);

/** Valid until the next call for this run. */
const char *gn_token_id(gn_sim *sim, const gn_token *token);
/** Where it is, or where it left from. */
gn_index gn_token_place(const gn_sim *sim, const gn_token *token);
double gn_token_priority(const gn_sim *sim, const gn_token *token);
void gn_token_set_priority(gn_sim *sim, gn_token *token, double priority);

/** Each replaces the token's hold. INFINITY holds it until it is released. */
void gn_token_hold(gn_sim *sim, gn_token *token, double duration);
/** The time is taken bit for bit. Pass a sum through gn_sim_round_time if it should tie with other times. */
void gn_token_hold_until(gn_sim *sim, gn_token *token, double time);
void gn_token_release(gn_sim *sim, gn_token *token);
/** Makes it leave now. */
void gn_token_remove(gn_sim *sim, gn_token *token);

/** The net's `payload_size` bytes, aligned for a double or a pointer. They start as zeros, and copies inherit them. */
void *gn_token_payload(const gn_sim *sim, const gn_token *token);
/** Has a blocked token tried again, after a change to its payload. */
void gn_token_touch(gn_sim *sim, gn_token *token);

/** gn_none() if the token has no such characteristic. */
gn_value gn_token_get(gn_sim *sim, const gn_token *token, const char *name);
/** Creates the characteristic if need be. */
void gn_token_set(gn_sim *sim, gn_token *token, const char *name, gn_value value);
/** The same for numbers, without the look-up. One that is missing or is not a number fails the run. */
double gn_token_number(gn_sim *sim, const gn_token *token, gn_key key);
void gn_token_set_number(gn_sim *sim, gn_token *token, gn_key key, double number);
/** A vector of the values that the characteristic remembers, oldest first. */
gn_value gn_token_history(gn_sim *sim, const gn_token *token, const char *name);

/** What holds a place's own characteristics, for the calls above and below. It is in no place and never moves. NULL if
 *  the place has never had any and `create` is false. */
gn_token *gn_sim_place_chars(gn_sim *sim, gn_index place, bool create);

typedef struct gn_char {
    const char *name;
    gn_value value;
} gn_char;

/** Steps through a token's characteristics. Start with `*cursor` at 0; false at the end. */
bool gn_token_next_char(const gn_sim *sim, const gn_token *token, size_t *cursor, gn_char *out);

typedef enum gn_obstacle {
    GN_NOT_STUCK, /* It is on its way, or kept in an exit. */
    GN_STUCK_HELD,
    GN_STUCK_NO_TRANSITION,
    GN_STUCK_INACTIVE, /* Its transition's active period is over. */
    GN_STUCK_TYPE,
    GN_STUCK_FULL,
    GN_STUCK_PREDICATE,
} gn_obstacle;

/** Why a token is not moving, also as a sentence in `reason` if `size` is not 0. Calls no function of the net. */
gn_obstacle gn_token_obstacle(const gn_sim *sim, const gn_token *token, char *reason, size_t size);

#ifdef __cplusplus
}
#endif

#endif
