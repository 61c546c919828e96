/* Measuring the overlap of kernels. A GPU's computation is merged once, with running totals. How much of it lies in any
 * stretch of time is then a look-up, so one pass serves all ranks, steps and kinds of collective. */
#include "mpi_patterns/traces/kernels.h"

#include "base/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct busy_span {
    int64_t start, end;
    int64_t before; /* The length of all earlier spans. */
} busy_span;

/* How far a part's kernels have been counted on a GPU, so that those which run together count once. */
typedef struct progress {
    const gnmpii_kernel *gpu;
    int64_t reach[2]; /* By ifs_kind. */
} progress;

typedef struct measurer {
    gnmpii_kernels *kernels;
    const gnmpii_kernel *gpu; /* The first kernel of the one at hand. */
    GNI_ARRAY(busy_span) computing;
    gni_map step_numbers;
    progress rank, *steps, *collectives;
} measurer;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_gpu_and_start(const void *first, const void *second)
{
    const gnmpii_kernel *a = first, *b = second;
    return a->rank != b->rank       ? COMPARE(a->rank, b->rank)
           : a->device != b->device ? COMPARE(a->device, b->device)
                                    : COMPARE(a->start, b->start);
}

static int by_number(const void *first, const void *second)
{
    return COMPARE(((const gnmpi_profile_part *)first)->number, ((const gnmpi_profile_part *)second)->number);
}

static int most_exposed_first(const void *first, const void *second)
{
    const gnmpi_profile_part *a = first, *b = second;
    return a->times.exposed != b->times.exposed ? COMPARE(b->times.exposed, a->times.exposed)
                                                : strcmp(a->name, b->name);
}

const gnmpii_kernel *gnmpii_end_of_gpu(const gnmpii_kernels *kernels, const gnmpii_kernel *first)
{
    const gnmpii_kernel *kernel = first, *end = kernels->all.items + kernels->all.count;
    while (kernel < end && kernel->rank == first->rank && kernel->device == first->device)
        kernel++;
    return kernel;
}

static bool merge_computation(measurer *self, const gnmpii_kernel *end)
{
    self->computing.count = 0;
    for (const gnmpii_kernel *kernel = self->gpu; kernel < end; kernel++) {
        busy_span *last = self->computing.count > 0 ? &self->computing.items[self->computing.count - 1] : NULL;
        if (gnmpii_kind_of_kernel(kernel) != IFS_COMPUTE)
            continue;
        int64_t before = last != NULL ? last->before + (last->end - last->start) : 0;
        if (last != NULL && kernel->start <= last->end)
            last->end = kernel->end > last->end ? kernel->end : last->end;
        else if (!GNI_PUSH(self->computing, (busy_span){kernel->start, kernel->end, before}))
            return false;
    }
    return true;
}

static int64_t computed_by(const measurer *self, int64_t time)
{
    size_t begun = 0;
    for (size_t end = self->computing.count; begun < end;) {
        size_t middle = (begun + end) / 2;
        if (self->computing.items[middle].start <= time)
            begun = middle + 1;
        else
            end = middle;
    }
    if (begun == 0)
        return 0;
    const busy_span *span = &self->computing.items[begun - 1];
    return span->before + ((time < span->end ? time : span->end) - span->start);
}

static void count_kernel(const measurer *self, const gnmpii_kernel *kernel, gnmpi_profile_part *part, progress *so_far)
{
    if (so_far->gpu != self->gpu)
        *so_far = (progress){self->gpu, {INT64_MIN, INT64_MIN}};
    ifs_kind kind = gnmpii_kind_of_kernel(kernel);
    int64_t from = kernel->start > so_far->reach[kind] ? kernel->start : so_far->reach[kind];
    part->kernels++;
    if (kernel->end <= from)
        return;
    so_far->reach[kind] = kernel->end;
    if (kind == IFS_COMPUTE) {
        part->times.computation += (double)(kernel->end - from);
        return;
    }
    int64_t hidden = computed_by(self, kernel->end) - computed_by(self, from);
    part->times.hidden += (double)hidden;
    part->times.exposed += (double)(kernel->end - from - hidden);
}

