/* Which MPI library the program uses, and the recorder that was compiled with its header. */
#include "mpi_patterns/record/preload/front/front.h"

#include <gnet/mpi/record.h>

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Libraries of one family agree on their handles and constants. */
typedef struct family {
    const char *name, *recorder, *package;
} family;

static const family MPICH = {"MPICH", "recorder-mpich.so", "libmpich-dev"};
static const family OPEN_MPI = {"Open MPI", "recorder-openmpi.so", "libopenmpi-dev"};

static const struct link_map *module_of(const void *address)
{
    Dl_info symbol;
    struct link_map *module = NULL;
    dladdr1(address, &symbol, (void **)&module, RTLD_DL_LINKMAP);
    return module;
}

static void *first_module_with(const char *function)
{
    for (const struct link_map *module = module_of(&MPICH)->l_next; module != NULL; module = module->l_next) {
        void *handle = dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (handle != NULL && dlsym(handle, function) != NULL)
            return handle;
        if (handle != NULL)
            dlclose(handle);
    }
    return NULL;
}

void *rec_find_library(void)
{
    void *library = first_module_with("PMPI_Init");
    return library != NULL ? library : first_module_with("MPI_Init"); /* Stubs for one process have only that. */
}

static const family *family_of(void *library)
{
    if (dlsym(library, "ompi_mpi_comm_world") != NULL)
        return &OPEN_MPI;
    /* MPICH's interface has this function behind MPI_DUP_FN, also in Intel MPI, MVAPICH and Cray's. */
    return dlsym(library, "MPIR_Dup_fn") != NULL ? &MPICH : NULL;
}

static rec_recorder *open_recorder(void *library, const char *path)
{
    /* A recorder is linked to no library, so that it cannot bring in a second one. It has to see the program's. */
    dlopen(module_of(dlsym(library, "PMPI_Init"))->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    void *recorder = dlopen(path, RTLD_NOW);
    return recorder != NULL ? (rec_recorder *)dlsym(recorder, "gnet_record_call") : NULL;
}

rec_recorder *rec_load_recorder(void *library)
{
    if (getenv(GNMPI_RECORD_VARIABLE) == NULL)
        return NULL;
    const family *used = dlsym(library, "PMPI_Init") != NULL ? family_of(library) : NULL;
    if (used == NULL) {
        fputs("gnet recorder: this program runs on unrecorded, since its MPI library is neither MPICH nor Open MPI; "
              "build it with one of them\n",
              stderr);
        return NULL;
    }
    char path[PATH_MAX];
    const char *own = module_of(&MPICH)->l_name;
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(own) - own), own, used->recorder);
    if (access(path, F_OK) != 0) {
        fprintf(stderr,
                "gnet recorder: this program runs on unrecorded, since gnet was built without %s; install its "
                "mpicc (Debian: %s), and build or install gnet again\n",
                used->name, used->package);
        return NULL;
    }
    rec_recorder *recorder = open_recorder(library, path);
    if (recorder == NULL)
        fprintf(stderr, "gnet recorder: this program runs on unrecorded: %s; build gnet again with its mpicc\n",
                dlerror());
    return recorder;
}
