/* Putting a new recording into a folder, without harm to the user's files or to the last good recording. */
#ifndef MPI_PATTERNS_RECORD_FOLDER_H
#define MPI_PATTERNS_RECORD_FOLDER_H

#include "base/problems.h"
#include "mpi_patterns/record/files.h"

typedef struct gnmpii_folder {
    const char *path;
    gnmpii_path for_ranks; /* Absolute. A folder inside `path`, if that holds a recording. */
    bool is_occupied;
    int lock;
} gnmpii_folder;

/** Makes the folder, and keeps other recordings out of it. Release it also after a failure. */
gn_status gnmpii_folder_claim(gnmpii_folder *folder, const char *path, gn_error *error);
bool gnmpii_folder_has_new_recording(const gnmpii_folder *folder);
/** Puts the new recording in the place of the old one. */
gn_status gnmpii_folder_accept(gnmpii_folder *folder, bool run_failed, gni_problems *warnings, gn_error *error);
void gnmpii_folder_release(gnmpii_folder *folder);

#endif
