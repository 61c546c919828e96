/* A program's collective calls: their arguments, their algorithms, and whether all members make the same ones. */
#include "base/error.h"
#include "mpi_patterns/collectives/choice.h"
#include "mpi_patterns/program/program.h"

#include <stdlib.h>
#include <string.h>

/* Choosing algorithms. */

static void choose_for_all(gnmpi_program *program, const char *name)
{
    bool found = false;
    for (size_t kind = 0; kind < GNMPII_COLLECTIVES; kind++) {
        const gnmpii_algorithm *algorithm = gnmpii_find_algorithm(&gnmpii_families[kind], name, NULL);
        if (algorithm != NULL)
            program->chosen[kind] = algorithm;
        found |= algorithm != NULL;
    }
    if (!found)
        gnmpii_refuse_algorithm(name, &program->builder->error);
}

void gnmpii_use_library(gnmpi_program *program, gnmpii_library library)
{
    program->library = library;
    if (!gnmpi_program_failed(program))
        program->builder->schedule->library = library != GNMPII_LIBRARY_UNKNOWN ? gnmpii_library_name(library) : NULL;
}

static void choose_library(gnmpi_program *program, const char *name)
{
    gnmpii_library library;
    if (gnmpii_find_library(name, &library, &program->builder->error) == GN_OK)
        gnmpii_use_library(program, library);
}

static void choose_for_one(gnmpi_program *program, const char *collective, const char *name)
{
    const gnmpii_family *family = gnmpii_find_collective(collective, &program->builder->error);
    if (family != NULL)
        program->chosen[family - gnmpii_families] = gnmpii_find_algorithm(family, name, &program->builder->error);
}

void gnmpi_choose_algorithms(gnmpi_program *program, const char *choices)
{
    if (gnmpi_program_failed(program) || choices == NULL)
        return;
    char *copy = strdup(choices), *rest = copy;
    if (copy == NULL)
        gnmpii_fail_memory(program->builder);
    for (char *choice; !gnmpi_program_failed(program) && (choice = strtok_r(rest, ", ", &rest)) != NULL;) {
        char *equals = strchr(choice, '=');
        if (equals != NULL)
            *equals = '\0';
        if (equals == NULL)
            choose_for_all(program, choice);
        else if (strcmp(choice, "library") == 0)
            choose_library(program, equals + 1);
        else
            choose_for_one(program, choice, equals + 1);
    }
    free(copy);
}

static const gnmpii_algorithm *algorithm_for(gnmpi_program *program, const gnmpi_call *call, const gnmpii_exchange *x)
{
    const gnmpii_algorithm *chosen = program->chosen[call->kind];
    if (call->algorithm == NULL)
        return chosen != NULL ? chosen : gnmpii_choose(&gnmpii_families[call->kind], x);
    gn_error error;
    const gnmpii_algorithm *algorithm = gnmpii_find_algorithm(&gnmpii_families[call->kind], call->algorithm, &error);
    if (algorithm == NULL)
        gnmpii_fail(program->builder, error.status, "%s", error.message);
    return algorithm;
}

/* Sizes. */

static bool check_bytes(gnmpi_program *program, int64_t bytes, int64_t most)
{
    return (bytes >= 0 && bytes <= most) ||
           gnmpii_fail(program->builder, GN_ERR_MODEL, "rank %d: a size of %lld bytes is out of range (0 to %lld)",
                       program->rank, (long long)bytes, (long long)most);
}

static bool check_counts(gnmpi_program *program, const gnmpii_family *family, const int64_t *counts, int size)
{
    if (counts == NULL)
        return gnmpii_fail(program->builder, GN_ERR_MODEL, "rank %d: %s needs a size for each rank", program->rank,
                           family->name);
    int64_t most = gnmpii_most_bytes(family, size);
    for (int rank = 0; rank < size; rank++)
        if (!check_bytes(program, counts[rank], most))
            return false;
    return true;
}

