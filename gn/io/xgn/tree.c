#include "gn/io/xgn/tree.h"

#include "gn/io/xml/parser.h"

#include <stdlib.h>

typedef struct open_element {
    xgn_node **tail;
    xgn_element context; /* Itself, or for a <repeat> the element around it. */
    gn_element written;
} open_element;

typedef struct growing_tree {
    const char *file;
    const gn_element *elements;
    gni_problems *problems;
    xml_prologue prologue;
    xgn_tree tree;
    open_element open[XML_MAX_DEPTH + 1], *innermost;
    size_t skipping; /* The depth within an element that is left out. */
    const char *uri; /* The root's namespace. */
    gni_text script;
} growing_tree;

static xgn_node *append_node(growing_tree *self, xgn_element element, int line, size_t attribute_count)
{
    xgn_node *node = gni_arena_alloc(&self->tree.arena, 1, sizeof *node + attribute_count * sizeof(xgn_attribute));
    if (node == NULL)
        return NULL;
    node->element = (uint8_t)element;
    node->line = line;
    node->written = self->innermost->written;
    *self->innermost->tail = node;
    self->innermost->tail = &node->next;
    return node;
}

static void on_text(void *user, xml_span text, int line)
{
    growing_tree *self = user;
    xgn_element context = self->innermost->context;
    const char *start = text.at + strspn(text.at, XML_SPACE);
    if (self->skipping > 0 || (start == text.end && context != XGN_CHAR))
        return;
    if (!gni_xgn_takes_text(context)) {
        int length = (int)strcspn(start, "\r\n");
        gni_report(self->problems, GN_ERROR, (gn_origin){self->file, line + xml_count_lines(text.at, start)},
                   "<%s> holds no text, but here is '%.*s'", gni_xgn_element_name(context), length < 40 ? length : 40,
                   start);
        return;
    }
    xgn_node *node = append_node(self, XGN_TEXT, line, 0);
    if (node != NULL)
        node->text = gni_arena_substring(&self->tree.arena, text.at, xml_size(text));
}

/* XML turns an attribute's line ends into spaces. A script needs them: for its line numbers, and to end a comment. */
static const char *copy_value(growing_tree *self, xgn_name name, const xml_attribute *given)
{
    if (given->typed.at == NULL || !gni_xgn_is_script(name))
        return gni_arena_substring(&self->tree.arena, given->value.at, xml_size(given->value));
    self->script.count = 0;
    gni_xml_decode(&self->script, given->typed, &self->prologue.entities, false);
    return gni_arena_string(&self->tree.arena, gni_text_string(&self->script));
}

static bool is_gn_ide(const char *uri)
{
    return uri != NULL && strcmp(uri, XGN_GN_IDE_NAMESPACE) == 0;
}

static void read_attributes(growing_tree *self, xgn_node *node, const xml_tag *tag)
{
    for (size_t i = 0; i < tag->attribute_count; i++) {
        const xml_attribute *given = &tag->attributes[i];
        if (given->prefix != NULL && !is_gn_ide(given->uri))
            continue;
        xgn_name name = gni_xgn_find_attribute(node->element, given->name);
        if (name == AT_NONE)
            name = gni_xgn_refuse_attribute(self->problems, (gn_origin){self->file, given->line}, node->element,
                                            given->name);
        if (name != AT_NONE && gni_xgn_attribute(node, name) == NULL)
            node->attributes[node->attribute_count++] =
                (xgn_attribute){copy_value(self, name, given), given->line, name};
    }
}

static bool is_foreign(const growing_tree *self, const char *uri)
{
    return uri != NULL && (self->uri == NULL || strcmp(uri, self->uri) != 0) && !is_gn_ide(uri);
}

static xgn_element identify(growing_tree *self, const xml_tag *tag)
{
    xgn_element context = self->innermost->context;
    gn_origin origin = {self->file, tag->line};
    if (context == XGN_DOCUMENT)
        self->uri = tag->uri;
    xgn_element element = gni_xgn_find_child(context, tag->name);
    if (element == XGN_NO_ELEMENT && !is_foreign(self, tag->uri))
        element = gni_xgn_refuse_child(self->problems, origin, context, tag->name);
    if (element == XGN_GN && self->tree.net != NULL) {
        gni_report(self->problems, GN_ERROR, origin, "a second <gn>: a file holds one net");
        return XGN_NO_ELEMENT;
    }
    return element;
}

static bool on_start(void *user, const xml_tag *tag)
{
    growing_tree *self = user;
    xgn_element element = self->skipping == 0 ? identify(self, tag) : XGN_NO_ELEMENT;
    if (element == XGN_NO_ELEMENT) {
        self->skipping++;
        return true;
    }
    xgn_node *node = append_node(self, element, tag->line, tag->attribute_count);
    if (node == NULL)
        return false;
    if (tag->number > 0)
        node->written = self->elements != NULL ? self->elements[tag->number - 1] : tag->number;
    xgn_element context = element == XGN_REPEAT ? self->innermost->context : element;
    *++self->innermost = (open_element){&node->children, context, node->written};
    read_attributes(self, node, tag);
    if (element == XGN_GN) {
        self->tree.net = node;
        self->tree.in_gn_ide_namespace = is_gn_ide(tag->uri);
    }
    return true;
}

static void on_end(void *user)
{
    growing_tree *self = user;
    if (self->skipping > 0)
        self->skipping--;
    else
        self->innermost--;
}

xgn_tree gni_xgn_parse(const char *xml, size_t size, const char *file, const gn_element *elements,
                       gni_problems *problems)
{
    size_t earlier_errors = problems->errors;
    xgn_node *root = NULL;
    growing_tree self = {.file = file, .elements = elements, .problems = problems, .open = {{.tail = &root}}};
    self.innermost = self.open;
    bool well_formed =
        gni_xml_parse(xml, size, file, (xml_listener){on_start, on_end, on_text, &self}, &self.prologue, problems);

    bool out_of_memory = self.script.failed || self.tree.arena.failed;
    if (out_of_memory)
        gni_report_no_memory(problems);
    if (out_of_memory || !well_formed)
        self.tree.net = NULL;
    if (self.tree.net == NULL && problems->errors == earlier_errors)
        gni_report(problems, GN_ERROR, (gn_origin){file, 1}, "there is no <gn>");
    gni_xml_release_entities(&self.prologue.entities);
    free(self.script.items);
    return self.tree;
}
