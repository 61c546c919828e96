/* Cutting comma-separated text into cells. */
#ifndef BASE_CSV_H
#define BASE_CSV_H

#include "base/array.h"
#include "base/text.h"

typedef struct gni_csv {
    const char *at; /* The next row, in text that ends with a NUL. */
    int line;       /* Where that row starts. */
    char separator;
    bool unclosed; /* A quote in the last row never ends, or ends amid the text of a later line. */
    gni_text cells;
    GNI_ARRAY(size_t) offsets;
} gni_csv;

/** Reads one row. False without memory. */
bool gni_csv_next(gni_csv *csv);
/** Without quotes, or the spaces and invisible characters at its ends; empty beyond the row's end. */
const char *gni_csv_cell(const gni_csv *csv, size_t column);
void gni_csv_release(gni_csv *csv);

#endif
