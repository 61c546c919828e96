#include "cli/support/json.h"

#include "base/number.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "cli/support/exit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool wanted;

/* cJSON would silently leave out what it has no memory for. */
static void *allocate(size_t size)
{
    void *block = malloc(size);
    cli_require_memory(block != NULL);
    return block;
}

void cli_json_detect(char **arguments)
{
    for (; *arguments != NULL && strcmp(*arguments, "--") != 0; arguments++)
        wanted |= strcmp(*arguments, "--json") == 0;
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
}

bool cli_json_wanted(void)
{
    return wanted;
}

gn_sink *cli_json_open(void)
{
    gn_sink *json = wanted ? gn_json_open(stdout) : NULL;
    cli_require_memory(json != NULL || !wanted);
    return json;
}

void cli_json_close(gn_sink *json)
{
    if (json != NULL)
        cli_require_memory(gn_json_close(json, NULL, NULL) != GN_ERR_MEMORY);
}

cJSON *cli_json_number(double number)
{
    return isfinite(number) ? cJSON_CreateRaw(gni_format_number(number).text) : cJSON_CreateNull();
}

void cli_json_add_number(cJSON *object, const char *name, double number)
{
    cJSON_AddItemToObject(object, name, cli_json_number(number));
}

/* A message may quote a file in another encoding, and one such byte would make the whole document unreadable. */
static void print_as_utf8(const char *text)
{
    for (const char *end = text + strlen(text);; text++) {
        size_t sound = gni_utf8_span(text, (size_t)(end - text));
        fwrite(text, 1, sound, stdout);
        text += sound;
        if (text == end)
            break;
        fputs("\\ufffd", stdout);
    }
    putchar('\n');
}

cJSON *cli_json_append_object(cJSON *list)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

void cli_text_add_number(gni_text *json, const char *before, double number)
{
    gni_text_add(json, before);
    gni_text_add_json_number(json, number);
}

void cli_json_print(cJSON *document)
{
    char *text = cJSON_Print(document);
    cli_require_memory(text != NULL);
    print_as_utf8(text);
    free(text);
    cJSON_Delete(document);
}
