/* Writing a layout into a model's document. A part that has an element to itself gets its coordinates there, where
 * other tools read them. One that shares its element, in a repeat, a range or a component, gets a line in <layout>. */
#include "report/draw/figure.h"

#include "base/error.h"
#include "base/map.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The kinds of line in <layout>. */
typedef enum subject { PLACE, TRANSITION, ARC_FROM, ARC_TO, SUBJECTS } subject;

static const struct {
    const char *own_tag, *line, *attribute;
} spellings[SUBJECTS] = {
    [PLACE] = {"place", "<position/>", "place"},
    [TRANSITION] = {"transition", "<position/>", "transition"},
    [ARC_FROM] = {"input", "<route/>", "from"},
    [ARC_TO] = {"output", "<route/>", "to"},
};

typedef struct scribe {
    gn_document *document;
    bool replaces; /* What the model gives. */
    gn_element layout;
    gni_map lines[SUBJECTS]; /* Those that it had before, by id. */
    gn_status status;        /* After a failure, nothing more is done. */
    gn_error *error;
} scribe;

static bool has_tag(const scribe *self, gn_element element, const char *tag)
{
    const char *own = gn_element_tag(self->document, element);
    return own != NULL && strcmp(own, tag) == 0;
}

static void set(scribe *self, gn_element element, const char *name, const char *value)
{
    if (self->status == GN_OK)
        self->status = gn_element_set_attribute(self->document, element, name, value, self->error);
}

static gn_element insert(scribe *self, gn_element parent, const char *xml)
{
    gn_element made = GN_NO_ELEMENT;
    if (self->status == GN_OK)
        self->status = gn_element_insert(self->document, parent, GN_NO_ELEMENT, xml, &made, self->error);
    return made;
}

static void discard(scribe *self, gn_element element)
{
    if (self->status == GN_OK && gn_element_tag(self->document, element) != NULL)
        self->status = gn_element_remove(self->document, element, self->error);
}

static void index_lines(scribe *self, gn_element net)
{
    const gn_document *document = self->document;
    for (gn_element child = gn_element_first_child(document, net); child; child = gn_element_next(document, child))
        self->layout = has_tag(self, child, "layout") ? child : self->layout;
    for (gn_element line = gn_element_first_child(document, self->layout); line;
         line = gn_element_next(document, line)) {
        for (subject kind = 0; kind < SUBJECTS && !has_tag(self, line, "repeat"); kind++) {
            const char *id = gn_element_attribute(document, line, spellings[kind].attribute);
            if (id != NULL && !gni_map_set(&self->lines[kind], id, strlen(id), line))
                self->status = gni_fail_memory(self->error);
        }
    }
}

static gn_element old_line(const scribe *self, subject kind, const char *id)
{
    uint32_t line = gni_map_find(&self->lines[kind], id, strlen(id));
    return line != GNI_NOT_FOUND ? line : GN_NO_ELEMENT;
}

static gn_element line_for(scribe *self, const gn_net *net, subject kind, const char *id)
{
    gn_element line = old_line(self, kind, id);
    if (line != GN_NO_ELEMENT)
        return line;
    if (self->layout == GN_NO_ELEMENT)
        self->layout = insert(self, gn_net_describe(net)->element, "<layout/>");
    line = insert(self, self->layout, spellings[kind].line);
    set(self, line, spellings[kind].attribute, id);
    return line;
}

static bool is_its_own(const scribe *self, subject kind, gn_element element)
{
    if (!has_tag(self, element, spellings[kind].own_tag) ||
        gn_element_attribute(self->document, element, "ids") != NULL)
        return false;
    while (element != GN_NO_ELEMENT && !has_tag(self, element, "repeat"))
        element = gn_element_parent(self->document, element);
    return element == GN_NO_ELEMENT;
}

typedef struct coordinate {
    const char *name;
    double given, drawn;
} coordinate;

static void write_part(scribe *self, const gn_net *net, subject kind, const char *id, gn_element element,
                       const coordinate *coordinates, size_t count)
{
    gn_element target = is_its_own(self, kind, element) ? element : GN_NO_ELEMENT;
    for (const coordinate *one = coordinates; one < coordinates + count; one++) {
        if (!isnan(one->given) && !self->replaces)
            continue;
        /* What a shared element says would count before the lines of its parts. */
        if (self->replaces && target != element && has_tag(self, element, spellings[kind].own_tag))
            set(self, element, one->name, NULL);
        target = target != GN_NO_ELEMENT ? target : line_for(self, net, kind, id);
        set(self, target, one->name, gni_format_number(one->drawn).text);
    }
}

