/* Entries go straight into a shared mapping of the file, so they outlive the process without a call to the system. */
#include "mpi_patterns/record/preload/journal.h"

#include "base/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    BLOCK_ENTRIES = 16384, /* A whole number of pages, of up to 128 KiB. */
    BLOCK_BYTES = BLOCK_ENTRIES * sizeof(gnmpii_entry),
    SPIN_NANOSECONDS = 200,      /* A loop that does less than this between tests is only waiting. */
    USAGE_NANOSECONDS = 1000000, /* Asking for the CPU time takes a call to the system. */
};

static struct {
    atomic_bool open;
    bool threaded;
    pthread_mutex_t lock;
    int rank, file;
    off_t length;
    gnmpii_entry *block, *next, *end;
    bool block_has_thread; /* Then it stays mapped. */
    rec_entries *diverted;
    uint32_t operations, threads;
    uint32_t writer, last_writer; /* The thread that has the lock, and that of the last entry. */
    int64_t usage_due, threads_at_first;
} journal = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int64_t read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int64_t rec_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* The best of several means, since a clock may tick more coarsely than one reading takes. */
static uint32_t clock_cost(void)
{
    enum { TRIALS = 8, READINGS = 64 };
    int64_t least = INT64_MAX;
    for (int trial = 0; trial < TRIALS; trial++) {
        int64_t first = rec_now(), last = first;
        for (int i = 0; i < READINGS; i++)
            last = rec_now();
        least = last - first < least ? last - first : least;
    }
    return (uint32_t)(least / READINGS);
}

/* Up to a constant: the folder has a link from each. */
static int64_t count_threads(void)
{
    struct stat folder;
    int programs_errno = errno;
    bool known = stat("/proc/self/task", &folder) == 0;
    errno = programs_errno;
    return known ? (int64_t)folder.st_nlink : 0;
}

void rec_give_up(const char *why)
{
    if (atomic_exchange(&journal.open, false))
        fprintf(stderr, "gnet recorder: rank %d runs on unrecorded: %s\n", journal.rank, why);
}

static void unmap_block(void)
{
    if (journal.block != NULL && !journal.block_has_thread)
        munmap(journal.block, BLOCK_BYTES);
    journal.block_has_thread = false;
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
    unmap_block();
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

static const char *why_second_job(int ranks)
{
#define SECOND_JOB "a recording holds one MPI job, and this is a second"
    return ranks > 1 ? SECOND_JOB
                     : SECOND_JOB ", of one rank. Each process is a job of its own if mpirun belongs to another MPI "
                                  "library than the program's";
}

void rec_open(const char *folder, int rank, int ranks)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, GNMPII_RANK_FILE, folder, rank);
    journal.rank = rank;
    journal.threads_at_first = count_threads();
    journal.open = true;
    journal.file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (journal.file < 0) {
        rec_give_up(errno == EEXIST ? why_second_job(ranks) : strerror(errno));
    } else if (grow()) {
        gnmpii_record_header header = {
            .version = GNMPII_RECORD_VERSION, .rank = rank, .ranks = ranks, .clock_cost = clock_cost()};
        memcpy(header.magic, GNMPII_RECORD_MAGIC, sizeof header.magic);
        gethostname(header.host, sizeof header.host - 1);
        memcpy(journal.block, &header, sizeof header);
        journal.next += sizeof header / sizeof *journal.next;
    }
}

bool rec_is_open(void)
{
    return journal.open;
}

void rec_close(void)
{
    if (!atomic_exchange(&journal.open, false))
        return;
    off_t unused = (char *)journal.end - (char *)journal.next;
    unmap_block();
    if (ftruncate(journal.file, journal.length - unused) != 0 || close(journal.file) != 0)
        fprintf(stderr, "gnet recorder: rank %d cannot finish its file: %s\n", journal.rank, strerror(errno));
}

void rec_expect_threads(void)
{
    journal.threaded = true;
}

void rec_lock(void)
{
    if (journal.threaded)
        pthread_mutex_lock(&journal.lock);
}

void rec_unlock(void)
{
    if (journal.threaded)
        pthread_mutex_unlock(&journal.lock);
}

/* Entries */

static void write_entry(gnmpii_entry entry)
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

