/* The messages between ranks. Rank 0 answers each request with a batch, and says nothing unasked. */
#include "gn/experiment/runner.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SHORTEST_WAIT_NS = 20000, LONGEST_WAIT_NS = 1000000 };

/** Outcomes follow it. */
typedef struct message_head {
    uint64_t agreement;
    gni_request request;
} message_head;

typedef struct last_message {
    uint64_t mark; /* LAST_MESSAGE, where a request has its agreement. */
    uint64_t interrupted;
    gn_error failure;
} last_message;

static const uint64_t LAST_MESSAGE = UINT64_MAX;

static gni_batch await_batch(const gn_sweep_link *link)
{
    int from;
    size_t size;
    const void *bytes;
    for (long wait = SHORTEST_WAIT_NS; (bytes = link->receive(&from, &size, link->user)) == NULL;) {
        nanosleep(&(struct timespec){.tv_nsec = wait}, NULL);
        wait += wait < LONGEST_WAIT_NS ? wait / 4 : 0;
    }
    gni_batch batch;
    memcpy(&batch, bytes, sizeof batch);
    return batch;
}

gni_batch gni_link_exchange(gni_runner *runner, gni_request request, const gni_text *outcomes)
{
    const gn_sweep_link *link = &runner->sweep->options.link;
    gni_batch batch = {0};
    if (request.count == 0 && outcomes->count == 0)
        return batch;
    gni_text message = {0};
    gni_text_append(&message, (const char *)&(message_head){runner->agreement, request}, sizeof(message_head));
    gni_text_append(&message, gni_text_string(outcomes), outcomes->count);
    if (message.failed) {
        gni_runner_out_of_memory(runner);
    } else {
        pthread_mutex_lock(&runner->link_lock);
        link->send(0, message.items, message.count, link->user);
        batch = await_batch(link);
        pthread_mutex_unlock(&runner->link_lock);
    }
    free(message.items);
    return batch;
}

void gni_link_sign_off(gni_runner *runner)
{
    const gn_sweep_link *link = &runner->sweep->options.link;
    link->send(0, &(last_message){LAST_MESSAGE, runner->stopping, runner->failure}, sizeof(last_message), link->user);
}

static void hear_last_message(gni_runner *runner, int from, const char *bytes)
{
    last_message last;
    gn_error error;
    memcpy(&last, bytes, sizeof last);
    runner->ranks_at_work--;
    if (gni_fail(&error, last.failure.status, "%s (on rank %d)", last.failure.message, from) != GN_OK)
        gni_runner_fail(runner, &error);
    if (last.interrupted)
        runner->stopping = true;
}

static gni_batch hear_request(gni_runner *runner, int from, const char *bytes, size_t size)
{
    message_head asked;
    gn_error error;
    memcpy(&asked, bytes, sizeof asked);
    if (asked.agreement == runner->agreement)
        return gni_runner_exchange(runner, asked.request, bytes + sizeof asked, size - sizeof asked);
    gni_fail(&error, GN_ERR_MODEL, "rank %d has another model, other options or another version than rank 0", from);
    gni_runner_fail(runner, &error);
    return (gni_batch){0};
}

bool gni_link_serve(gni_runner *runner)
{
    const gn_sweep_link *link = &runner->sweep->options.link;
    int from;
    size_t size;
    const char *bytes = link->receive(&from, &size, link->user);
    if (bytes == NULL)
        return false;
    if (memcmp(bytes, &LAST_MESSAGE, sizeof LAST_MESSAGE) == 0) {
        hear_last_message(runner, from, bytes);
    } else {
        gni_batch batch = hear_request(runner, from, bytes, size);
        link->send(from, &batch, sizeof batch, link->user);
    }
    return true;
}
