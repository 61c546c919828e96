/* A model file in XGN as it was written, with its comments, repeats, formulas and layout. It can be queried, edited,
 * built into a net and saved. What is not edited is saved byte for byte.
 *
 * Elements are numbered from 1 in the order of the file as it was read, and new ones follow. An element keeps its
 * number through every edit, and the number of a removed one is not used again. All text is UTF-8, whatever the file's
 * encoding, and is plain: `a < b`, not `a &lt; b`. One thread at a time may use a document.
 *
 * An edit that is refused changes nothing. If memory runs out in the middle of one, the document can no longer be
 * edited, built or saved. */
#ifndef GNET_GN_DOCUMENT_H
#define GNET_GN_DOCUMENT_H

#include <gnet/gn/io.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gn_document gn_document;

/** The file must be well-formed XML, but need not be a correct model. The caller owns `*out`, which is NULL on
 *  failure. */
gn_status gn_document_load(const char *path, gn_document **out, gn_error *error);
/** Likewise from memory. `name` stands for the file in messages, and imports are sought beside it. */
gn_status gn_document_parse(const char *bytes, size_t size, const char *name, gn_document **out, gn_error *error);
void gn_document_destroy(gn_document *document);
/** Its path, or the name that it was given. */
const char *gn_document_name(const gn_document *document);

/** The file's content, in its own encoding, with a terminator that `*size` does not count. The caller frees `*out`. */
gn_status gn_document_bytes(const gn_document *document, char **out, size_t *size, gn_error *error);
/** Writes that, whole or not at all. It replaces no file but a model, nor its own file if that has changed since it
 *  was read or last saved. */
gn_status gn_document_save(gn_document *document, const char *path, gn_error *error);
/** The same, but such changes are lost. */
gn_status gn_document_overwrite(gn_document *document, const char *path, gn_error *error);
/** Gives the net, and reports the problems, that loading the saved file would. Each part's `element` is one of this
 *  document's. The net does not depend on the document afterwards. */
gn_status gn_document_build(const gn_document *document, const gn_load_options *options, gn_net **out, gn_error *error);

/* Queries give GN_NO_ELEMENT, NULL or 0 if there is no answer, or no such element. Their text lasts as long as the
 * document. */

gn_element gn_document_root(const gn_document *document);
/** The first element inside `within` that follows `after` and has that tag, and that `id` or else that `name`. Any of
 *  the four may be left out, as GN_NO_ELEMENT or NULL. Takes time in proportion to the elements that it passes. */
gn_element gn_document_find(const gn_document *document, gn_element within, gn_element after, const char *tag,
                            const char *id);
gn_element gn_element_parent(const gn_document *document, gn_element element);
gn_element gn_element_first_child(const gn_document *document, gn_element element);
gn_element gn_element_next(const gn_document *document, gn_element element);
/** Without the prefix of the root's namespace, if it has one. */
const char *gn_element_tag(const gn_document *document, gn_element element);
/** The line on which it starts now. The first call after an edit counts all lines again. */
int gn_element_line(gn_document *document, gn_element element);
const char *gn_element_attribute(const gn_document *document, gn_element element, const char *name);
/** In the order in which they are written. */
const char *gn_element_attribute_name(const gn_document *document, gn_element element, size_t index);
/** The text that stands directly in it, without the space that only lays out its children. The caller frees `*out`. */
gn_status gn_element_text(const gn_document *document, gn_element element, char **out, gn_error *error);
/** The element and all that it holds, as they are written. The caller frees `*out`. */
gn_status gn_element_xml(const gn_document *document, gn_element element, char **out, gn_error *error);

/* An edit takes time in proportion to what it touches. None removes a comment, except with an element that holds it. */

/** A NULL value removes the attribute. */
gn_status gn_element_set_attribute(gn_document *document, gn_element element, const char *name, const char *value,
                                   gn_error *error);
gn_status gn_element_set_text(gn_document *document, gn_element element, const char *text, gn_error *error);
/** Adds one element, written as XML, to `parent`: ahead of its child `before`, or last if that is GN_NO_ELEMENT. It is
 *  given the file's indentation and line ends. `out` may be NULL. */
gn_status gn_element_insert(gn_document *document, gn_element parent, gn_element before, const char *xml,
                            gn_element *out, gn_error *error);
gn_status gn_element_move(gn_document *document, gn_element element, gn_element parent, gn_element before,
                          gn_error *error);
gn_status gn_element_remove(gn_document *document, gn_element element, gn_error *error);

/** Changes the value that the file gives a parameter. */
gn_status gn_document_set_param(gn_document *document, const char *name, const char *value, gn_error *error);
/** Makes `path` its name, and rewrites the paths of its imports and declared sub-nets to lead from there to the same
 *  files. It writes nothing. */
gn_status gn_document_relocate(gn_document *document, const char *path, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
