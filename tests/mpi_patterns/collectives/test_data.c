/* Carries data through every algorithm, in orders that respect nothing but the schedule's edges and MPI's matching. */
#include "mpi_patterns/collectives/catalogue.h"
#include "tests/harness.h"

#include <string.h>

enum { MOST_RANKS = 40, MOST_OPS = 8000, BYTES = 1003, SEGMENT_BYTES = 300 };

/* The function x -> scale * x + sum. Composing these does not commute; a plain reduction adds their sums. */
typedef struct value {
    uint64_t scale, sum;
} value;

typedef enum stage { WAITING, STARTED, DONE } stage;

typedef struct step {
    gnmpii_blocks blocks;
    gnmpii_effect effect;
    int rank, waits;
    stage stage;
    int partner; /* The other end of its message, or -1. */
    int next;    /* In its queue of unmatched operations. */
    double urgency;
    value data[MOST_RANKS]; /* Of a send. */
} step;

typedef enum adversary { RANDOM, NEWEST_FIRST, SENDS_FIRST, ONE_RANK_LAST, ADVERSARIES } adversary;

typedef struct trial {
    gnmpi_collective_kind kind;
    gnmpii_library library;
    int size, root, block_count;
    int64_t block_bytes[MOST_RANKS];
    gnmpi_schedule *schedule;

    adversary adversary;
    bool rendezvous;    /* A send is done only once it is matched. */
    bool ignores_edges; /* Sends wait for nothing. */
    unsigned short seed[3];
    int clock, faults;
    step steps[MOST_OPS];
    int agenda[MOST_OPS], agenda_count;
    int unmatched[2][MOST_RANKS][MOST_RANKS]; /* By kind, sender and receiver: the oldest, or -1. */
} trial;

/* Data. */

