/* Measuring the overlap in a table of activities: CSV with the columns rank, kind, start, estimated and actual.
 * Its times keep all their digits, so they may be timestamps such as 1700000000.123456789. */
#ifndef GNET_IFS_TABLE_H
#define GNET_IFS_TABLE_H

#include <gnet/ifs/meter.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ifs_table_rank {
    const char *name;
    ifs_times times;
    uint32_t number; /* From 0, in the order in which the table first names them. */
} ifs_table_rank;

typedef struct ifs_table {
    size_t activity_count, rank_count;
    const ifs_table_rank *ranks; /* By name, with numbers in rising order. */
    ifs_times times;
    double estimated[2], actual[2]; /* The sums of those columns, by kind. */
    const char *origin;             /* The earliest start, with all its digits. */
} ifs_table;

/** As an ifs_activity, in whole units of time. Without an estimate, give the actual length. */
typedef struct ifs_table_activity {
    uint32_t rank;
    ifs_kind kind;
    int64_t start, estimate, actual;
} ifs_table_activity;

/** Rows may come in any order. The caller owns `*out`, which is NULL on failure. Takes O(n log n). */
gn_status ifs_table_read(const char *path, ifs_table **out, gn_error *error);
/** The same, and tells `observer` of every span. It knows the ranks by their numbers, and its times count from the
 *  table's origin. */
gn_status ifs_table_read_observed(const char *path, const ifs_observer *observer, ifs_table **out, gn_error *error);
/** The same for text. `name` stands for the file in messages. */
gn_status ifs_table_parse(const char *text, const char *name, ifs_table **out, gn_error *error);
/** The same for activities in memory. */
gn_status ifs_table_measure(const ifs_table_activity *activities, size_t count, ifs_table **out, gn_error *error);
void ifs_table_destroy(ifs_table *measured);

/** What `gnrun overlap FILE --json` prints. */
void ifs_table_describe(const ifs_table *measured, gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
