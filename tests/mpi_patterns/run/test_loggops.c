/* The rules of `progress=cpu`, against LogGOPSim's recorded times and against the plainest way to follow them. */
#include "mpi_patterns/schedule/schedule.h"
#include "tests/mpi_patterns/run/runs.h"

#include <math.h>
#include <string.h>

enum { RANKS = 6, NICS = 2, EVENTS = 300, OPS = 2 * EVENTS, MESSAGE = 3 };

typedef struct entry {
    double time;
    int ticket, kind;
    uint32_t op;
} entry;

typedef struct list {
    uint32_t ops[OPS];
    int count;
} list;

/* One agenda that is searched from end to end, with one CPU a rank. */
typedef struct model {
    const gnmpi_schedule *schedule;
    double L, o, g, G, O, S;
    double cpu[RANKS], tx[RANKS][NICS], rx[RANKS][NICS];
    entry agenda[OPS];
    int entries, tickets, unmet[OPS];
    list batch[RANKS], posted[RANKS], unexpected[RANKS];
} model;

static int rank_of(const model *m, uint32_t op)
{
    return gnmpi_schedule_rank_of(m->schedule, op);
}

static void append(list *to, uint32_t op)
{
    to->ops[to->count++] = op;
}

static void count_down(model *m, uint32_t op, gnmpi_moment moment)
{
    for (uint32_t i = m->schedule->ops[op].first_edge; i < m->schedule->ops[op + 1].first_edge; i++) {
        gnmpii_edge edge = m->schedule->edges[i];
        if (gnmpii_edge_moment(edge) == moment && --m->unmet[gnmpii_edge_op(edge)] == 0)
            append(&m->batch[rank_of(m, op)], gnmpii_edge_op(edge));
    }
}

static void release(model *m)
{
    for (int rank = 0; rank < RANKS; m->batch[rank++].count = 0)
        for (int kind = GNMPI_SEND; kind <= GNMPI_CALC; kind++)
            for (int i = 0; i < m->batch[rank].count; i++)
                if (m->schedule->ops[m->batch[rank].ops[i]].kind == kind)
                    m->agenda[m->entries++] = (entry){m->cpu[rank], m->tickets++, kind, m->batch[rank].ops[i]};
}

static void match(model *m, entry item, list *others, list *own)
{
    for (int i = 0; i < others->count; i++) {
        uint32_t send = item.kind == MESSAGE ? item.op : others->ops[i];
        uint32_t receive = item.kind == MESSAGE ? others->ops[i] : item.op;
        const gnmpii_op *sent = &m->schedule->ops[send], *wanted = &m->schedule->ops[receive];
        int sender = rank_of(m, send);
        if ((wanted->peer != -1 && wanted->peer != sender) ||
            (wanted->tag != sent->tag && wanted->tag != -1 && sent->tag != -1))
            continue;
        memmove(&others->ops[i], &others->ops[i + 1], (size_t)(--others->count - i) * sizeof *others->ops);
        if (sent->amount > m->S) {
            m->cpu[sender] = fmax(m->cpu[sender], item.time);
            count_down(m, send, GNMPI_FINISHED);
        }
        count_down(m, receive, GNMPI_FINISHED);
        return;
    }
    append(own, item.op);
}

