/* The half of `gnrun topology` that runs a building block. */
#ifndef CLI_COMMANDS_TOPOLOGY_JOB_H
#define CLI_COMMANDS_TOPOLOGY_JOB_H

#include "base/text.h"
#include "cli/support/json.h"
#include "cli/support/session.h"

#include <gnet/blocks.h>

/** Start one from cli_block_defaults, and let the options fill in its first fields. */
typedef struct cli_block {
    const char *task, *values, *save;
    uint64_t from, to; /* CLI_NO_NODE if not given. */
    blocks_job job;

    gni_text list; /* The values as given, cut into `words`. */
    GNI_ARRAY(const char *) words;
    GNI_ARRAY(double) numbers;
    const char *algorithm;
    gn_net *net;
    gn_sim *sim;
    blocks_processor *processors;
    size_t processor_count;
} cli_block;

#define CLI_NO_NODE UINT64_MAX

cli_block cli_block_defaults(void);
/** Builds, saves and runs the net. False once a failure is reported, as by cli_fail. */
bool cli_block_run(cli_block *block, const topo_network *network, cli_session *session);
void cli_block_release(cli_block *block);

#endif
