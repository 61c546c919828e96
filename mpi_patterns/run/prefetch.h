/* Prefetching for tokens that are about to move. It changes no result. */
#ifndef MPI_PATTERNS_RUN_PREFETCH_H
#define MPI_PATTERNS_RUN_PREFETCH_H

#include <gnet/gn/token.h>

void gnmpii_prefetch(const gn_sim *sim, const gn_token *const *tokens, size_t count);
void gnmpii_prefetch_with_routes(const gn_sim *sim, const gn_token *const *tokens, size_t count);

#endif
