#include "gn/io/xgn/markup.h"

#include "base/error.h"
#include "gn/io/xgn/ids.h"
#include "gn/io/xgn/plain.h"
#include "gn/io/xml/parser.h"
#include "gn/net/words.h"
#include "gn/script/formula.h"

#include <math.h>
#include <string.h>

typedef enum setting { IN_TEXT, IN_ATTRIBUTE, IN_ID, IN_CDATA } setting;

void gni_xgn_refuse_to_write(xgn_writer *writer, const char *what, const char *why)
{
    if (writer->status == GN_OK)
        writer->status =
            gni_fail_at(writer->error, GN_ERR_MODEL, writer->part.origin, "cannot save %s '%.200s': %s %s",
                        writer->part.element == XGN_GN ? "net" : gni_xgn_element_name(writer->part.element),
                        writer->part.id, what, why);
}

static bool is_param(const xgn_writer *writer, const char *name)
{
    for (size_t i = 0; i < writer->param_count; i++)
        if (strcmp(gn_net_param(writer->net, i)->name, name) == 0)
            return true;
    return false;
}

/* Whether the reader would take what starts at this brace for a template or, in an id, for a misspelt one. */
static bool opens_template(xgn_writer *writer, const char *text, const char *brace, setting where)
{
    size_t length = strcspn(brace + 1, "{};\n");
    if (writer->param_count == 0 || brace[1 + length] != '}' || (where != IN_ID && brace > text && brace[-1] == '$'))
        return false;
    gni_formula *formula = NULL;
    writer->xml.failed |= gni_formula_parse(brace + 1, length, &formula, NULL) == GN_ERR_MEMORY;
    bool known = false, unknown = false;
    const char *name;
    for (size_t i = 0; formula != NULL && (name = gni_formula_variable(formula, i)) != NULL; i++) {
        if (is_param(writer, name))
            known = true;
        else
            unknown |= strcmp(name, "inf") != 0;
    }
    gni_formula_destroy(formula);
    return where == IN_ID ? known || unknown : known && !unknown;
}

static const char *entity(char character)
{
    return character == '&' ? "&amp;" : character == '<' ? "&lt;" : character == '>' ? "&gt;" : "&quot;";
}

static void add_escaped(xgn_writer *writer, const char *what, const char *text, setting where)
{
    static const char *const special[] = {
        [IN_TEXT] = "{&<>\r", [IN_ATTRIBUTE] = "{&<\"\r\n\t", [IN_ID] = "{&<\"\r\n\t", [IN_CDATA] = "{>"};
    if (!gni_xml_can_hold(text))
        gni_xgn_refuse_to_write(writer, what, "has a control character or is not UTF-8, which XML cannot hold");
    gni_text *xml = &writer->xml;
    for (const char *at = text;; at++) {
        size_t plain = strcspn(at, special[where]);
        gni_text_append(xml, at, plain);
        at += plain;
        if (*at == '\0')
            return;
        if (*at == '{' && opens_template(writer, text, at, where)) /* A template has to mention a parameter. */
            gni_text_printf(xml, "{%s ? '\\x7b' : '\\x7b'}", gn_net_param(writer->net, 0)->name);
        else if (*at == '{')
            gni_text_add(xml, "{");
        else if (*at == '>' && !(at - text >= 2 && at[-1] == ']' && at[-2] == ']'))
            gni_text_add(xml, ">");
        else if (where == IN_CDATA)
            gni_text_add(xml, "]]><![CDATA[>");
        else if (*at < ' ')
            gni_text_printf(xml, "&#%d;", *at);
        else
            gni_text_add(xml, entity(*at));
    }
}

static void end_start_tag(xgn_writer *writer)
{
    if (writer->in_tag)
        gni_text_add(&writer->xml, ">");
    writer->in_tag = false;
}

static void start_line(xgn_writer *writer)
{
    static const char margin[] = "\n                "; /* XGN nests no deeper. */
    end_start_tag(writer);
    gni_text_append(&writer->xml, margin, 1 + 2 * (size_t)writer->depth);
}

void gni_xgn_open(xgn_writer *writer, xgn_element element)
{
    if (writer->on_one_line)
        end_start_tag(writer);
    else
        start_line(writer);
    gni_text_add(&writer->xml, "<");
    gni_text_add(&writer->xml, gni_xgn_element_name(element));
    writer->in_tag = true;
    writer->depth++;
}

