/* The sink that writes JSON. gn_json_open makes one for a whole document; this is for JSON within other text. */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include "base/describe.h"

typedef struct gni_json_writer {
    gn_sink sink;
    gni_text text; /* The caller's to free. */
    FILE *file;    /* If there is one, the text goes there whenever it is long. */
    int failure;   /* The errno of a failed write. */
    bool compact;  /* No spaces. Otherwise a line for each field, and for each record or list within one. */
    bool is_first; /* Nothing has been written in the innermost record or list. */
    bool in_lines; /* The value of the present field has been given lines of its own. */
    int depth;
    uint64_t lists; /* A bit for each open record or list, the innermost lowest. So there may be 64. */
} gni_json_writer;

/** A compact writer in memory, with nothing open. */
gni_json_writer gni_json_writer_create(void);

#endif
