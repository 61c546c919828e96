/* OTF2 archives as recordings. An archive is named by its anchor file, or by the folder that holds that. */
#ifndef MPI_PATTERNS_TRACES_ANCHOR_H
#define MPI_PATTERNS_TRACES_ANCHOR_H

#include "mpi_patterns/record/files.h"

#include <gnet/mpi/record.h>

bool gnmpii_is_otf2(const char *path);
/** The folder that holds an anchor file. Any other path is given back. */
gnmpii_path gnmpii_folder_of_recording(const char *path);
gn_status gnmpii_read_otf2(const char *path, gnmpi_recording **out, gn_error *error);
/** The same for an anchor file alone. */
gn_status gnmpii_read_otf2_anchor(const char *anchor, gnmpi_recording **out, gn_error *error);

#endif
