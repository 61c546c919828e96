/* A transition's tables: of predicates in <matrix>, and of bounds in <capacities>. */
#include "gn/io/xgn/table.h"
#include "gn/io/xgn/transition.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

void gni_xgn_read_ports(xgn_reader *reader, xgn_value list, gn_element element, xgn_ports *ports)
{
    xgn_strings ids = gni_xgn_to_ids(reader, list);
    for (size_t i = 0; i < ids.count && !reader->halted; i++)
        xgn_allocated(reader, GNI_PUSH(*ports, (gn_port){ids.items[i], .origin = xgn_origin(reader, list.line),
                                                         .element = element}));
    free(ids.items);
}

bool gni_xgn_holds_table(const xgn_node *capacities)
{
    const xgn_node *first = capacities->children;
    return first != NULL && first->element == XGN_TEXT && gni_xgn_is_table(first->text);
}

typedef struct gathering {
    xgn_table *table;
    xgn_draft *made;
} gathering;

static void gather_rows(xgn_reader *reader, xgn_node *node, void *context)
{
    gathering *self = context;
    xgn_value text = gni_xgn_content(reader, node, "matrix");
    self->made->table_is_computed |= text.computed;
    gni_xgn_table_add(self->table, text.text, text.line);
}

/* Gives the position that the place already had, or GNI_NOT_FOUND. */
static uint32_t enrol(xgn_reader *reader, gni_map *positions, const char *place, size_t position)
{
    uint32_t earlier = gni_map_find(positions, place, strlen(place));
    if (earlier == GNI_NOT_FOUND)
        xgn_allocated(reader, gni_map_set(positions, place, strlen(place), (uint32_t)position));
    return earlier;
}

/** The rows or the columns of a table. A label may list several places. */
typedef struct axis {
    const char *name;
    xgn_ports ports;
    GNI_ARRAY(size_t) labels; /* For each port, the row or column that it has in the table. */
    gni_map seen;
} axis;

static void add_label(xgn_reader *reader, const xgn_node *node, axis *side, const xgn_row *row, size_t cell,
                      size_t number)
{
    if (row->cells.items[cell][0] == '\0')
        XGN_ERROR(reader, row->line, "%s %zu of the table names no place", side->name, number);
    size_t first = side->ports.count;
    gni_xgn_read_ports(reader, (xgn_value){side->name, row->cells.items[cell], .line = row->line}, node->written,
                       &side->ports);
    for (size_t i = first; i < side->ports.count && xgn_allocated(reader, GNI_PUSH(side->labels, number)); i++)
        if (enrol(reader, &side->seen, side->ports.items[i].place, i) != GNI_NOT_FOUND)
            XGN_ERROR(reader, row->line, "the table has a second %s for '%.200s'", side->name,
                      side->ports.items[i].place);
}

static void release_axis(axis *side)
{
    free(side->ports.items);
    free(side->labels.items);
    gni_map_release(&side->seen);
}

static bool is_blank(const char *cell)
{
    return cell[0] == '\0' || strcmp(cell, "-") == 0 || strcmp(cell, "–") == 0 || strcmp(cell, "—") == 0;
}

static void add_predicate(xgn_reader *reader, xgn_draft *made, gn_port input, gn_port output, const char *cell,
                          bool may_override)
{
    /* Most cells are false, and need no arc. */
    if (is_blank(cell) || (!may_override && strcasecmp(cell, "false") == 0))
        return;
    gn_function test = gni_xgn_to_function(reader, (xgn_value){"predicate", cell, .line = input.origin.line});
    xgn_allocated(reader,
                  GNI_PUSH(made->arcs, (gn_arc_spec){input.place, output.place, test, input.origin, input.element}));
}

static void add_limit(xgn_reader *reader, xgn_draft *made, gn_port input, gn_port output, const char *cell)
{
    xgn_value bound = {"capacity", is_blank(cell) || strcmp(cell, "∞") == 0 ? NULL : cell, .line = input.origin.line};
    bound.computed = made->table_is_computed;
    xgn_allocated(reader,
                  GNI_PUSH(made->limits, (xgn_limit){input, output, gni_xgn_to_bound(reader, bound, INFINITY)}));
}

static void add_cells(xgn_reader *reader, const xgn_node *node, const xgn_table *table, const axis *rows,
                      const axis *columns, xgn_draft *made)
{
    bool may_override = made->arcs.count > 0;
    gni_xgn_count(reader, node->line, rows->ports.count * columns->ports.count, 0);
    for (size_t i = 0; i < rows->ports.count && !reader->halted; i++) {
        const xgn_strings *cells = &table->rows.items[rows->labels.items[i]].cells;
        bool is_ragged = cells->count != table->rows.items[0].cells.count;
        for (size_t j = 0; j < columns->ports.count; j++) {
            /* After that error, a warning that nothing moves would only mislead. */
            const char *cell = is_ragged ? "1" : cells->items[columns->labels.items[j]];
            if (node->element == XGN_MATRIX)
                add_predicate(reader, made, rows->ports.items[i], columns->ports.items[j], cell, may_override);
            else
                add_limit(reader, made, rows->ports.items[i], columns->ports.items[j], cell);
        }
    }
}

