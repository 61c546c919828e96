#include "base/output.h"

#include "base/error.h"
#include "base/splitmix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_TEMPORARY_NAMES = 1000, LOCK_ATTEMPTS = 4, LONGEST_LOCK_PAUSE_US = 20000 };

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (int)(slash + 1 - path) : 0;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool gni_path_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && same_file(&first, &second);
}

const char *gni_path_extension(const char *path)
{
    const char *dot = strrchr(path + folder_length(path), '.');
    return dot != NULL ? dot + 1 : "";
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
    char *current = strdup(path), link[PATH_MAX];
    for (int hops = 0; current != NULL && hops < MOST_LINKS; hops++) {
        ssize_t length = readlink(current, link, sizeof link);
        if (length <= 0)
            break;
        char *next;
        if (asprintf(&next, "%.*s%.*s", link[0] == '/' ? 0 : folder_length(current), current, (int)length, link) < 0)
            next = NULL;
        free(current);
        current = next;
    }
    return current;
}

static bool stat_folder(const char *path, struct stat *facts)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(path), path);
    return stat(folder, facts) == 0;
}

bool gni_outputs_collide(const char *a, const char *b)
{
    struct stat first, second;
    if (stat(a, &first) == 0)
        return S_ISREG(first.st_mode) && gni_path_same(a, b);
    return strcmp(a + folder_length(a), b + folder_length(b)) == 0 && stat_folder(a, &first) &&
           stat_folder(b, &second) && same_file(&first, &second);
}

static bool has_content(const struct stat *facts)
{
    return S_ISREG(facts->st_mode) && facts->st_size > 0;
}

char *gni_path_for_partial(const char *path)
{
    struct stat facts;
    const char *extension = gni_path_extension(path);
    int stem = (int)(strlen(path) - strlen(extension)) - (extension[0] != '\0');
    char *aside;
    bool is_kept = stat(path, &facts) == 0 && has_content(&facts);
    return is_kept && asprintf(&aside, "%.*s.partial%s", stem, path, path + stem) >= 0 ? aside : NULL;
}

/* A lock on the file would not outlast its replacement, and a lock file could be left behind. So each name stands for
 * one byte of its folder. A folder takes only shared locks: whoever then sees another's steps back. */
gn_status gni_path_lock(const char *path, int *lock, gn_error *error)
{
    *lock = 0;
    char folder[PATH_MAX], *target = follow_links(path);
    if (target == NULL)
        return gni_fail_memory(error);
    for (size_t length = strlen(target); length > 1 && target[length - 1] == '/';)
        target[--length] = '\0';
    snprintf(folder, sizeof folder, "%.*s.", folder_length(target), target);
    uint64_t hash = 0;
    for (const char *at = target + folder_length(target); *at != '\0'; at++)
        hash = gni_splitmix(hash ^ (unsigned char)*at, 0);
    free(target);

    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        struct flock mine = {.l_type = F_RDLCK, .l_start = (off_t)(hash >> 2), .l_len = 1}, other = mine;
        other.l_type = F_WRLCK;
        int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        *lock = descriptor + 1;
        if (descriptor < 0 || fcntl(descriptor, F_OFD_SETLK, &mine) != 0 ||
            fcntl(descriptor, F_OFD_GETLK, &other) != 0 || other.l_type == F_UNLCK)
            return GN_OK;
        gni_path_unlock(*lock);
        *lock = 0;
        /* Two that came at once have both stepped back. */
        usleep((useconds_t)(gni_splitmix((uint64_t)gettid(), (uint64_t)attempt) % LONGEST_LOCK_PAUSE_US));
    }
    return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = path},
                       "is being written by another command; wait for it, or choose another name");
}

void gni_path_unlock(int lock)
{
    if (lock == 0)
        return;
    fcntl(lock - 1, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK}); /* A forked child may share the descriptor. */
    close(lock - 1);
}

