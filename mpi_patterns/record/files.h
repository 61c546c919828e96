/* The files of a recording, and telling them from the user's. */
#ifndef MPI_PATTERNS_RECORD_FILES_H
#define MPI_PATTERNS_RECORD_FILES_H

#include <dirent.h>
#include <limits.h>
#include <stdbool.h>

#define GNMPII_LINES_FILE "lines.json"
#define GNMPII_MACHINE_FILE "machine.json"

typedef struct gnmpii_path {
    char text[PATH_MAX];
} gnmpii_path;

/** Empty if it is too long, since no file has that name. */
gnmpii_path gnmpii_path_in(const char *folder, const char *name);
bool gnmpii_exists_in(const char *folder, const char *name);
/** The rank whose file has this name, or -1. */
int gnmpii_rank_in_name(const char *name);
/** As scandir does: the names of the ranks' files in rising order, and their number or -1. */
int gnmpii_list_rank_files(const char *folder, struct dirent ***files);

typedef enum gnmpii_owner { GNMPII_NOBODYS, GNMPII_RECORDINGS, GNMPII_USERS } gnmpii_owner;

typedef struct gnmpii_contents {
    int rank_files;
    bool is_good; /* All ranks finished, and the command succeeded. */
    gnmpii_owner lines, machine;
    char obstacle[NAME_MAX + 1]; /* A user's file with the name of a rank's, or "." if the folder cannot be read. */
} gnmpii_contents;

gnmpii_contents gnmpii_contents_of(const char *folder);
/** Notes that a file which was just written belongs to the recording, for as long as nobody changes it. */
void gnmpii_adopt_file(const char *folder, const char *name);
void gnmpii_note_outcome(const char *folder, bool run_failed);
/** Moves the recording, or deletes it if `to` is NULL. Its lines go with it, whoever wrote them. It replaces no file.
 *  A failure sets errno. */
bool gnmpii_move_recording(const char *from, const gnmpii_contents *found, const char *to);

#endif
