/* Reading the kernels in one trace of the PyTorch profiler. A kernel runs long after the CPU has launched it, so its
 * step is the one in which the launch lies. The two share a "correlation" number. Events come in any order. */
#include "base/decimal.h"
#include "base/error.h"
#include "base/map.h"
#include "mpi_patterns/traces/kernels.h"
#include "mpi_patterns/traces/kineto_stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 100, FIELD_SIZE = 64 };
static const int64_t LATEST = INT64_C(4000000000000000000), LONGEST = INT64_C(100000000000000000);

/* Where in the document a value stands. */
typedef enum place {
    /* The fields of an event */
    PHASE,
    CATEGORY,
    NAME,
    START,
    DURATION,
    DEVICE,
    CORRELATION,
    COLLECTIVE,
    EVENT_FIELDS,
    /* Those of the trace */
    RANK = EVENT_FIELDS,
    WORLD_SIZE,
    BASE_TIME,
    FIELDS,
    /* What holds them */
    DOCUMENT = FIELDS,
    DISTRIBUTION,
    EVENTS,
    EVENT,
    ARGUMENTS,
    ELSEWHERE,
} place;

typedef struct step {
    int64_t start, end;
    int32_t number;
} step;

typedef struct reader {
    gnmpii_kernels *kernels;
    gnmpii_kineto_file *file;
    place open[MAX_DEPTH], next; /* The objects and lists that have begun, and the value to come. */
    size_t depth;
    char fields[FIELDS][FIELD_SIZE]; /* As text, cut to fit. Few events need theirs converted. */
    uint64_t events;
    GNI_ARRAY(step) steps;
    GNI_ARRAY(int64_t) correlations; /* Of each kernel, or -1. */
    GNI_ARRAY(int64_t) launches;     /* Their times. */
    gni_map launch_numbers;          /* By correlation. */
    gn_error error;
} reader;

/* Fields */

static bool refuse(reader *in, const char *what, place field)
{
    gni_fail_at(&in->error, GN_ERR_MODEL, (gn_origin){.file = in->file->path}, "event %" PRIu64 " has %s: '%s'",
                in->events, what, in->fields[field]);
    return false;
}

static bool has_memory(reader *in, bool succeeded)
{
    return succeeded || gni_fail_memory(&in->error) == GN_OK;
}

/* In units of 10^exponent, without passing through a double. */
static bool parse_number(const char *text, int exponent, int64_t least, int64_t most, int64_t *out)
{
    gni_decimal number;
    if (!gni_decimal_parse(text, &number) || gni_decimal_magnitude(number) > exponent + 19)
        return false;
    gni_int128 units = gni_decimal_in_units(number, exponent);
    *out = (int64_t)units;
    return units >= least && units <= most;
}

/* -1 unless it is a whole number from 0 to `most`. */
static int64_t number_in(const char *text, int64_t most)
{
    char *end;
    long long number = strtoll(text, &end, 10);
    return end > text && *end == '\0' && number >= 0 && number <= most ? number : -1;
}

static bool read_start(reader *in, int64_t *start)
{
    return parse_number(in->fields[START], -3, -LONGEST, LATEST, start) || refuse(in, "an impossible \"ts\"", START);
}

static bool read_span(reader *in, int64_t *start, int64_t *end)
{
    int64_t length;
    if (!read_start(in, start))
        return false;
    if (!parse_number(in->fields[DURATION], -3, 0, LONGEST, &length))
        return refuse(in, "an impossible \"dur\"", DURATION);
    *end = *start + length;
    return true;
}

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *without(const char *text, const char *prefix)
{
    return after(text, prefix) != NULL ? text + strlen(prefix) : text;
}

/* Events */