static void write_points(scribe *self, const gn_net *net, subject kind, const gn_port *port, gni_stroke stroke)
{
    bool is_own = is_its_own(self, kind, port->element);
    gni_text text = {0};
    for (size_t i = 0; i < stroke.count; i++) {
        gni_text_add(&text, is_own ? (i == 0 ? "<arc><point positionX=\"" : "<point positionX=\"") : i > 0 ? "  " : "");
        gni_text_add_number(&text, stroke.points[i].x);
        gni_text_add(&text, is_own ? "\" positionY=\"" : " ");
        gni_text_add_number(&text, stroke.points[i].y);
        gni_text_add(&text, is_own ? (i + 1 == stroke.count ? "\"/></arc>" : "\"/>") : "");
    }
    gn_element line = is_own ? GN_NO_ELEMENT : line_for(self, net, kind, port->place);
    if (text.failed)
        self->status = gni_fail_memory(self->error);
    else if (is_own)
        insert(self, port->element, text.items);
    else if (self->status == GN_OK)
        self->status = gn_element_set_text(self->document, line, text.items, self->error);
    free(text.items);
}

/* A straight arc needs no points. */
static void write_arcs(scribe *self, const gni_figure *figure, subject kind, const gn_port *ports, size_t count)
{
    for (const gn_port *port = ports; port < ports + count; port++) {
        const gni_circle *circle = &figure->circles[gn_net_find_place(figure->net, port->place)];
        gni_stroke stroke = kind == ARC_FROM ? circle->out : circle->in;
        if (stroke.is_given)
            continue;
        bool is_own = is_its_own(self, kind, port->element);
        if (has_tag(self, port->element, spellings[kind].own_tag) && (is_own || self->replaces))
            discard(self, gn_document_find(self->document, port->element, GN_NO_ELEMENT, "arc", NULL));
        if (is_own || stroke.count <= 2)
            discard(self, old_line(self, kind, port->place));
        if (stroke.count > 2)
            write_points(self, figure->net, kind, port, stroke);
    }
}

static void write_figure(scribe *self, const gni_figure *figure)
{
    const gn_net *net = figure->net;
    index_lines(self, gn_net_describe(net)->element);
    for (gn_index i = 0; i < figure->circle_count; i++) {
        const gn_place_spec *spec = gn_net_place(net, i);
        gn_point at = figure->circles[i].at;
        coordinate coordinates[] = {{"positionX", spec->position.x, at.x}, {"positionY", spec->position.y, at.y}};
        write_part(self, net, PLACE, spec->id, spec->element, coordinates, GNI_LENGTH(coordinates));
    }
    for (gn_index i = 0; i < figure->bar_count; i++) {
        const gn_transition_spec *spec = gn_net_transition(net, i);
        const gni_bar *bar = &figure->bars[i];
        double top = self->replaces || isnan(spec->position.y) ? bar->top : spec->position.y;
        coordinate coordinates[] = {{"positionX", spec->position.x, bar->x},
                                    {"positionY", spec->position.y, top},
                                    {"sizeY", spec->size.y, bar->bottom - top}};
        write_part(self, net, TRANSITION, spec->id, spec->element, coordinates, GNI_LENGTH(coordinates));
    }
    for (gn_index i = 0; i < figure->bar_count; i++) {
        const gn_transition_spec *spec = gn_net_transition(net, i);
        write_arcs(self, figure, ARC_FROM, spec->inputs, spec->input_count);
        write_arcs(self, figure, ARC_TO, spec->outputs, spec->output_count);
    }
}

gn_status gn_document_write_layout(gn_document *document, const gn_net *net, const gn_draw_options *options,
                                   gn_error *error)
{
    gn_draw_options chosen = options != NULL ? *options : (gn_draw_options){0};
    scribe self = {document, .replaces = chosen.layout == GN_LAYOUT_FRESH, .error = error};
    if (!has_tag(&self, gn_net_describe(net)->element, "gn"))
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_document_write_layout: the net was not built from this document");
    gni_figure figure;
    self.status = gni_figure_plan(&figure, net, &chosen, error);
    if (self.status == GN_OK)
        write_figure(&self, &figure);
    gni_figure_release(&figure);
    for (subject kind = 0; kind < SUBJECTS; kind++)
        gni_map_release(&self.lines[kind]);
    return self.status;
}
