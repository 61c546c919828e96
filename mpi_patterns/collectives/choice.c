#include "mpi_patterns/collectives/choice.h"

#include "base/error.h"
#include "base/suggest.h"

#include <strings.h>

enum { USUAL_ELEMENT_BYTES = 8 };

static const char *const library_names[] = {
    [GNMPII_LIBRARY_UNKNOWN] = "none", [GNMPII_LIBRARY_MPICH] = "mpich", [GNMPII_LIBRARY_OPEN_MPI] = "openmpi"};

const char *gnmpii_library_name(gnmpii_library library)
{
    return library_names[library];
}

gn_status gnmpii_find_library(const char *name, gnmpii_library *out, gn_error *error)
{
    gni_suggestion suggestion = {.wanted = name != NULL ? name : library_names[GNMPII_LIBRARY_UNKNOWN]};
    for (gnmpii_library library = 0; library < GNI_LENGTH(library_names); library++) {
        if (strcasecmp(suggestion.wanted, library_names[library]) == 0) {
            *out = library;
            return GN_OK;
        }
        gni_suggest(&suggestion, library_names[library]);
    }
    return gni_fail(error, GN_ERR_ARGUMENT, "'library' is '%.60s', not mpich, openmpi or none%s", suggestion.wanted,
                    suggestion.hint);
}

const gnmpii_algorithm *gnmpii_choose(const gnmpii_family *family, const gnmpii_exchange *x)
{
    if (x->library == GNMPII_LIBRARY_UNKNOWN || family >= gnmpii_families + GNMPII_COLLECTIVES)
        return family->algorithms;
    int64_t total = x->offsets != NULL ? x->offsets[x->size] : x->bytes * (family->block_per_rank ? x->size : 1);
    gnmpii_collective_facts call = {.kind = (gnmpi_collective_kind)(family - gnmpii_families),
                                    .ranks = x->size,
                                    .bytes = family->block_per_rank ? total / x->size : total,
                                    .total = total,
                                    .elements = total / (x->element_bytes > 0 ? x->element_bytes : USUAL_ELEMENT_BYTES),
                                    .butterfly = gnmpii_highest_bit(x->size),
                                    .combined_by = x->combined_by,
                                    .is_nonblocking = x->is_nonblocking,
                                    .is_uneven = x->offsets != NULL};
    return gnmpii_find_algorithm(
        family, x->library == GNMPII_LIBRARY_MPICH ? gnmpii_choice_of_mpich(&call) : gnmpii_choice_of_open_mpi(&call),
        NULL);
}
