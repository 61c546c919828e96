/* Sleeping and waking: whatever is blocked is left alone until its cause may have changed. */
#ifndef GN_SIM_SLEEP_H
#define GN_SIM_SLEEP_H

#include "gn/sim/place.h"

/* Whoever waits in the agenda or for a write is known by an address, with its kind in the low bits. */
typedef enum gni_sleeper_kind {
    GNI_SLEEPER_TOKEN,
    GNI_SLEEPER_LEAVER, /* A token that has a time of leaving. */
    GNI_SLEEPER_PLACE,
    GNI_SLEEPER_SOURCE,
    GNI_SLEEPER_TRANSITION,
    GNI_SLEEPER_MERGE_KEY, /* Of a token. */
} gni_sleeper_kind;

enum { GNI_SLEEPER_KINDS = 8 };

GNI_INLINE uintptr_t gni_sleeper(gni_sleeper_kind kind, const void *address)
{
    return (uintptr_t)address | kind;
}

GNI_INLINE gni_sleeper_kind gni_sleeper_kind_of(uintptr_t sleeper)
{
    return (gni_sleeper_kind)(sleeper % GNI_SLEEPER_KINDS);
}

GNI_INLINE void *gni_sleeper_address(uintptr_t sleeper)
{
    return (void *)(sleeper - sleeper % GNI_SLEEPER_KINDS);
}

gni_entry_test gni_entry_is_in_group;
void gni_token_sleep(gn_sim *sim, gn_token *token, gni_arc_set untested);
void gni_token_defer(gn_sim *sim, gn_token *token);
/** Takes a ready token off its queue or sleep group, and leaves it GNI_TOKEN_TRIED. */
void gni_token_unqueue(gn_sim *sim, gn_token *token);
void gni_token_requeue(gn_sim *sim, gn_token *token);
void gni_arc_mark_false(gn_sim *sim, gni_place_state *place, uint32_t arc, size_t first_read);
bool gni_place_make_waits(gn_sim *sim, gni_place_state *place);
void gni_wake(gn_sim *sim, uintptr_t sleeper);

#endif
