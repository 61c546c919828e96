/* An operation does all its bookkeeping as it starts: it moves its resources' clocks to where it will leave them, and
 * releases its dependants, which then wait for those clocks. That is LogGOPSim's order, and ties depend on it. */
#include "mpi_patterns/run/steps.h"

#include "base/error.h"
#include "mpi_patterns/run/backlog.h"
#include "mpi_patterns/run/dispatch.h"
#include "mpi_patterns/run/hops.h"
#include "mpi_patterns/run/mailbox.h"
#include "mpi_patterns/run/step.h"

#include <math.h>

GNI_INLINE gnmpii_instant ready_instant(const gnmpii_payload *payload)
{
    return (gnmpii_instant){payload->ready_at, payload->cause};
}

GNI_INLINE gnmpii_instant pay_overhead(gnmpii_cpu *cpu, step of, gnmpii_span span)
{
    cpu->work += gnmpii_span_length(GNMPII_SENDING, of.cost) * of.cost->stretch;
    return cpu->free = after(of, span);
}

static GNI_COLD void stay_in_library(gnmpi_run *run, const gnmpii_payload *payload, gnmpii_cpu *cpu)
{
    const gnmpii_op *op = &run->ops[payload->op];
    gnmpii_cost cost = gnmpii_calc_cost(&run->costs, op, payload->op);
    pay_overhead(cpu, begin_step(run, run->now, payload->op, &cost), GNMPII_CALLING);
    if (op->purpose == GNMPII_UNKNOWN_WORK)
        record(run, &(ifs_activity){payload->rank, IFS_COMMUNICATE, run->now.time, 0, op->amount}, payload->op);
}

void gnmpii_reach_computed(gnmpi_run *run, gn_token *token)
{
    gnmpii_payload *payload = gnmpii_payload_of(token);
    const gnmpii_op *op = &run->ops[payload->op];
    gnmpii_cpu *cpu = gnmpii_cpu_of(run, payload->rank, op);
    cpu->free = run->now;
    if (GNI_UNLIKELY(op->purpose != GNMPII_OWN_WORK)) {
        stay_in_library(run, payload, cpu);
    } else if (op->amount > 0) {
        gnmpii_cost cost = gnmpii_calc_cost(&run->costs, op, payload->op);
        double actual = cost.work * cost.stretch;
        cpu->free = after(begin_step(run, run->now, payload->op, &cost), GNMPII_COMPUTING);
        cpu->work += actual;
        record(run, &(ifs_activity){payload->rank, IFS_COMPUTE, run->now.time, cost.work, actual}, payload->op);
    }
    gnmpii_leave_queue(run, &cpu->calcs, payload, cpu->free);
    gnmpii_start(run, payload->op);
    gnmpii_finish(run, payload->op, cpu->free);
    gnmpii_release(run, payload->rank);
    gn_token_remove(run->sim, token);
}

/* Matching */

/* The run goes on, so that a trace is whole, and fails at its end. */
static GNI_COLD void refuse_truncation(gnmpi_run *run, const gnmpii_payload *message, const gnmpii_payload *receive)
{
    gn_origin sent_at = gnmpi_schedule_source(run->schedule, message->op).origin;
    char line[32] = "";
    if (sent_at.line > 0)
        snprintf(line, sizeof line, ", line %d", sent_at.line);
    gni_fail_at(&run->error, GN_ERR_MODEL, gnmpi_schedule_source(run->schedule, receive->op).origin,
                "a message is truncated: rank %u's receive (%s) is smaller than what rank %u sends (%s%s)",
                receive->rank, gnmpi_schedule_describe(run->schedule, receive->op).text, message->rank,
                gnmpi_schedule_describe(run->schedule, message->op).text, line);
}

GNI_INLINE void pair(gnmpi_run *run, gnmpii_payload *message, gn_token *receive)
{
    const gnmpii_payload *receiver = gnmpii_payload_of(receive);
    double room = run->ops[receiver->op].amount;
    if (GNI_UNLIKELY(run->ops[message->op].amount > room && room >= 0 && run->error.status == GN_OK))
        refuse_truncation(run, message, receiver);
    gnmpii_rank_state_of(run, receiver->rank, 0, 0)->unmatched--;
    message->matched = true;
    message->partner = receive;
}

