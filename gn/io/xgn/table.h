/* An index matrix as text: a header of outputs, and a row for each input. Bars, box-drawing lines, tabs or spaces part
 * the cells. */
#ifndef GN_IO_XGN_TABLE_H
#define GN_IO_XGN_TABLE_H

#include "gn/io/xgn/ids.h"

typedef struct xgn_row {
    const char *text; /* As it was typed. */
    int line;
    size_t indent;
    xgn_strings cells; /* The first is its label, or the header's corner. */
} xgn_row;

/** Start one as {.arena = arena}. The arena holds its text, and has `failed` after a want of memory. */
typedef struct xgn_table {
    gni_arena *arena;
    GNI_ARRAY(xgn_row) rows; /* The first is the header. */
    bool bordered;           /* Its rows start with a bar, as in Markdown. */
} xgn_table;

/** Adds whole rows, of which the first is on that line. Blank and ruled lines are left out. */
void gni_xgn_table_add(xgn_table *table, const char *text, int line);
/** Divides the rows into cells. A ragged row has not as many as the header. */
void gni_xgn_table_split(xgn_table *table);
void gni_xgn_table_release(xgn_table *table);

/** Whether it is a table and not a list of numbers: it has a bar, or names above a row with one word more. */
bool gni_xgn_is_table(const char *text);
/** Whether a table would give it back as it is. */
bool gni_xgn_fits_cell(const char *text);
/** Appends the cells in aligned columns, with a line end after each row. Gives the width. */
size_t gni_xgn_table_write(const char *const *cells, size_t rows, size_t columns, gni_text *out);

#endif
