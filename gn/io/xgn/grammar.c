#include "gn/io/xgn/grammar.h"

#include "base/suggest.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 name_set;

#define BIT(number) ((name_set)1 << (number))
#define HAS(name) BIT(AT_##name)
#define HOLDS(element) BIT(XGN_##element)

#define COMMON (HAS(ID) | HAS(NAME) | HAS(DESCRIPTION) | HAS(PRIORITY))
#define POSITION (HAS(POSITION_X) | HAS(POSITION_Y))
#define SIZE (HAS(SIZE_X) | HAS(SIZE_Y))
#define SOURCE                                                                                                         \
    (COMMON | HAS(HOST) | HAS(ENTERING) | HAS(LEAVING) | HAS(TYPE) | HAS(DEFAULT) | HAS(DEFAULTTYPE) | HAS(HISTORY))
#define SCRIPTS                                                                                                        \
    (HAS(STOP) | HAS(ON_START) | HAS(ON_STEP) | HAS(ON_END) | HAS(SPLIT) | HAS(DEFAULT) | HAS(CHAR) | HAS(MERGE_KEY) | \
     HAS(MERGE_RULE) | HAS(DELAY) | HAS(RANK) | HAS(ESTIMATE) | HAS(PREDICATE) | HAS(INTERVAL) | HAS(CONDITION) |      \
     HAS(THETA1) | HAS(THETA2) | HAS(TEST))

_Static_assert(AT_NONE <= 128, "sets of names are 128 bits wide");

static int first_of(name_set names)
{
    return (uint64_t)names != 0 ? __builtin_ctzll((uint64_t)names) : 64 + __builtin_ctzll((uint64_t)(names >> 64));
}

