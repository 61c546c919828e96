/* The CSV file of a sweep that is under way. Its columns are the axes, `run`, `seed`, `status`, the metrics, `error`,
 * and `sweep`.
 *
 * The file is replaced whole whenever it is brought up to date, so however the process ends it is complete and in
 * order, and a metric may first appear in any row. The longer that takes, the less often it is done. */
#ifndef GN_EXPERIMENT_FILE_H
#define GN_EXPERIMENT_FILE_H

#include "base/output.h"
#include "gn/experiment/state.h"

/** All zero stands for no file. */
typedef struct gni_sweep_file {
    gni_output output;  /* Claimed for the whole sweep, so that no other can lose its rows. */
    bool is_current;    /* It has `saved` rows of this sweep. */
    bool has_other_use; /* It holds something else, which is to be overwritten. */
    bool waits_for_end; /* It is a pipe or a device, or might yet turn out to be an input. */
    size_t saved;
    double next_save;
} gni_sweep_file;

/** What stands before the name of an axis that another column has too. */
#define GNI_AXIS_PREFIX "param."

enum { GNI_CHECK_DIGITS = 4 };

typedef struct gni_mark {
    char text[32];
} gni_mark;

/** How a row's last cell starts: with the fingerprint, and a check of which metrics the row has. */
gni_mark gni_sweep_mark(const gn_sweep *sweep, const double *values, size_t width);

/** Makes sure that the sweep's output can be written, and takes over its rows if `can_resume`. */
gn_status gni_sweep_file_open(gni_sweep_file *file, gn_sweep *sweep, bool can_resume, gn_error *error);
/** Saves any new rows, if it is time to. */
gn_status gni_sweep_file_update(gni_sweep_file *file, gn_sweep *sweep, gn_error *error);
gn_status gni_sweep_file_close(gni_sweep_file *file, gn_sweep *sweep, gn_error *error);

/** Fails if the name or a value of an axis would not be read back from the file as it was written. */
gn_status gni_sweep_check_resumable(const gn_sweep *sweep, gn_error *error);
/** Adds the rows in a file's text, but for those that failed. Fails if the text has anything else to lose.
 *  Clears `*is_current` if a row has been brought up to date. */
gn_status gni_sweep_resume(gn_sweep *sweep, const gni_text *text, bool *is_current, gn_error *error);

/** On a clock that never goes back. */
double gni_seconds(void);

#endif
