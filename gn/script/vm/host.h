/* What scripts may do to a run, beyond the public API. Both tell the probe what they read and write; a script does so
 * itself only for its globals, vectors and records. */
#ifndef GN_SCRIPT_VM_HOST_H
#define GN_SCRIPT_VM_HOST_H

#include "gn/script/scripts.h"
#include "gn/script/vm/probe.h"
#include "gn/value/token.h"

#include <gnet/gn/expert.h>

#include <stdarg.h>

/** The first member of a gn_sim. */
typedef struct gni_host {
    gni_probe probe;
    double now;
    gn_error failure; /* Its status is GN_OK until the run fails. */
    const gn_net *net;
    const gni_scripts *scripts; /* The net's. */
    gn_sim_options options;
    gni_heap heap; /* Its failures fail the run. */
} gni_host;

GNI_INLINE gni_host *gni_host_of(const gn_sim *sim)
{
    return (gni_host *)sim;
}

GNI_INLINE bool gni_sim_failed(const gn_sim *sim)
{
    return GNI_UNLIKELY(gni_host_of(sim)->failure.status != GN_OK);
}

/** Fails the run, unless it has failed already. The message gains the origin, function, token and time: those of the
 *  script instruction under way if there is one (see gni_vm_locate), and otherwise of the net's function. */
void gni_sim_fail(gn_sim *sim, gn_status status, const char *format, ...) GN_PRINTF(3, 4);
/** Long work calls this now and then. False once the user has interrupted: the run stops when its step ends. */
bool gni_sim_poll(gn_sim *sim);

/** For scripts whose reads cannot be tracked. If nothing has happened since before the last step of a stepped clock, it
 *  gives true and has gni_vm_review_step called when this step ends. */
bool gni_sim_review_if_idle(gn_sim *sim);

/** As the result of a condition, such a number was meant as a chance or a degree. */
GNI_INLINE bool gni_is_fraction_of_one(gn_value value)
{
    return gni_as_number(value) > 0 && gni_as_number(value) < 1;
}

/* Collection */

/** Every value in use must be in a token, or be marked by gni_vm_mark. Call it when gni_sim_collection_due. */
void gni_sim_collect(gn_sim *sim);

GNI_INLINE bool gni_sim_collection_due(const gn_sim *sim)
{
    return GNI_UNLIKELY(gni_host_of(sim)->heap.bytes > gni_host_of(sim)->heap.threshold);
}

/** Call this for each value stored in a global, a vector or a record. */
GNI_INLINE void gni_value_escapes(gn_value value)
{
    if (GNI_UNLIKELY(gni_tag_of(value) == GNI_TAG_TOKEN))
        ((gn_token *)gni_address(value))->flags |= GNI_TOKEN_SHARED;
}

/* Reads and writes. A variable is known by its address, and has a flag that is set once a predicate has read it. */

void gni_record_read(gn_sim *sim, const void *address);
void gni_wake_readers(gn_sim *sim, const void *address);

GNI_INLINE void gni_note_flag(const gn_sim *sim, gni_probe_flag flag)
{
    gni_host_of(sim)->probe.flags |= flag;
}

GNI_INLINE void gni_note_read(const gn_sim *sim, const void *address, bool *watched)
{
    if (gni_host_of(sim)->probe.recording) {
        *watched = true;
        gni_record_read((gn_sim *)sim, address);
    }
}

GNI_INLINE void gni_note_write(gn_sim *sim, const void *address, bool watched)
{
    gni_note_flag(sim, GNI_HAD_EFFECT);
    if (GNI_UNLIKELY(watched))
        gni_wake_readers(sim, address);
}

GNI_INLINE void gni_note_object_read(const gn_sim *sim, gni_object *object)
{
    if (object->serial < gni_host_of(sim)->probe.first_local)
        gni_note_read(sim, object, &object->watched);
}

/* A *part* is one item or field, known by its position or the hash of its name. Its readers sleep through writes to the
 * others, and through `push`. GNI_ANY_PART stands for a write that may change any. */
static const uint64_t GNI_ANY_PART = UINT64_MAX;

void gni_record_part_read(gn_sim *sim, gni_object *object, uint64_t part);
void gni_wake_part_readers(gn_sim *sim, const gni_object *object, uint64_t part);

GNI_INLINE void gni_note_part_read(gn_sim *sim, gni_object *object, uint64_t part)
{
    if (gni_host_of(sim)->probe.recording && object->serial < gni_host_of(sim)->probe.first_local)
        gni_record_part_read(sim, object, part);
}

GNI_INLINE void gni_note_object_write(gn_sim *sim, gni_object *object, uint64_t part)
{
    const gni_probe *probe = &gni_host_of(sim)->probe;
    if (probe->recording && object->serial >= probe->first_local)
        return;
    gni_note_flag(sim, GNI_HAD_EFFECT);
    if (GNI_UNLIKELY(object->watched))
        gni_wake_part_readers(sim, object, part);
}