GNI_INLINE void seek_receive(gnmpi_run *run, gn_token *message)
{
    gn_token *receive = gnmpii_match_message(run, message);
    if (receive != NULL)
        pair(run, gnmpii_payload_of(message), receive);
}

/* Sending */

/* A message's first byte leaves. */
GNI_INLINE void depart(gnmpi_run *run, const gnmpii_payload *send, const gnmpii_cost *cost, double time)
{
    int to = run->ops[send->op].peer;
    step departure = {time, send->op, .cost = cost};
    if (run->offloads)
        communicate(run, departure, send->rank, time, cost->byte_gap);
    if (!gnmpii_is_routed(run, send))
        communicate(run, departure, (uint32_t)to, time, cost->latency);
    run->messages++;
    if (GNI_UNLIKELY(run->observer.on_departure != NULL))
        run->observer.on_departure(send->op, (int)send->rank, to, time, run->observer.user);
}

/* Makes the message's token. `send` may bring a receive that it has matched already. */
GNI_INLINE void launch(gnmpi_run *run, const gnmpii_payload *send, gnmpii_instant departure, gnmpii_instant arrival)
{
    int to = run->ops[send->op].peer;
    bool routed = gnmpii_is_routed(run, send);
    gnmpii_stage stage = routed ? GNMPII_TO_HOP : run->offloads ? GNMPII_TO_LAND : GNMPII_TO_DELIVER;
    gnmpii_place place = routed ? GNMPII_ROUTE : run->offloads ? GNMPII_NETWORK : GNMPII_PENDING;
    gn_token *message = gnmpii_draft(run, send->op, send->rank, stage);
    if (message == NULL)
        return;
    if (routed)
        gnmpii_plan_route(run, gnmpii_payload_of(message));
    gnmpii_enter(run, message, place, gnmpii_take_ticket(run), routed ? departure : arrival);
    if (send->matched) {
        gnmpii_payload_of(message)->matched = true;
        gnmpii_payload_of(message)->partner = send->partner;
        return;
    }
    gnmpii_rank_state_of(run, to, 0, 0)->unmatched++;
    if (run->matches_early)
        seek_receive(run, message);
}

/* The CPU drives the NIC, so it waited for both. A rendezvous send finishes when its message is received. */
static void send_by_cpu(gnmpi_run *run, gn_token *token)
{
    const gnmpii_payload *send = gnmpii_payload_of(token);
    const gnmpii_op *op = &run->ops[send->op];
    step call = begin_step(run, run->now, send->op, gnmpii_cost_of(run, send));
    gnmpii_instant end = pay_overhead(gnmpii_cpu_of(run, send->rank, op), call, GNMPII_SENDING);
    gnmpii_instant tx = gnmpii_nic_of(run, send->rank, op)->tx = after(call, GNMPII_SENDER_GAP);
    communicate(run, call, send->rank, call.time, gnmpii_span_length(GNMPII_PULLING, call.cost));
    gnmpii_leave_sends(run, token, gnmpii_later(end, tx));
    depart(run, send, call.cost, after(call, GNMPII_CALLING).time);
    launch(run, send, after(call, GNMPII_CALLING), after(call, GNMPII_ARRIVING));
    gnmpii_start(run, send->op);
    if (!call.cost->rendezvous)
        gnmpii_finish(run, send->op, end);
}

/* The CPU's part of a send whose bytes the NIC moves. */
static step call_nic(gnmpi_run *run, gn_token *token)
{
    const gnmpii_payload *send = gnmpii_payload_of(token);
    const gnmpii_op *op = &run->ops[send->op];
    step call = begin_step(run, run->now, send->op, gnmpii_cost_of(run, send));
    gnmpii_instant end = pay_overhead(gnmpii_cpu_of(run, send->rank, op), call, GNMPII_SENDING);
    communicate(run, call, send->rank, call.time, gnmpii_span_length(GNMPII_SENDING, call.cost));
    gnmpii_leave_sends(run, token, end);
    gnmpii_start(run, send->op);
    return call;
}

