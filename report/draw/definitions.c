/* A transition as papers define it: Z = <L', L'', t1, t2, r, M, type>, without the parts that have their defaults, and
 * then its index matrices. A predicate stands there as a W, and is spelt out below. */
#include "report/draw/section.h"

#include "base/array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Larger matrices would not fit on a page, so their cells are listed. The rows are those of r and M together. */
enum { MOST_COLUMNS = 16, MOST_ROWS = 36 };

/* One for all the cells that say the same. */
typedef struct meaning {
    const gn_function *test;
    size_t cell_count, row, column;
    gni_label symbol; /* Its base is NULL until it is first printed. */
} meaning;

typedef struct definition {
    gni_section *section;
    const gn_transition_spec *spec;
    const gni_label *name;
    gni_label r, m;
    gni_map rows, columns; /* By place. */
    gni_map arcs;          /* By cell. */
    gni_map meaning_numbers;
    GNI_ARRAY(meaning) meanings;
    GNI_ARRAY(uint32_t) printed; /* Those that have a symbol, in the order in which they got it. */
} definition;

static void say_places(gni_section *section, const char *before, const gn_port *ports, size_t count)
{
    gni_say(section, before);
    for (size_t i = 0; i < count; i++)
        gni_say_symbol(section, i > 0 ? ",\\allowbreak " : "", gni_place_symbol(section, ports[i].place));
}

static void say_type_word(const definition *self, const char *word, bool opens)
{
    gni_section *section = self->section;
    if (!opens && gn_net_find_place(section->net, word) != GN_NO_INDEX) {
        gni_say_symbol(section, "", gni_place_symbol(section, word));
        return;
    }
    gni_say(section, strcasecmp(word, opens ? "and" : "all") == 0 ? "\\wedge" : "\\vee");
    if (!opens) {
        say_places(section, "(", self->spec->inputs, self->spec->input_count);
        gni_say(section, ")");
    }
}

static void say_type(const definition *self)
{
    static const char spaces[] = " \t\r\n";
    for (const char *at = self->spec->type; *(at += strspn(at, spaces)) != '\0';) {
        size_t length = strcspn(at, "(),");
        if (length == 0) {
            gni_say(self->section, *at == ',' ? ",\\allowbreak " : *at == '(' ? "(" : ")");
            at++;
            continue;
        }
        const char *next = at + length;
        while (strchr(spaces, at[length - 1]) != NULL)
            length--;
        const char *word = gni_arena_substring(&self->section->arena, at, length);
        if (word != NULL)
            say_type_word(self, word, *next == '(');
        at = next;
    }
}

static void say_tuple(const definition *self)
{
    gni_section *section = self->section;
    const gn_transition_spec *spec = self->spec;
    gni_say_symbol(section, "{\\centering $", self->name);
    say_places(section, " = \\langle \\{", spec->inputs, spec->input_count);
    say_places(section, "\\},\\allowbreak \\{", spec->outputs, spec->output_count);
    gni_say(section, "\\}");
    if (spec->start_time != 0 || !isinf(spec->life_time)) {
        gni_say_bound(section, ", ", spec->start_time);
        gni_say_bound(section, ", ", spec->life_time);
    }
    gni_say_symbol(section, ", ", &self->r);
    if (spec->capacities != NULL)
        gni_say_symbol(section, ", ", &self->m);
    if (spec->type != NULL && spec->type[0] != '\0') {
        gni_say(section, ",\\allowbreak ");
        say_type(self);
    }
    gni_say(section, " \\rangle$,\\par}\\nopagebreak\n");
}

/* "true" or "false", or NULL if the test is neither. */
static const char *constant_of(const definition *self, const gn_function *test)
{
    const char *text = gni_function_text(test, test == &self->spec->default_predicate ? "false" : "true");
    if (test->description != NULL)
        return NULL;
    return strcasecmp(text, "true") == 0 ? "true" : strcasecmp(text, "false") == 0 ? "false" : NULL;
}

/* NULL without memory. */
static meaning *meaning_of(definition *self, const gn_function *test)
{
    gni_arena *arena = &self->section->arena;
    gni_text text = {0};
    gni_text_printf(&text, "%s\1%s", test->description != NULL ? test->description : "", gni_function_text(test, ""));
    if (gn_function_is_callback(test))
        gni_text_printf(&text, "\1%p", (const void *)test);
    uint32_t number = gni_map_find(&self->meaning_numbers, gni_text_string(&text), text.count);
    if (number == GNI_NOT_FOUND) {
        const char *key = gni_arena_string(arena, text.items);
        number = (uint32_t)self->meanings.count;
        arena->failed |= key == NULL || !gni_map_set(&self->meaning_numbers, key, text.count, number) ||
                         !GNI_PUSH(self->meanings, (meaning){.test = test});
    }
    arena->failed |= text.failed;
    free(text.items);
    return arena->failed ? NULL : &self->meanings.items[number];
}

