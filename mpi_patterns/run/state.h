/* The state of a schedule's run. The engine keeps the time and the order of events; here is what they act on. */
#ifndef MPI_PATTERNS_RUN_STATE_H
#define MPI_PATTERNS_RUN_STATE_H

#include "base/array.h"
#include "base/map.h"
#include "mpi_patterns/run/cost.h"

#include <gnet/gn/expert.h>

/* Of two places that have a token to move at the same time, the earlier goes first. */
typedef enum gnmpii_place {
    GNMPII_PENDING,    /* All that compete for a CPU, in the order of their tickets. */
    GNMPII_NETWORK,    /* Messages on their way to a NIC that takes them by itself. */
    GNMPII_OUTGOING,   /* Sends that finish when their NIC is through with them. */
    GNMPII_RENDEZVOUS, /* Sends whose transfer may not start yet. */
    GNMPII_POSTED,     /* This and the next three are exits. A receive stays until it has its message, */
    GNMPII_DELIVERED,  /* and a message until it has its receive. */
    GNMPII_SENT,
    GNMPII_COMPUTED,
    GNMPII_ROUTE, /* Messages with links still to take. It is last, since only a topology has it. */
    GNMPII_PLACES
} gnmpii_place;

/** What a token does next. The first three are an operation's kind. */
typedef enum gnmpii_stage {
    GNMPII_TO_SEND = GNMPI_SEND,
    GNMPII_TO_POST = GNMPI_RECV,
    GNMPII_TO_COMPUTE = GNMPI_CALC,
    GNMPII_TO_TRANSFER,
    GNMPII_TO_DEPART,
    GNMPII_TO_FINISH,
    GNMPII_TO_LAND, /* This and the rest are those of a message. */
    GNMPII_TO_HOP,
    GNMPII_TO_DELIVER,
    GNMPII_TO_RECEIVE,
} gnmpii_stage;

/** A token's payload. */
typedef struct gnmpii_payload {
    union {
        gn_token *behind; /* While it is in a queue. */
        double ready_at;  /* Of one that waits for its partner: when it became able to go on. */
        struct {          /* Of a message on its route. */
            topo_node node;
            uint32_t hops_left;
        };
    };
    gn_token *partner;  /* The receive, once it is matched. Before that, the next in its mailbox. */
    uint32_t op, rank;  /* A message has those of its send. */
    gnmpii_cause cause; /* Of the end of its hold, or of `ready_at`. */
    uint8_t stage;
    bool in_queue, matched;
    bool just_posted : 1; /* Its receiver is in the call that posts the receive. */
    bool stalled : 1;
    bool leads_backlog : 1, in_receiver_queue : 1; /* See backlog.h. */
    unsigned receiver_waits : 4;                   /* How often it has waited for its receiver outside a backlog. */
} gnmpii_payload;

/** A first-in, first-out list of tokens, as a ring that is held by its last. */
typedef struct gnmpii_queue {
    gn_token *last;
} gnmpii_queue;

typedef struct gnmpii_cpu {
    gnmpii_instant free;
    double work; /* Computation and overhead so far. */
    gnmpii_queue calcs;
} gnmpii_cpu;

typedef struct gnmpii_nic {
    gnmpii_instant tx, rx;
} gnmpii_nic;

/** The tokens that wait for one CPU and one NIC. */
typedef struct gnmpii_queues {
    gnmpii_queue sends, messages, transfers;
} gnmpii_queues;

/** A rank's receives that have no message, or its messages that have no receive. */
typedef struct gnmpii_mailbox {
    gn_token *last;                  /* Of a ring, oldest first, */
    struct gnmpii_mail_index *index; /* unless searches grew long and they were all moved here. */
} gnmpii_mailbox;

/** A rank has one for each pair of a CPU and a NIC. `cpu` is used only in those of NIC 0, `nic` in those of CPU 0, and
 *  the mailboxes in the first. With one of each, all that a rank needs is in two cache lines. */
