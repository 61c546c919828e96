/* A rank's file is known by its name and its first bytes. The two JSON files may be a user's, so a hidden ledger has a
 * fingerprint of each that a recording wrote. Whatever it does not vouch for is never deleted or replaced. */
#include "mpi_patterns/record/files.h"

#include "base/map.h"
#include "base/text.h"
#include "mpi_patterns/record/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 28 };
static const char LEDGER[] = ".gnet-record", FAILED[] = "the command failed\n";

gnmpii_path gnmpii_path_in(const char *folder, const char *name)
{
    gnmpii_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        path.text[0] = '\0';
    return path;
}

bool gnmpii_exists_in(const char *folder, const char *name)
{
    return lstat(gnmpii_path_in(folder, name).text, &(struct stat){0}) == 0;
}

int gnmpii_rank_in_name(const char *name)
{
    const char *digits = name + strcspn(name, "0123456789");
    long rank = strtol(digits, NULL, 10);
    char usual[NAME_MAX];
    snprintf(usual, sizeof usual, GNMPII_RANK_FILE, "", rank < INT_MAX ? (int)rank : 0);
    return strcmp(usual + 1, name) == 0 ? (int)rank : -1;
}

static int is_rank_file(const struct dirent *entry)
{
    return gnmpii_rank_in_name(entry->d_name) >= 0;
}

int gnmpii_list_rank_files(const char *folder, struct dirent ***files)
{
    *files = NULL;
    return scandir(folder, files, is_rank_file, versionsort);
}

/* Whose the files are */

typedef struct fingerprint {
    char text[64];
} fingerprint;

static bool read_plain_file(const char *folder, const char *name, gni_text *text)
{
    gnmpii_path path = gnmpii_path_in(folder, name);
    struct stat facts;
    return lstat(path.text, &facts) == 0 && S_ISREG(facts.st_mode) &&
           gni_text_read_bytes(text, path.text, MAX_FILE_SIZE, NULL) == GN_OK;
}

static fingerprint fingerprint_of(const char *name, const gni_text *text)
{
    fingerprint line;
    snprintf(line.text, sizeof line.text, "%s %zu %08x\n", name, text->count,
             gni_hash_text(gni_text_string(text), text->count));
    return line;
}

static bool add_to_file(const char *folder, const char *name, const gni_text *text, const char *mode)
{
    FILE *file = fopen(gnmpii_path_in(folder, name).text, mode);
    bool written = file != NULL && fwrite(text->items, 1, text->count, file) == text->count;
    return file != NULL && fclose(file) == 0 && written;
}

static void add_to_ledger(const char *folder, const char *line)
{
    add_to_file(folder, LEDGER, &(gni_text){.items = (char *)line, .count = strlen(line)}, "ae");
}

void gnmpii_adopt_file(const char *folder, const char *name)
{
    gni_text text = {0};
    if (read_plain_file(folder, name, &text))
        add_to_ledger(folder, fingerprint_of(name, &text).text);
    free(text.items);
}

void gnmpii_note_outcome(const char *folder, bool run_failed)
{
    add_to_ledger(folder, run_failed ? FAILED : "");
}

/* A recording that was copied may have no ledger. Its lines then show by their form, which a machine does not. */
static gnmpii_owner owner_of(const char *folder, const char *name, const char *ledger, bool has_ranks)
{
    if (!gnmpii_exists_in(folder, name))
        return GNMPII_NOBODYS;
    gni_text text = {0};
    bool is_read = read_plain_file(folder, name, &text);
    const char *content = gni_text_string(&text);
    bool is_lines = strcmp(content, "{\n}\n") == 0 || (strncmp(content, "{\n  \"/", 6) == 0 && strstr(content, "+0x"));
    bool is_known = ledger != NULL ? strstr(ledger, fingerprint_of(name, &text).text) != NULL
                                   : has_ranks && is_lines && strcmp(name, GNMPII_LINES_FILE) == 0;
    free(text.items);
    return is_read && is_known ? GNMPII_RECORDINGS : GNMPII_USERS;
}

