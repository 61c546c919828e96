#include "gn/io/xgn/table.h"

#include "base/utf8.h"
#include "gn/io/xgn/latex.h"

#include <ctype.h>
#include <stdlib.h>

/** Gives the bytes of the separator at `at`, or 0 if there is none. */
typedef size_t separator(const char *at);

static size_t bar(const char *at)
{
    return *at == '|' ? 1 : xml_starts_with(at, "│") || xml_starts_with(at, "┃") || xml_starts_with(at, "║") ? 3 : 0;
}

static size_t tab(const char *at)
{
    return *at == '\t';
}

static size_t comma(const char *at)
{
    return *at == ',';
}

static size_t semicolon(const char *at)
{
    return *at == ';';
}

static size_t spaces(const char *at)
{
    return (size_t)(gni_utf8_skip_spaces(at) - at);
}

static size_t gap(const char *at)
{
    return *at == '\t' || spaces(at) > gni_utf8_space(at) ? spaces(at) : 0;
}

/* Steps over a character, or over what no separator divides: `||`, `\|`, a quotation or a template. */
static const char *step(const char *start, const char *at)
{
    if (*at == '\\' && at[1] != '\0')
        return at + 2;
    if (at[0] == '|' && at[1] == '|' && at > start)
        return at + 2;
    bool is_apostrophe = *at == '\'' && at > start && (isalnum((unsigned char)at[-1]) || (unsigned char)at[-1] >= 0x80);
    int closer = *at == '{' ? '}' : (*at == '"' || *at == '\'') && !is_apostrophe ? (unsigned char)*at : '\0';
    enum { LONGEST = 2000 }; /* So that a line of unmatched braces takes linear time. */
    for (const char *end = at + 1; closer != '\0' && *end != '\0' && end - at < LONGEST; end++) {
        if (*end == closer)
            return end + 1;
        end += *end == '\\' && end[1] != '\0';
    }
    return at + 1;
}

static const char *find(separator *parts, const char *start, const char *at)
{
    for (const char *next; *at != '\0'; at = next) {
        next = step(start, at);
        if (next == at + 1 && !gni_utf8_continues(*at) && parts(at) > 0)
            break;
    }
    return at;
}

static bool has_bar(const char *text)
{
    return *find(bar, text, text) != '\0';
}

static size_t count_tabs(const char *text)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += tab(text);
    return count;
}

static size_t count_words(const char **line)
{
    size_t count = 0;
    for (*line += strspn(*line, XML_SPACE); **line != '\0' && **line != '\n'; *line += strspn(*line, " \t\r"), count++)
        *line += strcspn(*line, XML_SPACE);
    return count;
}

/* With an empty corner. */
static bool starts_as_csv(const char *text)
{
    text += xml_starts_with(text, "\"\"") ? 2 : 0;
    return comma(text) || semicolon(text);
}

bool gni_xgn_is_table(const char *text)
{
    text += strspn(text, XML_SPACE);
    if (has_bar(text) || gni_xgn_latex_rows(text).at != NULL || starts_as_csv(text))
        return true;
    bool starts_with_number = strchr("0123456789-{", *text) != NULL || xml_starts_with(text, "inf");
    size_t labels = count_words(&text);
    return !starts_with_number && count_words(&text) > labels;
}

static xml_span trim(xml_span span)
{
    while (span.at < span.end && gni_utf8_space(span.at) > 0)
        span.at += gni_utf8_space(span.at);
    const char *end = span.at;
    for (const char *at = span.at; at < span.end;) {
        bool is_space = gni_utf8_space(at) > 0;
        gni_utf8_read(&at);
        end = is_space ? end : at;
    }
    return (xml_span){span.at, end};
}

static xml_span unwrap(xml_span span, const char *mark)
{
    size_t length = strlen(mark);
    bool wrapped =
        xml_size(span) > 2 * length && xml_starts_with(span.at, mark) && xml_starts_with(span.end - length, mark);
    return wrapped ? (xml_span){span.at + length, span.end - length} : span;
}

/* Without Markdown's emphasis, code marks, mathematics and escaped bars. */
static void add_cell(xgn_table *table, xgn_row *row, xml_span span)
{
    span = unwrap(unwrap(unwrap(trim(span), "**"), "*"), "`");
    gni_text plain = {0};
    if (unwrap(span, "$").at != span.at) {
        gni_xgn_add_unlatexed(&plain, span);
        span = trim(xml_span_of(gni_text_string(&plain)));
    }
    char *cell = gni_arena_alloc(table->arena, xml_size(span) + 1, 1), *end = cell;
    for (const char *at = span.at; cell != NULL && at < span.end; at++)
        if (at[0] != '\\' || at[1] != '|')
            *end++ = *at;
    table->arena->failed |= cell == NULL || plain.failed || !GNI_PUSH(row->cells, cell);
    free(plain.items);
}

