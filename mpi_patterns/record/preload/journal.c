/* Entries go straight into a shared mapping of the file, so they outlive the process without a call to the system. */
#include "mpi_patterns/record/preload/journal.h"

#include "base/arena.h"
#include "base/compiler.h"
#include "base/map.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    BLOCK_ENTRIES = 16384, /* A whole number of pages, of up to 128 KiB. */
    BLOCK_BYTES = BLOCK_ENTRIES * sizeof(gnmpii_entry),
    SPIN_NANOSECONDS = 200, /* A loop that does less than this between tests is only waiting. */
};

static struct {
    atomic_bool open;
    bool threaded;
    pthread_mutex_t lock;
    int rank, file;
    off_t length;
    gnmpii_entry *block, *next, *end;
    uint32_t operations;
    gni_map sites;
    gni_arena site_keys;
} journal = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Calls that the MPI library makes of itself are not the program's. */
static _Thread_local bool inside_call __attribute__((tls_model("initial-exec")));

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* The best of several means, since a clock may tick more coarsely than one reading takes. */
static uint32_t clock_cost(void)
{
    enum { TRIALS = 8, READINGS = 64 };
    int64_t least = INT64_MAX;
    for (int trial = 0; trial < TRIALS; trial++) {
        int64_t first = now(), last = first;
        for (int i = 0; i < READINGS; i++)
            last = now();
        least = last - first < least ? last - first : least;
    }
    return (uint32_t)(least / READINGS);
}

void rec_give_up(const char *why)
{
    if (atomic_exchange(&journal.open, false))
        fprintf(stderr, "gnet recorder: rank %d runs on unrecorded: %s\n", journal.rank, why);
}

/* The space is claimed first: a mapped page that the disk has no room for would kill the program. */
static int map_next_block(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)journal.length + BLOCK_BYTES > limit.rlim_cur)
        return EFBIG;
    int failure = posix_fallocate(journal.file, journal.length, BLOCK_BYTES);
    if (failure != 0)
        return failure;
    void *block = mmap(NULL, BLOCK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, journal.file, journal.length);
    if (block == MAP_FAILED)
        return errno;
#ifdef MADV_POPULATE_WRITE
    madvise(block, BLOCK_BYTES, MADV_POPULATE_WRITE); /* Cheaper than a fault for each page. */
#endif
    if (journal.block != NULL)
        munmap(journal.block, BLOCK_BYTES);
    journal.block = journal.next = block;
    journal.end = journal.block + BLOCK_ENTRIES;
    journal.length += BLOCK_BYTES;
    return 0;
}

static GNI_COLD bool grow(void)
{
    int programs_errno = errno, failure = map_next_block();
    if (failure != 0)
        rec_give_up(strerror(failure));
    errno = programs_errno;
    return failure == 0;
}

void rec_open(const char *folder, int rank, int ranks, bool threaded)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, GNMPII_RANK_FILE, folder, rank);
    journal.rank = rank;
    journal.threaded = threaded;
    journal.open = true;
    journal.file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (journal.file < 0) {
        rec_give_up(errno == EEXIST ? "a recording holds one MPI job, and this is a second" : strerror(errno));
    } else if (grow()) {
        gnmpii_record_header header = {
            .version = 1, .rank = rank, .ranks = ranks, .clock_cost = clock_cost()};
        memcpy(header.magic, GNMPII_RECORD_MAGIC, sizeof header.magic);
        gethostname(header.host, sizeof header.host - 1);
        memcpy(journal.block, &header, sizeof header);
        journal.next += sizeof header / sizeof *journal.next;
    }
}

void rec_close(void)
{
    if (!atomic_exchange(&journal.open, false))
        return;
    off_t unused = (char *)journal.end - (char *)journal.next;
    munmap(journal.block, BLOCK_BYTES);
    if (ftruncate(journal.file, journal.length - unused) != 0 || close(journal.file) != 0)
        fprintf(stderr, "gnet recorder: rank %d cannot finish its file: %s\n", journal.rank, strerror(errno));
}

void rec_append(gnmpii_entry entry)
{
    if (GNI_UNLIKELY(!journal.open || (journal.next == journal.end && !grow())))
        return;
    gnmpii_entry *slot = journal.next++;
    slot->flavour = entry.flavour;
    slot->subject = entry.subject;
    slot->span = entry.span;
    atomic_signal_fence(memory_order_release);
    slot->kind = entry.kind;
}

void rec_append_data(const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        gnmpii_entry entry = {.kind = GNMPII_ENTRY_DATA};
        entry.subject = (uint32_t)(length - done < sizeof entry.data ? length - done : sizeof entry.data);
        memcpy(entry.data, (const char *)bytes + done, entry.subject);
        rec_append(entry);
        done += entry.subject;
    }
}

uint32_t rec_append_operation(gnmpii_entry entry)
{
    rec_append(entry);
    return journal.operations++;
}

static GNI_COLD uint32_t define_site(rec_site site)
{
    uint32_t number = (uint32_t)journal.sites.count;
    const char *key = gni_arena_copy(&journal.site_keys, &site, 1, sizeof site);
    if (key == NULL || !gni_map_set(&journal.sites, key, sizeof site, number))
        rec_give_up(strerror(ENOMEM));

    Dl_info symbol;
    struct link_map *module = NULL;
    char path[PATH_MAX];
    bool found = dladdr1(site.address, &symbol, (void **)&module, RTLD_DL_LINKMAP) != 0 &&
                 realpath(*module->l_name != '\0' ? module->l_name : "/proc/self/exe", path) != NULL;
    /* The return address may belong to the next line; the byte before it is part of the call. */
    uintptr_t address = (uintptr_t)site.address - 1 - (found ? module->l_addr : 0);
    rec_append((gnmpii_entry){GNMPII_ENTRY_SITE, .message.bytes = (int64_t)address});
    rec_append_data(site.function, strlen(site.function) + 1);
    rec_append_data(found ? path : "", found ? strlen(path) + 1 : 1);
    return number;
}

rec_call rec_enter(rec_site site)
{
    if (!journal.open || inside_call)
        return (rec_call){0};
    inside_call = true;
    return (rec_call){.site = site, .recorded = true, .begin = now()};
}

bool rec_resume(const rec_call *call)
{
    if (call->recorded && journal.threaded)
        pthread_mutex_lock(&journal.lock);
    return call->recorded;
}

static bool continues_spin(const rec_call *call)
{
    if (call->flavour != GNMPII_CALL_POLL || journal.next == journal.block)
        return false;
    const gnmpii_entry *last = journal.next - 1;
    bool polled = last->kind == GNMPII_ENTRY_CALL && last->flavour == GNMPII_CALL_POLL;
    return polled && call->begin - last->span.end < SPIN_NANOSECONDS;
}

static void append_call(const rec_call *call)
{
    uint32_t site = gni_map_find(&journal.sites, (const char *)&call->site, sizeof call->site);
    if (GNI_UNLIKELY(site == GNI_NOT_FOUND))
        site = define_site(call->site);
    rec_append((gnmpii_entry){GNMPII_ENTRY_CALL, call->flavour, site, .span = {call->begin, call->begin}});
}

int rec_leave(const rec_call *call, int status)
{
    if (!call->recorded)
        return status;
    inside_call = false;
    if (journal.open && !continues_spin(call))
        append_call(call);
    if (journal.open)
        journal.next[-1].span.end = now();
    if (journal.threaded)
        pthread_mutex_unlock(&journal.lock);
    return status;
}
