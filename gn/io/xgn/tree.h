/* What an XGN file means, as a tree of known elements: the form of a document from which a net is built. It leaves out
 * how the file was typed, so it takes a fraction of the memory of the form that can be edited. */
#ifndef GN_IO_XGN_TREE_H
#define GN_IO_XGN_TREE_H

#include "gn/io/xgn/grammar.h"
#include "gn/io/xml/syntax.h"

#include <gnet/gn/net.h>

#define XGN_GN_IDE_NAMESPACE "http://www.clbme.bas.bg/GN"

typedef struct xgn_attribute {
    const char *value;
    int line;
    xgn_name name;
} xgn_attribute;

typedef struct xgn_node {
    struct xgn_node *next;
    union {
        struct xgn_node *children;
        const char *text; /* Of an XGN_TEXT: all that stands between two tags. */
    };
    int line;
    gn_element written; /* The element of the document that it is, or that holds it. */
    uint8_t element;
    uint8_t attribute_count;
    bool measured; /* A <repeat> that has been counted against the limits. */
    xgn_attribute attributes[];
} xgn_node;

typedef struct xgn_tree {
    gni_arena arena;
    xgn_node *net; /* The <gn>; NULL if there is none, or the XML is malformed. */
    bool in_gn_ide_namespace;
} xgn_tree;

/** Reports what the grammar does not allow, and leaves it out. `elements` has the number of each of the file's
 *  elements in order, or is NULL if they count up from 1. The caller releases the arena. */
xgn_tree gni_xgn_parse(const char *xml, size_t size, const char *file, const gn_element *elements,
                       gni_problems *problems);

static inline const xgn_attribute *gni_xgn_attribute(const xgn_node *node, xgn_name name)
{
    for (size_t i = 0; i < node->attribute_count; i++)
        if (node->attributes[i].name == name)
            return &node->attributes[i];
    return NULL;
}

#endif
