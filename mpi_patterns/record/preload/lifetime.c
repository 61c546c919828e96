/* A rank's recording lasts from the first MPI_Init or session until the last of them ends. */
#include "mpi_patterns/record/preload/recorder.h"
#include "mpi_patterns/record/preload/sites.h"

#include <gnet/mpi/record.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPEN_MPI
#define LIBRARY GNMPII_LIBRARY_OPEN_MPI
#else
#define LIBRARY GNMPII_LIBRARY_MPICH
#endif

static pthread_mutex_t lifetime_lock = PTHREAD_MUTEX_INITIALIZER;
static int users;

/* The MPI_Finalize that is to end the recording, once the program's callbacks are through. */
static rec_call *last_call;
static uint32_t last_site;

#ifdef MPI_SESSION_NULL
#pragma weak PMPI_Group_from_session_pset /* The program's library may be older than the header. */
#endif

static MPI_Group all_ranks(const rec_call *call)
{
    MPI_Group all = MPI_GROUP_NULL;
    if (call->kind->detail != REC_SESSION)
        PMPI_Comm_group(MPI_COMM_WORLD, &all);
#ifdef MPI_SESSION_NULL
    else
        PMPI_Group_from_session_pset(*(MPI_Session *)call->in->arguments[2], "mpi://WORLD", &all);
#endif
    return all;
}

static void append_library(void)
{
    char version[1 << 14]; /* More than either's MPI_MAX_LIBRARY_VERSION_STRING. */
    int length;
    PMPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    for (char *tab; (tab = strchr(version, '\t')) != NULL;)
        *tab = ' ';
    rec_append((gnmpii_entry){GNMPII_ENTRY_LIBRARY, .flavour = LIBRARY});
    rec_append_text(version);
}

static void begin_recording(const rec_call *call)
{
    const char *folder = getenv(GNMPI_RECORD_VARIABLE);
    MPI_Comm parent = MPI_COMM_NULL; /* Processes that were spawned are another job, whose ranks count from 0 again. */
    if (call->kind->detail != REC_SESSION)
        PMPI_Comm_get_parent(&parent);
    MPI_Group all = folder != NULL && parent == MPI_COMM_NULL ? all_ranks(call) : MPI_GROUP_NULL;
    if (all == MPI_GROUP_NULL)
        return;
    int rank, ranks;
    PMPI_Group_rank(all, &rank);
    PMPI_Group_size(all, &ranks);
    rec_open(folder, rank, ranks);
    rec_begin_communicators(all);
    append_library();
}

static void end_recording(void)
{
    rec_call *call = last_call;
    if (call == NULL)
        return;
    last_call = NULL;
    call->in->thread->inside_call = true;
    call->flavour = GNMPII_CALL_FINALIZE;
    rec_lock();
    rec_begin_call(call->in->thread, last_site, rec_now());
    rec_leave(call);
    rec_close();
}

static int on_last_deletion(MPI_Comm comm, int key, void *value, void *user)
{
    (void)comm, (void)key, (void)value, (void)user;
    end_recording();
    return MPI_SUCCESS;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, the oldest last. Libraries hang their clean-up on
 * those, and it may communicate. */
static void set_oldest_attribute(void)
{
    int key;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_last_deletion, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    PMPI_Comm_free_keyval(&key);
}

void rec_initialise(rec_call *call)
{
    call->status = rec_invoke(call->in);
    if (call->status != MPI_SUCCESS)
        return;
    bool is_session = call->kind->detail == REC_SESSION;
    int threads = MPI_THREAD_MULTIPLE;
    if (!is_session)
        PMPI_Query_thread(&threads);
    pthread_mutex_lock(&lifetime_lock);
    if (threads == MPI_THREAD_MULTIPLE)
        rec_expect_threads();
    if (users++ == 0)
        begin_recording(call);
    pthread_mutex_unlock(&lifetime_lock);
    if (!is_session)
        set_oldest_attribute();
    rec_enter(call);
    if (!is_session)
        rec_describe_world();
    rec_leave(call);
}

void rec_finalise(rec_call *call)
{
    pthread_mutex_lock(&lifetime_lock);
    bool is_last = --users == 0;
    pthread_mutex_unlock(&lifetime_lock);
    if (!is_last) {
        rec_enter(call);
        call->flavour = GNMPII_CALL_WAITING;
        rec_run(call);
        rec_leave(call);
        return;
    }
    rec_lock();
    last_call = call;
    last_site = rec_site_of(call->in, call->kind->name);
    rec_unlock();
    if (call->kind->detail == REC_SESSION)
        end_recording();
    else
        call->in->thread->inside_call = false;
    call->status = rec_invoke(call->in);
    end_recording(); /* If a callback failed, ours was not reached. */
}