static gni_label new_symbol(const definition *self, const meaning *predicate)
{
    gni_section *section = self->section;
    char subscript[512];
    gni_label symbol = {"W", subscript, .symbol = true};
    if (section->places_are_numbered && predicate->cell_count == 1 && predicate->test != &self->spec->default_predicate)
        snprintf(subscript, sizeof subscript, "%s,%s",
                 gni_place_symbol(section, self->spec->inputs[predicate->row].place)->subscript,
                 gni_place_symbol(section, self->spec->outputs[predicate->column].place)->subscript);
    else
        do
            snprintf(subscript, sizeof subscript, "%zu", ++section->last_number);
        while (gni_symbol_is_taken(&section->symbols, symbol));
    const char *kept = gni_arena_string(&section->arena, subscript);
    symbol.subscript = kept != NULL ? kept : "";
    return gni_symbol_take(&section->symbols, symbol);
}

static void say_test(definition *self, const gn_function *test)
{
    gni_section *section = self->section;
    meaning *predicate;
    if (constant_of(self, test) != NULL) {
        gni_text_printf(&section->latex->body, "\\mathit{%s}", constant_of(self, test));
    } else if (gni_is_formula(section, test)) {
        gni_say_formula(section, test);
    } else if ((predicate = meaning_of(self, test)) != NULL) {
        if (predicate->symbol.base == NULL) {
            predicate->symbol = new_symbol(self, predicate);
            section->arena.failed |= !GNI_PUSH(self->printed, (uint32_t)(predicate - self->meanings.items));
        }
        gni_say_symbol(section, "", &predicate->symbol);
    }
}

static void say_predicate(definition *self, size_t cell)
{
    uint32_t arc = gni_map_find_key(&self->arcs, cell);
    say_test(self, arc != GNI_NOT_FOUND ? &self->spec->arcs[arc].predicate : &self->spec->default_predicate);
}

static void say_capacity(definition *self, size_t cell)
{
    gni_say_bound(self->section, "", self->spec->capacities[cell]);
}

typedef void cell_writer(definition *self, size_t cell);

static void say_matrix(definition *self, const gni_label *name, cell_writer *say_cell)
{
    gni_section *section = self->section;
    const gn_transition_spec *spec = self->spec;
    gni_say_symbol(section, "\\medskip\\centerline{\\gnetfit{$", name);
    gni_text_printf(&section->latex->body, " = \\begin{array}{c|*{%zu}{c}}\n ", spec->output_count);
    for (size_t column = 0; column < spec->output_count; column++)
        gni_say_symbol(section, " & ", gni_place_symbol(section, spec->outputs[column].place));
    for (size_t row = 0; row < spec->input_count; row++) {
        gni_say_symbol(section, row == 0 ? " \\\\ \\hline\n  " : " \\\\\n  ",
                       gni_place_symbol(section, spec->inputs[row].place));
        for (size_t column = 0; column < spec->output_count; column++) {
            gni_say(section, " & ");
            say_cell(self, row * spec->output_count + column);
        }
    }
    gni_say(section, "\n\\end{array}$}}\n");
}

static size_t cell_of(const definition *self, const gn_arc_spec *arc)
{
    return gni_map_find(&self->rows, arc->input, strlen(arc->input)) * self->spec->output_count +
           gni_map_find(&self->columns, arc->output, strlen(arc->output));
}

/* Of two arcs for one cell, the later counts. */
static bool counts(const definition *self, size_t arc)
{
    return gni_map_find_key(&self->arcs, cell_of(self, &self->spec->arcs[arc])) == arc;
}

static void list_cell(definition *self, const gni_label *name, size_t cell, cell_writer *say_cell)
{
    gni_section *section = self->section;
    gni_say_symbol(section, "$", name);
    gni_say_symbol(section, "(", gni_place_symbol(section, self->spec->inputs[cell / self->spec->output_count].place));
    gni_say_symbol(section, ", ",
                   gni_place_symbol(section, self->spec->outputs[cell % self->spec->output_count].place));
    gni_say(section, ") = ");
    say_cell(self, cell);
    gni_say(section, "$,\n");
}