static void refuse_ragged(xgn_reader *reader, const xgn_draft *made, const xgn_row *row, size_t columns)
{
    size_t count = row->cells.count - 1;
    XGN_ERROR(reader, row->line, "transition '%.200s': row '%.200s' has %zu cell%s, but the table has %zu column%s%s",
              made->spec.id != NULL ? made->spec.id : "", row->cells.items[0], count, count == 1 ? "" : "s", columns,
              columns == 1 ? "" : "s",
              count < columns && strstr(row->text, "||") != NULL ? "; || means `or`, so write an empty cell as | |"
                                                                 : "");
}

static void append(xgn_reader *reader, xgn_ports *list, const xgn_ports *more)
{
    for (size_t i = 0; i < more->count; i++)
        xgn_allocated(reader, GNI_PUSH(*list, more->items[i]));
}

static void read_rows(xgn_reader *reader, const xgn_node *node, const xgn_table *table, xgn_draft *made)
{
    const xgn_row *header = table->rows.items;
    axis rows = {.name = "row"}, columns = {.name = "column"};
    for (size_t j = 1; j < header->cells.count; j++)
        add_label(reader, node, &columns, header, j, j);
    for (size_t i = 1; i < table->rows.count; i++) {
        add_label(reader, node, &rows, &header[i], 0, i);
        if (header[i].cells.count != header->cells.count)
            refuse_ragged(reader, made, &header[i], header->cells.count - 1);
    }
    add_cells(reader, node, table, &rows, &columns, made);
    if (node->element == XGN_MATRIX) {
        append(reader, &made->rows, &rows.ports);
        append(reader, &made->columns, &columns.ports);
    }
    release_axis(&rows);
    release_axis(&columns);
}

void gni_xgn_read_table(xgn_reader *reader, const xgn_node *node, xgn_draft *made)
{
    if (node->element == XGN_MATRIX) {
        made->matrix_line = node->line;
        made->has_matrix = made->has_predicates = true;
    }
    xgn_table table = {.arena = &reader->passing};
    gni_xgn_each(reader, node, gather_rows, &(gathering){&table, made});
    gni_xgn_table_split(&table);
    if (xgn_allocated(reader, !reader->passing.failed) && table.rows.count > 0)
        read_rows(reader, node, &table, made);
    gni_xgn_table_release(&table);
}

/* Gives the position of each port. */
static gni_map join(xgn_reader *reader, xgn_ports *ports, const xgn_ports *labels)
{
    gni_map positions = {0};
    for (size_t i = 0; i < ports->count; i++)
        enrol(reader, &positions, ports->items[i].place != NULL ? ports->items[i].place : "", i);
    for (size_t i = 0; i < labels->count && !reader->halted; i++)
        if (enrol(reader, &positions, labels->items[i].place, ports->count) == GNI_NOT_FOUND)
            xgn_allocated(reader, GNI_PUSH(*ports, labels->items[i]));
    return positions;
}

static uint32_t find_port(xgn_reader *reader, const gni_map *positions, gn_port port, const char *role)
{
    uint32_t position = gni_map_find(positions, port.place, strlen(port.place));
    if (position == GNI_NOT_FOUND)
        XGN_ERROR(reader, port.origin.line, "<capacities> names '%.200s', which is not an %s of its transition",
                  port.place, role);
    return position;
}

void gni_xgn_apply_tables(xgn_reader *reader, xgn_draft *made)
{
    if (!made->has_matrix && made->limits.count == 0)
        return;
    gni_map inputs = join(reader, &made->inputs, &made->rows), outputs = join(reader, &made->outputs, &made->columns);
    size_t cells = made->limits.count > 0 ? made->inputs.count * made->outputs.count : 0;
    gni_xgn_count(reader, made->capacities_line, cells, 0);
    if (made->limits.count > 0 && made->capacities.count > 0)
        XGN_ERROR(reader, made->capacities_line, "write a transition's capacities as tables or as a list, not both");
    while (made->capacities.count < cells && !reader->halted)
        xgn_allocated(reader, GNI_PUSH(made->capacities, INFINITY));
    for (size_t i = 0; i < made->limits.count && !reader->halted; i++) {
        const xgn_limit *limit = &made->limits.items[i];
        size_t input = find_port(reader, &inputs, limit->input, "input");
        size_t output = find_port(reader, &outputs, limit->output, "output");
        if (input != GNI_NOT_FOUND && output != GNI_NOT_FOUND)
            made->capacities.items[input * made->outputs.count + output] = limit->capacity;
    }
    gni_map_release(&inputs);
    gni_map_release(&outputs);
}
