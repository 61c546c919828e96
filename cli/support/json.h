/* The one JSON document that a command prints under --json. Build it with cJSON, but make its numbers here: cJSON's
 * own lose their last digit. Running out of memory ends the program, so no result needs checking. */
#ifndef CLI_SUPPORT_JSON_H
#define CLI_SUPPORT_JSON_H

#include "base/describe.h"

#include <cJSON.h>
#include <stdbool.h>

/** Looks for --json ahead of the parser, so that even bad usage is reported as JSON. */
void cli_json_detect(char **arguments);
bool cli_json_wanted(void);

/** The sink for the document, or NULL if none is wanted. */
gn_sink *cli_json_open(void);
/** Accepts NULL. A failure to write is reported as the program ends. */
void cli_json_close(gn_sink *json);

/* With cJSON */

/** Reads back as the same number. NaN and the infinities are null. */
cJSON *cli_json_number(double number);
void cli_json_add_number(cJSON *object, const char *name, double number);
/** Gives a new object at the end of the list. */
cJSON *cli_json_append_object(cJSON *list);
/** Adds `before` and then the number, to a list too long to build with cJSON. */
void cli_text_add_number(gni_text *json, const char *before, double number);
/** Also deletes the document. */
void cli_json_print(cJSON *document);

#endif
