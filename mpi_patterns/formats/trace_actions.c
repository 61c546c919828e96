/* Reading each line of a SimGrid trace as an action. */
#include "base/suggest.h"
#include "mpi_patterns/formats/lines.h"
#include "mpi_patterns/formats/trace_replay.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void do_init(replay *r)
{
    r->has_init = true;
    r->default_type_bytes = r->arguments.count > 0 ? 8 : 1;
}

static void do_compute(replay *r)
{
    gnmpi_compute_flops(r->program, r->arguments.items[0]);
}

static void do_sleep(replay *r)
{
    gnmpi_compute(r->program, r->arguments.items[0] * 1e9);
}

static void do_split(replay *r)
{
    r->has_split = true;
}

typedef enum role {
    CALL,
    COLLECTIVE, /* With an 'i' before its name, it does not block. */
    COMPLETION, /* A wait or a test. */
    REMARK,
} role;

typedef struct action {
    const char *name;
    role role;
    const char *usage; /* NULL if its arguments are not read. */
    /* It has so many arguments and so many lists with one for each rank; some more of each are optional. */
    uint8_t needed, optional, lists, optional_lists;
    gnmpi_collective_kind kind;
    void (*perform)(replay *r);
} action;

static const char SEND[] = "DESTINATION TAG COUNT [TYPE]", RECEIVE[] = "SOURCE TAG COUNT [TYPE]",
                  REQUEST[] = "SOURCE DESTINATION TAG";

/* The commonest first. */
static const action actions[] = {
    {"compute", CALL, "FLOPS", 1, .perform = do_compute},
    {"isend", CALL, SEND, 3, 1, .perform = gnmpii_replay_isend},
    {"irecv", CALL, RECEIVE, 3, 1, .perform = gnmpii_replay_irecv},
    {"send", CALL, SEND, 3, 1, .perform = gnmpii_replay_send},
    {"recv", CALL, RECEIVE, 3, 1, .perform = gnmpii_replay_recv},
    {"wait", COMPLETION, REQUEST, 3, .perform = gnmpii_replay_wait},
    {"waitall", COMPLETION, "[COUNT]", 0, 1, .perform = gnmpii_replay_waitall},
    {"test", COMPLETION, REQUEST, 3, .perform = gnmpii_replay_test},
    {"sendrecv", CALL, "SEND_COUNT DESTINATION RECV_COUNT SOURCE [TYPE [TYPE]]", 4, 2,
     .perform = gnmpii_replay_sendrecv},
    {"barrier", COLLECTIVE, .kind = GNMPI_BARRIER},
    {"bcast", COLLECTIVE, "COUNT [ROOT [TYPE]]", 1, 2, .kind = GNMPI_BCAST},
    {"reduce", COLLECTIVE, "COUNT FLOPS [ROOT [TYPE]]", 2, 2, .kind = GNMPI_REDUCE},
    {"allreduce", COLLECTIVE, "COUNT FLOPS [TYPE]", 2, 1, .kind = GNMPI_ALLREDUCE},
    {"scan", COLLECTIVE, "COUNT FLOPS [TYPE]", 2, 1, .kind = GNMPI_SCAN},
    {"exscan", COLLECTIVE, "COUNT FLOPS [TYPE]", 2, 1, .kind = GNMPI_EXSCAN},
    {"gather", COLLECTIVE, "SEND_COUNT RECV_COUNT [ROOT [TYPE [TYPE]]]", 2, 3, .kind = GNMPI_GATHER},
    {"scatter", COLLECTIVE, "SEND_COUNT RECV_COUNT [ROOT [TYPE [TYPE]]]", 2, 3, .kind = GNMPI_SCATTER},
    {"allgather", COLLECTIVE, "SEND_COUNT RECV_COUNT [TYPE [TYPE]]", 2, 2, .kind = GNMPI_ALLGATHER},
    {"alltoall", COLLECTIVE, "SEND_COUNT RECV_COUNT [TYPE [TYPE]]", 2, 2, .kind = GNMPI_ALLTOALL},
    {"gatherv", COLLECTIVE, "SEND_COUNT RECV_COUNT... [ROOT [TYPE [TYPE]]]", 1, 3, 1, .kind = GNMPI_GATHERV},
    {"scatterv", COLLECTIVE, "SEND_COUNT... RECV_COUNT [ROOT [TYPE [TYPE]]]", 1, 3, 1, .kind = GNMPI_SCATTERV},
    {"allgatherv", COLLECTIVE, "SEND_COUNT RECV_COUNT... [TYPE TYPE] [DISPLACEMENT...]", 1, 2, 1, 1,
     .kind = GNMPI_ALLGATHERV},
    {"alltoallv", COLLECTIVE, "TOTAL SEND_COUNT... TOTAL RECV_COUNT... [TYPE [TYPE]]", 2, 2, 2,
     .kind = GNMPI_ALLTOALLV},
    {"reducescatter", COLLECTIVE, "RECV_COUNT... FLOPS [TYPE]", 1, 1, 1, .kind = GNMPI_REDUCE_SCATTER},
    {"waitany", COMPLETION, .perform = gnmpii_replay_waitany},
    {"bsend", CALL, SEND, 3, 1, .perform = gnmpii_replay_bsend},
    {"ibsend", CALL, SEND, 3, 1, .perform = gnmpii_replay_ibsend},
    {"sleep", CALL, "SECONDS", 1, .perform = do_sleep},
    {"init", CALL, .perform = do_init},
    {"comm_split", CALL, .perform = do_split},
    {"finalize", .role = REMARK},
    {"location", .role = REMARK},
    {"iteration_in", .role = REMARK},
    {"iteration_out", .role = REMARK},
    {"comm_size", .role = REMARK},
    {"comm_dup", .role = REMARK},
};

