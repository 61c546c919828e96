#include "mpi_patterns/schedule/sources.h"

#include <stdlib.h>

/* How far steps may lead from their mark. It bounds the cost of a look-up. */
enum { REACH = 256 };

uint32_t gnmpii_sources_word(gnmpii_sources *sources, const char *text, size_t length)
{
    if (length == 0)
        return 0;
    uint32_t word = gni_map_find(&sources->word_numbers, text, length);
    if (word != GNI_NOT_FOUND)
        return word;
    const char *copy = gni_arena_substring(&sources->spellings, text, length);
    if (copy == NULL || !GNI_PUSH(sources->words, copy))
        return GNI_NOT_FOUND;
    word = (uint32_t)sources->words.count;
    return gni_map_set(&sources->word_numbers, copy, length, word) ? word : GNI_NOT_FOUND;
}

static gnmpii_packed_source stepped(gnmpii_packed_source packed, uint8_t step)
{
    packed.line += step;
    packed.suffix += step > 0 && packed.suffix > 0;
    return packed;
}

static bool same_source(gnmpii_packed_source a, gnmpii_packed_source b)
{
    return a.file == b.file && a.line == b.line && a.stem == b.stem && a.suffix == b.suffix;
}

static bool add_step(gnmpii_sources *sources, uint32_t op, uint8_t step)
{
    if (!GNI_RESERVE(sources->steps, (size_t)op + 1))
        return false;
    while (sources->steps.count < op)
        sources->steps.items[sources->steps.count++] = 0;
    sources->steps.items[sources->steps.count++] = step;
    return true;
}

bool gnmpii_sources_note(gnmpii_sources *sources, uint32_t op, gnmpii_packed_source packed)
{
    gnmpii_packed_source previous = sources->last;
    sources->last = packed;
    if (sources->marks.count > 0) {
        gnmpii_mark *mark = &sources->marks.items[sources->marks.count - 1];
        if (mark->op == op) {
            mark->packed = packed;
            return true;
        }
        uint8_t step = (uint8_t)(packed.line - previous.line);
        if (same_source(packed, stepped(previous, step))) {
            if (step == 0)
                return true;
            if (op - mark->op < REACH && op >= sources->steps.count)
                return add_step(sources, op, step);
        }
    }
    return GNI_PUSH(sources->marks, (gnmpii_mark){op, packed});
}

gnmpii_packed_source gnmpii_sources_find(const gnmpii_sources *sources, uint32_t op)
{
    size_t low = 0, high = sources->marks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sources->marks.items[middle].op <= op)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return (gnmpii_packed_source){0};
    gnmpii_mark mark = sources->marks.items[low - 1];
    for (uint32_t at = mark.op + 1; at <= op && at < sources->steps.count && at - mark.op < REACH; at++)
        mark.packed = stepped(mark.packed, sources->steps.items[at]);
    return mark.packed;
}

static const char *spelling(const gnmpii_sources *sources, uint32_t word, const char *otherwise)
{
    return word > 0 ? sources->words.items[word - 1] : otherwise;
}

gn_origin gnmpii_sources_origin(const gnmpii_sources *sources, gnmpii_packed_source packed)
{
    return (gn_origin){spelling(sources, packed.file, NULL), (int)packed.line};
}

gnmpi_source gnmpii_sources_spell(const gnmpii_sources *sources, gnmpii_packed_source packed)
{
    gnmpi_source source = {.origin = gnmpii_sources_origin(sources, packed)};
    const char *stem = spelling(sources, packed.stem, "");
    if (packed.suffix > 0)
        snprintf(source.name, sizeof source.name, "%.80s%u", stem, packed.suffix - 1);
    else
        snprintf(source.name, sizeof source.name, "%s", stem);
    return source;
}

void gnmpii_sources_release(gnmpii_sources *sources)
{
    free(sources->marks.items);
    free(sources->steps.items);
    free(sources->words.items);
    gni_map_release(&sources->word_numbers);
    gni_arena_release(&sources->spellings);
}