/* A <repeat> holds whatever its parent does. */
static const struct rule {
    const char *name;
    name_set attributes, children;
} RULES[] = {
    [XGN_DOCUMENT] = {"", 0, HOLDS(GN) | HOLDS(GN_MODEL)},
    [XGN_GN_MODEL] = {"gn-model", 0, HOLDS(GN) | HOLDS(VISUAL_PARAMETERS)},
    [XGN_GN] = {"gn",
                HAS(NAME) | HAS(TIME) | HAS(TIME_START) | HAS(TIME_STEP) | HAS(CLOCK) | HAS(OUTPUT_ORDER) |
                    HAS(LIFE_TIME_END) | HAS(CHAR_ON_ENTRY) | HAS(LANGUAGE) | HAS(FUNDEFS) | HAS(ROOT) | HAS(PASSAGE) |
                    HAS(STOP) | HAS(ON_START) | HAS(ON_STEP) | HAS(ON_END) | HAS(VISIT_ORDER) | HAS(SPLIT_NAMES) |
                    HAS(OVERFILL) | HAS(DESCRIPTION) | POSITION | SIZE,
                HOLDS(PARAMS) | HOLDS(TRANSITIONS) | HOLDS(PLACES) | HOLDS(TOKENS) | HOLDS(FUNCTIONS) | HOLDS(PARAM) |
                    HOLDS(TRANSITION) | HOLDS(PLACE) | HOLDS(TOKEN) | HOLDS(GENERATOR) | HOLDS(PREDICATE) |
                    HOLDS(INCLUDE) | HOLDS(LAYOUT) | HOLDS(VISUAL_PARAMETERS) | HOLDS(REPEAT)},
    [XGN_PARAMS] = {"params", 0, HOLDS(PARAM) | HOLDS(REPEAT)},
    [XGN_PARAM] = {"param", HAS(NAME) | HAS(VALUE) | HAS(TYPE) | HAS(FIXED), 0},
    [XGN_TRANSITIONS] = {"transitions", 0, HOLDS(TRANSITION) | HOLDS(REPEAT)},
    [XGN_TRANSITION] = {"transition",
                        COMMON | HAS(FROM) | HAS(TO) | HAS(TEST) | HAS(START_TIME) | HAS(LIFE_TIME) | HAS(TYPE) |
                            HAS(SPLIT) | HAS(MOVES) | HAS(CONDITION) | HAS(THETA1) | HAS(THETA2) | HAS(PASSAGE) |
                            HAS(DEGREES) | HAS(SUBNET) | HAS(WITH) | POSITION | SIZE,
                        HOLDS(INPUTS) | HOLDS(OUTPUTS) | HOLDS(PREDICATES) | HOLDS(PREDICATE) | HOLDS(MATRIX) |
                            HOLDS(CAPACITIES) | HOLDS(REPEAT)},
    [XGN_INPUTS] = {"inputs", 0, HOLDS(INPUT) | HOLDS(REPEAT) | HOLDS(TEXT)},
    [XGN_INPUT] = {"input", HAS(REF) | HAS(ENTRY), HOLDS(ARC) | HOLDS(REPEAT)},
    [XGN_OUTPUTS] = {"outputs", 0, HOLDS(OUTPUT) | HOLDS(REPEAT) | HOLDS(TEXT)},
    [XGN_OUTPUT] = {"output", HAS(REF), HOLDS(ARC) | HOLDS(REPEAT)},
    [XGN_ARC] = {"arc", 0, HOLDS(POINT) | HOLDS(REPEAT)},
    [XGN_POINT] = {"point", POSITION, 0},
    [XGN_PREDICATES] = {"predicates", HAS(DEFAULT), HOLDS(PREDICATE) | HOLDS(REPEAT) | HOLDS(TEXT)},
    [XGN_PREDICATE] = {"predicate", HAS(ID) | HAS(INPUT) | HAS(OUTPUT) | HAS(DESCRIPTION), HOLDS(TEXT)},
    [XGN_MATRIX] = {"matrix", 0, HOLDS(REPEAT) | HOLDS(TEXT)},
    [XGN_CAPACITIES] = {"capacities", HAS(PER), HOLDS(REPEAT) | HOLDS(TEXT)},
    [XGN_PLACES] = {"places", 0, HOLDS(PLACE) | HOLDS(REPEAT)},
    [XGN_PLACE] = {"place",
                   COMMON | HAS(IDS) | HAS(CAPACITY) | HAS(CHAR) | HAS(KEEP) | HAS(MERGE) | HAS(MERGE_KEY) |
                       HAS(MERGE_RULE) | HAS(DELAY) | HAS(ACTIVITY) | HAS(RANK) | HAS(ESTIMATE) | HAS(SUBNET) |
                       HAS(WITH) | HAS(ENTRY) | POSITION,
                   HOLDS(CHAR) | HOLDS(REPEAT)},
    [XGN_TOKENS] = {"tokens", 0, HOLDS(TOKEN) | HOLDS(GENERATOR) | HOLDS(REPEAT)},
    [XGN_TOKEN] = {"token", SOURCE, HOLDS(CHAR) | HOLDS(REPEAT)},
    [XGN_GENERATOR] = {"generator", SOURCE | HAS(PERIOD) | HAS(PREDICATE) | HAS(INTERVAL) | HAS(COUNT),
                       HOLDS(CHAR) | HOLDS(REPEAT)},
    [XGN_CHAR] = {"char", HAS(NAME) | HAS(DESCRIPTION) | HAS(TYPE) | HAS(HISTORY), HOLDS(TEXT)},
    [XGN_FUNCTIONS] = {"functions", 0, HOLDS(IMPORT) | HOLDS(REPEAT) | HOLDS(TEXT)},
    [XGN_IMPORT] = {"import", HAS(FUNDEFS), 0},
    [XGN_INCLUDE] = {"include", HAS(FILE) | HAS(COMPONENT) | HAS(PREFIX) | HAS(WITH) | HAS(WITHOUT),
                     HOLDS(JOIN) | HOLDS(REPEAT)},
    [XGN_JOIN] = {"join", HAS(PLACE) | HAS(TO) | HAS(FROM), 0},
    [XGN_LAYOUT] = {"layout", 0, BIT(XGN_POSITION) | HOLDS(ROUTE) | HOLDS(REPEAT)},
    [XGN_POSITION] = {"position", HAS(PLACE) | HAS(TRANSITION) | POSITION | HAS(SIZE_Y), 0},
    [XGN_ROUTE] = {"route", HAS(FROM) | HAS(TO), HOLDS(TEXT)},
    [XGN_VISUAL_PARAMETERS] = {"visual-parameters", 0,
                               HOLDS(METRIC) | HOLDS(PLACE_RADIUS) | HOLDS(TRANSITION_TRIANGLE_SIZE)},
    [XGN_METRIC] = {"metric", HAS(UNITS) | HAS(VALUE), 0},
    [XGN_PLACE_RADIUS] = {"placeRadius", 0, HOLDS(TEXT)},
    [XGN_TRANSITION_TRIANGLE_SIZE] = {"transitionTriangleSize", SIZE, 0},
    [XGN_REPEAT] = {"repeat", HAS(VAR) | HAS(FROM) | HAS(TO) | HAS(STEP), 0},
    [XGN_TEXT] = {"", 0, 0},
};

