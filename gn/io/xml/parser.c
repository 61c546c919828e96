#include "gn/io/xml/parser.h"

#include "base/file_kind.h"

#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/chvalid.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ENTITY_BYTES = 16 << 20, ENTITY_USE_BYTES = 64 };

typedef struct parser {
    xmlParserCtxt *xml;
    const char *file;
    xml_listener listener;
    xml_prologue *prologue;
    gni_problems *problems;
    GNI_ARRAY(xml_attribute) attributes;
    gni_text text; /* Since the last tag, which ended on `text_line`. */
    int text_line, depth;
    uint32_t tags;
    size_t entity_bytes;
    bool stopped;
} parser;

#if LIBXML_VERSION >= 21200
typedef const xmlError xml_error;
#else
typedef xmlError xml_error;
#endif

/* Newer versions have calls in place of these fields. */
#if LIBXML_VERSION < 21400
#define xmlCtxtGetPrivate(context) (((xmlParserCtxt *)(context))->_private)
#define xmlCtxtSetPrivate(context, user) ((context)->_private = (user))
#define xmlCtxtSetSaxHandler(context, handler) (*(context)->sax = *(handler))
#endif

static gn_origin here(const parser *p)
{
    gn_origin origin = {.file = p->file};
#if LIBXML_VERSION >= 21400
    xmlCtxtGetInputPosition(p->xml, 0, NULL, &origin.line, NULL, NULL);
#else
    origin.line = p->xml->inputNr > 0 ? p->xml->inputTab[0]->line : 0;
#endif
    return origin;
}

/* An entity's content may be read by a libxml2 context of its own. */
static parser *parser_of(void *context)
{
    return xmlCtxtGetPrivate(context);
}

static void stop(void *context)
{
    parser_of(context)->stopped = true;
    xmlStopParser(context);
}

static void stop_without_memory(void *context)
{
    gni_report_no_memory(parser_of(context)->problems);
    stop(context);
}

static void on_text(void *context, const xmlChar *text, int length)
{
    gni_text_append(&parser_of(context)->text, (const char *)text, (size_t)length);
}

static void on_comment(void *context, const xmlChar *text)
{
    for (; text != NULL && *text != '\0'; text++)
        if (*text == '\n')
            on_text(context, text, 1);
}

static void end_text(parser *p, int line)
{
    if (p->text.count > 0 && p->listener.text != NULL)
        p->listener.text(p->listener.user, (xml_span){p->text.items, p->text.items + p->text.count}, p->text_line);
    p->text.count = 0;
    p->text_line = line;
}

/* libxml2 knows only the line on which a tag ends, so one that spans lines is read again as it was typed. */
static void find_lines(parser *p, xml_tag *tag)
{
    const char *base = (const char *)p->xml->input->base, *end = (const char *)p->xml->input->cur;
    const char *at = memrchr(base, '<', (size_t)(end - base));
    if (at == NULL || memchr(at, '\n', (size_t)(end - at)) == NULL)
        return;
    int line = tag->line -= xml_count_lines(at, end);
    at += strcspn(at, XML_SPACE);
    xml_typed_attribute typed;
    for (size_t i = 0; i < tag->attribute_count && gni_xml_next_attribute(&at, &typed);) {
        line += xml_count_lines(typed.space.at, typed.value.at);
        int inner_lines = xml_count_lines(typed.value.at, typed.value.end);
        bool is_namespace = xml_starts_with(typed.name.at, "xmlns") && strchr(XML_SPACE ":=", typed.name.at[5]) != NULL;
        if (!is_namespace) {
            p->attributes.items[i].line = line;
            p->attributes.items[i++].typed = inner_lines > 0 ? typed.value : (xml_span){0};
        }
        line += inner_lines;
    }
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri, int namespace_count,
                     const xmlChar **namespaces, int attribute_count, int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    parser *p = parser_of(context);
    if (++p->depth > XML_MAX_DEPTH && !p->stopped) {
        gni_report_failure(p->problems, GN_ERR_LIMIT, here(p), "elements nest deeper than the limit of %d",
                           XML_MAX_DEPTH);
        stop(context);
    }
    if (p->stopped || p->listener.start == NULL)
        return;
    if (!GNI_RESERVE(p->attributes, (size_t)attribute_count)) {
        stop_without_memory(context);
        return;
    }
    xml_tag tag = {(const char *)name,  (const char *)uri,      here(p).line, 0,
                   p->attributes.items, (size_t)attribute_count};
    end_text(p, tag.line);
    const char **given = (const char **)attributes;
    for (size_t i = 0; i < tag.attribute_count; i++, given += 5)
        p->attributes.items[i] = (xml_attribute){given[0], given[1], given[2], {given[3], given[4]}, .line = tag.line};
    if (context == p->xml && p->xml->inputNr == 1) {
        tag.number = ++p->tags;
        find_lines(p, &tag);
    }
    if (!p->listener.start(p->listener.user, &tag))
        stop_without_memory(context);
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    parser *p = parser_of(context);
    p->depth--;
    if (p->stopped)
        return;
    end_text(p, here(p).line);
    if (p->listener.end != NULL)
        p->listener.end(p->listener.user);
}

