/* A model's functions: the text of <functions>, and the files that `fundefs` names. */
#include "base/file_kind.h"
#include "base/utf8.h"
#include "gn/io/files.h"
#include "gn/io/xgn/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CODE_FILE_BYTES = 64 << 20 };

static void add_code(xgn_reader *reader, const char *text, gn_origin origin)
{
    gn_code code = {gni_arena_string(&reader->lasting, text), origin};
    xgn_allocated(reader, code.text != NULL && GNI_PUSH(reader->code, code));
}

/* Whether the set lacked the text, which it now has. */
static bool is_new(xgn_reader *reader, gni_map *set, const char *text)
{
    size_t length = strlen(text);
    if (gni_map_find(set, text, length) != GNI_NOT_FOUND)
        return false;
    const char *key = gni_arena_string(&reader->lasting, text);
    return xgn_allocated(reader, key != NULL && gni_map_set(set, key, length, 0));
}

static void refuse_file(xgn_reader *reader, xgn_value name, gn_status status, const char *why)
{
    gni_report_failure(reader->problems, status, xgn_origin(reader, name.line), "the function file '%.200s' %.700s",
                       name.text, why);
    reader->code_is_missing = true;
}

static void refuse_encoding(xgn_reader *reader, xgn_value name, int line)
{
    char why[80];
    snprintf(why, sizeof why, "is not UTF-8 text at its line %d; save it as UTF-8", line);
    refuse_file(reader, name, GN_ERR_MODEL, why);
}

static void add_file(xgn_reader *reader, xgn_value name, gni_file *file)
{
    size_t size = file->bytes.count;
    if (size > 0)
        gni_end_lines_at_returns(file->bytes.items, file->bytes.items + size);
    const char *bytes = gni_text_string(&file->bytes);
    const char *text = bytes + (xml_starts_with(bytes, XML_BYTE_ORDER_MARK) ? strlen(XML_BYTE_ORDER_MARK) : 0);
    size_t sound = gni_utf8_span(bytes, size);
    gn_error error;
    if (gni_require_text(NULL, bytes, size, &error) != GN_OK)
        refuse_file(reader, name, error.status, error.message);
    else if (sound < size)
        refuse_encoding(reader, name, gni_line_at(bytes, sound));
    else if (text[strspn(text, XML_SPACE)] == '<')
        refuse_file(reader, name, GN_ERR_MODEL, "is XML; it must hold code alone, and cannot import others");
    else if (gni_xgn_charge_text(reader, size, name.line) && is_new(reader, &reader->imported_code, text))
        add_code(reader, text, (gn_origin){gni_arena_string(&reader->lasting, file->path.items), 1});
}

/* A file counts once, under whatever names. */
static void import(xgn_reader *reader, xgn_value name)
{
    if (name.text == NULL || !is_new(reader, &reader->imported_names, name.text))
        return;
    gni_file file = {0};
    gn_error error;
    if (gni_file_seek(&file, &reader->resolver, reader->file, name.text, MAX_CODE_FILE_BYTES, &error) != GN_OK)
        refuse_file(reader, name, error.status, gni_file_failure(&file, &error));
    else if (!file.found)
        refuse_file(reader, name, GN_ERR_FILE, "was not found; it is sought relative to the model");
    else
        add_file(reader, name, &file);
    gni_file_release(&file);
}

static void read_piece(xgn_reader *reader, xgn_node *node, void *context)
{
    (void)context;
    if (node->element == XGN_IMPORT)
        import(reader, gni_xgn_required(reader, node, AT_FUNDEFS));
    else
        add_code(reader, gni_xgn_content(reader, node, "functions").text, xgn_origin(reader, node->line));
}

/* GNTCFL is `;` comments and `(defun ...)` forms, and nothing else. */
static bool is_gntcfl(const xgn_reader *reader)
{
    bool commented = false;
    for (size_t i = 0; i < reader->code.count; i++) {
        const char *at = reader->code.items[i].text;
        for (; *(at += strspn(at, XML_SPACE)) == ';'; at += strcspn(at, "\n"))
            commented = true;
        if (*at != '\0')
            return *at == '(' && strncmp(at + 1 + strspn(at + 1, XML_SPACE), "defun", strlen("defun")) == 0;
    }
    return commented;
}

gn_language gni_xgn_read_code(xgn_reader *reader, const xgn_node *net)
{
    enum { JAVASCRIPT, GNTCFL, JAVA, UNSTATED };

    import(reader, gni_xgn_value(reader, net, AT_FUNDEFS));
    gni_xgn_each_in(reader, net, XGN_FUNCTIONS, read_piece);
    int stated = gni_xgn_choice(reader, net, AT_LANGUAGE, "JavaScript, GNTCFL, Java", UNSTATED);
    gn_origin origin = xgn_origin(reader, net->line);
    if (stated == GNTCFL)
        return GN_GNTCFL;
    if (is_gntcfl(reader)) {
        if (stated != UNSTATED)
            gni_report(reader->problems, GN_NOTE, origin, "the code is GNTCFL, whatever 'language' says");
        return GN_GNTCFL;
    }
    if (stated == JAVA)
        gni_report(reader->problems, GN_WARNING, origin,
                   "Java functions cannot be run; the code is read as JavaScript");
    return GN_JAVASCRIPT;
}