/* The rest of what the tracer writes. */
static const struct {
    const char *names, *reason;
} refusals[] = {
    {"testall testany testsome", "the trace does not say which requests it completed; write 'wait SOURCE DESTINATION "
                                 "TAG' for each"},
    {"ssend issend", "gnet has no synchronous sends; write 'send' or 'isend' to take it for an ordinary one"},
    {"start startall", "the trace does not record both ends of a persistent request; write 'isend' or 'irecv'"},
    {"isendrecv", "the trace does not record its tags; write 'isend' and 'irecv'"},
    {"put rput get rget accumulate raccumulate get_accumulate rget_accumulate compare_and_swap win",
     "gnet has no one-sided communication"},
    {"io", "gnet does not model files; write 'sleep SECONDS' for the time that it takes"},
    {"migrate", "gnet does not move ranks between nodes"},
};

#define OLD_FORMAT                                                                                                     \
    "SimGrid before 3.20 wrote 'PEER COUNT TYPE' and named no request in a wait, which gnet does not read"

/* Lines. */

static bool ends_word(char c)
{
    return gnmpii_is_blank(c) || c == '\n' || c == '#';
}

static const char *end_of_word(const char *at)
{
    while (!ends_word(*at))
        at++;
    return at;
}

static const action *action_named(const char *name)
{
    for (size_t i = 0; i < GNI_LENGTH(actions); i++)
        if (name[0] == actions[i].name[0] && strcmp(name, actions[i].name) == 0)
            return &actions[i];
    return NULL;
}

static bool has_word(const char *words, const char *word, size_t length)
{
    for (const char *at = words; *at != '\0'; at += strcspn(at, " "), at += *at == ' ')
        if (strcspn(at, " ") == length && strncmp(at, word, length) == 0)
            return true;
    return false;
}

static void refuse_action(replay *r, const char *name)
{
    size_t length = strncmp(name, "win_", strlen("win_")) == 0 ? strlen("win") : strlen(name);
    for (size_t i = 0; i < GNI_LENGTH(refusals); i++)
        if (has_word(refusals[i].names, name, length))
            FAIL(r, "'%s' cannot be replayed: %s", name, refusals[i].reason);
    gni_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < GNI_LENGTH(actions); i++)
        gni_suggest(&suggestion, actions[i].name);
    FAIL(r, "unknown action '%s'%s", name, suggestion.hint);
}

static const action *find_action(replay *r, const char *begin, const char *end, bool *blocking)
{
    char name[32] = "";
    for (size_t i = 0; begin + i < end && i + 1 < sizeof name; i++)
        name[i] = (char)(begin[i] >= 'A' && begin[i] <= 'Z' ? begin[i] - 'A' + 'a' : begin[i]);
    const action *found = action_named(name);
    *blocking = found != NULL;
    if (*blocking || (name[0] == 'i' && (found = action_named(name + 1)) != NULL && found->role == COLLECTIVE))
        return found;
    refuse_action(r, name);
    return NULL;
}

/* Where the arguments are not read, they are only counted. */
static bool read_arguments(replay *r, const char *at, bool numeric)
{
    r->arguments.count = 0;
    for (const char *end; !ends_word(*(at = gnmpii_skip_blanks(at))); at = end) {
        end = end_of_word(at);
        double value = 0;
        if (numeric && gnmpii_read_number(at, &value) != end)
            return FAIL(r, "expected a number, not '%.*s'", end - at < 40 ? (int)(end - at) : 40, at);
        if (!GNI_PUSH(r->arguments, value))
            return gnmpii_fail_memory(r->builder);
    }
    return true;
}