static void on_entity_declared(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                               const xmlChar *system_id, xmlChar *content)
{
    parser *p = parser_of(context);
    if (type != XML_INTERNAL_GENERAL_ENTITY) {
        gni_report(p->problems, GN_ERROR, here(p),
                   "entity '%.200s' is external or a parameter entity, which are never read; use <import> or <param>",
                   name);
        stop(context);
    } else if (gni_xml_declare_entity(&p->prologue->entities, (const char *)name,
                                      content != NULL ? (const char *)content : "")) {
        xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
    } else {
        stop_without_memory(context);
    }
}

static xmlEntity *on_entity_used(void *context, const xmlChar *name)
{
    parser *p = parser_of(context);
    xmlEntity *entity = xmlSAX2GetEntity(context, name);
    p->entity_bytes += entity != NULL ? (size_t)entity->length + ENTITY_USE_BYTES : 0;
    if (p->entity_bytes <= MAX_ENTITY_BYTES)
        return entity;
    if (!p->stopped)
        gni_report_failure(p->problems, GN_ERR_LIMIT, here(p), "entities expand past the limit of %d MiB",
                           MAX_ENTITY_BYTES >> 20);
    stop(context);
    return NULL;
}

static const char *advice_for(int code)
{
    switch (code) {
    case XML_ERR_LT_IN_ATTRIBUTE:
        return "; write &lt; for <";
    case XML_ERR_NAME_REQUIRED:
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
        return "; write &lt; for < and &amp; for &, or put code in <![CDATA[ ... ]]>";
    case XML_ERR_DOCUMENT_EMPTY:
        return "; a model is XGN, which starts with '<', or OnlineGN's JSON in UTF-8, which starts with '{'";
    case XML_ERR_INVALID_ENCODING:
    case XML_I18N_CONV_FAILED:
        return "; the file must be saved as UTF-8, or in the encoding that its first line names";
    case XML_ERR_ENTITY_LOOP:
        return ", or entities that expand far past the size of the file";
    default:
        return "";
    }
}

/* Only the first is reported, since the others follow from it. Names are matched without their namespaces. */
static void on_error(void *user, xml_error *error)
{
    parser *p = user;
    if (p->stopped || error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE)
        return;
    p->stopped = true;
    const char *message = error->message != NULL ? error->message : "";
    /* Without memory it may drop an entity unannounced, and then miss it. */
    if (error->code == XML_ERR_NO_MEMORY || errno == ENOMEM)
        gni_report_no_memory(p->problems);
    else
        gni_report(p->problems, GN_ERROR, here(p), "malformed XML: %.*s%s", (int)strcspn(message, "\n"), message,
                   advice_for(strstr(message, "UTF-8") != NULL ? XML_ERR_INVALID_ENCODING : error->code));
}

