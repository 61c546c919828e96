/* A sink that passes on each number of a result with its path. See gn_figure for the paths. */
#ifndef BASE_FIGURES_H
#define BASE_FIGURES_H

#include "base/text.h"

#include <gnet/gn/result.h>

enum { GNI_DEEPEST_FIGURE = 64 };

typedef void gni_figure_visitor(const char *path, double value, void *user);

typedef struct gni_figure_sink {
    gn_sink sink;
    gni_figure_visitor *visit;
    gni_text path; /* The owner frees it. */
    int depth;
    struct gni_figure_level {
        size_t path_length, items;
        bool is_list;
    } levels[GNI_DEEPEST_FIGURE];
} gni_figure_sink;

void gni_figure_sink_init(gni_figure_sink *self, gni_figure_visitor *visit, void *user);

#endif
