/* Exact dependence analysis: follows each element's last writer, and its readers since, through the whole program. */
#include "models/par/graph.h"

#include "base/map.h"

#include <stdlib.h>
#include <string.h>

/* One access to an element, linked to the one before. They are numbered from 1. */
typedef struct use {
    pari_access access;
    uint32_t earlier;
} use;

typedef struct history {
    uint32_t writer, readers; /* Uses, or 0. */
} history;

typedef struct analysis {
    pari_edges *edges;
    history *histories;
    GNI_ARRAY(use) uses;
    GNI_ARRAY(int32_t) targets;
    int32_t *indices;
    gni_map known; /* The edges so far. */
    gni_arena keys;
    bool failed;
} analysis;

static void connect(analysis *in, uint32_t source, pari_access sink)
{
    pari_edge edge = {in->uses.items[source].access, sink};
    if (source == 0 || gni_map_find(&in->known, (const char *)&edge, sizeof edge) != GNI_NOT_FOUND)
        return;
    const char *key = gni_arena_copy(&in->keys, &edge, 1, sizeof edge);
    in->failed |= key == NULL || !gni_map_set(&in->known, key, sizeof edge, 0) || !GNI_PUSH(*in->edges, edge);
}

static uint32_t add_use(analysis *in, pari_access access, uint32_t earlier)
{
    in->failed |= !GNI_PUSH(in->uses, (use){access, earlier});
    return in->failed ? 0 : (uint32_t)in->uses.count - 1;
}

static void note_read(analysis *in, history *element, pari_access read)
{
    if (memcmp(&in->uses.items[element->readers].access, &read, sizeof read) == 0 && element->readers != 0)
        return;
    connect(in, element->writer, read);
    element->readers = add_use(in, read, element->readers);
}

static void follow(analysis *in, const pari_assignment *assignment, uint32_t statement)
{
    pari_footprint at = {assignment, in->indices, .visited = 0};
    for (in->targets.count = 0; !in->failed && pari_next_thread(&at);) {
        for (int32_t read = 0; read < (int32_t)assignment->read_count; read++)
            if (at.reads[read] >= 0)
                note_read(in, &in->histories[assignment->reads[read]->array->first + at.reads[read]],
                          (pari_access){statement, read});
        in->failed |= !GNI_PUSH(in->targets, at.target);
    }
    pari_access write = {statement, -1};
    uint32_t writer = add_use(in, write, 0);
    for (size_t i = 0; i < in->targets.count; i++) {
        history *element = &in->histories[assignment->target->array->first + in->targets.items[i]];
        if (element->writer != writer)
            connect(in, element->writer, write);
        for (uint32_t reader = element->readers; reader != 0; reader = in->uses.items[reader].earlier)
            connect(in, reader, write);
        *element = (history){.writer = writer};
    }
}

bool pari_find_edges(const par_program *program, pari_edges *edges)
{
    analysis in = {.edges = edges,
                   .histories = calloc(program->element_count, sizeof *in.histories),
                   .indices = calloc(program->most_reads + 1, sizeof *in.indices)};
    in.failed = in.histories == NULL || in.indices == NULL || !GNI_PUSH(in.uses, (use){0});
    for (size_t i = 0; i < program->order.count && !in.failed; i++)
        follow(&in, &program->assignments.items[program->order.items[i]], program->order.items[i]);
    free(in.histories);
    free(in.uses.items);
    free(in.targets.items);
    free(in.indices);
    gni_map_release(&in.known);
    gni_arena_release(&in.keys);
    return !in.failed;
}
