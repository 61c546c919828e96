/* Labelling the dependences. From index F(i) to index G(j), thread i leads to thread G^-1(F(i)). */
#include "models/par/graph.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct whole_graph {
    par_graph shown; /* First, so that its address is that of the whole. */
    GNI_ARRAY(par_dependence) dependences;
    gni_text dot;
    gni_arena arena;
} whole_graph;

/* An access as one side of the transformation has it. */
typedef struct view {
    const pari_node *index, *inverse; /* The inverse is NULL if there is no formula for it. */
} view;

typedef struct labeller {
    const par_program *program;
    whole_graph *graph;
    const pari_node *thread;
    gni_text text;
    GNI_ARRAY(pari_pair) pairs;
    pari_access sink; /* That of the edge before, */
    view sink_before, sink_after;
    bool failed;
} labeller;

static const pari_node *element_of(const labeller *in, pari_access access)
{
    const pari_assignment *assignment = &in->program->assignments.items[access.statement];
    return access.read < 0 ? assignment->target : assignment->reads[access.read];
}

static const pari_node *index_of(labeller *in, pari_access access, bool transformed)
{
    const pari_node *index = element_of(in, access)->operands[0];
    const pari_node *inverse = in->program->assignments.items[access.statement].inverse;
    if (!transformed || inverse == NULL)
        return index;
    return access.read < 0 ? in->thread : pari_substitute(&in->graph->arena, index, inverse);
}

static view view_of(labeller *in, pari_access access, bool transformed)
{
    const pari_assignment *assignment = &in->program->assignments.items[access.statement];
    const pari_node *element = element_of(in, access);
    view found = {.index = index_of(in, access, transformed)};
    if (found.index->op == PARI_THREAD)
        return (view){in->thread, in->thread};
    /* The one index is all that is wanted, so the others are left out. */
    pari_assignment alone = {.threads = assignment->threads, .guard = assignment->guard, .target = assignment->target};
    alone.value = in->thread;
    in->pairs.count = 0;
    for (pari_footprint at = {.assignment = &alone}; pari_next_thread(&at);) {
        int32_t index = pari_index(element, &(pari_scope){.thread = at.scope.thread});
        int32_t thread = transformed && assignment->rule == PAR_REWRITTEN ? at.target : at.scope.thread;
        in->failed |= index >= 0 && !GNI_PUSH(in->pairs, (pari_pair){index, thread});
    }
    found.inverse = pari_fit(&in->graph->arena, in->pairs.items, in->pairs.count, element->array->length);
    return found;
}

static const char *label(labeller *in, const pari_node *source, view sink)
{
    in->text.count = 0;
    gni_text_add(&in->text, "i -> ");
    if (sink.inverse != NULL) {
        pari_print(&in->text, pari_substitute(&in->graph->arena, sink.inverse, source), "i");
    } else {
        gni_text_add(&in->text, "each j with ");
        pari_print(&in->text, sink.index, "j");
        gni_text_add(&in->text, " = ");
        pari_print(&in->text, source, "i");
    }
    return gni_arena_string(&in->graph->arena, gni_text_string(&in->text));
}

static void add_dependence(labeller *in, pari_edge edge)
{
    if (in->sink_before.index == NULL || memcmp(&in->sink, &edge.to, sizeof edge.to) != 0) {
        in->sink = edge.to;
        in->sink_before = view_of(in, edge.to, false);
        bool rewritten = in->program->assignments.items[edge.to.statement].rule == PAR_REWRITTEN;
        in->sink_after = rewritten ? view_of(in, edge.to, true) : in->sink_before;
    }
    par_dependence dependence = {.from = edge.from.statement,
                                 .to = edge.to.statement,
                                 .kind = edge.from.read >= 0 ? PAR_ANTI
                                         : edge.to.read >= 0 ? PAR_FLOW
                                                             : PAR_OUTPUT,
                                 .array = element_of(in, edge.to)->array->name};
    dependence.before = label(in, index_of(in, edge.from, false), in->sink_before);
    dependence.after = label(in, index_of(in, edge.from, true), in->sink_after);
    in->failed |= !GNI_PUSH(in->graph->dependences, dependence);
}

static void add_dummies(labeller *in)
{
    for (size_t i = 0; i < in->program->assignments.count; i++) {
        const pari_assignment *assignment = &in->program->assignments.items[i];
        if (assignment->rule != PAR_DUMMY)
            continue;
        par_dependence dependence = {i, i, .to_dummy = true, .kind = PAR_FLOW,
                                     .array = assignment->target->array->name};
        dependence.after = label(in, assignment->target->operands[0], (view){in->thread, in->thread});
        in->failed |= !GNI_PUSH(in->graph->dependences, dependence);
    }
}

/* Reads come before the write of their statement. */
static uint64_t position(pari_access access)
{
    return (uint64_t)access.statement << 32 | (uint32_t)access.read;
}

static int by_sink(const void *a, const void *b)
{
    const pari_edge *first = a, *second = b;
    bool same_sink = position(first->to) == position(second->to);
    uint64_t x = position(same_sink ? first->from : first->to), y = position(same_sink ? second->from : second->to);
    return (x > y) - (x < y);
}

static bool fill(whole_graph *made, const par_program *program)
{
    pari_edges edges = {0};
    labeller in = {program, made, .thread = pari_make_node(&made->arena, (pari_node){.op = PARI_THREAD})};
    in.failed = !pari_find_edges(program, &edges);
    if (edges.count > 0)
        qsort(edges.items, edges.count, sizeof *edges.items, by_sink);
    for (size_t i = 0; i < edges.count && !in.failed; i++)
        add_dependence(&in, edges.items[i]);
    add_dummies(&in);
    free(edges.items);
    free(in.pairs.items);
    free(in.text.items);
    if (in.failed || in.text.failed || made->arena.failed)
        return false;
    pari_write_dot(&made->dot, program, made->dependences.items, made->dependences.count);
    made->shown = (par_graph){made->dependences.items, made->dependences.count, made->dot.items};
    return !made->dot.failed;
}

gn_status par_graph_create(const par_program *program, par_graph **out, gn_error *error)
{
    whole_graph *made = calloc(1, sizeof *made);
    bool complete = made != NULL && fill(made, program);
    *out = complete ? &made->shown : NULL;
    if (complete)
        return GN_OK;
    par_graph_destroy((par_graph *)made);
    return gni_fail_memory(error);
}

void par_graph_destroy(par_graph *graph)
{
    whole_graph *whole = (whole_graph *)graph;
    if (whole == NULL)
        return;
    free(whole->dependences.items);
    free(whole->dot.items);
    gni_arena_release(&whole->arena);
    free(whole);
}

const char *par_dependence_name(par_dependence_kind kind)
{
    static const char *const names[] = {[PAR_FLOW] = "flow", [PAR_ANTI] = "anti", [PAR_OUTPUT] = "output"};
    return names[kind];
}