/* A rank that was killed as it started leaves an empty file, or zeros. */
static bool inspect_rank_file(const char *path, gnmpii_record_header *header, bool *finished)
{
    int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat facts;
    gnmpii_entry last = {0};
    *header = (gnmpii_record_header){0};
    bool is_read =
        file >= 0 && fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && read(file, header, sizeof *header) >= 0;
    *finished = is_read && pread(file, &last, sizeof last, facts.st_size - (off_t)sizeof last) == sizeof last &&
                last.kind == GNMPII_ENTRY_CALL && last.flavour == GNMPII_CALL_FINALIZE;
    if (file >= 0)
        close(file);
    return is_read && (memcmp(header->magic, GNMPII_RECORD_MAGIC, sizeof header->magic) == 0 ||
                       memcmp(header, &(gnmpii_record_header){0}, sizeof *header) == 0);
}

gnmpii_contents gnmpii_contents_of(const char *folder)
{
    struct dirent **files;
    gnmpii_contents found = {.rank_files = gnmpii_list_rank_files(folder, &files)};
    int ranks = INT_MAX, finished_ranks = 0;
    for (int i = 0; i < found.rank_files; i++) {
        gnmpii_record_header header;
        bool finished;
        if (!inspect_rank_file(gnmpii_path_in(folder, files[i]->d_name).text, &header, &finished))
            memcpy(found.obstacle, files[i]->d_name, strlen(files[i]->d_name) + 1);
        ranks = i == 0 && finished ? header.ranks : ranks;
        finished_ranks += finished;
        free(files[i]);
    }
    free(files);
    gni_text text = {0};
    bool has_ledger = gnmpii_exists_in(folder, LEDGER);
    if (found.rank_files < 0 || (has_ledger && !read_plain_file(folder, LEDGER, &text)))
        snprintf(found.obstacle, sizeof found.obstacle, "%s", has_ledger ? LEDGER : ".");
    const char *ledger = has_ledger ? gni_text_string(&text) : NULL;
    found.is_good = finished_ranks >= ranks && strstr(gni_text_string(&text), FAILED) == NULL;
    found.lines = owner_of(folder, GNMPII_LINES_FILE, ledger, found.rank_files > 0);
    found.machine = owner_of(folder, GNMPII_MACHINE_FILE, ledger, found.rank_files > 0);
    free(text.items);
    return found;
}

/* Moving them */

static bool move_file(const char *from, const char *name, const char *to)
{
    gnmpii_path path = gnmpii_path_in(from, name);
    if (to == NULL || !gnmpii_exists_in(to, name))
        return (to != NULL ? rename(path.text, gnmpii_path_in(to, name).text) : unlink(path.text)) == 0;
    errno = EEXIST;
    return false;
}

/* The user's machine stays for the next recording, and the old one gets a copy. */
static void copy_machine(const char *from, const char *to)
{
    gni_text text = {0};
    if (gni_text_read_bytes(&text, gnmpii_path_in(from, GNMPII_MACHINE_FILE).text, MAX_FILE_SIZE, NULL) == GN_OK &&
        text.count > 0 && add_to_file(to, GNMPII_MACHINE_FILE, &text, "wxe"))
        gnmpii_adopt_file(to, GNMPII_MACHINE_FILE);
    free(text.items);
}

bool gnmpii_move_recording(const char *from, const gnmpii_contents *found, const char *to)
{
    struct dirent **files;
    int count = gnmpii_list_rank_files(from, &files);
    bool moved = count >= 0;
    for (int i = 0; i < count; i++) {
        moved = moved && move_file(from, files[i]->d_name, to);
        free(files[i]);
    }
    free(files);
    moved = moved && (found->lines == GNMPII_NOBODYS || move_file(from, GNMPII_LINES_FILE, to));
    moved = moved && (found->machine != GNMPII_RECORDINGS || move_file(from, GNMPII_MACHINE_FILE, to));
    moved = moved && (!gnmpii_exists_in(from, LEDGER) || move_file(from, LEDGER, to));
    if (moved && to != NULL && found->lines == GNMPII_RECORDINGS)
        gnmpii_adopt_file(to, GNMPII_LINES_FILE);
    if (moved && to != NULL && found->machine == GNMPII_USERS)
        copy_machine(from, to);
    return moved;
}
