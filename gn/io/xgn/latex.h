/* Reading what papers write in LaTeX as a table's plain text. */
#ifndef GN_IO_XGN_LATEX_H
#define GN_IO_XGN_LATEX_H

#include "gn/io/xml/syntax.h"

/** If the text is an `array` or a `tabular`, or rows of one, gives those rows; otherwise all is NULL. */
xml_span gni_xgn_latex_rows(const char *text);
/** Steps over what may stand before a row: a space such as `[2pt]`, rules and comments. */
const char *gni_xgn_latex_row_start(const char *at);
/** Appends it on one line, with a bar for each `&`, signs for their commands, and no fonts, rules or dollars. */
void gni_xgn_add_unlatexed(gni_text *out, xml_span latex);

#endif
