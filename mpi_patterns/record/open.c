/* Choosing the reader for a recording. */
#include "mpi_patterns/record/rank_files.h"

#include "base/compiler.h"
#include "mpi_patterns/traces/anchor.h"

#include <sys/stat.h>

typedef struct reader {
    bool (*recognises)(const char *path);
    gn_status (*read)(const char *path, gnmpi_recording **out, gn_error *error);
} reader;

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* The first that recognises a path reads it. */
static const reader readers[] = {
    {gnmpii_is_otf2, gnmpii_read_otf2},
    {is_folder, gnmpii_read_rank_files},
};

static const reader *reader_of(const char *path)
{
    for (size_t i = 0; i < GNI_LENGTH(readers); i++)
        if (readers[i].recognises(path))
            return &readers[i];
    return NULL;
}

bool gnmpi_is_recording(const char *path)
{
    return path != NULL && reader_of(path) != NULL;
}

gn_status gnmpi_recording_read(const char *path, gnmpi_recording **out, gn_error *error)
{
    *out = NULL;
    const reader *found = reader_of(path);
    /* The reader of folders says what is wrong with any other path. */
    return found != NULL ? found->read(path, out, error) : gnmpii_read_rank_files(path, out, error);
}