static size_t read_head(const char *path, char head[GNI_FILE_HEAD_SIZE])
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    ssize_t size = read(descriptor, head, GNI_FILE_HEAD_SIZE);
    close(descriptor);
    return size > 0 ? (size_t)size : 0;
}

static gni_file_kind kind_at(const char *path)
{
    char head[GNI_FILE_HEAD_SIZE];
    return gni_file_kind_of(head, read_head(path, head));
}

gni_file_kind gni_output_old_kind(const gni_output *output)
{
    return has_content(&output->old) ? kind_at(output->target) : GNI_FILE_UNKNOWN;
}

static gn_status check_kind(const char *path, gni_file_kind kind, gn_error *error)
{
    char head[GNI_FILE_HEAD_SIZE];
    if (gni_file_is(kind, head, read_head(path, head)))
        return GN_OK;
    return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = path},
                       "exists, and is not %s that gnet wrote; choose another name, or remove it first",
                       gni_file_kind_name(kind));
}

static gn_status cannot_write(const gni_output *output, int failure, gn_error *error)
{
    return gni_fail_file(error, output->path, "written", failure);
}

/* Takes the descriptor, which may be -1 with errno set. */
static gn_status attach(gni_output *output, int descriptor, gn_error *error)
{
    if (descriptor < 0)
        return cannot_write(output, errno, error);
    output->file = fdopen(descriptor, "w");
    if (output->file != NULL)
        return GN_OK;
    close(descriptor);
    return cannot_write(output, ENOMEM, error);
}

