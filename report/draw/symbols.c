#include "report/draw/symbols.h"

#include <string.h>

enum { PRIME_WIDTH = 4 };

static const char *key_of(gni_symbols *symbols, gni_label label)
{
    return gni_arena_join(symbols->arena, label.base, "\n", label.subscript);
}

static uint32_t count_uses(gni_symbols *symbols, gni_label label)
{
    const char *key = key_of(symbols, label);
    uint32_t uses = gni_map_find(&symbols->taken, key, strlen(key));
    return uses != GNI_NOT_FOUND ? uses : 0;
}

static void note(gni_symbols *symbols, gni_label label)
{
    const char *key = key_of(symbols, label);
    symbols->arena->failed |= !gni_map_set(&symbols->taken, key, strlen(key), count_uses(symbols, label) + 1);
}

bool gni_symbol_is_taken(gni_symbols *symbols, gni_label label)
{
    return count_uses(symbols, label) > 0 && !symbols->arena->failed;
}

gni_label gni_symbol_take(gni_symbols *symbols, gni_label label)
{
    while (gni_symbol_is_taken(symbols, label)) {
        label.base = gni_arena_join(symbols->arena, label.base, "'", "");
        label.width += PRIME_WIDTH;
    }
    note(symbols, label);
    return label;
}

void gni_figure_tell_labels_apart(gni_figure *figure)
{
    gni_symbols shown = {.arena = &figure->arena}, chosen = {.arena = &figure->arena};
    size_t places = figure->circle_count, parts = places + figure->bar_count;
    for (size_t i = 0; i < parts; i++)
        note(&shown, *gni_figure_label(figure, i));
    for (gn_index i = 0; i < parts; i++) {
        gni_label *label = gni_figure_label(figure, i);
        if (count_uses(&shown, *label) > 1) {
            const gn_place_spec *place = gn_net_place(figure->net, i);
            const gn_transition_spec *transition = gn_net_transition(figure->net, i - (gn_index)places);
            *label = i < places ? gni_label_by_id(&figure->arena, place->name, place->id)
                                : gni_label_by_id(&figure->arena, transition->name, transition->id);
        }
        *label = gni_symbol_take(&chosen, *label);
    }
    gni_map_release(&shown.taken);
    gni_map_release(&chosen.taken);
}