/* "AllGather_RING_LL" in a kernel's name and "_allgather_base" in its arguments are both "allgather". */
static const char *kind_of_collective(const char *name)
{
    static const char *const kinds[] = {"allreduce", "allgather", "alltoall", "reducescatter", "reduce", "broadcast",
                                        "sendrecv",  "send",      "recv",     "barrier",       "gather", "scatter"};
    char letters[FIELD_SIZE];
    size_t count = 0;
    for (; *name != '\0'; name++)
        if (*name != '_')
            letters[count++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
    letters[count] = '\0';
    for (size_t i = 0; i < GNI_LENGTH(kinds); i++)
        if (after(letters, kinds[i]) != NULL)
            return kinds[i];
    return "other";
}

static bool find_collective(reader *in, uint32_t *number)
{
    gnmpii_kernels *kernels = in->kernels;
    const char *name = after(without(in->fields[NAME], "void "), "nccl");
    *number = GNMPII_COMPUTES;
    if (name == NULL)
        return true;
    /* One kernel serves several collectives, so its name is the second best. */
    name = *in->fields[COLLECTIVE] != '\0' ? in->fields[COLLECTIVE] : without(without(name, "Dev"), "Kernel");
    const char *kind = kind_of_collective(name);
    for (*number = 0; *number < kernels->collectives.count; ++*number)
        if (kernels->collectives.items[*number].name == kind)
            return true;
    return has_memory(in, GNI_PUSH(kernels->collectives, (gnmpi_profile_part){.name = kind}));
}

static bool add_kernel(reader *in)
{
    int64_t device = number_in(in->fields[DEVICE], INT32_MAX);
    gnmpii_kernel kernel = {.device = device > 0 ? (uint32_t)device : 0};
    return read_span(in, &kernel.start, &kernel.end) && find_collective(in, &kernel.collective) &&
           has_memory(in, GNI_PUSH(in->kernels->all, kernel) &&
                              GNI_PUSH(in->correlations, number_in(in->fields[CORRELATION], INT64_MAX)));
}

static bool add_launch(reader *in)
{
    int64_t start, correlation = number_in(in->fields[CORRELATION], INT64_MAX);
    if (correlation < 0)
        return true;
    return read_start(in, &start) &&
           has_memory(in, gni_map_set_key(&in->launch_numbers, (uint64_t)correlation, (uint32_t)in->launches.count) &&
                              GNI_PUSH(in->launches, start));
}

static bool add_step(reader *in, const char *number)
{
    step made = {.number = (int32_t)number_in(number, INT32_MAX)};
    return made.number < 0 || (read_span(in, &made.start, &made.end) && has_memory(in, GNI_PUSH(in->steps, made)));
}

/* In older traces the categories are "Kernel" and "Runtime". */
static bool take_event(reader *in)
{
    const char *category = in->fields[CATEGORY], *name = in->fields[NAME];
    if (strcmp(in->fields[PHASE], "X") != 0)
        return true;
    if (strcmp(category, "kernel") == 0 || strcmp(category, "Kernel") == 0)
        return add_kernel(in);
    if (after(category, "cuda_") != NULL || strcmp(category, "Runtime") == 0)
        return strstr(name, "Launch") == NULL || add_launch(in);
    const char *number = after(name, "ProfilerStep#");
    return number == NULL || after(category, "gpu_") != NULL || add_step(in, number);
}

/* The parser's callbacks */

static int on_key(void *user, const unsigned char *key, size_t length)
{
#define IS(name) (length == sizeof(name) - 1 && memcmp(key, name, sizeof(name) - 1) == 0)
    reader *in = user;
    switch (in->open[in->depth - 1]) {
    case EVENT:
        in->next = IS("ph")     ? PHASE
                   : IS("cat")  ? CATEGORY
                   : IS("name") ? NAME
                   : IS("ts")   ? START
                   : IS("dur")  ? DURATION
                   : IS("pid")  ? DEVICE
                   : IS("args") ? ARGUMENTS
                                : ELSEWHERE;
        break;
    case ARGUMENTS:
        in->next = IS("correlation") ? CORRELATION : IS("Collective name") ? COLLECTIVE : ELSEWHERE;
        break;
    case DOCUMENT:
        in->next = IS("traceEvents")           ? EVENTS
                   : IS("distributedInfo")     ? DISTRIBUTION
                   : IS("baseTimeNanoseconds") ? BASE_TIME
                                               : ELSEWHERE;
        break;
    case DISTRIBUTION:
        in->next = IS("rank") ? RANK : IS("world_size") ? WORLD_SIZE : ELSEWHERE;
        break;
    default:
        in->next = ELSEWHERE;
    }
    return true;
#undef IS
}

static int on_number(void *user, const char *text, size_t length)
{
    reader *in = user;
    if (in->next < FIELDS)
        *(char *)mempcpy(in->fields[in->next], text, length < FIELD_SIZE ? length : FIELD_SIZE - 1) = '\0';
    return true;
}

static int on_text(void *user, const unsigned char *text, size_t length)
{
    return on_number(user, (const char *)text, length);
}

static int enter(reader *in, place entered)
{
    if (in->depth == MAX_DEPTH) {
        gni_fail_at(&in->error, GN_ERR_LIMIT, (gn_origin){.file = in->file->path},
                    "a trace may be nested at most %d deep", MAX_DEPTH);
        return false;
    }
    in->open[in->depth++] = entered;
    in->next = entered == EVENTS ? EVENT : ELSEWHERE;
    return true;
}

static int on_object(void *user)
{
    reader *in = user;
    if (in->next == EVENT) {
        in->events++;
        for (place field = 0; field < EVENT_FIELDS; field++)
            *in->fields[field] = '\0';
    }
    return enter(in, in->next != EVENTS ? in->next : ELSEWHERE);
}

/* Chrome's format also allows the list of events alone. */
static int on_list(void *user)
{
    reader *in = user;
    bool has_events = in->next == EVENTS || in->next == DOCUMENT;
    in->file->is_trace |= in->next == EVENTS;
    return enter(in, has_events ? EVENTS : ELSEWHERE);
}

static int on_end(void *user)
{
    reader *in = user;
    place left = in->open[--in->depth];
    in->next = in->depth > 0 && in->open[in->depth - 1] == EVENTS ? EVENT : ELSEWHERE;
    return left != EVENT || take_event(in);
}

/* After the last event */

static int earliest_first(const void *first, const void *second)
{
    const step *a = first, *b = second;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : a->number - b->number;
}

static int32_t step_at(const reader *in, int64_t time)
{
    size_t begun = 0;
    for (size_t end = in->steps.count; begun < end;) {
        size_t middle = (begun + end) / 2;
        if (in->steps.items[middle].start <= time)
            begun = middle + 1;
        else
            end = middle;
    }
    return begun > 0 && time <= in->steps.items[begun - 1].end ? in->steps.items[begun - 1].number : GNMPI_NO_STEP;
}

static void place_kernels(reader *in, int64_t base_time)
{
    gnmpii_kineto_file *file = in->file;
    if (in->steps.count > 0)
        qsort(in->steps.items, in->steps.count, sizeof *in->steps.items, earliest_first);
    for (size_t i = 0; i < in->correlations.count; i++) {
        gnmpii_kernel *kernel = &in->kernels->all.items[file->first + i];
        int64_t correlation = in->correlations.items[i];
        uint32_t launch =
            correlation < 0 ? GNI_NOT_FOUND : gni_map_find_key(&in->launch_numbers, (uint64_t)correlation);
        kernel->step = step_at(in, launch < in->launches.count ? in->launches.items[launch] : kernel->start);
        kernel->start += base_time;
        kernel->end += base_time;
        file->from = i == 0 || kernel->start < file->from ? kernel->start : file->from;
        file->till = i == 0 || kernel->end > file->till ? kernel->end : file->till;
    }
}

static gn_status finish(reader *in)
{
    gnmpii_kineto_file *file = in->file;
    int64_t base_time = 0;
    if (*in->fields[BASE_TIME] != '\0' && !parse_number(in->fields[BASE_TIME], 0, 0, LATEST, &base_time))
        return gni_fail_at(&in->error, GN_ERR_MODEL, (gn_origin){.file = file->path},
                           "has an impossible \"baseTimeNanoseconds\": '%s'", in->fields[BASE_TIME]);
    file->rank = number_in(in->fields[RANK], INT32_MAX);
    file->world_size = number_in(in->fields[WORLD_SIZE], INT32_MAX);
    file->end = in->kernels->all.count;
    file->is_trace |= file->end > file->first;
    place_kernels(in, base_time);
    return GN_OK;
}

gn_status gnmpii_read_kineto(gnmpii_kernels *kernels, gnmpii_kineto_file *file, gn_error *error)
{
    static const yajl_callbacks callbacks = {.yajl_number = on_number,
                                             .yajl_string = on_text,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_list,
                                             .yajl_end_array = on_end};
    reader in = {kernels, file, .next = DOCUMENT};
    file->first = kernels->all.count;
    gn_status status = gnmpii_stream_json(file->path, &callbacks, &in, &in.error);
    status = status ? status : finish(&in);
    if (status != GN_OK && error != NULL)
        *error = in.error;
    free(in.steps.items);
    free(in.correlations.items);
    free(in.launches.items);
    gni_map_release(&in.launch_numbers);
    return status;
}
