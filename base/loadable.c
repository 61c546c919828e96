#include "base/loadable.h"

#include "base/error.h"

#include <dlfcn.h>
#include <string.h>

gn_status gni_load_library(const char *file, const char *package, const char *names, void *pointers, gn_error *error)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_NODELETE), *found = library;
    for (char *next = pointers; found != NULL && *names != '\0'; names += strlen(names) + 1) {
        found = dlsym(library, names);
        next = mempcpy(next, &found, sizeof found);
    }
    gn_status status = found != NULL
                           ? GN_OK
                           : gni_fail(error, GN_ERR_FILE, "a library is missing (Debian: %s): %s", package, dlerror());
    if (library != NULL)
        dlclose(library);
    return status;
}
