/* Reading the folder that gnrun record writes. */
#ifndef MPI_PATTERNS_RECORD_RANK_FILES_H
#define MPI_PATTERNS_RECORD_RANK_FILES_H

#include "mpi_patterns/record/builder.h"
#include "mpi_patterns/record/lines.h"

/** Some world ranks in some order. */
typedef struct gnmpii_recorded_group {
    uint32_t first_comm;
    int reader;   /* The rank that was last read, */
    int64_t made; /* and how many communicators it has made of them. */
} gnmpii_recorded_group;

/** What the ranks' files have in common while they are read. */
typedef struct gnmpii_loader {
    const char *folder;
    gnmpii_recording_builder *builder; /* NULL until a file has said how many ranks there are. */
    int ranks;
    gnmpii_lines lines;
    GNI_ARRAY(gnmpii_recorded_group) groups;
    gni_map group_numbers, comm_numbers;
    gni_arena memory;
} gnmpii_loader;

gn_status gnmpii_read_rank_files(const char *folder, gnmpi_recording **out, gn_error *error);
/** Ranks are read in ascending order. */
gn_status gnmpii_read_rank(gnmpii_loader *loader, const char *path, int rank, gn_error *error);

#endif
