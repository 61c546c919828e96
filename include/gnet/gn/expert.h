/* Calls that few programs need: those for speed in nets with many tokens and C functions, which also have `foresee` and
 * `name_token` in gn_net_spec, and those for tools that show a run. */
#ifndef GNET_GN_EXPERT_H
#define GNET_GN_EXPERT_H

#include <gnet/gn/token.h>

#ifdef __cplusplus
extern "C" {
#endif

/** gn_sim_add_token in two calls, which is faster. The first gives a token outside the net, or NULL if the run has
 *  failed; the caller fills in the whole payload. The second brings it in, without an id, and held until the time
 *  `until`. */
gn_token *gn_sim_draft_token(gn_sim *sim);
void gn_token_enter(gn_sim *sim, gn_token *draft, gn_index place, double priority, double until);

/** gn_token_payload without a call, if `payload_size` is the size of `type`. The run does not learn that it has been
 *  read, so a predicate with GN_READS_RUN may use it on its own token alone. */
#define GN_PAYLOAD(type, token) ((type *)((char *)(token)-GN_PAYLOAD_ROOM(sizeof(type))))
#define GN_PAYLOAD_ROOM(size) (((size) + 7) / 8 * 8)

/** How many delays, holds and intervals a stepped clock has rounded up to a whole number of steps. */
uint64_t gn_sim_rounded_delays(const gn_sim *sim);
/** What measures the overlap, brought up to the present, to observe or flush. It belongs to the run. NULL without
 *  memory. */
ifs_meter *gn_sim_meter(gn_sim *sim);

#ifdef __cplusplus
}
#endif

#endif
