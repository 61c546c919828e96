#include "cli/commands/recorded.h"

#include "cli/support/table.h"

#include <inttypes.h>

gnmpi_description cli_describe_recorded_run(const gnmpi_recorded_run *run)
{
    gnmpi_description line;
    const gnmpi_tally *tally = &run->tally;
    snprintf(line.text, sizeof line.text,
             "%d rank%s for %.4g %s: %" PRIu64 " calls, %" PRIu64 " message%s with %" PRIu64 " bytes, %" PRIu64
             " collective call%s",
             run->ranks, cli_plural((uint64_t)run->ranks), run->time / (run->time < 1e9 ? 1e6 : 1e9),
             run->time < 1e9 ? "ms" : "s", tally->calls, tally->messages, cli_plural(tally->messages), tally->bytes,
             tally->collectives, cli_plural(tally->collectives));
    return line;
}
