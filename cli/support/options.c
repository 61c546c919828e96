/* Reading a command's arguments, and printing its help. */
#include "cli/support/options.h"

#include "base/error.h"
#include "base/suggest.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"
#include "cli/support/terminal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 64 };

typedef struct parser {
    const cli_command *command;
    const cli_option *options[MOST_OPTIONS];
    size_t count;
    size_t next_operand;        /* No operand before this entry is still unread. */
    const cli_option *repeated; /* An operand such as "FILE...", which takes all that follow. */
    bool takes_rest;            /* The arguments after `--`. */
} parser;

void cli_usage_error(const cli_command *command, const char *format, ...)
{
    gn_error error;
    va_list arguments;
    va_start(arguments, format);
    gni_vfail_at(&error, GN_ERR_ARGUMENT, (gn_origin){.file = "gnrun"}, format, arguments);
    va_end(arguments);
    cli_fail(&error);
    fprintf(stderr, "See 'gnrun %s%s--help'.\n", command != NULL ? command->name : "", command != NULL ? " " : "");
    exit(CLI_BAD_USAGE);
}

static bool is_operand(const cli_option *option)
{
    return option->name[0] != '-';
}

static bool is_rest(const cli_option *option)
{
    return strcmp(option->name, "--") == 0;
}

static const char *long_name(const cli_option *option)
{
    const char *space = strchr(option->name, ' ');
    return space != NULL ? space + 1 : option->name;
}

static void print_usage(const parser *self)
{
    printf("Usage: gnrun %s", self->command->name);
    for (size_t i = 0; i < self->count; i++)
        if (is_operand(self->options[i]))
            printf(" %s", self->options[i]->name);
    printf(" [OPTIONS]");
    for (size_t i = 0; i < self->count; i++)
        if (is_rest(self->options[i]))
            printf(" -- %s", self->options[i]->value);
    printf("\n%s.\n\n", self->command->summary);
}

static _Noreturn void exit_with_help(const parser *self)
{
    print_usage(self);
    cli_table table = {.columns = "ll", .indent = 2};
    for (size_t i = 0; i < self->count; i++) {
        const cli_option *option = self->options[i];
        cli_cell(&table, "%s %s|%s", option->name, option->value != NULL ? option->value : "", option->help);
    }
    cli_table_print(&table);
    puts("\nExample:");
    for (const char *line = self->command->example; *line != '\0'; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
    exit(cli_end_program(CLI_DONE));
}

static const cli_option *find_option(const parser *self, const char *name)
{
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
        exit_with_help(self);
    gni_suggestion suggestion = {.wanted = name};
    gni_suggest(&suggestion, "--help");
    for (size_t i = 0; i < self->count; i++) {
        const cli_option *option = self->options[i];
        if (is_operand(option) || is_rest(option))
            continue;
        bool is_short_name = strlen(name) == 2 && strncmp(option->name, name, 2) == 0;
        if (is_short_name || strcmp(long_name(option), name) == 0)
            return option;
        gni_suggest(&suggestion, long_name(option));
    }
    cli_usage_error(self->command, "unknown option '%s'%s", name, suggestion.hint);
}

static void read_value(const parser *self, const cli_option *option, char *text)
{
    char as_given[256];
    snprintf(as_given, sizeof as_given, "%s", text != NULL ? text : "");
    const char *expected = option->target.read(text, option->target.variable);
    if (expected != NULL)
        cli_usage_error(self->command, "%s takes %s, not '%s'", long_name(option), expected, as_given);
}

/* Gives the last argument that it used. */
static char **read_option(const parser *self, char **argument)
{
    char *text = strchr(*argument, '=');
    if (text != NULL)
        *text++ = '\0';
    const cli_option *option = find_option(self, *argument);
    if (option->value == NULL && text != NULL)
        cli_usage_error(self->command, "%s takes no value", *argument);
    if (option->value != NULL && text == NULL) {
        text = *++argument;
        if (text == NULL || strncmp(text, "--", 2) == 0)
            cli_usage_error(self->command, "%s needs a value: %s", argument[-1], option->value);
    }
    read_value(self, option, text);
    return argument;
}

static const cli_option *take_operand(parser *self)
{
    while (self->next_operand < self->count)
        if (is_operand(self->options[self->next_operand++]))
            return self->options[self->next_operand - 1];
    return NULL;
}

static void read_operand(parser *self, char *text)
{
    const cli_option *operand = self->repeated != NULL ? self->repeated : take_operand(self);
    if (operand == NULL)
        cli_usage_error(self->command, "unexpected argument '%s'%s", text,
                        self->takes_rest ? "; put '--' before the command to run" : "");
    read_value(self, operand, text);
    if (strstr(operand->name, "...") != NULL)
        self->repeated = operand;
}

static void add_options(parser *self, const cli_option *table)
{
    for (; table != NULL && table->name != NULL && self->count < MOST_OPTIONS; table++) {
        self->options[self->count++] = table;
        self->takes_rest |= is_rest(table);
    }
}

char **cli_parse(const cli_command *command, char **arguments, const cli_option *own, const cli_option *shared)
{
    parser self = {.command = command};
    add_options(&self, own);
    add_options(&self, shared);

    for (; *arguments != NULL && strcmp(*arguments, "--") != 0; arguments++) {
        const char *text = *arguments;
        if (text[0] == '-' && (text[1] == '-' || isalpha((unsigned char)text[1])))
            arguments = read_option(&self, arguments);
        else
            read_operand(&self, *arguments);
    }
    arguments += *arguments != NULL;
    while (!self.takes_rest && *arguments != NULL)
        read_operand(&self, *arguments++);

    const cli_option *missing = take_operand(&self);
    if (missing != NULL && missing->name[0] != '[')
        cli_usage_error(command, "%s is missing", missing->name);
    return *arguments != NULL ? arguments : NULL;
}
