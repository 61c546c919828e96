/* How the program ends. */
#ifndef CLI_SUPPORT_EXIT_H
#define CLI_SUPPORT_EXIT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum cli_exit_status { CLI_DONE, CLI_FAILED, CLI_BAD_USAGE, CLI_DEADLOCK };

/** Exits unless an allocation succeeded. */
static inline void cli_require_memory(bool succeeded)
{
    if (!succeeded) {
        fputs("gnrun: out of memory\n", stderr);
        exit(CLI_FAILED);
    }
}

#endif
