#include "tests/mpi_patterns/record/entries.h"

#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/mpi/program.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *file;

void put_entry(gnmpii_entry entry)
{
    fwrite(&entry, sizeof entry, 1, file);
}

static void put_data(const void *bytes, uint32_t length)
{
    gnmpii_entry entry = {GNMPII_ENTRY_DATA, .subject = length};
    memcpy(entry.data, bytes, length);
    put_entry(entry);
}

void put_call(int64_t begin, int64_t end)
{
    put_entry((gnmpii_entry){GNMPII_ENTRY_CALL, .span = {begin, end}});
}

void begin_rank(int rank, const char *host, uint32_t clock_cost)
{
    char path[32];
    enter_scratch_folder();
    mkdir("run", 0777);
    snprintf(path, sizeof path, GNMPII_RANK_FILE, "run", rank);
    unlink(path);
    file = fopen(path, "wb");
    REQUIRE(file != NULL);
    gnmpii_record_header header = {
        .version = GNMPII_RECORD_VERSION, .rank = rank, .ranks = 2, .clock_cost = clock_cost};
    memcpy(header.magic, GNMPII_RECORD_MAGIC, sizeof header.magic);
    snprintf(header.host, sizeof header.host, "%s", host);
    fwrite(&header, sizeof header, 1, file);
    put_entry((gnmpii_entry){.kind = GNMPII_ENTRY_COMM});
    put_data(&(gnmpii_rank_run){0, 1, 2, 0}, sizeof(gnmpii_rank_run));
    put_entry((gnmpii_entry){GNMPII_ENTRY_SITE, .message.bytes = 0xabc});
    put_data("MPI_Any", sizeof "MPI_Any");
    put_data("/program", sizeof "/program");
    put_call(0, 0);
}

void end_rank(int64_t time)
{
    put_entry((gnmpii_entry){GNMPII_ENTRY_CALL, GNMPII_CALL_FINALIZE, .span = {time, time}});
    fclose(file);
}

void put_send(int peer, int64_t bytes, gnmpii_mode mode)
{
    put_entry((gnmpii_entry){GNMPII_ENTRY_SEND, mode, .message = {peer, 5, bytes}});
}

void put_receive(int64_t posted, int64_t wait_begin, int64_t wait_end)
{
    put_entry((gnmpii_entry){GNMPII_ENTRY_RECEIVE, GNMPII_NONBLOCKING, .message = {-1, -1, 0}});
    put_call(posted, posted + 10);
    put_entry((gnmpii_entry){GNMPII_ENTRY_DONE, .message = {0, 5, 0}});
    put_call(wait_begin, wait_end);
}

void write_conversation(void)
{
    for (int rank = 0; rank < 2; rank++) {
        begin_rank(rank, "here", 0);
        if (rank == 0)
            put_send(1, 2001, GNMPII_BLOCKING), put_call(100, 200);
        else
            put_receive(100, 150, 200);
        put_entry((gnmpii_entry){GNMPII_ENTRY_COLLECTIVE, .message = {0, GNMPI_ALLGATHERV, 0}});
        put_data((int64_t[]){8, 16}, 16);
        put_call(300, 400);
        fclose(file);
    }
}

static void put_operation(gnmpii_entry_kind kind, uint16_t flavour, int peer, int tag)
{
    put_entry((gnmpii_entry){kind, flavour, .message = {peer, tag, kind == GNMPII_ENTRY_COLLECTIVE ? 0 : 8}});
}

void write_threaded_run(void)
{
    for (int rank = 0; rank < 2; rank++) {
        begin_rank(rank, "here", 0);
        put_entry((gnmpii_entry){GNMPII_ENTRY_THREAD, .flavour = (uint16_t)rank});
        put_entry((gnmpii_entry){.kind = GNMPII_ENTRY_THREAD});
        put_operation(GNMPII_ENTRY_PUT, GNMPII_NONBLOCKING, 1 - rank, 0);
        put_operation(GNMPII_ENTRY_GET, GNMPII_NONBLOCKING, 1 - rank, 0);
        put_operation(GNMPII_ENTRY_SEND, GNMPII_SYNCHRONOUS, 1 - rank, 5);
        put_call(100, 200);
        put_entry((gnmpii_entry){GNMPII_ENTRY_SWITCH, .subject = 1});
        put_entry((gnmpii_entry){GNMPII_ENTRY_CPU, .usage = {300, 100}});
        put_entry((gnmpii_entry){GNMPII_ENTRY_CALL, GNMPII_CALL_POLL, .span = {250, 300}});
        put_operation(GNMPII_ENTRY_PROBE, GNMPII_BLOCKING, 1 - rank, 5);
        put_call(400, 500);
        put_operation(GNMPII_ENTRY_RECEIVE, GNMPII_BLOCKING, 1 - rank, 5);
        put_call(50000, 51000);
        put_entry((gnmpii_entry){GNMPII_ENTRY_SWITCH, .subject = 0});
        put_entry((gnmpii_entry){GNMPII_ENTRY_DONE, .subject = 0});
        put_entry((gnmpii_entry){GNMPII_ENTRY_DONE, .subject = 1});
        put_operation(GNMPII_ENTRY_COLLECTIVE, GNMPII_SIGNAL, 0, GNMPI_BARRIER);
        put_entry((gnmpii_entry){GNMPII_ENTRY_CALL, GNMPII_CALL_LOCAL, .span = {51010, 52000}});
        if (rank == 0)
            end_rank(52000);
        else
            fclose(file);
    }
}
