/* Lists of ids, such as `queue, l1..l5` or `l1, l3, ..., l9`: parted by spaces or commas, and with ranges. */
#ifndef GN_IO_XGN_IDS_H
#define GN_IO_XGN_IDS_H

#include "gn/io/xml/syntax.h"

enum { XGN_MAX_IDS = 3000000 };

/** All zero is empty; free(list.items) releases it. */
typedef GNI_ARRAY(const char *) xgn_strings;

/** Appends the ids, which it copies to the arena. Gives the first range that is malformed or passes the limit, or NULL.
 *  Without memory, the arena has `failed`. */
const char *gni_xgn_read_ids(gni_arena *arena, const char *list, xgn_strings *ids);
/** Whether the list has that id, by itself or in a range. */
bool gni_xgn_lists(const char *list, const char *id);
/** Three or more in a run become a range. */
void gni_xgn_write_ids(gni_text *out, const char *const *ids, size_t count, const char *separator);
/** Whether a list, or a table's label, would give it back as it is. */
bool gni_xgn_can_list(const char *id);

#endif