static bool use_uneven_blocks(gnmpi_program *program, const int64_t *counts, gnmpii_exchange *x,
                              gnmpii_signature *signature)
{
    if (!check_counts(program, signature->family, counts, x->size))
        return false;
    if (!GNI_RESERVE(program->offsets, (size_t)x->size + 1))
        return gnmpii_fail_memory(program->builder);
    int64_t *offsets = program->offsets.items;
    offsets[0] = 0;
    for (int rank = 0; rank < x->size; rank++)
        offsets[rank + 1] = offsets[rank] + counts[rank];
    x->offsets = offsets;
    signature->counts_hash = gni_hash_text((const char *)counts, (size_t)x->size * sizeof *counts);
    return true;
}

/* The others exchange one message with the root, which they leave out, as it does, if it is empty. */
static bool use_rooted_counts(gnmpi_program *program, const gnmpi_call *call, gnmpii_exchange *x)
{
    const gnmpii_family *family = &gnmpii_families[call->kind];
    x->omits_empty = true;
    if (x->me != x->root) {
        x->bytes = call->bytes;
        return check_bytes(program, call->bytes, gnmpii_most_bytes(family, x->size));
    }
    x->send_counts = x->recv_counts = call->counts;
    return check_counts(program, family, call->counts, x->size);
}

static bool use_sizes(gnmpi_program *program, const gnmpi_call *call, gnmpii_exchange *x, gnmpii_signature *signature)
{
    if (call->kind == GNMPI_ALLGATHERV || (call->kind == GNMPI_REDUCE_SCATTER && call->counts != NULL))
        return use_uneven_blocks(program, call->counts, x, signature);
    if (call->kind == GNMPI_GATHERV || call->kind == GNMPI_SCATTERV)
        return use_rooted_counts(program, call, x);
    if (call->kind == GNMPI_ALLTOALLV) {
        x->omits_empty = true;
        x->send_counts = call->counts;
        x->recv_counts = call->recv_counts;
        return check_counts(program, signature->family, call->counts, x->size) &&
               check_counts(program, signature->family, call->recv_counts, x->size);
    }
    x->bytes = signature->bytes = call->bytes;
    x->segment_bytes = signature->segment_bytes = call->segment_bytes;
    return check_bytes(program, call->bytes, gnmpii_most_bytes(signature->family, x->size)) &&
           check_bytes(program, call->segment_bytes, GNMPI_MAX_BYTES);
}

/* Agreement. */

typedef struct phrase {
    char text[400];
} phrase;

static phrase describe(const gnmpii_signature *call)
{
    char sizes[80] = "", root[24] = "", place[200] = "";
    if (call->bytes > 0)
        snprintf(sizes, sizeof sizes, call->segment_bytes > 0 ? ", %lld bytes in segments of %lld" : ", %lld bytes",
                 (long long)call->bytes, (long long)call->segment_bytes);
    if (call->family->rooted)
        snprintf(root, sizeof root, ", root %d", call->root);
    if (call->origin.file != NULL)
        snprintf(place, sizeof place, " at %.160s:%d", call->origin.file, call->origin.line);
    phrase result;
    snprintf(result.text, sizeof result.text, "%s (%s%s%s)%s", call->family->name, call->algorithm->name, sizes, root,
             place);
    return result;
}

static bool check_length(gnmpi_program *program, const gnmpii_signature *call, const gnmpii_exchange *x)
{
    return x->omits_empty ||
           gnmpii_estimate(call->algorithm, x->size, call->bytes, call->segment_bytes) <= GNMPI_MAX_OPERATIONS ||
           gnmpii_fail(program->builder, GN_ERR_LIMIT, "%s on %d ranks needs more than the limit of %d operations",
                       describe(call).text, x->size, GNMPI_MAX_OPERATIONS);
}

static bool add_first_call(gnmpi_program *program, gnmpii_group *group, gnmpii_signature call)
{
    const gnmpii_sources *sources = &program->builder->schedule->sources;
    call.origin = gnmpii_sources_origin(sources, sources->last);
    return GNI_PUSH(group->calls, call) || gnmpii_fail_memory(program->builder);
}