static void step(model *m, entry item)
{
    const gnmpii_op *op = &m->schedule->ops[item.op];
    int rank = item.kind == MESSAGE ? op->peer : rank_of(m, item.op);
    double *nic = item.kind == MESSAGE ? &m->rx[rank][op->nic] : &m->tx[rank][op->nic];
    double t = item.time, n = fmax(op->amount - 1, 0);
    item.time = item.kind == GNMPI_RECV ? t : fmax(m->cpu[rank], item.kind == GNMPI_CALC ? 0 : *nic);
    if (item.time > t) {
        m->agenda[m->entries++] = item;
        return;
    }
    item.time = t;
    if (item.kind != MESSAGE)
        count_down(m, item.op, GNMPI_STARTED);
    if (item.kind == GNMPI_CALC) {
        m->cpu[rank] = t + op->amount;
        count_down(m, item.op, GNMPI_FINISHED);
    } else if (item.kind == GNMPI_RECV) {
        match(m, item, &m->unexpected[rank], &m->posted[rank]);
    } else if (item.kind == GNMPI_SEND) {
        m->cpu[rank] = t + m->o + n * m->O;
        *nic = t + m->g + n * m->G;
        m->agenda[m->entries++] = (entry){t + m->o + m->L, m->tickets++, MESSAGE, item.op};
        if (op->amount <= m->S)
            count_down(m, item.op, GNMPI_FINISHED);
    } else {
        m->cpu[rank] = t + m->o + fmax(n * m->O, n * m->G);
        *nic = t + m->g + n * m->G;
        match(m, item, &m->posted[rank], &m->unexpected[rank]);
    }
}

static void follow_the_rules(model *m)
{
    for (uint32_t i = 0; i < m->schedule->edge_count; i++)
        m->unmet[gnmpii_edge_op(m->schedule->edges[i])]++;
    for (uint32_t op = 0; op < m->schedule->op_count; op++)
        if (m->unmet[op] == 0)
            append(&m->batch[rank_of(m, op)], op);
    for (release(m); m->entries > 0; release(m)) {
        entry *first = m->agenda;
        for (entry *other = m->agenda; other < m->agenda + m->entries; other++)
            if (other->time < first->time || (other->time == first->time && other->ticket < first->ticket))
                first = other;
        entry item = *first;
        *first = m->agenda[--m->entries];
        step(m, item);
    }
}

static void compare(schedule_shape shape, unsigned short seed[3])
{
    gnmpi_schedule *schedule = random_schedule(shape, seed);
    model m = {.schedule = schedule};
    gnmpi_machine machine = machine_with("progress=cpu");
    double *parameters[GNMPI_PARAMETERS] = {&m.L, &m.o, &m.g, &m.G, &m.O, &m.S};
    const double units[GNMPI_PARAMETERS] = {200, 100, 100, 1, 1, 100};
    for (int i = 0; i < GNMPI_PARAMETERS; i++)
        machine.network[i].ranges[0].value = *parameters[i] = units[i] * (double)(nrand48(seed) % 4);
    follow_the_rules(&m);
    test_run outcome = run_schedule(schedule, &machine);
    int left_over = 0;
    for (int rank = 0; rank < shape.ranks; rank++) {
        EXPECT_EQUAL(outcome.ranks[rank].finish, m.cpu[rank]);
        left_over += m.posted[rank].count + m.unexpected[rank].count;
    }
    EXPECT_EQUAL(outcome.error.status != GN_OK, left_over > 0);
    gnmpi_schedule_destroy(schedule);
}

static void random_schedules_follow_the_rules(void)
{
    unsigned short seed[3] = {3};
    for (int trial = 0; trial < 800; trial++)
        compare((schedule_shape){1 + trial % RANKS, 40, 1, 1 + trial % 5 % NICS, trial % 4, trial % 8 > 4, 0.6}, seed);
}

static void crowded_mailboxes_match_the_oldest_first(void)
{
    unsigned short seed[3] = {4};
    for (int trial = 0; trial < 60; trial++)
        compare((schedule_shape){2 + trial % 3, EVENTS, 1, 1 + trial % 5 % NICS, 40, trial % 2, 0.35}, seed);
}

static void every_rank_has_its_recorded_time(void)
{
    EXPECT_EQUAL(check_recorded_times(SOURCE_DIR "/tests/data/goal"), 27);
}

int main(void)
{
    return RUN_TESTS(TEST(every_rank_has_its_recorded_time), TEST(random_schedules_follow_the_rules),
                     TEST(crowded_mailboxes_match_the_oldest_first));
}
