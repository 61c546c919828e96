/* Long work and the person waiting for it: a line of progress, Ctrl-C, and what scripts print and ask. */
#ifndef CLI_SUPPORT_TERMINAL_H
#define CLI_SUPPORT_TERMINAL_H

#include <gnet/gn/error.h>

#include <stdbool.h>
#include <stdio.h>

/** Makes a closed pipe, a closed stream and a limit on file size fail a write as a full disk does. */
void cli_begin_program(void);
/** Gives the exit status, which is a failure if standard output could not be written. */
int cli_end_program(int status);

/** From now on Ctrl-C only sets cli_interrupted, though another a second later ends the program. So does a request
 *  to terminate, which cli_die_if_terminated obeys once the files are complete. Also starts the clock of progress. */
void cli_begin_work(void);
bool cli_interrupted(void);
void cli_die_if_terminated(void);

/** True a few times a second, once the work has proved long, and only if standard error is a terminal. */
bool cli_progress_due(void);
void cli_progress(const char *format, ...) GN_PRINTF(1, 2);
/** Call before printing anything else. Also ends a line that a script left open. */
void cli_progress_clear(void);

void cli_print_for_script(FILE *stream, const char *text, size_t length);
/** Whether standard output has refused what a script printed. cli_end_program says so. */
bool cli_output_failed(void);
/** A line from the person at the terminal, valid until the next call. NULL if there is nobody, or no answer. */
const char *cli_prompt(const char *name, const char *current);

#endif