void gni_xgn_close(xgn_writer *writer, xgn_element element)
{
    writer->depth--;
    if (writer->in_tag) {
        gni_text_add(&writer->xml, "/>");
    } else {
        if (!writer->holds_text && !writer->on_one_line)
            start_line(writer);
        gni_text_printf(&writer->xml, "</%s>", gni_xgn_element_name(element));
    }
    writer->in_tag = writer->holds_text = false;
}

size_t gni_xgn_column(const xgn_writer *writer)
{
    size_t start = writer->xml.count;
    while (start > 0 && writer->xml.items[start - 1] != '\n')
        start--;
    return writer->xml.count - start;
}

void gni_xgn_put(xgn_writer *writer, xgn_name name, const char *value)
{
    if (value == NULL || (writer->is_plain && name == AT_DESCRIPTION))
        return;
    if (writer->is_plain)
        gni_xgn_check_plain(writer, name, value);
    enum { MARGIN = 120, WORTH_A_LINE = 40 };
    size_t column = gni_xgn_column(writer);
    if (column > WORTH_A_LINE &&
        column + strlen(gni_xgn_attribute_name(name)) + strlen(value) + strlen(" =''/>") > MARGIN)
        gni_text_printf(&writer->xml, "\n%*s", 2 * writer->depth + 1, "");
    gni_text_add(&writer->xml, " ");
    gni_text_add(&writer->xml, gni_xgn_attribute_name(name));
    gni_text_add(&writer->xml, "=\"");
    bool is_id = gni_xgn_is_id(name) || name == AT_FROM || name == AT_TO;
    add_escaped(writer, gni_xgn_attribute_name(name), value, is_id ? IN_ID : IN_ATTRIBUTE);
    gni_text_add(&writer->xml, "\"");
}

void gni_xgn_put_number(xgn_writer *writer, xgn_name name, double number, double usual)
{
    if (number != usual && !isnan(number))
        gni_xgn_put(writer, name, number == INFINITY ? "inf" : gni_format_number(number).text);
}

void gni_xgn_put_coordinate(xgn_writer *writer, xgn_name name, double pixels)
{
    gni_xgn_put_number(writer, name, writer->is_plain ? round(pixels) : pixels, NAN);
}

void gni_xgn_put_position(xgn_writer *writer, gn_point position)
{
    gni_xgn_put_coordinate(writer, AT_POSITION_X, position.x);
    gni_xgn_put_coordinate(writer, AT_POSITION_Y, position.y);
}

void gni_xgn_put_text(xgn_writer *writer, const char *text)
{
    end_start_tag(writer);
    writer->holds_text = true;
    add_escaped(writer, "its text", text, IN_TEXT);
}

void gni_xgn_put_lines(xgn_writer *writer, char *lines)
{
    for (char *end; (end = strchr(lines, '\n')) != NULL; lines = end + 1) {
        *end = '\0';
        start_line(writer);
        add_escaped(writer, "its table", lines, IN_TEXT);
    }
}

void gni_xgn_put_ids(xgn_writer *writer, xgn_name name, const char *const *ids, size_t count)
{
    writer->scratch.count = 0;
    gni_xgn_write_ids(&writer->scratch, ids, count, " ");
    gni_xgn_put(writer, name, count > 0 ? gni_text_string(&writer->scratch) : "");
}

const char *gni_xgn_function_text(xgn_writer *writer, const char *role, const gn_function *function)
{
    if (gn_function_is_callback(function))
        gni_xgn_refuse_to_write(writer, role, "is a C callback, and a file can hold only scripts");
    if (writer->is_plain)
        return gni_xgn_plain_function(writer, role, function);
    writer->scratch.count = 0;
    gni_join_words(&writer->scratch, function);
    return writer->scratch.count > 0 ? gni_arena_string(&writer->arena, writer->scratch.items) : NULL;
}

gni_digits gni_xgn_bound_text(double bound)
{
    /* A plain -1 would mean no bound. */
    return bound == -1 ? (gni_digits){"0-1"} : bound == INFINITY ? (gni_digits){"inf"} : gni_format_number(bound);
}

void gni_xgn_put_code(xgn_writer *writer, const char *code)
{
    gni_xgn_put_text(writer, "");
    gni_text_add(&writer->xml, "<![CDATA[");
    add_escaped(writer, "its code", code, IN_CDATA);
    gni_text_add(&writer->xml, "]]>");
}
