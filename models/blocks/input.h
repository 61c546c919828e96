/* What a job's net is told: its operation, its values, and the tables that come from its network. */
#ifndef MODELS_BLOCKS_INPUT_H
#define MODELS_BLOCKS_INPUT_H

#include "base/text.h"

#include <gnet/blocks.h>

gn_status blocksi_check_node(const topo_network *network, uint64_t node, gn_error *error);
/** Checks the nodes, the values and the operation. Gives the operation as an expression in `a` and `b`. */
gn_status blocksi_check_job(const topo_network *network, const blocks_job *job, const char **expression,
                            gn_error *error);

/* Each of these writes the items of a vector characteristic. A node without a parent gets -1. */
void blocksi_write_values(gni_text *text, const topo_network *network, const blocks_job *job);
void blocksi_write_up(gni_text *text, const topo_network *network, const blocks_job *job);
void blocksi_write_down(gni_text *text, const topo_network *network, const blocks_job *job);
void blocksi_write_path(gni_text *text, const topo_network *network, const blocks_job *job);

#endif