static value operand(const trial *t, int rank, int block)
{
    uint64_t bits = (uint64_t)(rank * MOST_RANKS + block + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9;
    return t->kind == GNMPI_BARRIER ? (value){1, UINT64_C(1) << rank} : (value){bits >> 20 | 1, bits ^ bits >> 29};
}

static value apply(const trial *t, gnmpii_effect effect, value arriving, value held)
{
    if (effect == GNMPII_PREPEND)
        return (value){arriving.scale * held.scale, arriving.sum * held.scale + held.sum};
    if (effect == GNMPII_COMBINE)
        return (value){1, t->kind == GNMPI_BARRIER ? arriving.sum | held.sum : arriving.sum + held.sum};
    return arriving;
}

static bool carries(const trial *t, gnmpii_blocks blocks, int block)
{
    return (block - blocks.first + t->block_count) % t->block_count < blocks.count &&
           (blocks.bit == 0 || (block & blocks.bit) != 0);
}

/* What an operation sees: the receives stated before it, as far as they happen to be done. */
static value visible(const trial *t, int op, int block, value start)
{
    for (int at = (int)t->schedule->first_op[t->steps[op].rank]; at < op; at++) {
        const step *s = &t->steps[at];
        if (s->stage == DONE && t->schedule->ops[at].kind == GNMPI_RECV && carries(t, s->blocks, block))
            start = apply(t, s->effect, t->steps[s->partner].data[block], start);
    }
    return start;
}

static value reduction(const trial *t, gnmpii_effect effect, int ranks, int block)
{
    value result = ranks > 0 ? operand(t, 0, block) : (value){1, 0};
    for (int rank = 1; rank < ranks; rank++)
        result = apply(t, effect, result, operand(t, rank, block));
    return result;
}

/* As MPI defines the collective. False where it says nothing. */
static bool result_of(const trial *t, int rank, int block, value *result)
{
    switch (t->kind) {
    case GNMPI_BCAST:
    case GNMPI_SCATTER:
    case GNMPI_SCATTERV:
        *result = operand(t, t->root, block);
        return t->kind == GNMPI_BCAST || block == rank;
    case GNMPI_REDUCE:
    case GNMPI_REDUCE_SCATTER:
    case GNMPI_ALLREDUCE:
    case GNMPI_BARRIER:
        *result = reduction(t, GNMPII_COMBINE, t->size, block);
        return t->kind == GNMPI_REDUCE ? rank == t->root : t->kind != GNMPI_REDUCE_SCATTER || block == rank;
    case GNMPI_GATHER:
    case GNMPI_GATHERV:
    case GNMPI_ALLGATHER:
    case GNMPI_ALLGATHERV:
        *result = operand(t, block, block);
        return !gnmpii_families[t->kind].rooted || rank == t->root;
    case GNMPI_ALLTOALL:
    case GNMPI_ALLTOALLV:
        *result = operand(t, (rank - block + t->size) % t->size, block);
        return true;
    case GNMPI_SCAN:
    case GNMPI_EXSCAN:
        *result = reduction(t, GNMPII_PREPEND, rank + (t->kind == GNMPI_SCAN), block);
        return true;
    }
    return false;
}

/* When the call returns, all its operations are done and the rank has its result. */
static void check_return(trial *t, int op)
{
    int rank = t->steps[op].rank;
    for (int at = (int)t->schedule->first_op[rank]; at < op; at++)
        t->faults += t->steps[at].stage != DONE && !t->ignores_edges;
    for (int block = 0; block < t->block_count; block++) {
        value wanted, held = visible(t, op, block, t->kind == GNMPI_EXSCAN ? (value){1, 0} : operand(t, rank, block));
        t->faults += result_of(t, rank, block, &wanted) && (held.sum != wanted.sum || held.scale != wanted.scale);
    }
}

static void check_message(trial *t, int send, int receive)
{
    int64_t bytes = 0;
    for (int block = 0; block < t->block_count; block++) {
        bool sent = carries(t, t->steps[send].blocks, block);
        t->faults += sent != carries(t, t->steps[receive].blocks, block);
        bytes += sent ? t->block_bytes[block] : 0;
    }
    t->faults += t->schedule->ops[send].amount != (double)bytes || t->schedule->ops[receive].amount != (double)bytes;
}

/* Execution. Starting an operation and finishing it are separate events. */

static void enqueue(trial *t, int op)
{
    step *s = &t->steps[op];
    s->urgency = erand48(t->seed);
    if (t->adversary == NEWEST_FIRST)
        s->urgency += t->clock++;
    else if (t->adversary == SENDS_FIRST)
        s->urgency += t->schedule->ops[op].kind != GNMPI_RECV;
    else if (t->adversary == ONE_RANK_LAST)
        s->urgency -= s->rank == t->size / 2;
    t->agenda[t->agenda_count++] = op;
}

static int dequeue(trial *t)
{
    int best = 0;
    for (int i = 1; i < t->agenda_count; i++)
        if (t->steps[t->agenda[i]].urgency > t->steps[t->agenda[best]].urgency)
            best = i;
    int op = t->agenda[best];
    t->agenda[best] = t->agenda[--t->agenda_count];
    return op;
}

static void count_down(trial *t, int op, gnmpi_moment moment)
{
    for (uint32_t at = t->schedule->ops[op].first_edge; at < t->schedule->ops[op + 1].first_edge; at++) {
        gnmpii_edge edge = t->schedule->edges[at];
        if (gnmpii_edge_moment(edge) == moment && --t->steps[gnmpii_edge_op(edge)].waits == 0)
            enqueue(t, (int)gnmpii_edge_op(edge));
    }
}

static void match(trial *t, int op)
{
    bool sends = t->schedule->ops[op].kind == GNMPI_SEND;
    int rank = t->steps[op].rank, peer = t->schedule->ops[op].peer;
    int from = sends ? rank : peer, to = sends ? peer : rank, *other = &t->unmatched[!sends][from][to];
    if (*other < 0) {
        int *end = &t->unmatched[sends][from][to];
        while (*end >= 0)
            end = &t->steps[*end].next;
        *end = op;
        return;
    }
    int send = sends ? op : *other, receive = sends ? *other : op;
    *other = t->steps[*other].next;
    t->steps[send].partner = receive;
    t->steps[receive].partner = send;
    check_message(t, send, receive);
    enqueue(t, receive);
    if (t->rendezvous)
        enqueue(t, send);
}

static void start(trial *t, int op)
{
    step *s = &t->steps[op];
    gnmpi_kind kind = t->schedule->ops[op].kind;
    for (int block = 0; kind == GNMPI_SEND && block < t->block_count; block++)
        if (carries(t, s->blocks, block))
            s->data[block] = visible(t, op, block, operand(t, s->rank, block));
    if (kind != GNMPI_CALC)
        match(t, op);
    if (kind == GNMPI_CALC || (kind == GNMPI_SEND && !t->rendezvous))
        enqueue(t, op);
    if ((uint32_t)op + 1 == t->schedule->first_op[s->rank + 1])
        check_return(t, op);
}

static int count_faults(trial *t)
{
    int count = (int)t->schedule->op_count;
    t->faults = 0;
    memset(t->unmatched, -1, sizeof t->unmatched);
    for (step *s = t->steps; s < t->steps + count; s++) {
        s->rank = gnmpi_schedule_rank_of(t->schedule, (uint32_t)(s - t->steps));
        s->waits = 0;
        s->stage = WAITING;
        s->partner = s->next = -1;
    }
    for (uint32_t at = 0; at < t->schedule->edge_count; at++) {
        uint32_t op = gnmpii_edge_op(t->schedule->edges[at]);
        t->steps[op].waits += !t->ignores_edges || t->schedule->ops[op].kind != GNMPI_SEND;
    }
    for (int op = 0; op < count; op++)
        if (t->steps[op].waits == 0)
            enqueue(t, op);
    while (t->agenda_count > 0) {
        int op = dequeue(t);
        bool starts = t->steps[op].stage == WAITING;
        t->steps[op].stage = starts ? STARTED : DONE;
        if (starts)
            start(t, op);
        count_down(t, op, starts ? GNMPI_STARTED : GNMPI_FINISHED);
    }
    for (int op = 0; op < count; op++)
        t->faults +=
            t->steps[op].stage != DONE || (t->steps[op].partner < 0 && t->schedule->ops[op].kind != GNMPI_CALC);
    return t->faults;
}

/* Building. */

static void witness(const gnmpii_exchange *x, uint32_t op, gnmpii_blocks blocks, gnmpii_effect effect)
{
    trial *t = x->user;
    REQUIRE(op + MOST_RANKS < MOST_OPS);
    t->steps[op].blocks = blocks;
    t->steps[op].effect = effect;
}

/* Each rank makes the call, and then computes to mark its return. */
static void build(trial *t, const gnmpii_algorithm *algorithm)
{
    const gnmpii_family *family = &gnmpii_families[t->kind];
    bool uneven = t->kind == GNMPI_ALLGATHERV || (t->kind == GNMPI_REDUCE_SCATTER && t->size % 3 > 0);
    int64_t offsets[MOST_RANKS + 1] = {0};
    for (int block = 0; block < t->size; block++)
        offsets[block + 1] = offsets[block] + (uneven ? block * block % 7 : BYTES);

    gnmpii_flow flow = {.builder = gnmpi_builder_create(t->size)};
    gnmpii_exchange x = {.flow = &flow,
                         .size = t->size,
                         .root = t->root,
                         .bytes = BYTES,
                         .segment_bytes = SEGMENT_BYTES,
                         .offsets = uneven ? offsets : NULL,
                         .library = t->library,
                         .on_blocks = witness,
                         .user = t};
    for (x.me = 0; x.me < t->size; x.me++) {
        gnmpii_flow_begin_rank(&flow, x.me);
        gnmpii_perform(family, algorithm, &x);
        gnmpii_flow_compute(&flow, 1, false);
    }
    gnmpii_flow_release(&flow);
    REQUIRE(gnmpi_builder_finish(flow.builder, &t->schedule, NULL) == GN_OK);

    t->block_count = x.block_count;
    memset(t->block_bytes, 0, sizeof t->block_bytes);
    for (int block = 0; family->block_per_rank && block < t->size; block++)
        t->block_bytes[block] = offsets[block + 1] - offsets[block];
    for (int byte = 0; !family->block_per_rank && byte < BYTES; byte++)
        t->block_bytes[byte % t->block_count]++;
}

static void try_form(trial *t, const gnmpii_algorithm *algorithm)
{
    build(t, algorithm);
    int faults = 0;
    for (t->adversary = 0; t->adversary < ADVERSARIES; t->adversary++) {
        t->rendezvous = (t->adversary + t->size + t->root) % 2 == 0;
        faults += count_faults(t);
    }
    char failed[100] = "";
    if (faults > 0 || t->schedule->op_count - t->size > gnmpii_estimate(algorithm, t->size, BYTES, SEGMENT_BYTES))
        snprintf(failed, sizeof failed, "%s (%s) on %d ranks from root %d, library %d", gnmpii_families[t->kind].name,
                 algorithm->name, t->size, t->root, t->library);
    EXPECT_TEXT(failed, "");
    gnmpi_schedule_destroy(t->schedule);
}

static void try_algorithm(trial *t, const gnmpii_algorithm *algorithm)
{
    /* Larger trials are slow, so there the libraries take turns. */
    for (t->library = 0; t->library <= GNMPII_LIBRARY_OPEN_MPI; t->library++)
        if (t->size <= 9 || (t->size + t->root) % 3 == (int)t->library)
            try_form(t, algorithm);
}

static void every_algorithm_delivers_the_right_result(void)
{
    static const int sizes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 16, 17, 23, 32, 33};
    static trial t = {.seed = {1, 2, 3}};
    for (int kind = 0; kind < GNMPII_COLLECTIVES; kind++) {
        const gnmpii_family *family = &gnmpii_families[t.kind = (gnmpi_collective_kind)kind];
        for (const gnmpii_algorithm *algorithm = family->algorithms; algorithm->name != NULL; algorithm++)
            for (size_t i = 0; i < GNI_LENGTH(sizes); i++)
                for (t.size = sizes[i], t.root = 0;
                     t.root<(family->rooted ? t.size : 1); t.root += t.size> 9 ? t.size / 2 : 1)
                    try_algorithm(&t, algorithm);
    }
}

static void the_trial_notices_a_wrong_algorithm(void)
{
    static trial t = {.kind = GNMPI_ALLREDUCE, .size = 6, .seed = {4, 5, 6}};
    build(&t, gnmpii_find_algorithm(&gnmpii_families[GNMPI_BARRIER], "dissemination", NULL));
    CU_ASSERT(count_faults(&t) > 0);
    gnmpi_schedule_destroy(t.schedule);

    build(&t, gnmpii_find_algorithm(&gnmpii_families[GNMPI_ALLREDUCE], "binomial", NULL));
    EXPECT_EQUAL(count_faults(&t), 0);
    t.ignores_edges = true;
    t.adversary = SENDS_FIRST;
    CU_ASSERT(count_faults(&t) > 0);
    gnmpi_schedule_destroy(t.schedule);
}

int main(void)
{
    return RUN_TESTS(TEST(every_algorithm_delivers_the_right_result), TEST(the_trial_notices_a_wrong_algorithm));
}
