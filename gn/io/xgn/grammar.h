/* The elements and attributes of XGN, and which goes where. schema/gnet.xsd says the same to editors. */
#ifndef GN_IO_XGN_GRAMMAR_H
#define GN_IO_XGN_GRAMMAR_H

#include "base/problems.h"

#include <stdbool.h>

typedef enum xgn_element {
    XGN_DOCUMENT,
    XGN_GN_MODEL,
    XGN_GN,
    XGN_PARAMS,
    XGN_PARAM,
    XGN_TRANSITIONS,
    XGN_TRANSITION,
    XGN_INPUTS,
    XGN_INPUT,
    XGN_OUTPUTS,
    XGN_OUTPUT,
    XGN_ARC,
    XGN_POINT,
    XGN_PREDICATES,
    XGN_PREDICATE,
    XGN_MATRIX,
    XGN_CAPACITIES,
    XGN_PLACES,
    XGN_PLACE,
    XGN_TOKENS,
    XGN_TOKEN,
    XGN_GENERATOR,
    XGN_CHAR,
    XGN_FUNCTIONS,
    XGN_IMPORT,
    XGN_INCLUDE,
    XGN_JOIN,
    XGN_LAYOUT,
    XGN_POSITION,
    XGN_ROUTE,
    XGN_VISUAL_PARAMETERS,
    XGN_METRIC,
    XGN_PLACE_RADIUS,
    XGN_TRANSITION_TRIANGLE_SIZE,
    XGN_REPEAT,
    XGN_TEXT,
    XGN_NO_ELEMENT,
} xgn_element;

typedef enum xgn_name {
    AT_ID,
    AT_IDS,
    AT_NAME,
    AT_DESCRIPTION,
    AT_PRIORITY,
    AT_TYPE,
    AT_TIME,
    AT_TIME_START,
    AT_TIME_STEP,
    AT_CLOCK,
    AT_OUTPUT_ORDER,
    AT_LIFE_TIME_END,
    AT_CHAR_ON_ENTRY,
    AT_VISIT_ORDER,
    AT_SPLIT_NAMES,
    AT_OVERFILL,
    AT_LANGUAGE,
    AT_FUNDEFS,
    AT_ROOT,
    AT_STOP,
    AT_ON_START,
    AT_ON_STEP,
    AT_ON_END,
    AT_START_TIME,
    AT_LIFE_TIME,
    AT_TEST,
    AT_SPLIT,
    AT_MOVES,
    AT_CONDITION,
    AT_THETA1,
    AT_THETA2,
    AT_PASSAGE,
    AT_DEGREES,
    AT_PER,
    AT_SUBNET,
    AT_WITH,
    AT_ENTRY,
    AT_FILE,
    AT_COMPONENT,
    AT_PREFIX,
    AT_WITHOUT,
    AT_PLACE,
    AT_TRANSITION,
    AT_REF,
    AT_DEFAULT,
    AT_INPUT,
    AT_OUTPUT,
    AT_CAPACITY,
    AT_CHAR,
    AT_KEEP,
    AT_FIXED,
    AT_MERGE,
    AT_MERGE_KEY,
    AT_MERGE_RULE,
    AT_DELAY,
    AT_ACTIVITY,
    AT_RANK,
    AT_ESTIMATE,
    AT_HOST,
    AT_ENTERING,
    AT_LEAVING,
    AT_PERIOD,
    AT_PREDICATE,
    AT_INTERVAL,
    AT_COUNT,
    AT_HISTORY,
    AT_DEFAULTTYPE,
    AT_POSITION_X,
    AT_POSITION_Y,
    AT_SIZE_X,
    AT_SIZE_Y,
    AT_UNITS,
    AT_VALUE,
    AT_VAR,
    AT_FROM,
    AT_TO,
    AT_STEP,
    AT_NONE,
} xgn_name;

const char *gni_xgn_element_name(xgn_element element);
const char *gni_xgn_attribute_name(xgn_name name);
bool gni_xgn_takes_text(xgn_element element);
bool gni_xgn_is_script(xgn_name name);
bool gni_xgn_names_script(const char *name);
/** Whether it gives or refers to an id. */
bool gni_xgn_is_id(xgn_name name);

/* These give XGN_NO_ELEMENT and AT_NONE for a name that may not stand there. */
xgn_element gni_xgn_find_child(xgn_element parent, const char *name);
xgn_name gni_xgn_find_attribute(xgn_element element, const char *name);

/* These report such a name, and give the one that was probably meant, so that reading can go on with it. */
xgn_element gni_xgn_refuse_child(gni_problems *problems, gn_origin origin, xgn_element parent, const char *name);
xgn_name gni_xgn_refuse_attribute(gni_problems *problems, gn_origin origin, xgn_element element, const char *name);

#endif
