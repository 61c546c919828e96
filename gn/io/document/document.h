/* A document is a tree in which every byte of the file belongs to one span. Saving joins the spans, and an edit points
 * a few of them at new text. */
#ifndef GN_IO_DOCUMENT_DOCUMENT_H
#define GN_IO_DOCUMENT_DOCUMENT_H

#include "gn/io/xml/parser.h"

#include <gnet/gn/document.h>

typedef struct doc_attribute {
    struct doc_attribute *next;
    const char *name, *value;
    xml_span opening; /* The space before it, its name, and all up to its value, which is typed as: */
    xml_span typed;
} doc_attribute;

/** It is written as `lead`, '<', `tag`, the attributes, `closing`, the children, `tail` and `end_tag`. A lead or a tail
 *  is a *gap*: all the space, text and comments between two tags. */
typedef struct doc_element {
    struct doc_element *parent, *previous, *next, *first, *last;
    const char *tag;
    doc_attribute *attributes;
    xml_span lead, closing, tail, end_tag; /* The last two are empty in <a/>. */
    gn_element number;
    int line;
} doc_element;

struct gn_document {
    gni_arena arena;
    const char *name;
    const char *file_name; /* Where it came from or, after a move, was last saved, */
    uint64_t stamp;        /* and what that held then. */
    gni_text source;       /* As it was read, in UTF-8. */
    xml_prologue prologue;
    doc_element file;                  /* The root's parent, which has only a tail. */
    GNI_ARRAY(doc_element *) elements; /* By number less 1; NULL once removed. */
    const char *line_end;
    xml_span indent; /* Of one level. */
    char quote;
    bool lines_are_counted;
};

/* tree.c */
/** Reads the element that starts at the next tag, and steps over it. NULL without memory. */
doc_element *gni_doc_read_element(gn_document *document, const char **at);
/** Whether an attribute with that name and typed value keeps its line ends, as a script does. */
bool gni_doc_keeps_lines(const char *name, xml_span typed);
/** Adds it to `parent`, ahead of `before` or last, and touches no text. */
void gni_doc_link(doc_element *element, doc_element *parent, doc_element *before);
void gni_doc_unlink(doc_element *element);
/** The next in the order of the file that is inside `within`. */
doc_element *gni_doc_following(const doc_element *element, const doc_element *within);
/** Appends it without its lead. */
void gni_doc_write(gni_text *text, const doc_element *element);
/** Moves the text into the document, and empties it. */
xml_span gni_doc_keep(gn_document *document, gni_text *text);

/* query.c */
/** NULL if there is none. */
doc_element *gni_doc_element(const gn_document *document, gn_element number);
/** The same, for a call that needs one: NULL after filling in `error`, with GN_ERR_ARGUMENT. */
doc_element *gni_doc_require(const gn_document *document, gn_element number, gn_error *error);
/** Whether a gap has more than space and comments. */
bool gni_doc_has_text(xml_span gap);

/* encoding.c */
/** Fills in `source`, once the prologue is known. */
gn_status gni_doc_decode(gn_document *document, const char *bytes, size_t size, gn_error *error);
/** Turns UTF-8 into the document's encoding, in place. */
gn_status gni_doc_encode(const gn_document *document, gni_text *text, gn_error *error);
bool gni_doc_can_encode(gn_document *document, xml_span text);

/* layout.c */
/** Finds the file's line end, indentation and quote. */
void gni_doc_learn_style(gn_document *document);
/** Links an element, with the gaps that make it look like its neighbours. `was` is the indentation that its content
 *  suits, or all NULL. */
void gni_doc_place(gn_document *document, doc_element *element, doc_element *parent, doc_element *before, xml_span was);
/** Unlinks it, with its line if it has one to itself. */
void gni_doc_take_out(gn_document *document, doc_element *element);
/** The space between it and the start of its line; all NULL if something else stands there. */
xml_span gni_doc_indentation(const doc_element *element);
/** Gives <a/> an end tag. */
void gni_doc_open(gn_document *document, doc_element *element);
/** Appends text with the document's line ends. */
void gni_doc_add_lines(const gn_document *document, gni_text *out, xml_span text);

#endif