static int open_temporary(gni_output *output)
{
    bool replaces = output->old.st_mode != 0;
    mode_t mode = replaces ? output->old.st_mode & ACCESSPERMS : DEFFILEMODE;
    for (int attempt = 0; attempt < MOST_TEMPORARY_NAMES; attempt++) {
        char *name;
        if (asprintf(&name, "%.*s.gnet-%d-%d.part", folder_length(output->target), output->target, (int)getpid(),
                     attempt) < 0)
            break;
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0) {
            output->temporary = name;
            if (replaces)
                fchmod(descriptor, mode); /* Restores what the umask took. */
            return descriptor;
        }
        free(name);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

gn_status gni_output_restart(gni_output *output, gn_error *error)
{
    output->failure = 0;
    return output->file != NULL ? GN_OK : attach(output, open_temporary(output), error);
}

static gn_status open_replacement(gni_output *output, gn_error *error)
{
    output->target = follow_links(output->path);
    if (output->target == NULL)
        return gni_fail_memory(error);
    int lock;
    gn_status status = gni_path_lock(output->path, &lock, error);
    output->lock = lock;
    struct stat old;
    if (status == GN_OK && stat(output->path, &old) == 0) {
        output->old = old;
        /* A rename would get past the protection of a read-only file. */
        if (access(output->path, W_OK) != 0)
            return cannot_write(output, errno, error);
    }
    if (status == GN_OK && output->kind != GNI_FILE_UNKNOWN && has_content(&output->old))
        status = check_kind(output->path, output->kind, error);
    return status ? status : gni_output_restart(output, error);
}

static gn_status open_file(gni_output *output, gn_error *error)
{
    struct stat old, stream;
    if (stat(output->path, &old) != 0)
        return errno == ENOENT && output->path[0] != '\0' ? open_replacement(output, error)
                                                          : cannot_write(output, errno, error);
    /* A redirected stream has a position to share, and whoever opened it would not see a new file. */
    for (int standard = STDOUT_FILENO; standard <= STDERR_FILENO; standard++)
        if (fstat(standard, &stream) == 0 && same_file(&old, &stream))
            return attach(output, fcntl(standard, F_DUPFD_CLOEXEC, 0), error);
    if (!S_ISREG(old.st_mode) || strncmp(output->path, "/dev/fd/", strlen("/dev/fd/")) == 0)
        return attach(output, open(output->path, O_WRONLY | O_APPEND | O_CLOEXEC), error);
    return open_replacement(output, error);
}

gn_status gni_output_claim(gni_output *output, const char *path, gni_file_kind kind, gn_error *error)
{
    *output = (gni_output){.path = strdup(path), .kind = kind};
    gn_status status = output->path != NULL ? open_file(output, error) : gni_fail_memory(error);
    if (status != GN_OK)
        gni_output_discard(output);
    return status;
}

gn_status gni_output_open(gni_output *output, const char *path, gn_error *error)
{
    return gni_output_claim(output, path, GNI_FILE_UNKNOWN, error);
}

bool gni_output_write(gni_output *output, const char *bytes, size_t length)
{
    if (output->failure == 0 && length > 0 && fwrite(bytes, 1, length, output->file) != length)
        output->failure = errno;
    return output->failure == 0;
}

static gn_status close_file(gni_output *output, gn_error *error)
{
    int failure = output->failure;
    bool incomplete = ferror(output->file);
    if (fclose(output->file) != 0 && failure == 0)
        failure = errno;
    output->file = NULL;
    return failure != 0 || incomplete ? cannot_write(output, failure != 0 ? failure : EIO, error) : GN_OK;
}

static gn_status move_to(gni_output *output, const char *path, gn_error *error)
{
    if (rename(output->temporary, path) != 0)
        return cannot_write(output, errno, error);
    free(output->temporary);
    output->temporary = NULL;
    return GN_OK;
}

static gn_status set_aside(gni_output *output, gn_error *error)
{
    char *aside = gni_path_for_partial(output->path);
    if (aside == NULL)
        return gni_fail_memory(error);
    struct stat facts;
    gn_status status = stat(aside, &facts) == 0 && facts.st_size > 0 ? check_kind(aside, output->kind, error) : GN_OK;
    status = status ? status : move_to(output, aside, error);
    free(aside);
    return status;
}

static bool is_unchanged(const struct stat *now, const struct stat *old)
{
    return same_file(now, old) && now->st_size == old->st_size && now->st_mtim.tv_sec == old->st_mtim.tv_sec &&
           now->st_mtim.tv_nsec == old->st_mtim.tv_nsec;
}

static gn_status replace(gni_output *output, gn_error *error)
{
    struct stat now;
    if (stat(output->target, &now) == 0 && has_content(&now)) {
        /* The lock stops neither other programs nor other machines. */
        if (!is_unchanged(&now, &output->old))
            return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = output->path},
                               "was written by another program meanwhile, and is left as it is");
        if (output->is_partial)
            return set_aside(output, error);
        if (output->kind == GNI_FILE_UNKNOWN && !output->overwrites &&
            check_kind(output->path, kind_at(output->temporary), error) != GN_OK)
            return GN_ERR_FILE;
    }
    gn_status status = move_to(output, output->target, error);
    if (status == GN_OK)
        stat(output->target, &output->old);
    return status;
}

gn_status gni_output_commit_and_rest(gni_output *output, gn_error *error)
{
    gn_status status = close_file(output, error);
    if (status == GN_OK && output->temporary != NULL)
        status = replace(output, error);
    gni_output_rest(output);
    return status;
}

gn_status gni_output_commit(gni_output *output, gn_error *error)
{
    gn_status status = gni_output_commit_and_rest(output, error);
    gni_output_discard(output);
    return status;
}

void gni_output_rest(gni_output *output)
{
    if (output->file != NULL)
        fclose(output->file);
    if (output->temporary != NULL)
        unlink(output->temporary);
    free(output->temporary);
    output->file = NULL;
    output->temporary = NULL;
}

void gni_output_discard(gni_output *output)
{
    gni_output_rest(output);
    gni_path_unlock(output->lock);
    free(output->path);
    free(output->target);
    *output = (gni_output){0};
}

gn_status gni_output_save(const char *path, const gni_text *text, gn_error *error)
{
    if (text->failed)
        return gni_fail_memory(error);
    gni_output output;
    gn_status status = gni_output_open(&output, path, error);
    if (status != GN_OK)
        return status;
    gni_output_write(&output, text->items, text->count);
    return gni_output_commit(&output, error);
}
