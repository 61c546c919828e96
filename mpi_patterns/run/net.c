/* One transition serves all ranks. Its index matrix, with each row's outputs in the order in which they are tried:
 *
 *   pending     -> delivered (a message), sent, posted (a receive), computed, rendezvous (a large send),
 *                  outgoing (a send whose NIC is behind), and otherwise pending (its CPU or NIC is busy)
 *   network     -> pending
 *   rendezvous  -> rendezvous (a rank is computing), and otherwise outgoing
 *   outgoing    -> sent
 *   route       -> route (it has several links to go), and otherwise network, taking the last link as it does
 *
 * Where the CPU moves the bytes, `route` leads to `pending`, no other row but the first is used, and every send goes
 * straight to `sent`. Only a machine with a topology has `route`. A token that is through is removed from its exit at
 * once, while it is still in the cache. */
#include "mpi_patterns/run/net.h"

#include "mpi_patterns/run/dispatch.h"
#include "mpi_patterns/run/hops.h"
#include "mpi_patterns/run/prefetch.h"
#include "mpi_patterns/run/steps.h"

static const char *const place_ids[GNMPII_PLACES] = {"pending",   "network", "outgoing", "rendezvous", "posted",
                                                     "delivered", "sent",    "computed", "route"};

/* The engine's callbacks have the form (sim, token, user), and this supplies it. */
#define ARRIVAL(place)                                                                                                 \
    static void at_##place(gn_sim *sim, gn_token *token, void *user)                                                   \
    {                                                                                                                  \
        (void)user;                                                                                                    \
        gnmpii_reach_##place(take_turn(sim, token), token);                                                            \
    }

GNI_INLINE gnmpi_run *take_turn(gn_sim *sim, const gn_token *token)
{
    gnmpi_run *run = gn_sim_user(sim);
    run->now = (gnmpii_instant){gn_sim_time(sim), gnmpii_payload_of(token)->cause};
    ifs_meter_advance(run->meter, run->now.time);
    return run;
}

static gn_index route_pending(gn_sim *sim, gn_token *token, void *user)
{
    (void)user;
    gnmpi_run *run = gn_sim_user(sim);
    const gnmpii_payload *payload = gnmpii_payload_of(token);
    if (payload->stage == GNMPII_TO_POST)
        return GNMPII_POSTED;
    double now = gn_sim_time(sim);
    if (gnmpii_resources_free(run, payload, payload->stage).time > now)
        return GNMPII_PENDING;
    if (payload->stage != GNMPII_TO_SEND)
        return payload->stage == GNMPII_TO_DELIVER ? GNMPII_DELIVERED : GNMPII_COMPUTED;
    if (!run->offloads)
        return GNMPII_SENT;
    if (gnmpii_cost_of(run, payload)->rendezvous)
        return GNMPII_RENDEZVOUS;
    return gnmpii_nic_holds_up(run, payload, now) ? GNMPII_OUTGOING : GNMPII_SENT;
}

static bool lacks_progress(gn_sim *sim, gn_token *token, void *user)
{
    (void)user;
    return !gnmpii_may_transfer(gn_sim_user(sim), gnmpii_payload_of(token), gn_sim_time(sim));
}

static bool has_several_hops(gn_sim *sim, gn_token *token, void *user)
{
    (void)sim, (void)user;
    return gnmpii_payload_of(token)->hops_left > 1;
}

ARRIVAL(pending)
ARRIVAL(outgoing)
ARRIVAL(rendezvous)
ARRIVAL(posted)
ARRIVAL(delivered)
ARRIVAL(sent)
ARRIVAL(computed)
ARRIVAL(route)

static void start(gn_sim *sim, gn_token *token, void *user)
{
    (void)token, (void)user;
    gnmpii_release_roots(gn_sim_user(sim));
}

static void settle(gn_sim *sim, gn_token *token, void *user)
{
    (void)token, (void)user;
    ((gnmpi_run *)gn_sim_user(sim))->made_ready = false;
}

