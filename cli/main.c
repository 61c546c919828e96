/* gnrun: finds the subcommand and hands over to it. */
#include "base/output.h"
#include "base/suggest.h"
#include "cli/commands/commands.h"
#include "cli/support/json.h"
#include "cli/support/table.h"
#include "cli/support/terminal.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* clang-format off */
static const cli_command *const commands[] = {
    &cli_run_command,
    &cli_check_command,
    &cli_convert_command,
    &cli_components_command,
    &cli_draw_command,
    &cli_sweep_command,
    &cli_sweep_mpi_command,
    &cli_mpi_command,
    &cli_overlap_command,
    &cli_record_command,
    &cli_calibrate_command,
    &cli_mpp_run_command,
    &cli_mpp_synth_command,
    &cli_par_command,
    &cli_topology_command,
    &cli_scaling_command,
    NULL,
};
/* clang-format on */

/* Lists the commands whose names start with `prefix`. */
static void print_commands(const char *prefix)
{
    cli_table table = {.columns = "ll", .indent = 2};
    for (const cli_command *const *command = commands; *command != NULL; command++) {
        if (strncmp((*command)->name, prefix, strlen(prefix)) == 0)
            cli_cell(&table, "%s|%s", (*command)->name, (*command)->summary);
    }
    puts("\nCommands:");
    cli_table_print(&table);
}

static int print_overview(void)
{
    puts("gnrun runs and analyses Generalized Nets.\n\n"
         "Usage: gnrun MODEL [OPTIONS]    short for 'gnrun run'\n"
         "       gnrun COMMAND ...\n"
         "       gnrun COMMAND --help\n"
         "       gnrun --version");
    print_commands("");
    putchar('\n');
    return cli_run_command.run(&cli_run_command, (char *[]){"--help", NULL});
}

/* How many arguments spell a name of one or more words; 0 if they do not. */
static size_t words_matched(const char *name, char **arguments)
{
    for (size_t count = 0; arguments[count] != NULL; count++) {
        size_t length = strcspn(name, " ");
        if (strlen(arguments[count]) != length || strncmp(name, arguments[count], length) != 0)
            break;
        if (name[length] == '\0')
            return count + 1;
        name += length + 1;
    }
    return 0;
}

static bool asks_for_help(const char *argument)
{
    return argument != NULL && (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0);
}

static void refuse_file_of_other_command(const char *path)
{
    const struct {
        const char *extension;
        const cli_command *command;
    } readers[] = {{"goal", &cli_mpi_command},
                   {"csv", &cli_overlap_command},
                   {"mpp", &cli_mpp_run_command},
                   {"c", &cli_mpp_synth_command},
                   {"par", &cli_par_command}};
    for (size_t i = 0; i < GNI_LENGTH(readers); i++)
        if (strcasecmp(gni_path_extension(path), readers[i].extension) == 0)
            cli_usage_error(readers[i].command, "a .%s file is not a net; did you mean 'gnrun %s %s'?",
                            readers[i].extension, readers[i].command->name, path);
}

/* A word that names no command is a model, unless it can only be a slip. */
static int run_unnamed(char **arguments)
{
    const char *word = arguments[0];
    size_t length = strlen(word);
    gni_suggestion suggestion = {.wanted = word};
    for (const cli_command *const *command = commands; *command != NULL; command++) {
        const char *name = (*command)->name;
        if (strncmp(name, word, length) == 0 && name[length] == ' ') {
            print_commands(word);
            if (asks_for_help(arguments[1]))
                return CLI_DONE;
            cli_usage_error(NULL, "'%s' is followed by a second word, as in '%s'", word, name);
        }
        gni_suggest(&suggestion, name);
    }
    if (word[0] != '-' && strpbrk(word, "./") == NULL && access(word, F_OK) != 0)
        cli_usage_error(NULL, "'%s' is neither a command nor a file%s", word, suggestion.hint);
    if (word[0] != '-')
        refuse_file_of_other_command(word);
    return cli_run_command.run(&cli_run_command, arguments);
}

static int dispatch(char **arguments)
{
    if (arguments[0] == NULL)
        cli_usage_error(NULL, "name a model or a command, as in 'gnrun examples/queue.xml'");
    if (strcmp(arguments[0], "help") == 0 && arguments[1] != NULL)
        return dispatch((char *[]){arguments[1], "--help", NULL});
    if (strcmp(arguments[0], "help") == 0 || asks_for_help(arguments[0]))
        return print_overview();
    if (strcmp(arguments[0], "--version") == 0) {
        printf("gnrun %s\n", gn_version());
        return CLI_DONE;
    }

    const cli_command *found = NULL;
    size_t most_words = 0;
    for (const cli_command *const *command = commands; *command != NULL; command++) {
        size_t words = words_matched((*command)->name, arguments);
        if (words > most_words) {
            found = *command;
            most_words = words;
        }
    }
    return found != NULL ? found->run(found, arguments + most_words) : run_unnamed(arguments);
}

int main(int argc, char **argv)
{
    cli_begin_program();
    char **arguments = argv + (argc > 0);
    cli_json_detect(arguments);
    int status = cli_end_program(dispatch(arguments));
    cli_die_if_terminated();
    return status;
}