/* The NIC's part, which begins once it has sent all that it was given before. */
static step inject(gnmpi_run *run, const gnmpii_payload *send, gnmpii_instant ready, const gnmpii_cost *cost)
{
    gnmpii_nic *nic = gnmpii_nic_of(run, send->rank, &run->ops[send->op]);
    gnmpii_instant turn = gnmpii_later(ready, nic->tx);
    step departure = begin_step(run, turn, send->op, cost);
    nic->tx = after(departure, GNMPII_SENDER_GAP);
    launch(run, send, turn, after(departure, GNMPII_FLYING));
    return departure;
}

/* The NIC takes the message before the CPU is through with it. */
static void send_at_once(gnmpi_run *run, gn_token *token)
{
    const gnmpii_payload *send = gnmpii_payload_of(token);
    step call = call_nic(run, token);
    depart(run, send, call.cost, inject(run, send, after(call, GNMPII_CALLING), call.cost).time);
    gnmpii_finish(run, send->op, after(call, GNMPII_SENDING));
}

/* The NIC is behind. The message departs, and the send finishes, when it gets its turn. */
static void send_in_turn(gnmpi_run *run, gn_token *token)
{
    gnmpii_payload *send = gnmpii_payload_of(token);
    step call = call_nic(run, token);
    gnmpii_instant turn = gnmpii_nic_of(run, send->rank, &run->ops[send->op])->tx;
    inject(run, send, turn, call.cost);
    gnmpii_hold_until(run, token, turn);
    send->stage = GNMPII_TO_DEPART;
    gnmpii_release(run, send->rank);
}

bool gnmpii_nic_holds_up(gnmpi_run *run, const gnmpii_payload *send, double now)
{
    step call = {now, .cost = gnmpii_cost_of(run, send)};
    return gnmpii_nic_of(run, send->rank, &run->ops[send->op])->tx.time > after(call, GNMPII_SENDING).time;
}

/* A send finishes now, well after its call. Its rank is not done before that. */
static void finish_late(gnmpi_run *run, const gnmpii_payload *send, gnmpii_cpu *cpu)
{
    cpu->free = gnmpii_later(cpu->free, run->now);
    gnmpii_finish(run, send->op, run->now);
}

void gnmpii_reach_sent(gnmpi_run *run, gn_token *token)
{
    gnmpii_payload *send = gnmpii_payload_of(token);
    if (send->stage == GNMPII_TO_DEPART)
        depart(run, send, gnmpii_cost_of(run, send), run->now.time);
    if (!run->offloads)
        send_by_cpu(run, token);
    else if (send->stage == GNMPII_TO_SEND)
        send_at_once(run, token);
    else
        finish_late(run, send, gnmpii_cpu_of(run, send->rank, &run->ops[send->op]));
    gnmpii_release(run, send->rank);
    gn_token_remove(run->sim, token);
}

/* Rendezvous transfers by the NIC */

/* When a CPU's present computation ends, or time 0 if it is doing anything else. */
static gnmpii_instant computing_until(const gnmpi_run *run, const gnmpii_payload *payload)
{
    gnmpii_instant free = gnmpii_cpu_of(run, payload->rank, &run->ops[payload->op])->free;
    return gnmpii_span_of(free.cause) == GNMPII_COMPUTING ? free : (gnmpii_instant){0};
}

static gnmpii_instant sender_ready(const gnmpi_run *run, const gnmpii_payload *send)
{
    return gnmpii_later(gnmpii_nic_of(run, send->rank, &run->ops[send->op])->tx, computing_until(run, send));
}

bool gnmpii_may_transfer(const gnmpi_run *run, const gnmpii_payload *send, double now)
{
    /* While operations are still becoming ready at this time, either rank may be about to compute. */
    return !run->made_ready && sender_ready(run, send).time <= now &&
           (send->just_posted || computing_until(run, gnmpii_payload_of(send->partner)).time <= now);
}

static void leave_transfers(gnmpi_run *run, gnmpii_payload *send)
{
    gnmpii_leave_queue(run, &gnmpii_queues_of(run, send->rank, &run->ops[send->op])->transfers, send,
                       gnmpii_later(run->now, sender_ready(run, send)));
}

