/* Where operations came from, in about a byte each. All zero is an empty table. */
#ifndef MPI_PATTERNS_SCHEDULE_SOURCES_H
#define MPI_PATTERNS_SCHEDULE_SOURCES_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

#include <gnet/mpi/schedule.h>

/** `file` and `stem` are words of the table. A label such as "l12" is the stem "l" with the suffix 12 + 1. */
typedef struct gnmpii_packed_source {
    uint32_t file, line, stem, suffix;
} gnmpii_packed_source;

/** Holds from one operation until the next mark. */
typedef struct gnmpii_mark {
    uint32_t op;
    gnmpii_packed_source packed;
} gnmpii_mark;

typedef struct gnmpii_sources {
    GNI_ARRAY(gnmpii_mark) marks;
    /* By operation, as far as needed. One with a step lies that many lines below the one before, and has the next
     * suffix if that has any. One without shares its source. */
    GNI_ARRAY(uint8_t) steps;
    gnmpii_packed_source last;

    GNI_ARRAY(const char *) words; /* Word 0 is no word; word N is at N - 1. */
    gni_map word_numbers;
    gni_arena spellings;
} gnmpii_sources;

/** GNI_NOT_FOUND without memory. */
uint32_t gnmpii_sources_word(gnmpii_sources *sources, const char *text, size_t length);
/** The source of `op` and of those after it. Operations come in ascending order. False without memory. */
bool gnmpii_sources_note(gnmpii_sources *sources, uint32_t op, gnmpii_packed_source packed);
gn_origin gnmpii_sources_origin(const gnmpii_sources *sources, gnmpii_packed_source packed);
gnmpi_source gnmpii_sources_spell(const gnmpii_sources *sources, gnmpii_packed_source packed);
gnmpii_packed_source gnmpii_sources_find(const gnmpii_sources *sources, uint32_t op);
void gnmpii_sources_release(gnmpii_sources *sources);

#endif
