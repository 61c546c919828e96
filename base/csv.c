#include "base/csv.h"

#include "base/utf8.h"

#include <stdlib.h>

/* Unicode's controls, spaces and default ignorable characters, and the blank of Braille. */
static bool is_invisible(uint32_t code)
{
    static const uint32_t ranges[][2] = {
        {0, 0x20},        {0x7F, 0xA0},       {0xAD, 0xAD},       {0x34F, 0x34F},    {0x61C, 0x61C},   {0x115F, 0x1160},
        {0x1680, 0x1680}, {0x17B4, 0x17B5},   {0x180B, 0x180F},   {0x2000, 0x200F},  {0x2028, 0x202F}, {0x205F, 0x206F},
        {0x2800, 0x2800}, {0x3000, 0x3000},   {0x3164, 0x3164},   {0xFE00, 0xFE0F},  {0xFEFF, 0xFEFF}, {0xFFA0, 0xFFA0},
        {0xFFF0, 0xFFFB}, {0x1BCA0, 0x1BCA3}, {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF}};
    for (size_t i = 0; i < GNI_LENGTH(ranges) && code >= ranges[i][0]; i++)
        if (code <= ranges[i][1])
            return true;
    return false;
}

/* The bytes of the character at `at` if it is invisible, or else 0. */
GNI_INLINE size_t invisible_at(const char *at)
{
    if (*at > ' ' && *at < 0x7F)
        return 0;
    const char *next = at;
    bool invisible = is_invisible(gni_utf8_read(&next));
    size_t size = (size_t)(next - at);
    return invisible && gni_utf8_span(at, size) == size ? size : 0;
}

static bool is_at_end_of_cell(const gni_csv *csv)
{
    return *csv->at == csv->separator || *csv->at == '\n' || *csv->at == '\r' || *csv->at == '\0';
}

static void skip_invisible(gni_csv *csv)
{
    for (size_t size; !is_at_end_of_cell(csv) && (size = invisible_at(csv->at)) > 0;)
        csv->at += size;
}

static void read_quoted(gni_csv *csv)
{
    int first_line = csv->line;
    for (csv->at++; *csv->at != '\0'; csv->at++) {
        if (*csv->at == '"' && *++csv->at != '"') {
            skip_invisible(csv);
            csv->unclosed |= csv->line > first_line && !is_at_end_of_cell(csv);
            return;
        }
        csv->line += *csv->at == '\n';
        gni_text_append(&csv->cells, csv->at, 1);
    }
    csv->unclosed = true;
}

/* Of the cell that starts at `first`. */
static void trim(gni_text *cells, size_t first)
{
    while (cells->count > first) {
        size_t last = cells->count - 1;
        while (last > first && gni_utf8_continues(cells->items[last]))
            last--;
        if (invisible_at(cells->items + last) == 0)
            break;
        cells->items[cells->count = last] = '\0';
    }
}

static void read_cell(gni_csv *csv)
{
    skip_invisible(csv);
    size_t first = csv->cells.count;
    if (*csv->at == '"')
        read_quoted(csv);
    const char *start = csv->at;
    while (!is_at_end_of_cell(csv))
        csv->at++;
    gni_text_append(&csv->cells, start, (size_t)(csv->at - start));
    trim(&csv->cells, first);
    gni_text_append(&csv->cells, "", 1);
}

bool gni_csv_next(gni_csv *csv)
{
    csv->cells.count = csv->offsets.count = 0;
    csv->unclosed = false;
    for (;; csv->at++) {
        if (!GNI_PUSH(csv->offsets, csv->cells.count))
            return false;
        read_cell(csv);
        if (*csv->at != csv->separator)
            break;
    }
    csv->at += *csv->at == '\r';
    csv->at += *csv->at == '\n';
    csv->line++;
    return !csv->cells.failed;
}

const char *gni_csv_cell(const gni_csv *csv, size_t column)
{
    if (column >= csv->offsets.count)
        return "";
    const char *cell = csv->cells.items + csv->offsets.items[column];
    for (size_t size; *cell != '\0' && (size = invisible_at(cell)) > 0;)
        cell += size;
    return cell;
}

void gni_csv_release(gni_csv *csv)
{
    free(csv->cells.items);
    free(csv->offsets.items);
}
