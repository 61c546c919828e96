/* The part of a user's command that decides how ranks reach each other. Only options that are known are kept, so that
 * it can neither run the program again nor write to its files. */
#include "base/compiler.h"
#include "mpi_patterns/record/launch.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Those of Hydra and of Open MPI, by their number of values. */
static const char *const KEPT[] = {
    "@(allow-run-as-root|oversubscribe|use-hwthread-cpus|bind-to-@(none|core|socket)|?(g)env@(none|all)|nolocal)",
    ("@(x|?(g)envlist|am|tune|prefix|bind-to|binding|map-by|rank-by|membind|cpu-@(set|list)|cpus-per-@(proc|rank)|"
     "rankfile|rf|iface|@(launcher|bootstrap)?(-exec)|rmk|H|host?(s)|f|hostfile|machinefile|localhost)"),
    "@(?(g)env|?(g)?(o)mca|prtemca|pmixmca)",
};

/* How many words the option has, with its values. 0 if it is not kept. */
static size_t kept_length(const char *const *option)
{
    char name[32];
    const char *text = *option + strspn(*option, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, "="), text);
    size_t values = 0;
    while (values < GNI_LENGTH(KEPT) && fnmatch(KEPT[values], name, FNM_EXTMATCH) != 0)
        values++;
    if (values == GNI_LENGTH(KEPT))
        return 0;
    if (values > 0 &&
        (strchr(text, '=') != NULL || (values == 2 && option[1] != NULL && strchr(option[1], '=') != NULL)))
        values--;
    for (size_t i = 1; i <= values; i++)
        if (option[i] == NULL)
            return 0;
    return 1 + values;
}

/* Of the other options, these have no value. */
static bool is_flag(const char *option)
{
    return strchr(option, '=') != NULL ||
           fnmatch("+(-)@(l|q|v|quiet|verbose|prepend-rank|*-output|merge-*|report-bindings|display-*|print-*|"
                   "@(en|dis)able-*|)",
                   option, FNM_EXTMATCH) == 0;
}

bool gnmpii_is_launcher(const char *program)
{
    return fnmatch("mpi@(run|exec)*", basename(program), FNM_EXTMATCH) == 0;
}

const char **gnmpii_launcher_of_two(const char *const *command)
{
    const char **kept = calloc(gnmpii_count_words(command) + 3, sizeof *kept), **end = kept;
    if (kept == NULL)
        return NULL;
    *end++ = *command++;
    while (*command != NULL && **command == '-') {
        size_t length = kept_length(command);
        memcpy(end, command, length * sizeof *end);
        end += length;
        command += length > 0 ? length : is_flag(*command) || command[1] == NULL || *command[1] == '-' ? 1 : 2;
    }
    end[0] = "-n";
    end[1] = "2";
    return kept;
}
