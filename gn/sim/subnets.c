/* Sub-nets in place of places and transitions. Each is a run of its own, stepped by an extra source that is
 * served after the model's own. A token that enters one, the guest, stays held in its place while a proxy token goes
 * through the sub-net for it. */
#include "gn/sim/subnets.h"
#include "base/splitmix.h"
#include "gn/sim/motion.h"
#include "gn/sim/step.h"

#include <stdlib.h>

typedef struct gni_subnet_state {
    gn_sim *parent, *run; /* The run is made for the first guest. */
    const gni_subnet *model;
    GNI_ARRAY(gni_guest) arriving;
    size_t guests;
} gni_subnet_state;

static gni_source_state *source_of(const gn_sim *sim, gn_index index)
{
    return &sim->sources[sim->host.net->sources.count + index];
}

static double await_return(gn_sim *sim, gn_token *token, void *user)
{
    (void)user;
    gni_source_state *source = source_of(sim, token->place->model->subnet);
    gni_token_extra *extra = gni_token_extra_of(sim, token);
    if (extra == NULL || !GNI_PUSH(source->subnet->arriving, (gni_guest){token, token->arrival, ++extra->trips})) {
        gni_sim_out_of_memory(sim);
        return INFINITY;
    }
    source->subnet->guests += !gni_token_is_guest(token); /* One that has absorbed a newcomer starts afresh. */
    extra->proxies = 1;
    gni_source_make_due(sim, source);
    return INFINITY;
}

bool gni_subnet_runs_init(gn_sim *sim)
{
    static const gn_function spec = {.measure = await_return};
    static const gni_function wait_for_subnet = {.kind = GNI_CALLBACK, .role = GNI_ROLE_MEASURE, .spec = &spec};
    const gn_net *net = sim->host.net;
    for (gn_index i = 0; i < net->subnets.count; i++) {
        gni_source_state *source = source_of(sim, i);
        *source = (gni_source_state){.subnet = calloc(1, sizeof(gni_subnet_state)),
                                     .index = (uint32_t)(source - sim->sources)};
        if (source->subnet == NULL)
            return false;
        *source->subnet = (gni_subnet_state){.parent = sim, .model = &net->subnets.items[i]};
    }
    for (size_t i = 0; i < net->places.count; i++) {
        if (net->places.items[i].subnet != GN_NO_INDEX) {
            sim->places[i].delay = &wait_for_subnet;
            sim->places[i].flags |= GNI_PLACE_ENTERS_SUBNET;
        }
    }
    return true;
}

void gni_subnet_runs_release(gn_sim *sim)
{
    for (gn_index i = 0; sim->sources != NULL && i < sim->host.net->subnets.count; i++) {
        gni_subnet_state *subnet = source_of(sim, i)->subnet;
        if (subnet != NULL) {
            gn_sim_destroy(subnet->run);
            free(subnet->arriving.items);
        }
        free(subnet);
    }
}

/** NULL if that trip is over. */
static gn_token *travelling(gni_guest guest)
{
    gn_token *token = guest.token;
    bool is_there = token != NULL && gni_token_inside(token) && token->arrival == guest.arrival;
    return is_there && gni_token_is_guest(token) && token->extra->trips == guest.trip ? token : NULL;
}

/** Gives whether the token was still waiting: a function may have released it. */
static bool end_trip(gni_subnet_state *subnet, gn_token *token)
{
    token->extra->proxies = 0;
    subnet->guests--;
    return token->state == GNI_TOKEN_HELD;
}

void gni_subnet_guest_left(gn_sim *sim, gn_token *token)
{
    if (!gni_token_is_guest(token))
        return;
    gni_source_state *source = source_of(sim, token->place->model->subnet);
    end_trip(source->subnet, token);
    gni_source_make_due(sim, source);
}

static gni_guest guest_of(const gn_token *proxy)
{
    return proxy->extra != NULL ? proxy->extra->guest : (gni_guest){0};
}

static void stand_in_for(gn_sim *run, const gn_token *proxy, gni_guest guest)
{
    if (gni_token_extra_of(run, (gn_token *)proxy) != NULL)
        proxy->extra->guest = guest;
}

void gni_proxy_copied(gn_sim *sim, gn_token *copy, const gn_token *original)
{
    gn_token *token = travelling(guest_of(original));
    if (token == NULL)
        return;
    stand_in_for(sim, copy, guest_of(original));
    token->extra->proxies++;
}

static void send_back(gni_subnet_state *subnet, const gn_token *proxy, gn_token *guest)
{
    gn_sim *sim = subnet->parent;
    gni_chars_carry(subnet->run, proxy, sim, guest);
    gn_token_set(sim, guest, "exit", gn_text(sim, proxy->place->model->spec.id));
    gn_token_release(sim, guest);
}