static xmlDoc *read_hearing_errors(parser *p, const char *bytes, size_t size, int options)
{
#if LIBXML_VERSION >= 21300
    xmlCtxtSetErrorHandler(p->xml, on_error, p);
    return xmlCtxtReadMemory(p->xml, bytes, (int)size, NULL, NULL, options);
#else
    /* Only the thread's handler hears of errors in the encoding. */
    xmlStructuredErrorFunc their_handler = xmlStructuredError;
    void *their_user = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(p, on_error);
    xmlDoc *read = xmlCtxtReadMemory(p->xml, bytes, (int)size, NULL, NULL, options);
    xmlSetStructuredErrorFunc(their_user, their_handler);
    return read;
#endif
}

/* What a file's first bytes show counts before what it declares, since editors that save it anew change only those. */
static const char *evident_encoding(const char *bytes, size_t size)
{
    if (size < 4)
        return NULL;
    xmlCharEncoding found = xmlDetectCharEncoding((const unsigned char *)bytes, 4);
    return found == XML_CHAR_ENCODING_UTF16LE            ? "UTF-16LE"
           : found == XML_CHAR_ENCODING_UTF16BE          ? "UTF-16BE"
           : xml_starts_with(bytes, XML_BYTE_ORDER_MARK) ? "UTF-8"
                                                         : NULL;
}

static void run_libxml2(parser *p, const char *bytes, size_t size)
{
    static const xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startDocument = xmlSAX2StartDocument, /* These three keep the entities and the encoding's name. */
        .internalSubset = xmlSAX2InternalSubset,
        .endDocument = xmlSAX2EndDocument,
        .entityDecl = on_entity_declared,
        .getEntity = on_entity_used,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .comment = on_comment,
    };
    xmlCtxtSetSaxHandler(p->xml, &handler);
    xmlCtxtSetPrivate(p->xml, p);

    const char *encoding = evident_encoding(bytes, size);
    errno = 0;
    xmlDoc *read = read_hearing_errors(
        p, bytes, size, XML_PARSE_NONET | XML_PARSE_NOENT | (encoding != NULL ? XML_PARSE_IGNORE_ENC : 0));
    if (encoding == NULL)
        encoding = read != NULL && read->encoding != NULL ? (const char *)read->encoding : "UTF-8";
    snprintf(p->prologue->encoding, sizeof p->prologue->encoding, "%s", encoding);
    p->text.failed |= read == NULL && !p->stopped; /* It gives up without a word only for want of memory. */
    xmlFreeDoc(read);
}

static bool may_be_xml(const char *bytes, size_t size, const char *file, gni_problems *problems)
{
    gn_error error;
    if (size == 0)
        gni_report(problems, GN_ERROR, (gn_origin){file, 1}, "the file is empty");
    else if (evident_encoding(bytes, size) == NULL && gni_require_text(NULL, bytes, size, &error) != GN_OK)
        gni_report(problems, GN_ERROR, (gn_origin){.file = file}, "%s", error.message);
    else
        return true;
    return false;
}

bool gni_xml_parse(const char *bytes, size_t size, const char *file, xml_listener listener, xml_prologue *prologue,
                   gni_problems *problems)
{
    if (!may_be_xml(bytes, size, file, problems))
        return false;
    xmlInitParser();
    parser p = {
        .xml = xmlNewParserCtxt(), .file = file, .listener = listener, .prologue = prologue, .problems = problems};
    if (p.xml != NULL)
        run_libxml2(&p, bytes, size);
    bool out_of_memory = p.xml == NULL || p.text.failed;
    if (out_of_memory)
        gni_report_no_memory(problems);
    xmlFreeParserCtxt(p.xml);
    free(p.attributes.items);
    free(p.text.items);
    return !out_of_memory && !p.stopped;
}

bool gni_xml_can_hold(const char *text)
{
    static const int least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0';) {
        int length = *at < 0x80 ? 1 : (int)strnlen((const char *)at, 4);
        int character = *at < 0x80 ? *at : *at < 0xC0 ? -1 : xmlGetUTF8Char(at, &length);
        if (!xmlIsCharQ(character) || character < least_of_length[length])
            return false;
        at += length;
    }
    return true;
}

bool gni_xml_is_name(const char *text)
{
    return gni_xml_can_hold(text) && xmlValidateQName((const xmlChar *)text, 0) == 0;
}
