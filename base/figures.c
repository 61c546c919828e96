#include "base/figures.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

static void pass_on(gni_figure_sink *self, double value)
{
    self->sink.out_of_memory |= self->path.failed;
    if (!self->path.failed)
        self->visit(self->path.items, value, self->sink.user);
}

static void take(gn_sink *sink, const gn_item *item)
{
    gni_figure_sink *self = (gni_figure_sink *)sink;
    bool opens = item->kind == GN_ITEM_RECORD || item->kind == GN_ITEM_LIST || item->kind == GN_ITEM_TABLE;
    int depth = self->depth;
    self->depth += opens - (item->kind == GN_ITEM_END);
    if (depth >= GNI_DEEPEST_FIGURE)
        return;
    struct gni_figure_level *level = &self->levels[depth];
    self->path.count = level->path_length;
    if (item->kind == GN_ITEM_END) {
        if (level->is_list && !self->path.failed) {
            self->path.items[self->path.count] = '\0';
            pass_on(self, (double)level->items);
        }
        return;
    }
    if (depth > 0)
        gni_text_add(&self->path, ".");
    if (level->is_list)
        gni_text_add_number(&self->path, (double)level->items++);
    else
        gni_text_add(&self->path, item->name);
    if (opens && self->depth < GNI_DEEPEST_FIGURE)
        level[1] = (struct gni_figure_level){self->path.count, .is_list = item->kind != GN_ITEM_RECORD};
    else if (item->kind == GN_ITEM_NUMBER)
        pass_on(self, item->number);
    else if (item->kind == GN_ITEM_COUNT || item->kind == GN_ITEM_TRUTH)
        pass_on(self, item->kind == GN_ITEM_COUNT ? (double)item->count : item->truth);
}

void gni_figure_sink_init(gni_figure_sink *self, gni_figure_visitor *visit, void *user)
{
    *self = (gni_figure_sink){.sink = {.take = take, .user = user}, .visit = visit};
}

typedef struct finder {
    gni_figure_sink paths;
    gn_figure *wanted;
    size_t count;
} finder;

static void offer(const char *path, double value, void *user)
{
    const finder *self = user;
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->wanted[i].path, path) == 0)
            self->wanted[i] = (gn_figure){self->wanted[i].path, value, true};
}

gn_sink *gn_figures_open(gn_figure *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        wanted[i] = (gn_figure){wanted[i].path, NAN, false};
    finder *self = malloc(sizeof *self);
    if (self == NULL)
        return NULL;
    *self = (finder){.wanted = wanted, .count = count};
    gni_figure_sink_init(&self->paths, offer, self);
    return &self->paths.sink;
}

gn_status gn_figures_close(gn_sink *figures, gn_error *error)
{
    if (figures == NULL)
        return gni_fail_memory(error);
    finder *self = figures->user;
    gn_status status = figures->out_of_memory ? gni_fail_memory(error) : GN_OK;
    for (size_t i = 0; i < self->count && status == GN_OK; i++)
        if (!self->wanted[i].found)
            status = gni_fail(error, GN_ERR_ARGUMENT, "the result has no figure '%.200s'", self->wanted[i].path);
    free(self->paths.path.items);
    free(self);
    return status;
}