static void add_cells(xgn_table *table, xgn_row *row, const char *text, separator *parts)
{
    for (const char *at = text, *end;; at = end + parts(end)) {
        end = find(parts, text, at);
        if (end > at || *end != '\0' || parts == bar || parts == tab)
            add_cell(table, row, (xml_span){at, end});
        if (*end == '\0')
            return;
    }
}

static bool ends_blank(const xgn_row *row)
{
    return row->cells.count > 1 && row->cells.items[row->cells.count - 1][0] == '\0';
}

/* Cells that no bars part, in the first way that gives the number wanted. */
static void add_spaced_cells(xgn_table *table, xgn_row *row, const char *text, size_t wanted)
{
    separator *const ways[] = {tab, gap, spaces};
    size_t kept = row->cells.count;
    for (size_t i = 0; i < GNI_LENGTH(ways) && (i == 0 || row->cells.count != wanted); i++) {
        row->cells.count = kept;
        add_cells(table, row, text, ways[i]);
        while (row->cells.count > wanted && ends_blank(row))
            row->cells.count--;
    }
}

static bool is_rule(xml_span line)
{
    for (const char *at = line.at; at < line.end;) {
        uint32_t code = gni_utf8_read(&at);
        if (code < 0x80 ? strchr("-=+|:_ \t,;\"", (int)code) == NULL
                        : code != 0x2014 && (code < 0x2500 || code > 0x257F))
            return false;
    }
    return true;
}

/* A paper puts `r1 =` above its table, or half way down the left side. */
static const char *after_title(xml_span line)
{
    const char *at = line.at + strcspn(line.at, "=|\n\t,; ");
    at += strspn(at, " ");
    return at < line.end && at > line.at && at[0] == '=' && at[1] != '=' ? at + 1 : line.at;
}

static void add_row(xgn_table *table, xml_span typed, int line)
{
    xml_span content = trim(typed);
    if (table->rows.count > 0)
        content = trim((xml_span){after_title(content), content.end});
    if (is_rule(content) || (table->rows.count == 0 && content.end[-1] == '='))
        return;
    xgn_row row = {gni_arena_substring(table->arena, content.at, (size_t)(typed.end - content.at)), .line = line,
                   .indent = (size_t)(content.at - typed.at)};
    table->arena->failed |= row.text == NULL || !GNI_PUSH(table->rows, row);
}

static void add_latex_rows(xgn_table *table, xml_span rows, int line)
{
    gni_text plain = {0};
    for (const char *at = rows.at, *end; at < rows.end; at = end + strlen("\\\\")) {
        const char *start = gni_xgn_latex_row_start(at);
        end = strstr(start, "\\\\");
        end = end != NULL && end < rows.end ? end : rows.end;
        line += xml_count_lines(at, end);
        plain.count = 0;
        gni_xgn_add_unlatexed(&plain, (xml_span){start, end});
        gni_text_add(&plain, " ");
        add_row(table, xml_span_of(gni_text_string(&plain)), line);
        if (end == rows.end)
            break;
    }
    table->arena->failed |= plain.failed;
    free(plain.items);
}

void gni_xgn_table_add(xgn_table *table, const char *text, int line)
{
    xml_span latex = gni_xgn_latex_rows(text);
    if (latex.at != NULL) {
        add_latex_rows(table, latex, line + xml_count_lines(text, latex.at));
        return;
    }
    for (const char *end; *text != '\0'; text = end + (*end != '\0'), line++) {
        end = text + strcspn(text, "\n");
        add_row(table, (xml_span){text, end}, line);
    }
}

static void split_at_bars(xgn_table *table, xgn_row *row)
{
    add_cells(table, row, row->text, bar);
    if (table->bordered && bar(row->text) > 0 && row->cells.count > 1)
        memmove(row->cells.items, row->cells.items + 1, --row->cells.count * sizeof *row->cells.items);
}

/* A spreadsheet's header starts with a tab, unless there is something in its corner. */
static bool has_tabbed_corner(const xgn_table *table)
{
    const xgn_row *header = table->rows.items;
    return table->rows.count > 1 && header[0].indent == header[1].indent && count_tabs(header[0].text) > 0 &&
           count_tabs(header[0].text) == count_tabs(header[1].text);
}

/* Gives whether it is ruled on the right. */
static bool split_header(xgn_table *table, xgn_row *header, bool barred)
{
    if (barred)
        split_at_bars(table, header);
    bool closed = ends_blank(header);
    header->cells.count -= closed;
    if (barred)
        return closed;
    const char *corner_end = strchr(header->text, has_tabbed_corner(table) ? '\t' : '=');
    add_cell(table, header, xml_span_of(""));
    add_cells(table, header, corner_end != NULL ? corner_end + 1 : header->text, spaces);
    return false;
}

/* Papers rule off only the labels, and leave spaces between the columns. */
static bool has_spaced_columns(const xgn_row *header)
{
    const char *label = header->cells.count == 2 ? header->cells.items[1] : "";
    return strchr(label, ',') == NULL && *find(spaces, label, label) != '\0';
}

