/* What functions and embedding programs may do to tokens. */
#include "gn/sim/motion.h"
#include "gn/sim/names.h"

GNI_HOT gn_token *gn_sim_draft_token(gn_sim *sim)
{
    gn_token *token = gni_token_alloc(sim);
    if (token == NULL)
        return NULL;
    token->priority = 0;
    token->number = 0;
    for (size_t cell = 0; cell < sim->pool.cell_count; cell++)
        token->cells[cell] = GNI_ABSENT;
    return token;
}

static gn_token *make_blank(gn_sim *sim, const void *payload)
{
    gn_token *token = gn_sim_draft_token(sim);
    size_t size = sim->host.net->spec.payload_size;
    if (token != NULL && payload != NULL)
        memcpy(gni_token_payload(sim, token), payload, size);
    else if (token != NULL && size > 0)
        memset(gni_token_payload(sim, token), 0, size);
    return token;
}

gn_token *gni_token_create(gn_sim *sim, const char *id)
{
    gn_token *token = make_blank(sim, NULL);
    if (token == NULL || (token->prefix = gni_name_create(sim, id)) == NULL)
        return NULL;
    token->flags = GNI_TOKEN_SHARED;
    return token;
}

gn_token *gni_token_draft(gn_sim *sim, const char *id, const gn_token *original)
{
    gni_note_flag(sim, GNI_HAD_EFFECT);
    gni_name *prefix = gni_name_find(sim, id);
    gn_token *token = prefix == NULL ? NULL : original != NULL ? gni_token_clone(sim, original) : make_blank(sim, NULL);
    if (token != NULL)
        gni_name_next(token, prefix);
    return token;
}

GNI_INLINE bool require_room(gn_sim *sim, const gni_place_state *place)
{
    if (place != NULL && place->count >= place->capacity)
        gni_sim_fail(sim, GN_ERR_RUN, "place '%s' is full", place->model->spec.id);
    return !gni_sim_failed(sim);
}

GNI_NOINLINE static void act_within_function(gn_sim *sim, const gni_function *function, gn_token *token)
{
    gni_probe *probe = &sim->host.probe;
    const gni_probe outer = *probe;
    gni_act(sim, function, token);
    probe->subject = outer.subject;
    probe->function = outer.function;
}

GNI_INLINE void insert(gn_sim *sim, gn_token *token, gni_place_state *place, const gni_function *function)
{
    gni_note_flag(sim, GNI_HAD_EFFECT);
    gni_token_enter(sim, token, place);
    gni_token_list_fresh(sim, token);
    if (function != NULL && !gni_sim_failed(sim))
        act_within_function(sim, function, token);
    gni_emit(sim, GN_EVENT_ENTER, token, place, NULL, true);
}

void gni_token_insert(gn_sim *sim, gn_token *token, gn_index place, bool run_function)
{
    gni_place_state *state = gni_place_state_at(sim, place);
    if (require_room(sim, state))
        insert(sim, token, state, run_function ? state->characteristic : NULL);
}

GNI_INLINE void name_after_place(gn_sim *sim, gn_token *token, gni_place_state *place)
{
    if (sim->host.net->spec.name_token == NULL &&
        (place->prefix != NULL || (place->prefix = gni_name_find(sim, place->model->spec.id)) != NULL))
        gni_name_next(token, place->prefix);
}

gn_token *gn_sim_add_token(gn_sim *sim, gn_index place, const char *id, const void *payload)
{
    gni_place_state *state = gni_place_state_at(sim, place);
    if (!require_room(sim, state))
        return NULL;
    gni_name *prefix = id != NULL ? gni_name_find(sim, id) : NULL;
    gn_token *token = make_blank(sim, payload);
    if (token == NULL)
        return NULL;
    if (prefix != NULL)
        gni_name_next(token, prefix);
    else
        name_after_place(sim, token, state);
    insert(sim, token, state, NULL);
    return token;
}

GNI_HOT void gn_token_enter(gn_sim *sim, gn_token *draft, gn_index place, double priority, double until)
{
    gni_place_state *state = gni_place_state_at(sim, place);
    if (GNI_UNLIKELY(isunordered(priority, until)))
        gni_sim_fail(sim, GN_ERR_RUN, "a priority or the end of a hold is not a number");
    if (!require_room(sim, state))
        return;
    gni_note_flag(sim, GNI_HAD_EFFECT);
    draft->priority = priority;
    name_after_place(sim, draft, state);
    gni_token_enter(sim, draft, state);
    gni_token_hold_to(sim, draft, gni_tick_of(&sim->clock, until), until);
    if (draft->state == GNI_TOKEN_FRESH)
        gni_token_list_fresh(sim, draft);
    gni_emit(sim, GN_EVENT_ENTER, draft, state, NULL, true);
}