void rec_append(gnmpii_entry entry)
{
    enum {
        OPERATIONS = 1 << GNMPII_ENTRY_SEND | 1 << GNMPII_ENTRY_RECEIVE | 1 << GNMPII_ENTRY_COLLECTIVE |
                     1 << GNMPII_ENTRY_PUT | 1 << GNMPII_ENTRY_GET
    };
    if (GNI_UNLIKELY(journal.diverted != NULL)) {
        rec_allocated(GNI_PUSH(*journal.diverted, entry));
        return;
    }
    if (GNI_UNLIKELY(journal.writer != journal.last_writer)) {
        write_entry((gnmpii_entry){GNMPII_ENTRY_SWITCH, .subject = journal.writer});
        journal.last_writer = journal.writer;
    }
    journal.operations += OPERATIONS >> entry.kind & 1;
    write_entry(entry);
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

void rec_append_text(const char *text)
{
    rec_append_data(text, strlen(text) + 1);
}

void rec_divert(rec_entries *kept)
{
    journal.diverted = kept;
}

uint32_t rec_operations(void)
{
    return journal.operations;
}

/* Calls */

static GNI_COLD void add_thread(rec_thread *thread)
{
    write_entry((gnmpii_entry){.kind = GNMPII_ENTRY_THREAD});
    if (!journal.open)
        return;
    *thread = (rec_thread){thread->inside_call, journal.threads++, journal.next - 1, 0};
    journal.block_has_thread = true;
}

void rec_begin_call(rec_thread *thread, uint32_t site, int64_t begin)
{
    if (GNI_UNLIKELY(thread->state == NULL))
        add_thread(thread);
    if (!journal.open || thread->state == NULL)
        return;
    thread->state->subject = site;
    thread->state->span.begin = begin;
    atomic_signal_fence(memory_order_release);
    thread->state->flavour = 1;
    journal.writer = thread->number;
}

void rec_resume_call(rec_thread *thread)
{
    journal.writer = thread->number;
}

static uint64_t entries_before(const gnmpii_entry *place)
{
    return (uint64_t)journal.length / sizeof *place - (uint64_t)(journal.end - place);
}

static gnmpii_entry *spin_before(const rec_thread *thread, gnmpii_call_flavour flavour)
{
    uint64_t first = entries_before(journal.block);
    gnmpii_entry *last = thread->spin_end > first ? journal.block + (thread->spin_end - 1 - first) : NULL;
    bool continues =
        last != NULL && last->flavour == flavour && thread->state->span.begin - last->span.end < SPIN_NANOSECONDS;
    return continues ? last : NULL;
}

static GNI_COLD void append_usage(int64_t now)
{
    int64_t thread = read_clock(CLOCK_THREAD_CPUTIME_ID);
    int64_t process = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    int64_t silent = count_threads() - journal.threads_at_first - (journal.threads - 1);
    rec_append(
        (gnmpii_entry){GNMPII_ENTRY_CPU, .subject = silent > 0 ? (uint32_t)silent : 0, .usage = {process, thread}});
    journal.usage_due = now + USAGE_NANOSECONDS;
}

/* The clock is read last, so the recorder's own work counts as part of the call and never as computation. */
static void append_call(const gnmpii_entry *state, gnmpii_call_flavour flavour)
{
    int64_t end = rec_now();
    if (GNI_UNLIKELY(end >= journal.usage_due || flavour == GNMPII_CALL_FINALIZE)) {
        append_usage(end);
        end = rec_now();
    }
    bool may_grow = journal.end - journal.next < 2;
    rec_append((gnmpii_entry){GNMPII_ENTRY_CALL, flavour, state->subject, .span = {state->span.begin, end}});
    if (GNI_UNLIKELY(may_grow) && journal.open)
        journal.next[-1].span.end = rec_now();
}

void rec_end_call(rec_thread *thread, gnmpii_call_flavour flavour, bool spins)
{
    if (!journal.open)
        return;
    gnmpii_entry *spin = spins ? spin_before(thread, flavour) : NULL;
    if (spin != NULL) {
        spin->span.end = rec_now();
    } else {
        append_call(thread->state, flavour);
        thread->spin_end = spins ? entries_before(journal.next) : 0;
    }
    thread->state->flavour = 0;
}
