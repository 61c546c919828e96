/* What the addresses in a recording stand for, which lines.json keeps. An address is written "MODULE+0xADDRESS". */
#ifndef MPI_PATTERNS_RECORD_LINES_H
#define MPI_PATTERNS_RECORD_LINES_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "base/text.h"

/** A place in the program. Without debug information its file is the address, and its line is 0. */
typedef struct gnmpii_frame {
    const char *routine; /* Demangled; "" if it is unknown. */
    gn_origin origin;
    const struct gnmpii_frame *caller; /* If the compiler copied the routine into another. */
} gnmpii_frame;

typedef struct gnmpii_lines {
    GNI_ARRAY(const gnmpii_frame *) frames;
    gni_map numbers; /* By address. */
} gnmpii_lines;

/** Reads the folder's lines.json, if it has one, into a zeroed `lines`. The frames and their texts are in `memory`. */
gn_status gnmpii_lines_read(gnmpii_lines *lines, const char *folder, gni_arena *memory, gn_error *error);
/** The same from its text, which `path` stands for in messages. */
gn_status gnmpii_lines_parse(gnmpii_lines *lines, gni_text *text, const char *path, gni_arena *memory, gn_error *error);
/** NULL if nothing is known of the address. */
const gnmpii_frame *gnmpii_lines_find(const gnmpii_lines *lines, const char *address);
void gnmpii_lines_release(gnmpii_lines *lines);

/** Appends the text of a lines.json for the addresses, which may come in any order, and twice. */
gn_status gnmpii_lines_look_up(const char *const *addresses, size_t count, gni_text *json, gn_error *error);
/** Writes that, unless the folder has one. */
gn_status gnmpii_lines_save(const char *const *addresses, size_t count, const char *folder, gn_error *error);

#endif