void gni_token_relocate(gn_sim *sim, gn_token *token, gn_index place)
{
    gni_place_state *from = token->place, *state = gni_place_state_at(sim, place);
    gni_note_flag(sim, GNI_HAD_EFFECT);
    if (!gni_token_inside(token))
        gni_sim_fail(sim, GN_ERR_RUN, "a token that is not in the net cannot be moved");
    if (gni_sim_failed(sim) || (state != from && !require_room(sim, state)))
        return;
    gni_token_withdraw(sim, token);
    gni_place_will_lose_out_of_turn(sim, from);
    gni_token_remove_from_place(sim, token, from);
    gni_token_add_to_place(sim, token, state);
    gni_token_list_fresh(sim, token);
    sim->moves++;
    gni_emit(sim, GN_EVENT_MOVE, token, state, from, false);
    gni_emit(sim, GN_EVENT_MOVE, token, state, from, true);
}

void gn_token_remove(gn_sim *sim, gn_token *token)
{
    gni_note_flag(sim, GNI_HAD_EFFECT);
    if (gni_token_inside(token))
        gni_token_expel(sim, token);
}

GNI_INLINE bool require_number(gn_sim *sim, double number, const char *what)
{
    gni_note_flag(sim, GNI_HAD_EFFECT);
    if (GNI_UNLIKELY(isnan(number)))
        gni_sim_fail(sim, GN_ERR_RUN, "%s is not a number", what);
    return !isnan(number);
}

/* A token is often held as soon as it is made, and need then not be looked at in the next step. */
GNI_INLINE void unlist_if_held(gn_sim *sim, const gn_token *token)
{
    if (token->state == GNI_TOKEN_HELD && sim->fresh.count > 0 && sim->fresh.items[sim->fresh.count - 1] == token)
        sim->fresh.count--;
}

void gn_token_hold(gn_sim *sim, gn_token *token, double duration)
{
    if (require_number(sim, duration, "the length of a hold"))
        gni_token_hold_for(sim, token, duration);
    unlist_if_held(sim, token);
}

void gn_token_hold_until(gn_sim *sim, gn_token *token, double time)
{
    if (require_number(sim, time, "the end of a hold"))
        gni_token_hold_to(sim, token, gni_tick_of(&sim->clock, time), time);
    unlist_if_held(sim, token);
}

void gn_token_release(gn_sim *sim, gn_token *token)
{
    gn_token_hold(sim, token, 0);
}

double gn_token_priority(const gn_sim *sim, const gn_token *token)
{
    gni_note_token_read(sim, token, &token->priority);
    return token->priority;
}

GNI_NOINLINE static void reorder(gn_sim *sim, gn_token *token, double priority)
{
    bool ready = token->state >= GNI_TOKEN_QUEUED;
    if (ready)
        gni_token_unqueue(sim, token);
    token->priority = priority;
    if (ready)
        gni_token_requeue(sim, token);
    gni_note_token_write(sim, token, &token->priority);
}

GNI_HOT void gn_token_set_priority(gn_sim *sim, gn_token *token, double priority)
{
    if (!require_number(sim, priority, "a priority") || priority == token->priority)
        return;
    if (GNI_LIKELY(token->state < GNI_TOKEN_QUEUED && !(token->flags & GNI_TOKEN_WATCHED)))
        token->priority = priority;
    else
        reorder(sim, token, priority);
}

GNI_HOT void *gn_token_payload(const gn_sim *sim, const gn_token *token)
{
    /* A C predicate is always taken to have read its own token. */
    if (GNI_UNLIKELY(sim->host.probe.recording) && token != sim->host.probe.subject)
        gni_note_token_read(sim, token, token);
    return gni_token_payload(sim, token);
}

void gn_token_touch(gn_sim *sim, gn_token *token)
{
    gni_note_token_write(sim, token, token);
}

gn_value gn_text(gn_sim *sim, const char *text)
{
    const gni_string *string = gni_string_create(&sim->host.heap, text, strlen(text));
    return string != NULL ? gni_pointer(GNI_TAG_STRING, string) : gn_none();
}

gn_value gn_vector(gn_sim *sim, const gn_value *items, size_t count)
{
    gni_array *array = gni_array_create(&sim->host.heap, count);
    if (array == NULL)
        return gn_none();
    for (; array->count < count; array->count++)
        array->items[array->count] = items[array->count];
    return gni_pointer(GNI_TAG_ARRAY, array);
}