static bool has_spaces(const char *text)
{
    return *gni_utf8_skip_spaces(find(spaces, text, text)) != '\0';
}

/* NULL if it is not CSV. Commas also part the places of a label, but then spaces part that from the cells. */
static separator *csv_separator(const xgn_table *table)
{
    const char *header = table->rows.items[0].text;
    separator *parts = *find(semicolon, header, header) != '\0' ? semicolon : comma;
    if (starts_as_csv(header))
        return parts;
    bool is_csv = table->rows.count > 1 && *find(parts, header, header) != '\0' && !has_bar(header) &&
                  !has_bar(table->rows.items[1].text) && (parts == semicolon || !has_spaces(table->rows.items[1].text));
    return is_csv ? parts : NULL;
}

/* In CSV, quotes only keep a cell together. */
static void split_csv(xgn_table *table, xgn_row *row, separator *parts, size_t width)
{
    for (const char *at = row->text, *end = at; *end != '\0'; at = end + 1) {
        end = find(parts, row->text, at);
        xml_span cell = trim((xml_span){at, end});
        add_cell(table, row,
                 xml_size(cell) == 2 && xml_starts_with(cell.at, "\"\"") ? xml_span_of("") : unwrap(cell, "\""));
    }
    while (row->cells.count > width && ends_blank(row))
        row->cells.count--;
}

void gni_xgn_table_split(xgn_table *table)
{
    if (table->rows.count == 0)
        return;
    xgn_row *header = table->rows.items, *end = header + table->rows.count;
    separator *csv = csv_separator(table);
    if (csv != NULL) {
        for (xgn_row *row = header; row < end; row++)
            split_csv(table, row, csv, row > header ? header->cells.count : 0);
        return;
    }
    bool barred = has_bar(header->text);
    const char *after_bar = gni_utf8_skip_spaces(header->text + bar(header->text));
    table->bordered = bar(table->rows.count > 1 ? header[1].text : after_bar) > 0;
    bool closed = split_header(table, header, barred), spaced = barred && has_spaced_columns(header);
    if (spaced)
        add_cells(table, header, header->cells.items[--header->cells.count], spaces);

    size_t width = header->cells.count;
    for (xgn_row *row = header + 1; row < end; row++) {
        if (has_bar(row->text))
            split_at_bars(table, row);
        else
            add_spaced_cells(table, row, row->text, width);
        row->cells.count -= ends_blank(row) && (closed || row->cells.count > width);
        if ((spaced || !barred) && row->cells.count == 2 && width > 2)
            add_spaced_cells(table, row, row->cells.items[--row->cells.count], width);
    }
}

bool gni_xgn_fits_cell(const char *text)
{
    xml_span whole = xml_span_of(text);
    if (strpbrk(text, "\r\n\t\\`") != NULL || strchr("|*-$", text[0]) != NULL ||
        xml_size(trim(whole)) < xml_size(whole))
        return false;
    /* A mark that is not closed here could be by the next cell. */
    for (const char *at = text, *next; *at != '\0'; at = next) {
        next = step(text, at);
        bool is_apostrophe = *at == '\'' && at > text && isalnum((unsigned char)at[-1]);
        if (next == at + 1 && (bar(at) > 1 || (strchr("\"'{", *at) != NULL && !is_apostrophe)))
            return false;
    }
    return true;
}

/* Gives its width in the file, where `<` and `&` are escaped. */
static size_t write_cell(const char *cell, gni_text *out)
{
    size_t start = out->count, extra = 0;
    for (const char *at = cell, *end; *at != '\0'; at = end + (*end != '\0')) {
        end = find(bar, cell, at);
        xml_append(out, (xml_span){at, end});
        gni_text_add(out, *end != '\0' ? "\\|" : "");
    }
    for (const char *at = cell; *at != '\0'; at++)
        extra += *at == '<' ? strlen("lt;") : *at == '&' ? strlen("amp;") : 0;
    return gni_utf8_count(gni_text_string(out) + start, out->count - start) + extra;
}

size_t gni_xgn_table_write(const char *const *cells, size_t rows, size_t columns, gni_text *out)
{
    size_t *widths = calloc(columns, sizeof *widths), start = out->count, total = 0;
    out->failed |= widths == NULL;
    for (size_t i = 0; !out->failed && i < rows * columns; i++, out->count = start) {
        size_t width = write_cell(cells[i], out);
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    for (size_t i = 0; !out->failed && i < rows * columns; i++) {
        size_t width = write_cell(cells[i], out), column = i % columns;
        if (column + 1 < columns)
            gni_text_printf(out, "%*s | ", (int)(widths[column] - width), "");
        else
            gni_text_add(out, "\n");
        total += i < columns ? widths[column] + strlen(" | ") : 0;
    }
    free(widths);
    return total;
}

void gni_xgn_table_release(xgn_table *table)
{
    for (size_t i = 0; i < table->rows.count; i++)
        free(table->rows.items[i].cells.items);
    free(table->rows.items);
}