static void list_cells(definition *self)
{
    gni_section *section = self->section;
    const gn_transition_spec *spec = self->spec;
    gni_say(section, "\\medskip{\\raggedright where ");
    for (size_t i = 0; i < spec->arc_count; i++)
        if (counts(self, i))
            list_cell(self, &self->r, cell_of(self, &spec->arcs[i]), say_predicate);
    gni_say_name(section, spec->arc_count > 0 ? "and every other cell of " : "every cell of ", &self->r);
    gni_say(section, " is $");
    say_test(self, &spec->default_predicate);
    gni_say(section, "$.\n");
    for (size_t cell = 0; spec->capacities != NULL && cell < spec->input_count * spec->output_count; cell++)
        if (!isinf(spec->capacities[cell]))
            list_cell(self, &self->m, cell, say_capacity);
    if (spec->capacities != NULL) {
        gni_say_name(section, "and the rest of ", &self->m);
        gni_say(section, " is $\\infty$.");
    }
    gni_say(section, "\\par}\n");
}

static void spell_out_predicates(const definition *self)
{
    gni_section *section = self->section;
    if (self->printed.count == 0 && section->defined_count == section->used_count)
        return;
    gni_say(section, "\\noindent The predicates are:\\nopagebreak\n" GNI_BEGIN_PREDICATES);
    gni_say_used_predicates(section);
    for (size_t i = 0; i < self->printed.count; i++) {
        const meaning *predicate = &self->meanings.items[self->printed.items[i]];
        gni_say_name(section, "\\item[] ", &predicate->symbol);
        gni_say_function(section, " = ", predicate->test);
        gni_say(section, "\n");
    }
    gni_say_used_predicates(section);
    gni_say(section, GNI_END_PREDICATES);
}

static bool index_cells(definition *self)
{
    const gn_transition_spec *spec = self->spec;
    bool complete = true;
    for (uint32_t i = 0; i < spec->input_count; i++)
        complete &= gni_map_set(&self->rows, spec->inputs[i].place, strlen(spec->inputs[i].place), i);
    for (uint32_t i = 0; i < spec->output_count; i++)
        complete &= gni_map_set(&self->columns, spec->outputs[i].place, strlen(spec->outputs[i].place), i);
    for (uint32_t i = 0; complete && i < spec->arc_count; i++)
        complete = gni_map_set_key(&self->arcs, cell_of(self, &spec->arcs[i]), i);
    complete = complete && meaning_of(self, &spec->default_predicate) != NULL;
    for (size_t i = 0; complete && i < spec->arc_count; i++) {
        meaning *predicate = meaning_of(self, &spec->arcs[i].predicate);
        complete = predicate != NULL;
        if (complete && counts(self, i)) {
            size_t cell = cell_of(self, &spec->arcs[i]);
            *predicate = (meaning){predicate->test, predicate->cell_count + 1, cell / spec->output_count,
                                   cell % spec->output_count, predicate->symbol};
        }
    }
    return complete;
}

/* r_1 for Z_1, and r_{VDU} for VDU. */
static gni_label matrix_symbol(gni_section *section, const char *letter, const gni_label *transition)
{
    gni_label symbol = {letter, transition->subscript, .symbol = true};
    if (!transition->symbol || symbol.subscript[0] == '\0' || gni_symbol_is_taken(&section->symbols, symbol))
        symbol.subscript = gni_arena_join(&section->arena, transition->base, "", transition->subscript);
    return gni_symbol_take(&section->symbols, symbol);
}

void gni_say_definition(gni_section *section, gn_index transition)
{
    const gn_transition_spec *spec = gn_net_transition(section->net, transition);
    definition self = {section, spec, .name = &section->figure->bars[transition].label};
    self.r = matrix_symbol(section, "r", self.name);
    self.m = spec->capacities != NULL ? matrix_symbol(section, "M", self.name) : self.r;
    bool fits = spec->output_count > 0 && spec->output_count <= MOST_COLUMNS &&
                (spec->input_count + 1) * (spec->capacities != NULL ? 2 : 1) <= MOST_ROWS;
    if (!index_cells(&self)) {
        section->arena.failed = true;
    } else if (fits) { /* A minipage is never broken. */
        gni_say(section, "\\noindent\\begin{minipage}{\\linewidth}\n");
        gni_say_heading(section, transition);
        say_tuple(&self);
        gni_say(section, "\\noindent where\\par\n");
        say_matrix(&self, &self.r, say_predicate);
        if (spec->capacities != NULL)
            say_matrix(&self, &self.m, say_capacity);
        gni_say(section, "\\end{minipage}\\par\\medskip\n");
    } else {
        gni_say_heading(section, transition);
        say_tuple(&self);
        list_cells(&self);
    }
    spell_out_predicates(&self);
    gni_map *maps[] = {&self.rows, &self.columns, &self.arcs, &self.meaning_numbers};
    for (size_t i = 0; i < GNI_LENGTH(maps); i++)
        gni_map_release(maps[i]);
    free(self.meanings.items);
    free(self.printed.items);
}