static bool follow_call(gnmpi_program *program, const gnmpii_group *group, gnmpii_signature call, size_t index)
{
    if (index >= group->calls.count)
        return gnmpii_fail(program->builder, GN_ERR_MODEL,
                           "mismatched collectives: rank %d calls %s, but rank %d does not%s", program->rank,
                           describe(&call).text, group->lowest_rank, program->mismatch_advice);
    const gnmpii_signature *first = &group->calls.items[index];
    bool alike = call.family == first->family && call.algorithm == first->algorithm && call.root == first->root &&
                 call.bytes == first->bytes && call.segment_bytes == first->segment_bytes;
    return (alike && call.counts_hash == first->counts_hash) ||
           gnmpii_fail(program->builder, GN_ERR_MODEL,
                       "mismatched collectives: rank %d calls %s where rank %d calls %s%s%s", program->rank,
                       describe(&call).text, group->lowest_rank, describe(first).text, alike ? " with other sizes" : "",
                       program->mismatch_advice);
}

void gnmpii_end_collectives(gnmpi_program *program)
{
    for (size_t comm = 0; comm < program->comms.count; comm++) {
        const gnmpii_group *group = gnmpii_membership_of(program, (gnmpi_comm)comm).group;
        size_t made = program->comms.items[comm].calls_made;
        program->comms.items[comm].calls_made = 0;
        if (group == NULL || made == group->calls.count)
            continue;
        gnmpii_signature missed = group->calls.items[made];
        gn_origin origin = missed.origin;
        missed.origin = (gn_origin){0};
        gni_fail_at(&program->builder->error, GN_ERR_MODEL, origin,
                    "mismatched collectives: rank %d calls %s, but rank %d does not%s", group->lowest_rank,
                    describe(&missed).text, program->rank, program->mismatch_advice);
    }
}

/* The calls. */

static void name_call(gnmpi_program *program, const gnmpii_family *family, bool blocking)
{
    char name[32];
    stpcpy(stpcpy(name, blocking ? "MPI_" : "MPI_I"), family->name);
    name[4] &= ~0x20;
    char *dash = strchr(name, '-');
    if (dash != NULL)
        *dash = '_';
    gnmpii_name_source(program->builder, name);
}

/* Checks the arguments, and fills in the rest of `x`. */
static bool prepare(gnmpi_program *program, const gnmpi_call *call, gnmpii_exchange *x, gnmpii_signature *signature)
{
    const gnmpii_family *family = &gnmpii_families[call->kind];
    x->flow = &program->flow;
    x->root = family->rooted ? call->root : 0;
    x->library = program->library;
    x->combined_by = call->combined_by;
    x->element_bytes = call->element_bytes;
    *signature = (gnmpii_signature){.family = family, .root = x->root};
    return gnmpii_check_range(program->builder, "root", x->root, 0, x->size - 1) &&
           use_sizes(program, call, x, signature) && (signature->algorithm = algorithm_for(program, call, x)) != NULL;
}

void gnmpii_add_collective(gnmpi_program *program, const gnmpi_call *call, gnmpii_exchange among)
{
    gnmpii_signature signature;
    if (prepare(program, call, &among, &signature) && check_length(program, &signature, &among))
        gnmpii_perform(signature.family, signature.algorithm, &among);
}

static void call_collective(gnmpi_program *program, const gnmpi_call *call, bool blocking)
{
    if (gnmpi_program_failed(program) ||
        !gnmpii_check_range(program->builder, "collective", (int)call->kind, 0, GNMPII_COLLECTIVES - 1))
        return;
    const gnmpii_family *family = &gnmpii_families[call->kind];
    name_call(program, family, blocking);
    gnmpii_membership in = gnmpii_enter_comm(program, call->comm);
    if (in.group == NULL)
        return;

    size_t index = program->comms.items[call->comm].calls_made++;
    gnmpii_exchange x = {.me = in.rank,
                         .size = in.group->size,
                         .members = in.members,
                         .tag = (int)(index & INT32_MAX),
                         .context = gnmpii_collective_context(call->comm),
                         .is_nonblocking = !blocking};
    gnmpii_signature signature;
    if (!prepare(program, call, &x, &signature))
        return;
    if (program->rank == in.group->lowest_rank
            ? check_length(program, &signature, &x) && add_first_call(program, in.group, signature)
            : follow_call(program, in.group, signature, index))
        gnmpii_perform(family, signature.algorithm, &x);
}

void gnmpi_collective(gnmpi_program *program, gnmpi_call call)
{
    call_collective(program, &call, true);
}

gnmpi_request gnmpi_icollective(gnmpi_program *program, gnmpi_call call)
{
    call_collective(program, &call, false);
    return gnmpii_detach(program);
}
