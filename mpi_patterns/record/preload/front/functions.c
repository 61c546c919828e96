/* The exported functions. Each has both its names, since Fortran bindings and other tools call the one with a P. */
#include "base/compiler.h"
#include "mpi_patterns/record/preload/front/front.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum { NO_SUCH_FUNCTION = 16 /* An error in every library. */ };

#define CALL(name, ...) rec_function MPI_##name, PMPI_##name;
#include "mpi_patterns/record/preload/calls.h"

static rec_route routes[REC_ROUTES] = {
#define CALL(name, ...) {"MPI_" #name, MPI_##name, NULL}, {"PMPI_" #name, PMPI_##name, NULL},
#include "mpi_patterns/record/preload/calls.h"
};

static atomic_bool connected;
static rec_recorder *recorder;
static _Thread_local rec_thread thread __attribute__((tls_model("initial-exec")));

/* This waits for the first call, because a program may open its library late, as Python does. */
static GNI_COLD void connect_to_library(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int programs_errno = errno;
    pthread_mutex_lock(&lock);
    void *library = connected ? NULL : rec_find_library();
    if (library != NULL) {
        for (rec_route *route = routes; route < routes + REC_ROUTES; route++) {
            void *next = dlsym(RTLD_NEXT, route->name);
            route->target = (rec_function *)(next != NULL ? next : dlsym(library, route->name));
        }
        rec_withdraw(routes);
        recorder = rec_load_recorder(library);
        connected = true;
    }
    dlerror();
    pthread_mutex_unlock(&lock);
    errno = programs_errno;
}

static void leave_call(rec_thread **inside)
{
    (*inside)->inside_call = false;
}

static __attribute__((noinline)) int pass_on(rec_invocation *in, bool by_second_name)
{
    if (GNI_UNLIKELY(!connected))
        connect_to_library();
    in->target = routes[2 * in->row + by_second_name].target;
    if (in->target == NULL)
        return NO_SUCH_FUNCTION;
    if (recorder == NULL || thread.inside_call)
        return rec_invoke(in);
    /* An error handler may leave the call by a C++ exception. */
    __attribute__((cleanup(leave_call))) rec_thread *inside = &thread;
    inside->inside_call = true;
    in->thread = inside;
    return recorder(in);
}

#define FUNCTION(name, row, by_second_name)                                                                            \
    int name(REC_PARAMETERS)                                                                                           \
    {                                                                                                                  \
        rec_invocation in = {row, NULL, NULL, __builtin_return_address(0), {REC_ARGUMENTS}};                           \
        return pass_on(&in, by_second_name);                                                                           \
    }
#define CALL(name, ...) FUNCTION(MPI_##name, REC_ROW_##name, false) FUNCTION(PMPI_##name, REC_ROW_##name, true)
#include "mpi_patterns/record/preload/calls.h"
