/* A file that is written whole or not at all: it grows under a temporary name, and takes its own when committed.
 * A symbolic link is followed and kept. What cannot be replaced (a pipe, a device, /dev/stdout) is written directly.
 *
 * An output replaces only an empty file or one of its own kind (see file_kind.h), and no two outputs have one name at
 * a time, whether in one process or in several. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/file_kind.h"
#include "base/text.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct gni_output {
    FILE *file;
    char *path;      /* As given, for messages. */
    char *target;    /* Where its links lead. This and `temporary` are NULL if the file is written directly. */
    char *temporary; /* Beside the target, since a rename cannot cross file systems. */
    int failure;     /* The errno of the first write that failed. */
    int lock;        /* See gni_path_lock. */
    gni_file_kind kind;
    struct stat old; /* The file that it will replace; all zero if there is none. */
    bool overwrites; /* Set it to replace a file of any kind. */
    bool is_partial; /* Set it if the work was cut short: an earlier file then stays, and this is NAME.partial.EXT. */
} gni_output;

/** After success, end with a commit or a discard. The commit tells the kind from what was written. */
gn_status gni_output_open(gni_output *output, const char *path, gn_error *error);
/** The same before long work: a file of another kind is refused at once. */
gn_status gni_output_claim(gni_output *output, const char *path, gni_file_kind kind, gn_error *error);
/** That of the file that it would replace. */
gni_file_kind gni_output_old_kind(const gni_output *output);
/** False once any write has failed. Writing to `file` instead is as safe: the commit notices either failure. */
bool gni_output_write(gni_output *output, const char *bytes, size_t length);
/** On failure, whatever stood at the path before is still there. */
gn_status gni_output_commit(gni_output *output, gn_error *error);
/* For a file that is replaced again and again under one claim. Unless it is written directly, it may rest, with no
 * temporary file, until it is restarted. */
gn_status gni_output_commit_and_rest(gni_output *output, gn_error *error);
void gni_output_rest(gni_output *output);
gn_status gni_output_restart(gni_output *output, gn_error *error);
/** Accepts an output that is all zero or has ended. */
void gni_output_discard(gni_output *output);

/** Opens, writes and commits. Fails if the text is incomplete for want of memory. */
gn_status gni_output_save(const char *path, const gni_text *text, gn_error *error);

/** Keeps other gnet processes on this machine from writing a file or a folder, which need not exist, until the unlock
 *  or the end of the process. It makes no file. `*lock` is 0 on failure, and where the file system has no locks. */
gn_status gni_path_lock(const char *path, int *lock, gn_error *error);
void gni_path_unlock(int lock);

/** Where a partial output to `path` goes instead, for the caller to free(); NULL if nothing there is to be kept. */
char *gni_path_for_partial(const char *path);
/** What follows the last dot of the file's name, or "". */
const char *gni_path_extension(const char *path);
/** Whether both exist and are one file, by whatever links. */
bool gni_path_same(const char *a, const char *b);
/** Whether an output to one would replace an output to the other. They need not exist yet. */
bool gni_outputs_collide(const char *a, const char *b);

#endif