static const char *const ATTRIBUTES[] = {
    [AT_ID] = "id",
    [AT_IDS] = "ids",
    [AT_NAME] = "name",
    [AT_DESCRIPTION] = "description",
    [AT_PRIORITY] = "priority",
    [AT_TYPE] = "type",
    [AT_TIME] = "time",
    [AT_TIME_START] = "timeStart",
    [AT_TIME_STEP] = "timeStep",
    [AT_CLOCK] = "clock",
    [AT_OUTPUT_ORDER] = "outputOrder",
    [AT_LIFE_TIME_END] = "lifeTimeEnd",
    [AT_CHAR_ON_ENTRY] = "charOnEntry",
    [AT_VISIT_ORDER] = "visitOrder",
    [AT_SPLIT_NAMES] = "splitNames",
    [AT_OVERFILL] = "overfill",
    [AT_LANGUAGE] = "language",
    [AT_FUNDEFS] = "fundefs",
    [AT_ROOT] = "root",
    [AT_STOP] = "stop",
    [AT_ON_START] = "onStart",
    [AT_ON_STEP] = "onStep",
    [AT_ON_END] = "onEnd",
    [AT_START_TIME] = "startTime",
    [AT_LIFE_TIME] = "lifeTime",
    [AT_TEST] = "test",
    [AT_SPLIT] = "split",
    [AT_MOVES] = "moves",
    [AT_CONDITION] = "condition",
    [AT_THETA1] = "theta1",
    [AT_THETA2] = "theta2",
    [AT_PASSAGE] = "passage",
    [AT_DEGREES] = "degrees",
    [AT_PER] = "per",
    [AT_SUBNET] = "subnet",
    [AT_WITH] = "with",
    [AT_ENTRY] = "entry",
    [AT_FILE] = "file",
    [AT_COMPONENT] = "component",
    [AT_PREFIX] = "prefix",
    [AT_WITHOUT] = "without",
    [AT_PLACE] = "place",
    [AT_TRANSITION] = "transition",
    [AT_REF] = "ref",
    [AT_DEFAULT] = "default",
    [AT_INPUT] = "input",
    [AT_OUTPUT] = "output",
    [AT_CAPACITY] = "capacity",
    [AT_CHAR] = "char",
    [AT_KEEP] = "keep",
    [AT_FIXED] = "fixed",
    [AT_MERGE] = "merge",
    [AT_MERGE_KEY] = "mergeKey",
    [AT_MERGE_RULE] = "mergeRule",
    [AT_DELAY] = "delay",
    [AT_ACTIVITY] = "activity",
    [AT_RANK] = "rank",
    [AT_ESTIMATE] = "estimate",
    [AT_HOST] = "host",
    [AT_ENTERING] = "entering",
    [AT_LEAVING] = "leaving",
    [AT_PERIOD] = "period",
    [AT_PREDICATE] = "predicate",
    [AT_INTERVAL] = "interval",
    [AT_COUNT] = "count",
    [AT_HISTORY] = "history",
    [AT_DEFAULTTYPE] = "defaulttype",
    [AT_POSITION_X] = "positionX",
    [AT_POSITION_Y] = "positionY",
    [AT_SIZE_X] = "sizeX",
    [AT_SIZE_Y] = "sizeY",
    [AT_UNITS] = "units",
    [AT_VALUE] = "value",
    [AT_VAR] = "var",
    [AT_FROM] = "from",
    [AT_TO] = "to",
    [AT_STEP] = "step",
};

const char *gni_xgn_element_name(xgn_element element)
{
    return RULES[element].name;
}

const char *gni_xgn_attribute_name(xgn_name name)
{
    return ATTRIBUTES[name];
}

bool gni_xgn_takes_text(xgn_element element)
{
    return (RULES[element].children & HOLDS(TEXT)) != 0;
}

bool gni_xgn_is_id(xgn_name name)
{
    return name == AT_ID || name == AT_IDS || name == AT_REF || name == AT_HOST || name == AT_INPUT ||
           name == AT_OUTPUT || name == AT_PREFIX || name == AT_PLACE || name == AT_TRANSITION;
}

