/* The kinds of value that options take. */
#include "cli/support/options.h"

#include "base/list.h"
#include "base/number.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* NOLINTBEGIN(readability-non-const-parameter): every reader has the type that cli_target gives it. */

static const char *read_flag(char *text, void *variable)
{
    (void)text;
    if (variable != NULL)
        *(bool *)variable = true;
    return NULL;
}

static const char *read_text(char *text, void *variable)
{
    *(const char **)variable = text;
    return text[0] != '\0' ? NULL : "a name";
}

static const char *read_number(char *text, void *variable)
{
    double *number = variable;
    return gni_parse_number(text, number) && !isnan(*number) ? NULL : "a number";
}

static const char *read_count(char *text, void *variable)
{
    const char *expected = "a whole number from 0";
    uint64_t *count = variable;
    if (text[0] != '\0' && text[strspn(text, "0123456789")] == '\0') {
        errno = 0;
        *count = strtoumax(text, NULL, 10);
        return errno == 0 ? NULL : "a number below 2^64";
    }
    double number;
    if (!gni_parse_number(text, &number) || number < 0 || number >= 0x1p64 || number != floor(number))
        return expected;
    *count = (uint64_t)number;
    return NULL;
}

/* `if_more_values` is what was expected where a pair is followed by a value without a name. */
static const char *add_pairs(char *text, cli_settings *settings, const char *if_more_values)
{
    size_t before = settings->count;
    gn_setting pair;
    gni_pair_outcome outcome;
    while ((outcome = gni_next_pair(&text, &pair)) == GNI_PAIR_READ)
        cli_require_memory(GNI_PUSH(*settings, pair));
    if (outcome == GNI_PAIR_UNCLOSED)
        return "values whose brackets and quotes are closed";
    if (settings->count == before)
        return "NAME=VALUE[,...]";
    return outcome == GNI_PAIR_END ? NULL : if_more_values;
}

static const char *read_pairs(char *text, void *variable)
{
    return add_pairs(text, variable, "NAME=VALUE[,...], with decimal points and any vector in [brackets]");
}

static const char *read_pairs_of_sweep(char *text, void *variable)
{
    return add_pairs(text, variable, "one value for each name (use --vary for several, and a point for decimals)");
}

cli_target cli_flag(bool *variable)
{
    return (cli_target){read_flag, variable};
}

cli_target cli_text(const char **variable)
{
    return (cli_target){read_text, variable};
}

cli_target cli_number(double *variable)
{
    return (cli_target){read_number, variable};
}

cli_target cli_count(uint64_t *variable)
{
    return (cli_target){read_count, variable};
}

/* NOLINTEND(readability-non-const-parameter) */

cli_target cli_pairs(cli_settings *variable)
{
    return (cli_target){read_pairs, variable};
}

cli_target cli_pairs_of_sweep(cli_settings *variable)
{
    return (cli_target){read_pairs_of_sweep, variable};
}

cli_option cli_json_option(void)
{
    return (cli_option){"--json", NULL, "Print one JSON document instead of the summary", cli_flag(NULL)};
}

cli_option cli_set_option(cli_settings *params)
{
    return (cli_option){"--set", "NAME=VALUE,...", "Give parameters new values", cli_pairs(params)};
}
