/* Random edits of a document, against the same edits of libxml2's tree, and against reading the saved bytes afresh. */
#include "base/array.h"
#include "base/text.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/gn/document.h>

#include <iconv.h>
#include <libxml/parser.h>
#include <libxml/tree.h>

enum { SEEDS = 120, EDITS = 25, MOST_ELEMENTS = 200 };

typedef struct trial {
    gn_document *document;
    xmlDoc *reference;
    xmlNode *nodes[MOST_ELEMENTS]; /* By the document's numbers. */
    gn_element count;
    unsigned seed;
} trial;

static unsigned below(trial *self, size_t bound)
{
    return (unsigned)rand_r(&self->seed) % (unsigned)bound;
}

static gn_element pick(trial *self)
{
    gn_element element;
    do
        element = 1 + below(self, self->count);
    while (gn_element_tag(self->document, element) == NULL);
    return element;
}

static void number_nodes(trial *self, xmlNode *node)
{
    REQUIRE(self->count + 1 < MOST_ELEMENTS);
    self->nodes[++self->count] = node;
    for (xmlNode *child = xmlFirstElementChild(node); child != NULL; child = xmlNextElementSibling(child))
        number_nodes(self, child);
}

static void add_without_space(gni_text *out, xmlChar *text)
{
    for (const char *at = (const char *)text; at != NULL && *at != '\0'; at++)
        if (strchr(" \t\r\n", *at) == NULL)
            gni_text_append(out, at, 1);
    xmlFree(text);
}

/* All but the space, and the order between text, comments and children, which an edit is free to choose. */
static void outline(gni_text *out, xmlNode *node)
{
    gni_text_printf(out, "<%s", node->name);
    for (xmlAttr *attribute = node->properties; attribute != NULL; attribute = attribute->next) {
        gni_text_printf(out, " %s=", attribute->name);
        add_without_space(out, xmlNodeGetContent((xmlNode *)attribute));
    }
    for (int pass = 0; pass < 3; pass++) {
        gni_text_add(out, "|");
        for (xmlNode *child = node->children; child != NULL; child = child->next) {
            int kind = child->type == XML_ELEMENT_NODE ? 2 : child->type == XML_COMMENT_NODE;
            if (kind == pass && kind == 2)
                outline(out, child);
            else if (kind == pass)
                add_without_space(out, xmlNodeGetContent(child));
        }
    }
    gni_text_add(out, ">");
}

static xmlDoc *read_plainly(const char *bytes, size_t size)
{
    xmlDoc *read = xmlReadMemory(bytes, (int)size, NULL, NULL, XML_PARSE_NONET | XML_PARSE_NOERROR);
    REQUIRE(read != NULL);
    return read;
}

static void set_text(trial *self, gn_element element, const char *text)
{
    char *back;
    REQUIRE(gn_element_set_text(self->document, element, text, NULL) == GN_OK);
    REQUIRE(gn_element_text(self->document, element, &back, NULL) == GN_OK);
    EXPECT_TEXT(back, text);
    free(back);
    for (xmlNode *child = self->nodes[element]->children, *next; child != NULL; child = next) {
        next = child->next;
        if (child->type != XML_ELEMENT_NODE && child->type != XML_COMMENT_NODE) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
        }
    }
    xmlAddChild(self->nodes[element], xmlNewDocText(self->reference, BAD_CAST text));
}

static void put(trial *self, xmlNode *node, gn_element parent, gn_element before)
{
    xmlUnlinkNode(node);
    if (before != GN_NO_ELEMENT)
        xmlAddPrevSibling(self->nodes[before], node);
    else
        xmlAddChild(self->nodes[parent], node);
}

static void insert(trial *self, gn_element parent, gn_element before)
{
    static const char *const pieces[] = {"<a/>", "<a b='&lt;'>\n<!-- c -->\n<d>e\nf</d><g/>\n</a>", " <a></a>\r\n"};
    const char *xml = pieces[below(self, GNI_LENGTH(pieces))];
    gn_element made;
    REQUIRE(gn_element_insert(self->document, parent, before, xml, &made, NULL) == GN_OK);
    EXPECT_EQUAL(made, self->count + 1);
    xmlDoc *piece = read_plainly(xml, strlen(xml));
    number_nodes(self, xmlDocCopyNode(xmlDocGetRootElement(piece), self->reference, 1));
    put(self, self->nodes[made], parent, before);
    xmlFreeDoc(piece);
}

static bool is_inside(const trial *self, gn_element inner, gn_element outer)
{
    const xmlNode *node = self->nodes[inner];
    while (node != NULL && node != self->nodes[outer])
        node = node->parent;
    return node != NULL;
}

