/* Two things in a replay of threads are guesses: which thread waited for which, and which of several alike messages
 * went to which receive. A wrong one could make a deadlock that the program does not have.
 *
 * So the run is first rehearsed without times, on the strictest machine: one where every send waits for its receive,
 * and every collective for all its members. A thread runs until it needs another to have got further, and then that
 * one runs. If this comes round in a circle, the most doubtful wait in the circle is given up. */
#include "mpi_patterns/record/threads.h"

#include <stdlib.h>

typedef gnmpii_recorded_operation operation;

/* How far a call has got. */
typedef enum stage { AHEAD, STARTED, RETURNED } stage;

typedef struct goal {
    uint32_t call;
    stage stage;
} goal;

/* What a thread waits for, from the least doubtful to the most. */
typedef enum doubt { SURE_MESSAGE, COLLECTIVE, GUESSED_MESSAGE, RECEIVER, WAKER } doubt;

typedef struct thread {
    uint32_t call;      /* GNMPII_NONE after its last. */
    uint32_t passed;    /* How many waits of that call's next stage are behind it. */
    uint32_t operation; /* That of the wait at hand, unless it is for a waker. */
    doubt doubt;
    bool has_siblings, is_running;
    goal wanted; /* Of it, by the thread below it on the stack. */
} thread;

typedef struct rehearsal {
    const gnmpi_recording *recording;
    gnmpii_thread_plan *plan;
    uint8_t *stages;       /* By call. */
    uint32_t *owners;      /* By call: its thread. */
    uint32_t *absent;      /* By meeting: the first operation that is not known to have started, */
    uint32_t *next_member; /* and by operation, the next. */
    thread *threads;
    uint32_t thread_count;
    thread **stack;
    size_t depth;
} rehearsal;

static const goal NOTHING = {0, AHEAD};

static bool is_reached(const rehearsal *self, goal wanted)
{
    return self->stages[wanted.call] >= wanted.stage;
}

static goal start_of(const rehearsal *self, uint32_t number)
{
    return (goal){self->recording->operations.items[number].posted, STARTED};
}

static goal last_member(rehearsal *self, uint32_t meeting)
{
    uint32_t *absent = &self->absent[meeting];
    while (*absent != GNMPII_NONE && is_reached(self, start_of(self, *absent)))
        *absent = self->next_member[*absent];
    return *absent != GNMPII_NONE ? start_of(self, *absent) : NOTHING;
}

/* What must come before the operation can be done. */
static goal need_of(rehearsal *self, thread *waiter, uint32_t number)
{
    const operation *own = &self->recording->operations.items[number];
    if (!own->matched)
        return NOTHING;
    waiter->operation = number;
    waiter->doubt = own->kind == GNMPII_SEND                        ? RECEIVER
                    : own->kind == GNMPII_COLLECTIVE                ? COLLECTIVE
                    : gnmpii_involves_threads(self->recording, own) ? GUESSED_MESSAGE
                                                                    : SURE_MESSAGE;
    if (!is_reached(self, start_of(self, number)) || gnmpii_is_one_sided(own))
        return start_of(self, number);
    return own->kind == GNMPII_COLLECTIVE ? last_member(self, own->partner) : start_of(self, own->partner);
}

/* A call starts after its waker and the earlier operations that it completes, and returns after those of its own that
 * it completes. False if the stage has no more waits. */
static bool find_wait(rehearsal *self, thread *waiter, goal *need)
{
    const gnmpi_recording *recording = self->recording;
    uint32_t call = waiter->call, waker = self->plan->waker[call];
    uint32_t completion = gnmpii_first_completion(recording, call) + waiter->passed;
    *need = NOTHING;
    if (self->stages[call] == STARTED) {
        uint32_t number = gnmpii_first_operation(recording, call) + waiter->passed;
        if (number == recording->calls.items[call].operations_end)
            return false;
        if (recording->operations.items[number].done == call)
            *need = need_of(self, waiter, number);
    } else if (completion < recording->calls.items[call].completions_end) {
        uint32_t number = recording->completions.items[completion];
        if (recording->operations.items[number].posted != call)
            *need = need_of(self, waiter, number);
    } else {
        waiter->doubt = WAKER;
        *need = waker != GNMPII_NONE ? (goal){waker, RETURNED} : NOTHING;
        return completion == recording->calls.items[call].completions_end;
    }
    return true;
}

/* Gives what it needs next, or NOTHING once it has got as far as is wanted. */
static goal run(rehearsal *self, thread *runner)
{
    while (!is_reached(self, runner->wanted)) {
        for (goal need; find_wait(self, runner, &need); runner->passed++)
            if (!is_reached(self, need))
                return need;
        runner->passed = 0;
        if (++self->stages[runner->call] == RETURNED)
            runner->call = self->plan->next[runner->call];
    }
    return NOTHING;
}