static bool check_argument_count(replay *r, const action *found)
{
    size_t count = r->arguments.count, least = found->needed + found->lists * r->ranks;
    size_t most = least + found->optional + found->optional_lists * r->ranks;
    if (found->usage == NULL || (count >= least && count <= most) ||
        (found->kind == GNMPI_REDUCE_SCATTER && gnmpii_is_block_reduce_scatter(r)))
        return true;
    bool is_old =
        found->usage == REQUEST ? count == 0 : (found->usage == SEND || found->usage == RECEIVE) && count == 2;
    return FAIL(r, "expected '%s %s'%s, but found %zu of its %zu to %zu arguments%s", found->name, found->usage,
                found->lists > 0 ? ", where '...' is one for each rank" : "", count, least, most,
                is_old                              ? "; " OLD_FORMAT
                : found->lists > 0 && count < least ? GNMPII_NO_COMMUNICATORS
                                                    : "");
}

static void replay_line(replay *r, const char *text)
{
    const char *end = end_of_word(text);
    bool blocking;
    const action *found = find_action(r, text, end, &blocking);
    if (found == NULL || found->role == REMARK || !read_arguments(r, end, found->usage != NULL) ||
        !check_argument_count(r, found))
        return;
    if (found->role != COMPLETION) {
        if (r->unnamed_waits > 0)
            gnmpii_end_unnamed_waits(r);
        r->after_last_call = r->line + 1;
    }
    if (found->role == COLLECTIVE)
        gnmpii_replay_collective(r, found->kind, blocking);
    else
        found->perform(r);
}

static void replay_rank(replay *r)
{
    gnmpii_rank_lines own = r->trace->ranks[r->rank];
    gnmpi_begin_rank(r->program, r->rank);
    r->default_type_bytes = 1;
    r->has_split = false;
    /* In the survey a wait takes the newest request, which leaves older ones to the tests that came before it. */
    r->requests = (gnmpii_open_requests){.newest_first = is_survey(r)};
    for (r->line = own.first; r->line < own.first + own.count && !gnmpii_failed(r->builder); r->line++) {
        locate_line(r, r->line);
        replay_line(r, r->trace->text + r->trace->lines[r->line].offset);
    }
    if (r->unnamed_waits > 0)
        gnmpii_end_unnamed_waits(r);
    gnmpii_end_requests(r);
    gnmpii_release_requests(&r->requests);
}

static void replay_ranks(replay *r)
{
    for (r->rank = 0; (size_t)r->rank < r->ranks && !gnmpii_failed(r->builder); r->rank++)
        replay_rank(r);
}

static bool depends_on_other_lines(const char *text)
{
    static const char *const starts[] = {"test", "sendrecv", "gather", "igather", "scatter", "iscatter"};
    for (size_t i = 0; i < GNI_LENGTH(starts); i++)
        if ((text[0] | 0x20) == starts[i][0] && (text[1] | 0x20) == starts[i][1] &&
            strncasecmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return (text[0] | 0x20) == 'i' && *gnmpii_skip_blanks(end_of_word(text)) == '-';
}

static void survey(replay *r)
{
    size_t line = 0;
    while (line < r->trace->line_count && !depends_on_other_lines(r->trace->text + r->trace->lines[line].offset))
        line++;
    if (line == r->trace->line_count)
        return;
    r->survey.ranks = calloc(r->ranks, sizeof *r->survey.ranks);
    r->survey.completed = calloc(r->trace->line_count, sizeof *r->survey.completed);
    if (r->survey.ranks == NULL || r->survey.completed == NULL)
        gnmpii_fail_memory(r->builder);
    replay_ranks(r);
}

static void refuse_old_format(replay *r)
{
    if (r->maybe_untagged == 0 || r->surely_tagged || !r->has_init)
        return;
    r->rank = r->trace->lines[r->maybe_untagged - 1].rank;
    locate_line(r, r->maybe_untagged - 1);
    FAIL(r, "this looks like a count and a type, without a tag: " OLD_FORMAT "; write 'PEER TAG COUNT TYPE'");
}

void gnmpii_replay_trace(gnmpi_program *program, const gnmpii_trace *trace)
{
    if (gnmpi_program_failed(program))
        return;
    program->mismatch_advice = GNMPII_NO_COMMUNICATORS;
    replay r = {.trace = trace, .builder = program->builder, .ranks = (size_t)program->ranks};
    survey(&r);
    r.program = program;
    replay_ranks(&r);
    refuse_old_format(&r);
    if (r.has_init)
        r.builder->schedule->unmatched_advice =
            "SimGrid leaves MPI_Cancel, and MPI_Sendrecv with MPI_PROC_NULL, out of a trace, and names no communicator";
    free(r.survey.ranks);
    free(r.survey.completed);
    free(r.arguments.items);
    free(r.counts);
}
