/* Symbols that mean one thing each. */
#ifndef REPORT_DRAW_SYMBOLS_H
#define REPORT_DRAW_SYMBOLS_H

#include "base/map.h"
#include "report/draw/figure.h"

/** Release `taken` afterwards. Want of memory shows in the arena. */
typedef struct gni_symbols {
    gni_arena *arena;
    gni_map taken;
} gni_symbols;

bool gni_symbol_is_taken(gni_symbols *symbols, gni_label label);
/** Gives the label with as many primes as make it new, and takes that. */
gni_label gni_symbol_take(gni_symbols *symbols, gni_label label);

/** Parts that would have one label get their ids, and failing that, primes. */
void gni_figure_tell_labels_apart(gni_figure *figure);

#endif
