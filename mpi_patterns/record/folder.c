#include "mpi_patterns/record/folder.h"

#include "base/error.h"
#include "base/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SUBFOLDERS = 1000 };

/* NAME, NAME-2, NAME-3, ... */
static gnmpii_path subfolder(const char *folder, const char *name, int number)
{
    char numbered[NAME_MAX];
    snprintf(numbered, sizeof numbered, number == 1 ? "%s" : "%s-%d", name, number);
    return gnmpii_path_in(folder, numbered);
}

/* The lock is on a name inside it, so that it does not matter how the folder is spelt. */
static gn_status lock_folder(const char *folder, int *lock)
{
    return gni_path_lock(gnmpii_path_in(folder, "rank-0.gnr").text, lock, NULL);
}

/* A run may have taken hours, so it is kept in the first "previous" folder that has nothing of the user's in the way.
 * A failed run gives way to a good one that is there. */
static bool set_aside(const char *folder, const gnmpii_contents *old, gni_problems *warnings)
{
    for (int number = 1; number <= MOST_SUBFOLDERS; number++) {
        gnmpii_path previous = subfolder(folder, "previous", number);
        struct stat facts;
        int lock;
        if (mkdir(previous.text, 0777) != 0 && errno != EEXIST)
            return false;
        if (lstat(previous.text, &facts) != 0 || !S_ISDIR(facts.st_mode) || access(previous.text, W_OK) != 0 ||
            lock_folder(previous.text, &lock) != GN_OK)
            continue;
        gnmpii_contents older = gnmpii_contents_of(previous.text);
        bool gives_way = older.is_good && !old->is_good;
        bool is_taken = *older.obstacle != '\0' || older.lines == GNMPII_USERS || older.machine == GNMPII_USERS ||
                        (gives_way && old->lines == GNMPII_USERS);
        bool done = !is_taken && (gives_way ? gnmpii_move_recording(folder, old, NULL)
                                            : gnmpii_move_recording(previous.text, &older, NULL) &&
                                                  gnmpii_move_recording(folder, old, previous.text));
        gni_path_unlock(lock);
        if (done && !gives_way && number > 1)
            gni_report(warnings, GN_WARNING, (gn_origin){.file = folder},
                       "the earlier recording is now in %s, to spare what is in 'previous'", previous.text);
        if (!is_taken)
            return done;
    }
    errno = EEXIST;
    return false;
}

static bool make_folders(const char *path)
{
    gnmpii_path above;
    for (const char *slash = path; *slash != '\0' && (slash = strchr(slash + 1, '/')) != NULL;) {
        snprintf(above.text, sizeof above.text, "%.*s", (int)(slash - path), path);
        mkdir(above.text, 0777);
    }
    return (mkdir(path, 0777) == 0 || errno == EEXIST) && access(gnmpii_path_in(path, ".").text, R_OK | W_OK) == 0;
}

/* One that is there already holds a run that was killed, or that goes on on another machine. */
static bool make_folder_for_ranks(gnmpii_folder *folder)
{
    for (int number = 1; number <= MOST_SUBFOLDERS; number++) {
        gnmpii_path inside = subfolder(folder->for_ranks.text, "unfinished", number);
        folder->is_occupied = mkdir(inside.text, 0777) == 0;
        if (folder->is_occupied)
            folder->for_ranks = inside;
        if (folder->is_occupied || errno != EEXIST)
            break;
    }
    return folder->is_occupied;
}

static gn_status cannot_record(const char *folder, const char *why, gn_error *error)
{
    return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = folder}, "no recording can be made here: %s", why);
}

gn_status gnmpii_folder_claim(gnmpii_folder *folder, const char *path, gn_error *error)
{
    *folder = (gnmpii_folder){.path = path};
    if (!make_folders(path) || realpath(path, folder->for_ranks.text) == NULL)
        return cannot_record(path, strerror(errno), error);
    gn_status locked = lock_folder(path, &folder->lock);
    if (locked != GN_OK)
        return locked == GN_ERR_MEMORY
                   ? gni_fail_memory(error)
                   : cannot_record(path, "another is being made; wait, or choose another folder", error);
    gnmpii_contents old = gnmpii_contents_of(path);
    if (*old.obstacle != '\0' || (old.rank_files == 0 && old.lines == GNMPII_USERS))
        return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = path},
                           "'%s' is not part of a recording, and is in the way; move it, or choose another folder",
                           *old.obstacle != '\0' ? old.obstacle : GNMPII_LINES_FILE);
    /* A machine without a recording was left there to be used. */
    old.machine = GNMPII_USERS;
    bool ready = old.rank_files > 0 ? make_folder_for_ranks(folder) : gnmpii_move_recording(path, &old, NULL);
    return ready ? GN_OK : cannot_record(path, strerror(errno), error);
}

bool gnmpii_folder_has_new_recording(const gnmpii_folder *folder)
{
    return gnmpii_contents_of(folder->for_ranks.text).rank_files > 0;
}

static gn_status exchange(const gnmpii_folder *folder, gni_problems *warnings, gn_error *error)
{
    gnmpii_contents old = gnmpii_contents_of(folder->path);
    errno = EEXIST;
    if (*old.obstacle == '\0' && (old.rank_files == 0 || set_aside(folder->path, &old, warnings)) &&
        gnmpii_move_recording(folder->for_ranks.text, &(gnmpii_contents){0}, folder->path))
        return GN_OK;
    return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = folder->path},
                       "the new recording stays in %s, since the old one cannot make room: %s", folder->for_ranks.text,
                       strerror(errno));
}

gn_status gnmpii_folder_accept(gnmpii_folder *folder, bool run_failed, gni_problems *warnings, gn_error *error)
{
    /* To be stopped now would leave a recording in two places. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    gn_status status = folder->is_occupied ? exchange(folder, warnings, error) : GN_OK;
    if (status == GN_OK)
        gnmpii_note_outcome(folder->path, run_failed);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return status;
}

void gnmpii_folder_release(gnmpii_folder *folder)
{
    if (folder->is_occupied)
        rmdir(folder->for_ranks.text);
    gni_path_unlock(folder->lock);
}