static void count_stall(gnmpi_run *run, gnmpii_payload *send)
{
    run->stalled_messages += !send->stalled;
    send->stalled = true;
}

static void put_off_transfer(gnmpi_run *run, gn_token *token)
{
    gnmpii_payload *send = gnmpii_payload_of(token);
    gnmpii_instant sender = sender_ready(run, send), receiver = computing_until(run, gnmpii_payload_of(send->partner));
    if (send->in_receiver_queue && receiver.time > run->now.time) {
        gnmpii_hold_until(run, token, receiver);
        return;
    }
    if (send->in_receiver_queue)
        gnmpii_leave_receiver_queue(run, send);
    bool sender_holds_up = sender.time > run->now.time;
    send->just_posted = false;
    if (!sender_holds_up || computing_until(run, send).time > run->now.time)
        count_stall(run, send);
    if (sender_holds_up) {
        gnmpii_wait_in_queue(run, &gnmpii_queues_of(run, send->rank, &run->ops[send->op])->transfers, token, sender);
        return;
    }
    leave_transfers(run, send);
    if (send->receiver_waits == GNMPII_WAITS_BEFORE_BACKLOG) {
        gnmpii_join_backlog(run, token, receiver);
        return;
    }
    send->receiver_waits++;
    gnmpii_hold_until(run, token, receiver);
}

static void announce(gnmpi_run *run, gn_token *token)
{
    gnmpii_payload *send = gnmpii_payload_of(token);
    gnmpii_instant ready = after(call_nic(run, token), GNMPII_CALLING);
    send->stage = GNMPII_TO_TRANSFER;
    send->ready_at = ready.time;
    gnmpii_rank_state_of(run, run->ops[send->op].peer, 0, 0)->unmatched++;
    seek_receive(run, token);
    gnmpii_hold_until(run, token,
                      send->matched ? gnmpii_later(ready, ready_instant(gnmpii_payload_of(send->partner)))
                                    : (gnmpii_instant){INFINITY, ready.cause});
    gnmpii_release(run, send->rank);
}

void gnmpii_reach_rendezvous(gnmpi_run *run, gn_token *token)
{
    if (gnmpii_payload_of(token)->stage == GNMPII_TO_SEND)
        announce(run, token);
    else if (!run->made_ready)
        put_off_transfer(run, token);
}

void gnmpii_reach_outgoing(gnmpi_run *run, gn_token *token)
{
    gnmpii_payload *send = gnmpii_payload_of(token);
    if (send->stage == GNMPII_TO_SEND) {
        send_in_turn(run, token);
        return;
    }
    if (send->in_receiver_queue)
        gnmpii_leave_receiver_queue(run, send);
    if (send->leads_backlog)
        gnmpii_leave_backlog(run, token);
    step departure = inject(run, send, run->now, gnmpii_cost_of(run, send));
    depart(run, send, departure.cost, departure.time);
    gnmpii_hold_until(run, token, after(departure, GNMPII_INJECTING));
    if (send->stalled && send->in_queue)
        count_stall(run, gnmpii_payload_of(send->behind));
    leave_transfers(run, send);
    send->stage = GNMPII_TO_FINISH;
}

/* Receiving */

/* The first byte reaches a NIC that takes messages by itself, one after another. */
static void land(gnmpi_run *run, gn_token *token)
{
    gnmpii_payload *message = gnmpii_payload_of(token);
    const gnmpii_op *op = &run->ops[message->op];
    gnmpii_nic *nic = gnmpii_nic_of(run, (size_t)op->peer, op);
    step intake = begin_step(run, gnmpii_later(run->now, nic->rx), message->op, gnmpii_cost_of(run, message));
    nic->rx = after(intake, GNMPII_RECEIVER_GAP);
    communicate(run, intake, (uint32_t)op->peer, intake.time, intake.cost->byte_gap);
    message->stage = GNMPII_TO_DELIVER;
    gnmpii_hold_until(run, token, after(intake, GNMPII_STREAMING));
}

void gnmpii_reach_pending(gnmpi_run *run, gn_token *token)
{
    if (gnmpii_payload_of(token)->stage == GNMPII_TO_LAND)
        land(run, token);
    else if (GNI_UNLIKELY(gnmpii_payload_of(token)->stage == GNMPII_TO_HOP))
        gnmpii_reach_route(run, token);
    else
        gnmpii_wait_for_resources(run, token);
}

