/* Who is to be woken when what they read is written. */
#include "gn/sim/motion.h"
#include "gn/sim/state.h"

#include <stdlib.h>

typedef struct gni_watch {
    const void *address;
    GNI_ARRAY(uintptr_t) sleepers;
} gni_watch;

enum { SPARE_WATCHES = 8 };

static gni_watch *find_watch(const gni_watch_table *table, const void *address)
{
    uint32_t position = gni_map_find_key(&table->by_address, (uintptr_t)address);
    return position != GNI_NOT_FOUND ? &table->watches.items[position] : NULL;
}

static bool may_be_asleep(uintptr_t sleeper)
{
    const gn_token *token = gni_sleeper_address(sleeper);
    if (gni_sleeper_kind_of(sleeper) == GNI_SLEEPER_MERGE_KEY)
        return gni_token_inside(token) && token->place->keys != NULL;
    /* A token from a sleep group that is being tried still relies on what it was watching. */
    return gni_sleeper_kind_of(sleeper) != GNI_SLEEPER_TOKEN || token->state >= GNI_TOKEN_TRIED;
}

static int compare_sleepers(const void *a, const void *b)
{
    uintptr_t x = *(const uintptr_t *)a, y = *(const uintptr_t *)b;
    return (x > y) - (x < y);
}

/* Sleepers that something else woke stay listed, and may be listed again. */
static void prune(gni_watch *watch)
{
    size_t kept = 0;
    uintptr_t *sleepers = watch->sleepers.items;
    if (watch->sleepers.count > 1)
        qsort(sleepers, watch->sleepers.count, sizeof *sleepers, compare_sleepers);
    for (size_t i = 0; i < watch->sleepers.count; i++)
        if (may_be_asleep(sleepers[i]) && (kept == 0 || sleepers[kept - 1] != sleepers[i]))
            sleepers[kept++] = sleepers[i];
    watch->sleepers.count = kept;
}

static bool has_sleeper(const gni_watch *watch)
{
    for (size_t i = 0; i < watch->sleepers.count; i++)
        if (may_be_asleep(watch->sleepers.items[i]))
            return true;
    return false;
}

/* Forgets the addresses that nobody waits on any more, and leaves room for as many again as remain. */
static bool make_room(gni_watch_table *table)
{
    gni_watch *watches = table->watches.items;
    size_t kept = 0;
    GNI_ASSUME(watches != NULL || table->watches.count == 0);
    for (size_t i = 0; i < table->watches.count; i++) {
        gni_map_remove_key(&table->by_address, (uintptr_t)watches[i].address);
        if (has_sleeper(&watches[i])) { /* After a removal, the map has room. */
            gni_map_set_key(&table->by_address, (uintptr_t)watches[i].address, (uint32_t)kept);
            watches[kept++] = watches[i];
        } else {
            free(watches[i].sleepers.items);
        }
    }
    table->watches.count = kept;
    return GNI_RESERVE(table->watches, 2 * kept + SPARE_WATCHES);
}

static gni_watch *add_watch(gni_watch_table *table, const void *address)
{
    if ((table->watches.count == table->watches.capacity && !make_room(table)) ||
        !gni_map_set_key(&table->by_address, (uintptr_t)address, (uint32_t)table->watches.count))
        return NULL;
    table->watches.items[table->watches.count] = (gni_watch){.address = address};
    return &table->watches.items[table->watches.count++];
}

static bool watch_address(gni_watch_table *table, const void *address, uintptr_t sleeper)
{
    gni_watch *watch = find_watch(table, address);
    if (watch == NULL && (watch = add_watch(table, address)) == NULL)
        return false;
    if (watch->sleepers.count > 0 && watch->sleepers.items[watch->sleepers.count - 1] == sleeper)
        return true;
    if (watch->sleepers.count == watch->sleepers.capacity) {
        prune(watch);
        if (!GNI_RESERVE(watch->sleepers, 2 * watch->sleepers.count))
            return false;
    }
    return GNI_PUSH(watch->sleepers, sleeper);
}

void gni_watch_reads(gn_sim *sim, uintptr_t sleeper, size_t first_read)
{
    const gni_probe *probe = &sim->host.probe;
    for (size_t i = first_read; i < probe->reads.count; i++)
        if (!watch_address(&sim->watches, probe->reads.items[i], sleeper))
            gni_sim_out_of_memory(sim);
}

void gni_wake_readers(gn_sim *sim, const void *address)
{
    gni_watch *watch = find_watch(&sim->watches, address);
    if (watch == NULL)
        return;
    for (size_t i = 0; i < watch->sleepers.count; i++)
        gni_wake(sim, watch->sleepers.items[i]);
    watch->sleepers.count = 0;
}