typedef struct gnmpii_rank_state {
    gnmpii_cpu cpu;
    gnmpii_nic nic;
    gnmpii_queues queues;
    gnmpii_mailbox mailboxes[2]; /* Receives, then messages. */
    uint32_t unmatched;          /* Its receives that are not yet posted, and messages for it that are not matched. */
    uint32_t last_receive;       /* Where in its operations a message is likely to lead. */
} gnmpii_rank_state;

/** Operations of one rank that have just become ready. */
typedef struct gnmpii_batch {
    uint32_t *first, *end;
} gnmpii_batch;

struct gnmpi_run {
    gn_sim *sim;
    const gnmpii_op *ops;
    const gnmpii_edge *edges;
    size_t cpu_count, nic_count, states_per_rank;
    bool offloads;      /* The NICs move the bytes. */
    bool matches_early; /* A message is matched as it is sent, not as it is delivered. */
    bool posts_ahead;   /* A receive may be posted as soon as it is released. */
    bool chains_sends;  /* A send need not have a token before the one ahead of it starts. */
    bool awaits_starts; /* Some operation waits for another's start. */
    bool made_ready;    /* This step has made an operation ready for the next step of the same time. */
    gnmpii_instant now; /* With the cause of the token that is moving. */
    double tickets;

    gnmpii_rank_state *rank_states; /* By CPU, NIC and rank. */
    void *rank_state_memory;

    /* By operation: how many of its prerequisites are still to come. After that, the send chained to it, plus 1. */
    uint32_t *unmet;
    gnmpii_instant *ready; /* By operation: when the last came. NULL with one CPU, whose clock is never earlier. */
    gnmpii_batch batch[GNMPI_CALC + 1]; /* By kind. */
    bool has_batch;

    gnmpii_trail_entry *trail;
    uint32_t trail_count, compact_at;
    struct gnmpii_fabric *fabric; /* NULL without a topology. */
    ifs_meter *meter;
    gnmpi_observer observer;
    uint64_t messages, stalled_messages;

    const gnmpi_schedule *schedule;
    gnmpii_instant end; /* Once the run is summarised. */
    bool has_indexed_mail;
    GNI_ARRAY(struct gnmpii_backlog) backlogs;
    gni_map backlog_numbers;
    gn_net *net;
    gnmpii_cost_model costs;
    gn_error error; /* The first thing that went wrong, in the schedule's terms. */
    GNI_ARRAY(gnmpi_blockage) waits;
};

GNI_INLINE gnmpii_payload *gnmpii_payload_of(const gn_token *token)
{
    return GN_PAYLOAD(gnmpii_payload, token);
}

GNI_INLINE gnmpii_rank_state *gnmpii_rank_state_of(const gnmpi_run *run, size_t rank, size_t cpu, size_t nic)
{
    gnmpii_rank_state *first = &run->rank_states[rank];
    return GNI_LIKELY((cpu | nic) == 0) ? first : first + (cpu * run->nic_count + nic) * run->schedule->rank_count;
}

GNI_INLINE gnmpii_cpu *gnmpii_cpu_of(const gnmpi_run *run, size_t rank, const gnmpii_op *op)
{
    return &gnmpii_rank_state_of(run, rank, op->cpu, 0)->cpu;
}

GNI_INLINE gnmpii_nic *gnmpii_nic_of(const gnmpi_run *run, size_t rank, const gnmpii_op *op)
{
    return &gnmpii_rank_state_of(run, rank, 0, op->nic)->nic;
}

GNI_INLINE gnmpii_queues *gnmpii_queues_of(const gnmpi_run *run, size_t rank, const gnmpii_op *op)
{
    return &gnmpii_rank_state_of(run, rank, op->cpu, op->nic)->queues;
}

/** For a send or its message. */
GNI_INLINE const gnmpii_cost *gnmpii_cost_of(gnmpi_run *run, const gnmpii_payload *payload)
{
    return gnmpii_message_cost(&run->costs, &run->ops[payload->op], payload->op, payload->rank);
}

void gnmpii_abandon_for_memory(gnmpi_run *run);

#endif