/* As in LogGOPSim, it is the CPU number of the operation that is `moving` which is held up on the sender's side. */
static GNI_NOINLINE void free_sender(gnmpi_run *run, const gnmpii_payload *message, const gnmpii_payload *moving)
{
    finish_late(run, message, gnmpii_cpu_of(run, message->rank, &run->ops[moving->op]));
    if (message->rank != (uint32_t)run->ops[message->op].peer)
        gnmpii_release(run, message->rank);
}

/* A delivered message has its receive. Ranks take their tickets in rising order. */
GNI_INLINE void complete(gnmpi_run *run, gn_token *token, const gnmpii_payload *moving)
{
    const gnmpii_payload *message = gnmpii_payload_of(token), *receive = gnmpii_payload_of(message->partner);
    gnmpii_instant end = gnmpii_later(ready_instant(message), run->now);
    bool frees_sender = !run->offloads && gnmpii_cost_of(run, message)->rendezvous;
    if (frees_sender && message->rank < receive->rank)
        free_sender(run, message, moving);
    if (moving == receive)
        gnmpii_start(run, receive->op);
    if (frees_sender && message->rank == receive->rank)
        free_sender(run, message, moving);
    gnmpii_finish(run, receive->op, end);
    gnmpii_release(run, receive->rank);
    if (frees_sender && message->rank > receive->rank)
        free_sender(run, message, moving);
    if (GNI_UNLIKELY(run->observer.on_receipt != NULL))
        run->observer.on_receipt(message->op, receive->op, end.time, run->observer.user);
    gn_token_remove(run->sim, message->partner);
    gn_token_remove(run->sim, token);
}

void gnmpii_reach_delivered(gnmpi_run *run, gn_token *token)
{
    gnmpii_payload *message = gnmpii_payload_of(token);
    const gnmpii_op *op = &run->ops[message->op];
    uint32_t rank = (uint32_t)op->peer;
    step intake = begin_step(run, run->now, message->op, gnmpii_cost_of(run, message));
    gnmpii_instant end, free;
    if (run->offloads) {
        free = end = pay_overhead(gnmpii_cpu_of(run, rank, op), intake, GNMPII_RECEIVING);
        communicate(run, intake, rank, intake.time, gnmpii_span_length(GNMPII_RECEIVING, intake.cost));
    } else {
        end = pay_overhead(gnmpii_cpu_of(run, rank, op), intake, GNMPII_PULLING);
        free = gnmpii_later(end, gnmpii_nic_of(run, rank, op)->rx = after(intake, GNMPII_RECEIVER_GAP));
        communicate(run, intake, rank, intake.time, gnmpii_span_length(GNMPII_PULLING, intake.cost));
    }
    gnmpii_leave_queue(run, &gnmpii_queues_of(run, rank, op)->messages, message, free);
    message->stage = GNMPII_TO_RECEIVE;
    message->ready_at = end.time;
    message->cause = end.cause;
    if (!run->matches_early)
        seek_receive(run, token);
    if (message->matched)
        complete(run, token, message);
    else
        gn_token_hold(run->sim, token, INFINITY);
}

void gnmpii_reach_posted(gnmpi_run *run, gn_token *token)
{
    const gnmpii_payload *receive = gnmpii_payload_of(token);
    gnmpii_rank_state_of(run, receive->rank, 0, 0)->unmatched--;
    gn_token *found = gnmpii_match_receive(run, token);
    if (found != NULL) {
        gnmpii_payload *message = gnmpii_payload_of(found);
        pair(run, message, token);
        if (message->stage == GNMPII_TO_RECEIVE) {
            complete(run, found, receive);
            return;
        }
        if (message->stage == GNMPII_TO_TRANSFER) {
            message->just_posted = message->ready_at <= run->now.time;
            gnmpii_hold_until(run, found, gnmpii_later(run->now, ready_instant(message)));
        }
    }
    gn_token_hold(run->sim, token, INFINITY);
    gnmpii_start(run, receive->op);
    gnmpii_release(run, receive->rank);
}