static void edit(trial *self)
{
    static const char *const texts[] = {"",
                                        "a < b && \"c\" > 'd'",
                                        " \n",
                                        "]]>",
                                        "x\r\ny\t",
                                        "a]]",
                                        "\n  f(&amp;)\n",
                                        ">",
                                        "\xD0\xB6\xF0\x9F\x99\x82\xC3\xA9"};
    static const char *const names[] = {"id", "char", "name", "new"};
    const char *text = texts[below(self, GNI_LENGTH(texts))], *name = names[below(self, GNI_LENGTH(names))];
    gn_element element = pick(self), parent = pick(self), before = GN_NO_ELEMENT;
    if (parent != 1 && below(self, 2)) {
        before = parent;
        parent = gn_element_parent(self->document, before);
    }
    unsigned kind = below(self, 10);
    if (kind < 2) {
        REQUIRE(gn_element_set_attribute(self->document, element, name, text, NULL) == GN_OK);
        EXPECT_TEXT(gn_element_attribute(self->document, element, name), text);
        xmlSetProp(self->nodes[element], BAD_CAST name, BAD_CAST text);
    } else if (kind < 3) {
        REQUIRE(gn_element_set_attribute(self->document, element, name, NULL, NULL) == GN_OK);
        xmlUnsetProp(self->nodes[element], BAD_CAST name);
    } else if (kind < 5) {
        set_text(self, element, text);
    } else if (kind < 7) {
        insert(self, parent, before);
    } else if (kind < 9) {
        bool possible = !is_inside(self, parent, element);
        EXPECT_EQUAL(gn_element_move(self->document, element, parent, before, NULL) == GN_OK, possible);
        if (possible && element != before)
            put(self, self->nodes[element], parent, before);
    } else if (gn_element_remove(self->document, element, NULL) == GN_OK) {
        xmlUnlinkNode(self->nodes[element]);
        xmlFreeNode(self->nodes[element]);
    }
}

/* The caller frees it. */
static char *all_answers(gn_document *document)
{
    gni_text out = {0};
    for (gn_element at = 0; (at = gn_document_find(document, GN_NO_ELEMENT, at, NULL, NULL)) != GN_NO_ELEMENT;) {
        char *text;
        REQUIRE(gn_element_text(document, at, &text, NULL) == GN_OK);
        gni_text_printf(&out, "\n%d <%s> '%s'", gn_element_line(document, at), gn_element_tag(document, at), text);
        free(text);
        const char *name;
        for (size_t i = 0; (name = gn_element_attribute_name(document, at, i)) != NULL; i++)
            gni_text_printf(&out, " %s='%s'", name, gn_element_attribute(document, at, name));
    }
    return out.items;
}

static void compare(const trial *self)
{
    char *bytes;
    size_t size;
    gn_document *again;
    REQUIRE(gn_document_bytes(self->document, &bytes, &size, NULL) == GN_OK);
    REQUIRE(gn_document_parse(bytes, size, NULL, &again, NULL) == GN_OK);
    char *answers = all_answers(self->document), *fresh_answers = all_answers(again);
    EXPECT_TEXT(answers, fresh_answers);

    xmlDoc *saved = read_plainly(bytes, size);
    gni_text actual = {0}, expected = {0};
    outline(&actual, xmlDocGetRootElement(saved));
    outline(&expected, xmlDocGetRootElement(self->reference));
    EXPECT_TEXT(actual.items, expected.items);
    xmlFreeDoc(saved);
    gn_document_destroy(again);
    free(actual.items);
    free(expected.items);
    free(answers);
    free(fresh_answers);
    free(bytes);
}

/* The sample in one of six forms. */
static size_t make_file(unsigned form, char *bytes, size_t room)
{
    static const char *const encodings[] = {"UTF-8", "UTF-16", "ISO-8859-1"};
    const char *encoding = encodings[form % 3];
    gni_text text = {0};
    gni_text_printf(&text, "<?xml version='1.0' encoding='%s'?>", encoding);
    for (const char *at = strchr(read_whole_file(SOURCE_DIR "/tests/data/fuzz/typed.xml"), '\n'); *at != '\0'; at++) {
        gni_text_add(&text, *at == '\n' && form % 2 == 1 ? "\r" : "");
        gni_text_append(&text, at, 1);
    }
    iconv_t converter = iconv_open(encoding, "UTF-8");
    char *in = text.items, *out = bytes;
    REQUIRE(iconv(converter, &in, &text.count, &out, &room) == 0);
    iconv_close(converter);
    free(text.items);
    return (size_t)(out - bytes);
}

static void random_edits_do_what_they_do_to_a_plain_tree(void)
{
    for (unsigned seed = 0; seed < SEEDS && CU_get_number_of_failures() == 0; seed++) {
        char bytes[8192];
        size_t size = make_file(seed, bytes, sizeof bytes);
        trial self = {.reference = read_plainly(bytes, size), .seed = seed};
        REQUIRE(gn_document_parse(bytes, size, NULL, &self.document, NULL) == GN_OK);
        number_nodes(&self, xmlDocGetRootElement(self.reference));
        for (int i = 0; i < EDITS && CU_get_number_of_failures() == 0; i++) {
            edit(&self);
            compare(&self);
        }
        gn_document_destroy(self.document);
        xmlFreeDoc(self.reference);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(random_edits_do_what_they_do_to_a_plain_tree));
}