/** Call this wherever it matters which token a value is, as in a comparison. */
GNI_INLINE void gni_note_identity(const gn_sim *sim, const gn_token *token)
{
    if (token == gni_host_of(sim)->probe.subject)
        gni_note_flag(sim, GNI_READ_TOKEN);
}

/** The sum of two times or durations, without its rounding error. */
double gni_sim_add_times(gn_sim *sim, double a, double b);
/** For a comparison of two times or durations: `other` if they differ only by rounding, and otherwise `time`. */
double gni_sim_align_time(gn_sim *sim, double time, double other);
/** The time, aligned in that way, for a script that only compares it with `bound`: a token blocked by that sleeps until
 * the bound. */
double gni_sim_time_against(gn_sim *sim, double bound);

/* Characteristics. Each getter gives GNI_ABSENT for a missing one, and setting GNI_ABSENT deletes it. */

gn_value gni_token_get_key(gn_sim *sim, const gn_token *token, gn_key key);
void gni_token_set_key(gn_sim *sim, gn_token *token, gn_key key, gn_value value);
gn_value gni_token_get_named(gn_sim *sim, const gn_token *token, const gni_string *name);
void gni_token_set_named(gn_sim *sim, gn_token *token, const gni_string *name, gn_value value);
/** Sets how many values an existing characteristic remembers. */
void gni_token_set_history(gn_sim *sim, gn_token *token, const gni_string *name, size_t limit);
/** Assigns copies of a token's characteristics to a token of another run. */
void gni_chars_transfer(gn_sim *from_sim, const gn_token *from, gn_sim *to_sim, gn_token *to);
/** The same, but each replaces the other token's whole, history and all. */
void gni_chars_carry(gn_sim *from_sim, const gn_token *from, gn_sim *to_sim, gn_token *to);
void gni_token_rename_char(gn_sim *sim, gn_token *token, const gni_string *name, const gni_string *new_name);

/** For a key below GNI_MAX_CELLS. */
GNI_INLINE gn_value gni_token_get_cell(gn_sim *sim, const gn_token *token, gn_key key)
{
    if (GNI_UNLIKELY(token != gni_host_of(sim)->probe.subject || !gni_is_number(token->cells[key])))
        return gni_token_get_key(sim, token, key);
    gni_note_flag(sim, GNI_READ_TOKEN);
    return token->cells[key];
}

GNI_INLINE void gni_token_set_cell(gn_sim *sim, gn_token *token, gn_key key, gn_value value)
{
    if (GNI_UNLIKELY((token->flags & GNI_TOKEN_WATCHED) || !gni_is_number(token->cells[key]) ||
                     !gni_is_number(value))) {
        gni_token_set_key(sim, token, key, value);
        return;
    }
    gni_note_flag(sim, GNI_HAD_EFFECT);
    token->cells[key] = value;
}

/* Tokens. Those that give a token give NULL if they fail the run. */

/** A token outside the net, named `id`. It stays valid for as long as a marked value refers to it. */
gn_token *gni_token_create(gn_sim *sim, const char *id);
/** Like gn_sim_add_token, in two halves, so that the token can get its characteristics before it enters. The first
 *  gives a token named `ID_1`, `ID_2`, ..., with the priority and characteristics of `original` unless that is NULL. */
gn_token *gni_token_draft(gn_sim *sim, const char *id, const gn_token *original);
void gni_token_insert(gn_sim *sim, gn_token *token, gn_index place, bool run_function);
/** Moves a token to any place that has room, as a move event that runs no function. */
void gni_token_relocate(gn_sim *sim, gn_token *token, gn_index place);
/** The place that a token is in, or GN_NO_INDEX if it is outside the net. */
gn_index gni_token_host(const gn_sim *sim, const gn_token *token);

/** The token that a source declares, wherever it is; for a generator, the model that its tokens are copied from. */
gn_token *gni_sim_declared_token(gn_sim *sim, gn_index source);
/** A new vector of a place's tokens, in order of creation. With GN_NO_INDEX: all that are declared or in the net. */
gn_value gni_sim_list_tokens(gn_sim *sim, gn_index place);
/** An item of that vector, if it can be had without making the vector. Otherwise NULL. */
gn_token *gni_sim_peek_token(gn_sim *sim, gn_index place, double position);
/** The token in the net that has this id, or NULL. */
gn_token *gni_sim_find_token(gn_sim *sim, const char *id);
/** The length of gn_token_history, and one of its items, without the copy. */
size_t gni_token_history_count(gn_sim *sim, const gn_token *token, const char *name);
gn_value gni_token_history_at(gn_sim *sim, const gn_token *token, const char *name, size_t index);

typedef enum gni_presence {
    GNI_WAS_THERE, /* The place had a token when this step began. */
    GNI_IS_THERE,  /* One of those is still in it. */
    GNI_EXISTS,    /* It had one, or has received one since. */
} gni_presence;

bool gni_sim_presence(gn_sim *sim, gn_index place, gni_presence presence);

/** Runs exactly the next step of a stepped clock, even if nothing can happen in it; otherwise as gn_sim_step. */
gn_status gni_sim_tick(gn_sim *sim, gn_error *error);

#endif
