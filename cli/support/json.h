/* The one JSON document that a command prints under --json. Running out of memory ends the program. */
#ifndef CLI_SUPPORT_JSON_H
#define CLI_SUPPORT_JSON_H

#include "base/describe.h"

/** Looks for --json ahead of the parser, so that even bad usage is reported as JSON. */
void cli_json_detect(char **arguments);
bool cli_json_wanted(void);

/** The sink for the document, or NULL if none is wanted. */
gn_sink *cli_json(void);
/** Ends the document, if one was begun. A failure does that too, and so does the end of the program. */
void cli_json_close(void);

#endif