void gni_watches_release(gni_watch_table *table)
{
    for (size_t i = 0; i < table->watches.count; i++)
        free(table->watches.items[i].sleepers.items);
    free(table->watches.items);
    gni_map_release(&table->by_address);
}

void gni_record_read(gn_sim *sim, const void *address)
{
    /* A predicate that reads this much is cheaper to test again than to watch. */
    enum { MOST_READS = 1 << 16 };
    gni_probe *probe = &sim->host.probe;
    if (probe->reads.count >= MOST_READS || !GNI_PUSH(probe->reads, address))
        gni_note_flag(sim, GNI_READ_UNKNOWN);
}

/* It only has to differ from most other addresses, since waking too many is harmless. */
static const void *address_of_part(const gni_object *object, uint64_t part)
{
    return (const void *)((uintptr_t)object ^ (part + 2) * 0x9E3779B97F4A7C15); // NOLINT(performance-no-int-to-ptr)
}

void gni_record_part_read(gn_sim *sim, gni_object *object, uint64_t part)
{
    /* One that has read this much is going through the whole. */
    enum { MOST_READS_BY_PART = 16 };
    bool is_by_part = sim->host.probe.reads.count < MOST_READS_BY_PART;
    object->watched = true;
    gni_record_read(sim, is_by_part ? address_of_part(object, part) : object);
    if (is_by_part)
        gni_record_read(sim, address_of_part(object, GNI_ANY_PART));
}

void gni_wake_part_readers(gn_sim *sim, const gni_object *object, uint64_t part)
{
    gni_wake_readers(sim, object);
    gni_wake_readers(sim, address_of_part(object, part));
}

void gni_note_place_read(const gn_sim *sim, const gni_place_state *place)
{
    if (sim->host.probe.recording) {
        ((gni_place_state *)place)->flags |= GNI_PLACE_WATCHED;
        gni_record_read((gn_sim *)sim, place);
    }
}

GNI_NOINLINE void gni_note_population_read(const gn_sim *sim)
{
    gni_note_read(sim, &sim->population, &((gn_sim *)sim)->population_watched);
}

void gni_note_token_read(const gn_sim *sim, const gn_token *token, const void *part)
{
    if (token == sim->host.probe.subject) {
        gni_note_flag(sim, GNI_READ_TOKEN);
    } else if (sim->host.probe.recording) {
        ((gn_token *)token)->flags |= GNI_TOKEN_WATCHED | GNI_TOKEN_CONSULTED;
        gni_record_read((gn_sim *)sim, part);
    }
}

void gni_note_token_write(gn_sim *sim, gn_token *token, const void *part)
{
    gni_note_flag(sim, GNI_HAD_EFFECT);
    if (!(token->flags & GNI_TOKEN_WATCHED))
        return;
    gni_wake(sim, gni_sleeper(GNI_SLEEPER_TOKEN, token));
    gni_merge_key_changed(sim, token);
    if (token->flags & GNI_TOKEN_CONSULTED)
        gni_wake_readers(sim, part);
    else
        token->flags &= ~GNI_TOKEN_WATCHED;
}

static void note_clock_read(const gn_sim *sim, gni_tick alarm)
{
    gni_probe *probe = &gni_host_of(sim)->probe;
    probe->flags |= GNI_READ_CLOCK;
    if (alarm < probe->alarm)
        probe->alarm = alarm;
}

double gn_sim_time(const gn_sim *sim)
{
    note_clock_read(sim, sim->tick + 1);
    return sim->host.now;
}

double gni_sim_add_times(gn_sim *sim, double a, double b)
{
    return gni_time_sum(&sim->grid, sim->host.now, a, b);
}

double gni_sim_align_time(gn_sim *sim, double time, double other)
{
    return gni_times_agree(&sim->grid, sim->host.now, time, other) ? other : time;
}

double gni_sim_time_against(gn_sim *sim, double bound)
{
    double now = gni_sim_align_time(sim, sim->host.now, bound);
    gni_tick alarm = now <= bound && sim->clock.stepped ? gni_tick_of(&sim->clock, bound) : GNI_NEVER;
    /* Far from the start, rounding can outgrow the clock's tolerance. */
    if (alarm != GNI_NEVER && alarm > 0 && gni_time_of(&sim->clock, alarm - 1) >= bound)
        alarm--;
    note_clock_read(sim, alarm > sim->tick ? alarm : sim->tick + 1);
    return now;
}