bool gni_xgn_names_script(const char *name)
{
    for (name_set rest = SCRIPTS; rest != 0; rest &= rest - 1)
        if (strcmp(ATTRIBUTES[first_of(rest)], name) == 0)
            return true;
    return false;
}

bool gni_xgn_is_script(xgn_name name)
{
    return (SCRIPTS & BIT(name)) != 0;
}

xgn_element gni_xgn_find_child(xgn_element parent, const char *name)
{
    for (name_set rest = RULES[parent].children; rest != 0; rest &= rest - 1)
        if (strcmp(RULES[first_of(rest)].name, name) == 0)
            return (xgn_element)first_of(rest);
    return XGN_NO_ELEMENT;
}

xgn_name gni_xgn_find_attribute(xgn_element element, const char *name)
{
    for (name_set rest = RULES[element].attributes; rest != 0; rest &= rest - 1)
        if (strcmp(ATTRIBUTES[first_of(rest)], name) == 0)
            return (xgn_name)first_of(rest);
    return AT_NONE;
}

/* The first element below <gn> that has this one as a child, or else <gn> itself. */
static const char *home_of(const char *name)
{
    const char *home = NULL;
    for (xgn_element parent = XGN_GN; parent < XGN_TEXT; parent++) {
        xgn_element child = gni_xgn_find_child(parent, name);
        if (child != XGN_NO_ELEMENT && child != XGN_REPEAT && (home == NULL || home == RULES[XGN_GN].name))
            home = RULES[parent].name;
    }
    return home;
}

static const char *kind_of_file(const char *root)
{
    static const char *const kinds[][2] = {
        {"pnml", "a Petri net in PNML"},
        {"workspaceElements", "a coloured Petri net from CPN Tools"},
        {"definitions", "a process in BPMN, or a service in WSDL"},
        {"graphml", "a graph in GraphML"},
        {"mxfile", "a diagram from draw.io"},
        {"svg", "a drawing in SVG"},
        {"html", "a web page"},
        {"schema", "an XML schema"},
        {"platform", "a SimGrid platform"},
        {"sbml", "a model in SBML"},
    };
    for (size_t i = 0; i < GNI_LENGTH(kinds); i++)
        if (strcmp(kinds[i][0], root) == 0)
            return kinds[i][1];
    return "XML of another kind";
}

xgn_element gni_xgn_refuse_child(gni_problems *problems, gn_origin origin, xgn_element parent, const char *name)
{
    const char *home = home_of(name);
    if (parent == XGN_DOCUMENT) {
        gni_report(problems, GN_ERROR, origin,
                   "this is %s, not a generalized net in XGN: its root is <%.200s>, not <gn>",
                   home != NULL ? "a piece of a model" : kind_of_file(name), name);
        return XGN_NO_ELEMENT;
    }
    if (home != NULL) {
        gni_report(problems, GN_ERROR, origin, "<%s> belongs in <%s>, not in <%s>", name, home, RULES[parent].name);
        return XGN_NO_ELEMENT;
    }
    gni_suggestion suggestion = {.wanted = name};
    for (name_set rest = RULES[parent].children & ~HOLDS(TEXT); rest != 0; rest &= rest - 1)
        gni_suggest(&suggestion, RULES[first_of(rest)].name);
    gni_report(problems, GN_ERROR, origin, "unknown element <%.200s> in <%s>%s", name, RULES[parent].name,
               suggestion.hint);
    return suggestion.best != NULL ? gni_xgn_find_child(parent, suggestion.best) : XGN_NO_ELEMENT;
}

xgn_name gni_xgn_refuse_attribute(gni_problems *problems, gn_origin origin, xgn_element element, const char *name)
{
    gni_suggestion suggestion = {.wanted = name};
    gni_text known = {0};
    for (name_set rest = RULES[element].attributes; rest != 0; rest &= rest - 1) {
        gni_suggest(&suggestion, ATTRIBUTES[first_of(rest)]);
        gni_text_add(&known, known.count == 0 ? "; it takes " : ", ");
        gni_text_add(&known, ATTRIBUTES[first_of(rest)]);
    }
    gni_report(problems, GN_ERROR, origin, "unknown attribute '%.200s' of <%s>%s", name, RULES[element].name,
               suggestion.best != NULL ? suggestion.hint : gni_text_string(&known));
    free(known.items);
    return suggestion.best != NULL ? gni_xgn_find_attribute(element, suggestion.best) : AT_NONE;
}
