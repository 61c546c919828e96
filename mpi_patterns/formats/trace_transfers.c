/* A trace's sends and receives, and the waits and tests that complete requests. */
#include "mpi_patterns/formats/trace_replay.h"

enum { TRACE_ANY_SOURCE = -555, TRACE_ANY_TAG = -444, TRACE_PROC_NULL = -666 };

/* SimGrid records this for both of its special ranks. */
enum { TRACE_UNDEFINED = -333 };

static int destination(replay *r, size_t at)
{
    double value = r->arguments.items[at];
    return value == TRACE_PROC_NULL || value == TRACE_UNDEFINED ? GNMPI_PROC_NULL : rank_at(r, at);
}

static int source(replay *r, size_t at)
{
    double value = r->arguments.items[at];
    return value == TRACE_ANY_SOURCE || value == TRACE_UNDEFINED ? GNMPI_ANY_SOURCE : destination(r, at);
}

static int tag(replay *r, size_t at)
{
    return r->arguments.items[at] == TRACE_ANY_TAG ? GNMPI_ANY_TAG : (int)whole(r, at, "a tag", 0, INT32_MAX);
}

static int64_t receive_bytes(replay *r, size_t count_at, size_t type_at)
{
    bool is_derived = type_at < r->arguments.count && r->arguments.items[type_at] == TRACE_DERIVED_TYPE;
    return r->arguments.items[count_at] < 0 || is_derived ? GNMPI_ANY_SIZE : bytes(r, count_at, type_at);
}

/* Transfers. */

static void note_format(replay *r)
{
    enum { LAST_OLD_TYPE = 5 };
    r->surely_tagged |= r->arguments.count > 3 || r->arguments.items[2] > LAST_OLD_TYPE;
    if (r->maybe_untagged == 0 && r->arguments.items[1] > 0)
        r->maybe_untagged = r->line + 1;
}

static gnmpii_envelope outgoing(replay *r)
{
    note_format(r);
    gnmpii_envelope envelope = {r->rank, destination(r, 0), tag(r, 1)};
    if (is_survey(r) && envelope.destination != GNMPI_PROC_NULL)
        r->survey.ranks[envelope.destination].spare_receives--;
    return envelope;
}

static gnmpii_envelope incoming(replay *r)
{
    note_format(r);
    gnmpii_envelope envelope = {source(r, 0), r->rank, tag(r, 1)};
    if (is_survey(r) && envelope.source != GNMPI_PROC_NULL)
        r->survey.ranks[r->rank].spare_receives++;
    return envelope;
}

static void keep_request(replay *r, gnmpii_envelope envelope, gnmpi_request request, bool needs_wait)
{
    gnmpii_open_request open = {request, (uint32_t)r->line, .next_op = (uint32_t)r->builder->ops.count, needs_wait};
    if (!gnmpii_keep_request(&r->requests, envelope, open))
        gnmpii_fail_memory(r->builder);
}

void gnmpii_keep_collective_request(replay *r, int tag, gnmpi_request request)
{
    keep_request(r, (gnmpii_envelope){.tag = tag}, request, true);
}

void gnmpii_replay_send(replay *r)
{
    gnmpii_envelope sent = outgoing(r);
    gnmpi_send(r->program, bytes(r, 2, 3), sent.destination, sent.tag, GNMPI_COMM_WORLD);
}

static gnmpi_request start_send(replay *r, gnmpii_envelope sent)
{
    return gnmpi_isend(r->program, bytes(r, 2, 3), sent.destination, sent.tag, GNMPI_COMM_WORLD);
}

/* Traces that are written by hand, which leave out the type, often leave out a send's wait too. */
void gnmpii_replay_isend(replay *r)
{
    gnmpii_envelope sent = outgoing(r);
    keep_request(r, sent, start_send(r, sent), r->arguments.count > 3);
}

/* A buffered send never waits for its receiver. */
void gnmpii_replay_bsend(replay *r)
{
    start_send(r, outgoing(r));
}

void gnmpii_replay_ibsend(replay *r)
{
    gnmpii_envelope sent = outgoing(r);
    start_send(r, sent);
    keep_request(r, sent, GNMPI_REQUEST_NULL, false);
}

void gnmpii_replay_recv(replay *r)
{
    gnmpii_envelope wanted = incoming(r);
    gnmpi_recv(r->program, receive_bytes(r, 2, 3), wanted.source, wanted.tag, GNMPI_COMM_WORLD);
}

/* An undefined source is MPI_PROC_NULL if the rank is sent no message for it. Blocking receives from there are not
 * traced at all. */
static int undefined_source(replay *r)
{
    gnmpii_rank_survey *own = &r->survey.ranks[r->rank];
    if (is_survey(r))
        own->undefined_sources++;
    else if (own->spare_receives >= own->undefined_sources)
        return GNMPI_PROC_NULL;
    else if (own->spare_receives > 0)
        FAIL(r,
             "SimGrid writes -333 for both MPI_ANY_SOURCE and MPI_PROC_NULL, and rank %d uses both; write -555 for "
             "the first and -666 for the second",
             r->rank);
    return GNMPI_ANY_SOURCE;
}