/* A proxy's copies stand for its guest too, and the first to leave sends the guest back. A guest whose last proxy is
 * absorbed by another's shares that fate. */
static void watch_proxies(gn_sim *run, const gn_event *event, void *user)
{
    gni_subnet_state *subnet = user;
    if (event->kind != GN_EVENT_LEAVE && event->kind != GN_EVENT_MERGE)
        return;
    gn_token *token = travelling(guest_of(event->token));
    if (token == NULL)
        return;
    if (event->kind == GN_EVENT_LEAVE) {
        if (end_trip(subnet, token))
            send_back(subnet, event->token, token);
    } else if (travelling(guest_of(event->holder)) == NULL) {
        stand_in_for(run, event->holder, guest_of(event->token));
    } else if (--token->extra->proxies == 0 && end_trip(subnet, token)) {
        gn_token_remove(subnet->parent, token);
    }
}

static bool start_subnet(gni_subnet_state *subnet, uint32_t index)
{
    gn_sim *sim = subnet->parent;
    gn_sim_options options = sim->host.options;
    options.seed = gni_splitmix(options.seed, index);
    options.until = INFINITY;
    options.console.keep_going = NULL;
    gn_error error;
    if (gn_sim_create(subnet->model->net, &options, &subnet->run, &error) != GN_OK) {
        gni_sim_fail_with(sim, &error, subnet->model->owner);
        return false;
    }
    subnet->run->checks_invariants = sim->checks_invariants;
    gn_sim_observe(subnet->run, &(gn_observer){.on_event = watch_proxies, .user = subnet});
    return true;
}

static void hand_over(gni_subnet_state *subnet, gni_guest guest)
{
    gn_token *token = travelling(guest);
    if (token == NULL)
        return;
    if (token->state != GNI_TOKEN_HELD) {
        end_trip(subnet, token);
        return;
    }
    gn_token *proxy = gni_token_create(subnet->run, gn_token_id(subnet->parent, token));
    if (proxy == NULL)
        return;
    proxy->flags = 0; /* No script has seen it, so it can be recycled as soon as it leaves. */
    proxy->priority = token->priority;
    gni_chars_carry(subnet->parent, token, subnet->run, proxy);
    stand_in_for(subnet->run, proxy, guest);
    gni_token_admit(subnet->run, proxy, token->place->model->entry);
}

/** Gives the time of the sub-net's next step. A stepped parent takes in those within its tolerance. */
static double catch_up_subnet(gni_subnet_state *subnet)
{
    gn_sim *sim = subnet->parent;
    gni_time_grids_join(&sim->grid, &subnet->run->grid);
    double last = sim->host.now + (sim->clock.stepped ? GNI_STEP_TOLERANCE * sim->clock.step : 0);
    double reached, next = sim->host.now;
    do {
        gni_sim_catch_up(subnet->run, reached = next);
        next = gni_sim_next_time(subnet->run);
    } while (next > reached && next <= last);
    gni_time_grids_join(&sim->grid, &subnet->run->grid);
    return subnet->run->clock.stepped ? gn_sim_round_time(sim, next) : next;
}

void gni_subnet_serve(gn_sim *sim, gni_source_state *source)
{
    gni_subnet_state *subnet = source->subnet;
    source->next_tick = GNI_NEVER;
    if (subnet->run == NULL && !start_subnet(subnet, source->index))
        return;
    if (subnet->arriving.count > 0)
        catch_up_subnet(subnet);
    for (size_t i = 0; i < subnet->arriving.count && !gni_sim_failed(subnet->run); i++)
        hand_over(subnet, subnet->arriving.items[i]);
    subnet->arriving.count = 0;
    double next = catch_up_subnet(subnet);

    if (gni_sim_failed(subnet->run)) {
        gni_sim_fail_with(sim, &subnet->run->host.failure, subnet->model->owner);
    } else if (subnet->guests > 0) { /* Without guests it can wait, and catch up when the next one comes. */
        gni_tick due = gni_tick_of(&sim->clock, next);
        source->next_tick = due > sim->tick ? due : sim->tick + 1;
    }
}

void gni_subnet_review(gni_source_state *source)
{
    if (source->subnet != NULL && source->subnet->run->step > 0 && !gni_sim_has_work_ahead(source->subnet->run))
        source->due = source->next_tick = GNI_NEVER;
}

gn_sim *gn_sim_subnet(const gn_sim *sim, gn_index place)
{
    const gni_place_state *state = gni_place_state_at(sim, place);
    return state != NULL && state->model->subnet != GN_NO_INDEX ? source_of(sim, state->model->subnet)->subnet->run
                                                                : NULL;
}