static void push(rehearsal *self, thread *runner, goal wanted)
{
    runner->wanted = wanted;
    runner->is_running = true;
    self->stack[self->depth++] = runner;
}

static void pop_to(rehearsal *self, size_t depth)
{
    while (self->depth > depth)
        self->stack[--self->depth]->is_running = false;
}

/* A circle without threads is the program's own, and is left for the replay to report. A new thread still has to set
 * out from somewhere, so it tries the call before its waker. */
static void break_circle(rehearsal *self, const thread *first)
{
    size_t weakest = self->depth - 1, at = self->depth;
    bool is_guessed = false;
    do {
        is_guessed |= self->stack[--at]->has_siblings;
        weakest = self->stack[at]->doubt > self->stack[weakest]->doubt ? at : weakest;
    } while (at > 0 && self->stack[at] != first);
    pop_to(self, weakest + 1);

    thread *freed = self->stack[weakest];
    const gnmpii_recorded_call *calls = self->recording->calls.items;
    uint32_t *waker = &self->plan->waker[freed->call];
    if (freed->doubt == WAKER) {
        *waker = calls[freed->call].previous == GNMPII_NONE ? calls[*waker].previous : GNMPII_NONE;
    } else {
        self->plan->is_unawaited[freed->operation] = is_guessed;
        freed->passed++;
    }
}

static void reach(rehearsal *self, goal wanted)
{
    push(self, &self->threads[self->owners[wanted.call]], wanted);
    while (self->depth > 0) {
        goal need = run(self, self->stack[self->depth - 1]);
        thread *needed = &self->threads[self->owners[need.call]];
        if (is_reached(self, need))
            pop_to(self, self->depth - 1);
        else if (needed->is_running)
            break_circle(self, needed);
        else
            push(self, needed, need);
    }
}

static void find_threads(rehearsal *self, const gnmpii_recorded_rank *rank)
{
    for (uint32_t call = rank->first_call; call < rank->end_call; call++) {
        uint32_t previous = self->recording->calls.items[call].previous;
        self->owners[call] = previous != GNMPII_NONE ? self->owners[previous] : self->thread_count;
        if (previous == GNMPII_NONE)
            self->threads[self->thread_count++] = (thread){call, .has_siblings = rank->facts.threads > 1};
    }
}

static void link_members(rehearsal *self)
{
    const gnmpi_recording *recording = self->recording;
    for (size_t meeting = 0; meeting < recording->meetings.count; meeting++)
        self->absent[meeting] = GNMPII_NONE;
    for (uint32_t i = 0; i < recording->operations.count; i++) {
        const operation *own = &recording->operations.items[i];
        if (own->kind == GNMPII_COLLECTIVE) {
            self->next_member[i] = self->absent[own->partner];
            self->absent[own->partner] = i;
        }
    }
}

static bool prepare(rehearsal *self)
{
    const gnmpi_recording *recording = self->recording;
    size_t threads = 1;
    for (int rank = 0; rank < recording->run.ranks; rank++)
        threads += (size_t)recording->ranks[rank].facts.threads;
    self->threads = calloc(threads, sizeof *self->threads);
    self->stack = calloc(threads, sizeof(thread *));
    self->stages = calloc(recording->calls.count + 1, sizeof *self->stages);
    self->owners = calloc(recording->calls.count + 1, sizeof *self->owners);
    self->absent = calloc(recording->meetings.count + 1, sizeof *self->absent);
    self->next_member = calloc(recording->operations.count + 1, sizeof *self->next_member);
    if (self->threads == NULL || self->stack == NULL || self->stages == NULL || self->owners == NULL ||
        self->absent == NULL || self->next_member == NULL)
        return false;
    link_members(self);
    for (int rank = 0; rank < recording->run.ranks; rank++)
        find_threads(self, &recording->ranks[rank]);
    return true;
}

bool gnmpii_rehearse(const gnmpi_recording *recording, gnmpii_thread_plan *plan)
{
    rehearsal self = {recording, .plan = plan};
    bool is_prepared = prepare(&self);
    for (uint32_t call = 0; is_prepared && call < recording->calls.count; call++)
        if (plan->next[call] == GNMPII_NONE)
            reach(&self, (goal){call, RETURNED});
    free(self.stages);
    free(self.owners);
    free(self.absent);
    free(self.next_member);
    free(self.threads);
    free(self.stack);
    return is_prepared;
}