static bool measure_gpu(measurer *self, const gnmpii_kernel *end)
{
    gnmpii_kernels *kernels = self->kernels;
    bool is_new_rank = self->gpu == kernels->all.items || self->gpu[-1].rank != self->gpu->rank;
    if (!merge_computation(self, end) ||
        (is_new_rank && !GNI_PUSH(kernels->ranks, (gnmpi_profile_part){.number = self->gpu->rank})))
        return false;
    int64_t last_end = self->gpu->end;
    for (const gnmpii_kernel *kernel = self->gpu; kernel < end; kernel++) {
        uint32_t step = gni_map_find_key(&self->step_numbers, (uint32_t)kernel->step), kind = kernel->collective;
        count_kernel(self, kernel, &kernels->ranks.items[kernels->ranks.count - 1], &self->rank);
        count_kernel(self, kernel, &kernels->steps.items[step], &self->steps[step]);
        if (kind != GNMPII_COMPUTES)
            count_kernel(self, kernel, &kernels->collectives.items[kind], &self->collectives[kind]);
        last_end = kernel->end > last_end ? kernel->end : last_end;
    }
    kernels->profile.time = fmax(kernels->profile.time, (double)(last_end - self->gpu->start) / GNMPII_NS_PER_US);
    return true;
}

static bool list_steps(measurer *self)
{
    gnmpii_kernels *kernels = self->kernels;
    for (size_t i = 0; i < kernels->all.count; i++) {
        int32_t step = kernels->all.items[i].step;
        if (gni_map_find_key(&self->step_numbers, (uint32_t)step) == GNI_NOT_FOUND &&
            !(gni_map_set_key(&self->step_numbers, (uint32_t)step, (uint32_t)kernels->steps.count) &&
              GNI_PUSH(kernels->steps, (gnmpi_profile_part){.number = step})))
            return false;
    }
    return true;
}

/* The sums were whole nanoseconds, and so exact. */
static void to_microseconds(ifs_times *times)
{
    *times = (ifs_times){.hidden = times->hidden / GNMPII_NS_PER_US,
                         .exposed = times->exposed / GNMPII_NS_PER_US,
                         .computation = times->computation / GNMPII_NS_PER_US,
                         .concurrent = times->hidden / GNMPII_NS_PER_US};
}

static const gnmpi_profile_part *publish(gnmpii_profile_parts *parts, int (*order)(const void *, const void *),
                                         size_t *count)
{
    for (size_t i = 0; i < parts->count; i++)
        to_microseconds(&parts->items[i].times);
    if (parts->count > 0)
        qsort(parts->items, parts->count, sizeof *parts->items, order);
    *count = parts->count;
    return parts->items;
}

static void sum_up(gnmpii_kernels *kernels)
{
    gnmpi_profile *profile = &kernels->profile;
    profile->total.kernels = kernels->all.count;
    for (size_t i = 0; i < kernels->ranks.count; i++)
        profile->total.times = ifs_add_times(profile->total.times, kernels->ranks.items[i].times);
    to_microseconds(&profile->total.times);
    profile->ranks = publish(&kernels->ranks, by_number, &profile->rank_count);
    profile->steps = publish(&kernels->steps, by_number, &profile->step_count);
    profile->collectives = publish(&kernels->collectives, most_exposed_first, &profile->collective_count);
    profile->files = kernels->files.items;
    profile->file_count = kernels->files.count;
}

bool gnmpii_measure_kernels(gnmpii_kernels *kernels)
{
    measurer self = {kernels, .gpu = kernels->all.items};
    qsort(kernels->all.items, kernels->all.count, sizeof *kernels->all.items, by_gpu_and_start);
    bool measured = list_steps(&self);
    self.steps = calloc(kernels->steps.count + 1, sizeof *self.steps);
    self.collectives = calloc(kernels->collectives.count + 1, sizeof *self.collectives);
    measured = measured && self.steps != NULL && self.collectives != NULL;
    while (measured && self.gpu < kernels->all.items + kernels->all.count) {
        const gnmpii_kernel *end = gnmpii_end_of_gpu(kernels, self.gpu);
        measured = measure_gpu(&self, end);
        self.gpu = end;
    }
    if (measured)
        sum_up(kernels);
    free(self.computing.items);
    free(self.steps);
    free(self.collectives);
    gni_map_release(&self.step_numbers);
    return measured;
}