/* Such as "r3#7 send to 1", for the seventh operation of rank 3. */
static int name_token(const gn_sim *sim, const gn_token *token, char *buffer, size_t size)
{
    const gnmpi_run *run = gn_sim_user(sim);
    const gnmpii_payload *payload = gnmpii_payload_of(token);
    const gnmpii_op *op = &run->ops[payload->op];
    uint32_t number = payload->op - run->schedule->first_op[payload->rank] + 1;
    if (op->kind == GNMPI_CALC || op->peer == GNMPI_ANY_SOURCE)
        return snprintf(buffer, size, "r%u#%u %s", payload->rank, number,
                        op->kind == GNMPI_CALC ? "calc" : "recv from any");
    const char *what = op->kind == GNMPI_RECV             ? "recv from"
                       : payload->stage >= GNMPII_TO_LAND ? "message to"
                                                          : "send to";
    return snprintf(buffer, size, "r%u#%u %s %d", payload->rank, number, what, op->peer);
}

static void add_places(gn_builder *builder, bool routes)
{
    void (*const arrivals[GNMPII_PLACES])(gn_sim *, gn_token *, void *) = {
        at_pending, routes ? at_route : NULL, at_outgoing, at_rendezvous, at_posted, at_delivered, at_sent, at_computed,
        at_route};
    for (int place = 0; place < (routes ? GNMPII_PLACES : GNMPII_ROUTE); place++) {
        gn_place_spec spec = gn_place_defaults(place_ids[place]);
        spec.characteristic.act = arrivals[place];
        gn_builder_add_place(builder, &spec);
    }
}

static void add_transition(gn_builder *builder, gnmpi_progress progress, bool routes)
{
    static const gn_port inputs[] = {
        {.place = "pending"}, {.place = "network"}, {.place = "outgoing"}, {.place = "rendezvous"}, {.place = "route"}};
    static const gn_port outputs[] = {{.place = "route"},      {.place = "network"},  {.place = "delivered"},
                                      {.place = "sent"},       {.place = "posted"},   {.place = "computed"},
                                      {.place = "rendezvous"}, {.place = "outgoing"}, {.place = "pending"}};
    enum { FOR_CPU = 5, FOR_OFFLOAD = 10, FOR_IN_CALL = 11, FOR_ROUTES = 2 };
    gn_arc_spec arcs[FOR_IN_CALL + FOR_ROUTES] = {
        {"pending", "delivered", .predicate.route = route_pending},
        {"pending", "sent", .predicate.route = route_pending},
        {"pending", "posted", .predicate.route = route_pending},
        {"pending", "computed", .predicate.route = route_pending},
        {"pending", "pending", .predicate.route = route_pending},
        [FOR_CPU] = {"pending", "rendezvous", .predicate.route = route_pending},
        {"pending", "outgoing", .predicate.route = route_pending},
        {"network", .output = "pending"},
        {"rendezvous", .output = "outgoing"},
        {"outgoing", .output = "sent"},
        [FOR_OFFLOAD] = {"rendezvous", "rendezvous", .predicate.test = lacks_progress},
    };
    gn_transition_spec spec = gn_transition_defaults("progress");
    spec.moves_all = true;
    spec.inputs = inputs;
    spec.input_count = GNI_LENGTH(inputs) - !routes;
    spec.outputs = routes ? outputs : outputs + FOR_ROUTES;
    spec.output_count = (size_t)(outputs + GNI_LENGTH(outputs) - spec.outputs);
    spec.arcs = arcs;
    spec.arc_count = progress == GNMPI_CPU ? FOR_CPU : progress == GNMPI_OFFLOAD ? FOR_OFFLOAD : FOR_IN_CALL;
    if (routes) {
        arcs[spec.arc_count++] = (gn_arc_spec){"route", "route", .predicate.test = has_several_hops};
        arcs[spec.arc_count++] = (gn_arc_spec){"route", .output = progress == GNMPI_CPU ? "pending" : "network"};
    }
    gn_builder_add_transition(builder, &spec);
}

gn_status gnmpii_build_net(gnmpi_progress progress, bool routes, gn_net **out, gn_error *error)
{
    gn_net_spec spec = gn_net_defaults("mpi");
    spec.clock = GN_CLOCK_EVENT;
    spec.payload_size = sizeof(gnmpii_payload);
    spec.name_token = name_token;
    spec.foresee = routes ? gnmpii_prefetch_with_routes : gnmpii_prefetch;
    spec.on_start.act = start;
    spec.on_step.act = progress == GNMPI_IN_CALL ? settle : NULL;
    gn_builder *builder = gn_builder_create(&spec);
    add_places(builder, routes);
    add_transition(builder, progress, routes);
    return gn_builder_finish(builder, NULL, out, error);
}