void gnmpii_replay_irecv(replay *r)
{
    gnmpii_envelope wanted = incoming(r);
    int from = r->arguments.items[0] == TRACE_UNDEFINED ? undefined_source(r) : wanted.source;
    keep_request(r, wanted, gnmpi_irecv(r->program, receive_bytes(r, 2, 3), from, wanted.tag, GNMPI_COMM_WORLD), true);
}

static void count_sendrecv(replay *r, int receiver, int change)
{
    r->survey.ranks[receiver].spare_receives += change;
    r->survey.ranks[receiver].spare_sendrecvs += change;
}

/* Its tags are not traced. They do not matter while sendRecv meets only sendRecv, and otherwise match any. */
void gnmpii_replay_sendrecv(replay *r)
{
    int to = destination(r, 1), from = source(r, 3);
    if (is_survey(r) && to != GNMPI_PROC_NULL)
        count_sendrecv(r, to, -1);
    if (is_survey(r) && from != GNMPI_PROC_NULL)
        count_sendrecv(r, r->rank, 1);
    size_t first = r->builder->ops.count;
    gnmpi_sendrecv(r->program, bytes(r, 0, 4), to, 0, receive_bytes(r, 2, 5), from, 0, GNMPI_COMM_WORLD);
    for (size_t i = first; i < r->builder->ops.count; i++) {
        gnmpii_op *op = &r->builder->ops.items[i];
        if (r->survey.ranks[op->kind == GNMPI_SEND ? to : r->rank].spare_sendrecvs != 0)
            op->tag = GNMPI_ANY_TAG;
    }
}

/* Completion. */

static gnmpii_open_request *named_request(replay *r)
{
    enum { ALLTOALLV_TAG = -1001, ALLTOALLW_TAG = -1021 }; /* Both calls are traced as ialltoallv. */
    double code = r->arguments.items[2];
    r->surely_tagged = true;
    if (code >= 0 || code == TRACE_ANY_TAG)
        return gnmpii_find_request(&r->requests, (gnmpii_envelope){source(r, 0), destination(r, 1), tag(r, 2)});
    int collective = code == ALLTOALLW_TAG ? ALLTOALLV_TAG : (int)whole(r, 2, "a tag", INT32_MIN, INT32_MAX);
    return gnmpii_find_request(&r->requests, (gnmpii_envelope){.tag = collective});
}

static void await(replay *r, gnmpii_open_request *open)
{
    gnmpii_take_request(&r->requests, open);
    gnmpi_wait(r->program, open->request);
}

void gnmpii_replay_wait(replay *r)
{
    gnmpii_open_request *open = named_request(r);
    if (open != NULL)
        await(r, open);
    else
        FAIL(r, "rank %d has no open request from %.0f to %.0f with tag %.0f", r->rank, r->arguments.items[0],
             r->arguments.items[1], r->arguments.items[2]);
}

/* A request that is complete is not traced again, so its last test completed it unless a wait follows. */
void gnmpii_replay_test(replay *r)
{
    gnmpii_open_request *open = named_request(r);
    if (is_survey(r) && open != NULL) {
        open->polled |= open->last_test >= r->after_last_call;
        open->last_test = (uint32_t)r->line;
    }
    for (uint32_t i = 0; !is_survey(r) && i < r->survey.completed[r->line] && (open = named_request(r)) != NULL; i++)
        await(r, open);
}

static void wait_unnamed(replay *r, double count)
{
    r->unnamed_waits += count;
    r->unnamed_wait_line = r->line;
    if (r->unnamed_waits >= (double)r->requests.count)
        gnmpii_end_unnamed_waits(r);
}

void gnmpii_replay_waitall(replay *r)
{
    wait_unnamed(r, r->arguments.count > 0 ? whole(r, 0, "a count", 0, INT32_MAX) : INFINITY);
}

void gnmpii_replay_waitany(replay *r)
{
    wait_unnamed(r, 1);
}

void gnmpii_end_unnamed_waits(replay *r)
{
    bool take_all = r->unnamed_waits >= (double)r->requests.count;
    if (!take_all && !is_survey(r)) {
        locate_line(r, r->unnamed_wait_line);
        FAIL(r,
             "rank %d waits for %.0f of its %zu open requests, and the trace does not say which (SimGrid names none in "
             "MPI_Waitall or MPI_Waitany, and leaves out MPI_Waitsome); write 'wait SOURCE DESTINATION TAG' for each",
             r->rank, r->unnamed_waits, r->requests.count);
    }
    for (gnmpii_open_request *open; (open = gnmpii_find_any_request(&r->requests)) != NULL;) {
        if (open->last_test != 0 && (open->polled || !take_all))
            r->survey.completed[open->last_test]++;
        await(r, open);
    }
    r->unnamed_waits = 0;
}

void gnmpii_end_requests(replay *r)
{
    for (gnmpii_open_request *open; (open = gnmpii_find_any_request(&r->requests)) != NULL;) {
        gnmpii_take_request(&r->requests, open);
        if (open->last_test != 0) {
            r->survey.completed[open->last_test]++;
        } else if (!is_survey(r) && open->needs_wait && open->next_op < r->builder->ops.count) {
            locate_line(r, open->line);
            FAIL(r,
                 "rank %d never waits for this request (SimGrid leaves MPI_Waitsome and MPI_Request_free out of a "
                 "trace); write 'wait SOURCE DESTINATION TAG' where it must be complete",
                 r->rank);
        }
    }
}
