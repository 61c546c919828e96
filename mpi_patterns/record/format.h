/* The files of a recording, as the recorder writes them and the library reads them. docs/recording.md is the reference.
 *
 * A rank's file is a header and then entries of one size. Each call is the entries for what it did, closed by a CALL;
 * they are written as it returns, so calls lie in the order of their ends. The file grows in zeroed blocks and an
 * entry's kind is stored last, so it is whole whenever the rank is killed.
 *
 * Version 2 only adds to version 1, but for how communicators are told apart. */
#ifndef MPI_PATTERNS_RECORD_FORMAT_H
#define MPI_PATTERNS_RECORD_FORMAT_H

#include "mpi_patterns/collectives/library.h"

#include <stdint.h>

#define GNMPII_RECORD_MAGIC "GNETREC\n"
#define GNMPII_RANK_FILE "%s/rank-%d.gnr"

enum { GNMPII_RECORD_VERSION = 2 };

typedef struct gnmpii_record_header {
    char magic[8];
    uint32_t version;
    int32_t rank, ranks;
    uint32_t clock_cost; /* What reading the clock adds to each gap between calls. */
    char host[72];       /* Ranks with the same host have the same clock. */
} gnmpii_record_header;

/** Sites, communicators, threads and operations (SEND, RECEIVE, COLLECTIVE, PUT and GET) are numbered from 0 in each
 *  file, in the order of their entries. */
typedef enum gnmpii_entry_kind {
    GNMPII_ENTRY_NONE,       /* The rank got no further. */
    GNMPII_ENTRY_CALL,       /* subject: its site; flavour: a gnmpii_call_flavour; span. */
    GNMPII_ENTRY_SEND,       /* subject: the communicator; flavour: a gnmpii_mode with its flags; message. */
    GNMPII_ENTRY_RECEIVE,    /* The same, without bytes. A wildcard is -1 until the receive is DONE. */
    GNMPII_ENTRY_COLLECTIVE, /* The same, with the root as peer and a gnmpi_collective_kind as tag. DATA: sizes. */
    GNMPII_ENTRY_DONE,       /* subject: an operation; flavour: 1 if it was cancelled; message: source and tag. */
    GNMPII_ENTRY_SITE,       /* flavour: a gnmpii_site_flavour, which says what follows. */
    /* flavour: a gnmpii_comm_flavour. DATA: a gnmpii_rank_run for each entry. Those with the same members and the same
     * message.bytes are the same in every file. In version 1, the Nth with the same members is. */
    GNMPII_ENTRY_COMM,
    GNMPII_ENTRY_DATA, /* subject: how many of its 16 bytes are used. They belong to the entry before. */

    GNMPII_ENTRY_LIBRARY, /* flavour: a gnmpii_library. DATA: its name and version in its own words, ending in 0. */
    /* A new thread, which is kept up to date in place. flavour: 1 while it is inside a call; subject: that call's site,
     * which may come later in the file; span.begin: when it began. */
    GNMPII_ENTRY_THREAD,
    GNMPII_ENTRY_SWITCH,    /* subject: the thread that made the calls from here on. At first it is thread 0. */
    GNMPII_ENTRY_CALLER,    /* Where the routine of the SITE before was called. Like a SITE, and not numbered. */
    GNMPII_ENTRY_PROBE,     /* subject: the communicator; message: what a probe found, and left to be received. */
    GNMPII_ENTRY_REDUCTION, /* Of the COLLECTIVE before. subject: bytes in an element; flavour: gnmpii_reduction. */
    GNMPII_ENTRY_PUT,       /* Like a SEND, on a window. The peer has no entry for it. Accumulating is putting. */
    GNMPII_ENTRY_GET,       /* The same, with the bytes coming from the peer. Fetching and changing is both. */
    GNMPII_ENTRY_FREE,      /* subject: a communicator that starts no more operations. */
    /* usage, at the end of the call that it is part of: the first, the last, and others a millisecond or more apart.
     * subject: how many more threads there are than as MPI began, without those that have made calls. */
    GNMPII_ENTRY_CPU,
} gnmpii_entry_kind;

typedef enum gnmpii_call_flavour {
    GNMPII_CALL_MODELLED,
    GNMPII_CALL_POLL,       /* Tests that found nothing, and followed each other without a pause. */
    GNMPII_CALL_LOCAL,      /* Once its operations are done, it takes its recorded time on any machine. */
    GNMPII_CALL_UNMODELLED, /* So does this, but it should not. */
    GNMPII_CALL_FINALIZE,
    GNMPII_CALL_DRAIN,   /* It waits until the rank's buffered sends have left. */
    GNMPII_CALL_WAITING, /* It moves no data, and may wait for something that has no entry, such as a lock. */
} gnmpii_call_flavour;

typedef enum gnmpii_mode {
    GNMPII_BLOCKING,    /* Done when its call returns. */
    GNMPII_NONBLOCKING, /* Done at a DONE entry. */
    GNMPII_BUFFERED,    /* A send that its rank never has to wait for. */
} gnmpii_mode;

/** Added to a mode. Sends and receives match only if they agree in NEIGHBOURLY and SIGNAL. */
enum {
    GNMPII_MODE_MASK = 3,
    GNMPII_SYNCHRONOUS = 4, /* A send that is not done before its receive is posted. */
    GNMPII_NEIGHBOURLY = 8, /* A send or receive that is part of a neighbourhood collective. */
    /* No message or collective of the program's, but the way in which ranks wait for each other: a barrier as they make
     * a communicator or pass a fence, and empty messages as they open and close a window to each other. */
    GNMPII_SIGNAL = 16,
};

typedef enum gnmpii_site_flavour {
    GNMPII_SITE_ADDRESS, /* message.bytes: an address. DATA: the MPI function and the module, each ending in 0. */
    GNMPII_SITE_SOURCE,  /* message.bytes: a line. DATA: the MPI function, the file and the routine, likewise. */
} gnmpii_site_flavour;

typedef enum gnmpii_comm_flavour {
    GNMPII_COMM_MADE,
    GNMPII_COMM_FOUND,  /* Its creation was not seen. */
    GNMPII_COMM_WINDOW, /* The ranks of a window. */
} gnmpii_comm_flavour;

typedef enum gnmpii_reduction { GNMPII_COMMUTES = 1, GNMPII_BUILT_IN = 2 } gnmpii_reduction;

/** World ranks at equal distances. */
typedef struct gnmpii_rank_run {
    int32_t first, stride, count, zero;
} gnmpii_rank_run;

typedef struct gnmpii_entry {
    uint16_t kind, flavour;
    uint32_t subject;
    union {
        struct {
            int64_t begin, end; /* Nanoseconds of CLOCK_MONOTONIC. */
        } span;
        struct {
            int32_t peer, tag; /* The peer is a rank of the communicator. */
            int64_t bytes;
        } message;
        struct {
            int64_t process, thread; /* Nanoseconds on a CPU so far. Other threads' may lag by a tick of the kernel. */
        } usage;
        char data[16];
    };
} gnmpii_entry;

_Static_assert(sizeof(gnmpii_entry) == 24 && sizeof(gnmpii_record_header) == 4 * sizeof(gnmpii_entry),
               "the layout is part of the format");

#endif
