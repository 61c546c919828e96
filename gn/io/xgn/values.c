/* Attributes and text as numbers, choices and functions. */
#include "base/number.h"
#include "gn/io/xgn/reader.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *part_of(xgn_reader *reader, const char *text, size_t length)
{
    const char *part = text[length] == '\0' ? text : gni_arena_substring(&reader->passing, text, length);
    return xgn_allocated(reader, part != NULL) ? part : "";
}

static void skip(xgn_value *value, const char *characters)
{
    const char *start = value->text + strspn(value->text, characters);
    value->line += xml_count_lines(value->text, start);
    value->text = start;
}

xgn_value gni_xgn_trim(xgn_reader *reader, xgn_value value)
{
    if (value.text == NULL)
        return value;
    skip(&value, XML_SPACE);
    size_t length = strlen(value.text);
    while (length > 0 && (unsigned char)value.text[length - 1] <= ' ')
        length--;
    value.text = length > 0 ? part_of(reader, value.text, length) : NULL;
    return value;
}

xgn_value gni_xgn_next_word(xgn_reader *reader, xgn_value *list)
{
    static const char separators[] = XML_SPACE ",;";

    skip(list, separators);
    size_t length = strcspn(list->text, separators);
    xgn_value word = *list;
    word.text = length > 0 ? part_of(reader, list->text, length) : NULL;
    list->text += length;
    return word;
}

xgn_strings gni_xgn_to_ids(xgn_reader *reader, xgn_value list)
{
    xgn_strings ids = {0};
    if (list.text == NULL || reader->halted)
        return ids;
    const char *wrong = gni_xgn_read_ids(&reader->passing, list.text, &ids);
    if (xgn_allocated(reader, !reader->passing.failed) && wrong != NULL)
        XGN_ERROR(
            reader, list.line,
            "'%.200s' is not a range such as l1..l5 or l1, l3, ..., l9: its ends must differ only in a number that "
            "rises by whole steps, to give at most %d places",
            wrong, XGN_MAX_IDS);
    if (strstr(list.text, "..") != NULL || strstr(list.text, "…") != NULL) {
        gni_xgn_count(reader, list.line, ids.count, 0);
        gni_xgn_charge_text(reader, ids.count > 0 ? ids.count * strlen(ids.items[ids.count - 1]) : 0, list.line);
    }
    return ids;
}

xgn_value gni_xgn_value(xgn_reader *reader, const xgn_node *node, xgn_name name)
{
    const xgn_attribute *attribute = gni_xgn_attribute(node, name);
    if (attribute == NULL)
        return (xgn_value){.line = node->line};
    xgn_value value = {gni_xgn_attribute_name(name), attribute->value, .line = attribute->line};
    value = gni_xgn_expand(
        reader, value, gni_xgn_is_id(name) || (node->element == XGN_TRANSITION && (name == AT_FROM || name == AT_TO)));
    return name == AT_VALUE || name == AT_NAME ? value : gni_xgn_trim(reader, value);
}

xgn_value gni_xgn_required(xgn_reader *reader, const xgn_node *node, xgn_name name)
{
    xgn_value value = gni_xgn_value(reader, node, name);
    if (value.text == NULL)
        XGN_ERROR(reader, node->line, "<%s> needs the attribute '%s'", gni_xgn_element_name(node->element),
                  gni_xgn_attribute_name(name));
    return value;
}

xgn_value gni_xgn_content(xgn_reader *reader, const xgn_node *node, const char *label)
{
    const xgn_node *text = node->element == XGN_TEXT ? node : node->children;
    if (text == NULL || text->element != XGN_TEXT)
        return (xgn_value){label, "", .line = node->line};
    return gni_xgn_expand(reader, (xgn_value){label, text->text, .line = text->line}, false);
}

/* False if there is none, or after reporting why it is not a number. */
static bool read_number(xgn_reader *reader, xgn_value value, gn_param *out)
{
    if (value.text == NULL || !gni_xgn_evaluate(reader, value, out))
        return false;
    if (out->text == NULL && !isnan(out->number))
        return true;
    XGN_ERROR(reader, value.line, "%s=\"%.200s\" is %s", value.label, value.text,
              out->text != NULL ? "text, where a number is needed" : "not a number (NaN)");
    return false;
}

double gni_xgn_to_number(xgn_reader *reader, xgn_value value, double fallback)
{
    gn_param result;
    return read_number(reader, value, &result) ? result.number : fallback;
}

double gni_xgn_to_bound(xgn_reader *reader, xgn_value value, double fallback)
{
    gn_param result;
    if (!read_number(reader, value, &result))
        return fallback;
    /* Only a -1 that was written as such: count="n - 1" must not become endless when n is 0. */
    return result.number == -1 && !result.computed ? INFINITY : result.number;
}

gn_function gni_xgn_to_function(xgn_reader *reader, xgn_value value)
{
    if (value.text == NULL || strcmp(value.text, "ID") == 0)
        return (gn_function){0};
    gn_function function = {.script = value.text, .origin = xgn_origin(reader, value.line)};
    if (strcasecmp(value.text, "true") == 0)
        function.script = "true";
    else if (strcasecmp(value.text, "false") == 0)
        function.script = "false";
    return function;
}

double gni_xgn_number(xgn_reader *reader, const xgn_node *node, xgn_name name, double fallback)
{
    return gni_xgn_to_number(reader, gni_xgn_value(reader, node, name), fallback);
}

double gni_xgn_bound(xgn_reader *reader, const xgn_node *node, xgn_name name, double fallback)
{
    return gni_xgn_to_bound(reader, gni_xgn_value(reader, node, name), fallback);
}

gn_function gni_xgn_function(xgn_reader *reader, const xgn_node *node, xgn_name name)
{
    return gni_xgn_to_function(reader, gni_xgn_value(reader, node, name));
}

gn_point gni_xgn_position(xgn_reader *reader, const xgn_node *node)
{
    double x = gni_xgn_number(reader, node, AT_POSITION_X, NAN);
    return (gn_point){x, gni_xgn_number(reader, node, AT_POSITION_Y, NAN)};
}

static int choose(xgn_reader *reader, xgn_value value, const char *choices, int fallback)
{
    if (value.text == NULL)
        return fallback;
    const char *choice = choices;
    for (int position = 0; *choice != '\0'; position++) {
        size_t length = strcspn(choice, ",");
        if (strncasecmp(choice, value.text, length) == 0 && value.text[length] == '\0')
            return position;
        choice += length + strspn(choice + length, ", ");
    }
    XGN_ERROR(reader, value.line, "%s=\"%.200s\" must be one of: %s", value.label, value.text, choices);
    return fallback;
}

int gni_xgn_choice(xgn_reader *reader, const xgn_node *node, xgn_name name, const char *choices, int fallback)
{
    return choose(reader, gni_xgn_value(reader, node, name), choices, fallback);
}

/* A template gives a truth as 0 or 1, as XML Schema may too. */
bool gni_xgn_flag(xgn_reader *reader, const xgn_node *node, xgn_name name, bool fallback)
{
    return gni_xgn_choice(reader, node, name, "false, true, 0, 1", fallback) % 2 == 1;
}
