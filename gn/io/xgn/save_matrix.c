/* Writing a transition's places and matrices: as `from`, `to` and `test` if its cells are all alike, else as a table if
 * that fits a page, else cell by cell. */
#include "base/map.h"
#include "gn/io/xgn/markup.h"
#include "gn/io/xgn/table.h"

#include <stdlib.h>

enum { MAX_TABLE_WIDTH = 116, SMALL_TABLE_CELLS = 64, MAX_CELLS_PER_ARC = 16, MAX_PLAIN_CELLS = 1000000 };

/** The inputs or the outputs. */
typedef struct side {
    const gn_port *ports;
    size_t count;
    const char **ids; /* NULL if a list cannot say all that the ports do. */
} side;

typedef struct grid {
    side rows, columns;
    const char **cells; /* Row by row. */
} grid;

static side side_of(xgn_writer *writer, const gn_port *ports, size_t count)
{
    const char **ids = gni_arena_alloc(&writer->arena, count, sizeof *ids);
    for (size_t i = 0; i < count && ids != NULL; i++) {
        ids[i] = ports[i].place;
        if (ports[i].point_count > 0 || ports[i].entry != NULL || !gni_xgn_can_list(ids[i]))
            ids = NULL;
    }
    return (side){ports, count, count > 0 && !writer->is_plain ? ids : NULL};
}

static void write_port(xgn_writer *writer, xgn_element element, const gn_port *port)
{
    gni_xgn_open(writer, element);
    gni_xgn_put(writer, AT_REF, port->place);
    gni_xgn_put(writer, AT_ENTRY, port->entry);
    if (port->point_count > 0) {
        writer->on_one_line = true;
        gni_xgn_open(writer, XGN_ARC);
        for (size_t i = 0; i < port->point_count; i++) {
            gni_xgn_open(writer, XGN_POINT);
            gni_xgn_put_position(writer, port->points[i]);
            gni_xgn_close(writer, XGN_POINT);
        }
        gni_xgn_close(writer, XGN_ARC);
    }
    gni_xgn_close(writer, element);
    writer->on_one_line = false;
}

static void write_unlisted_ports(xgn_writer *writer, xgn_element list, const side *ports)
{
    if (ports->ids != NULL || ports->count == 0)
        return;
    gni_xgn_open(writer, list);
    for (size_t i = 0; i < ports->count; i++)
        write_port(writer, list == XGN_INPUTS ? XGN_INPUT : XGN_OUTPUT, &ports->ports[i]);
    gni_xgn_close(writer, list);
}

static const char *test_of(xgn_writer *writer, const gn_function *predicate, const char *if_none)
{
    const char *text = gni_xgn_function_text(writer, "a predicate", predicate);
    return text != NULL ? text : if_none;
}

static gni_map positions_in(xgn_writer *writer, const side *ports)
{
    gni_map positions = {0};
    for (uint32_t i = 0; i < ports->count; i++)
        writer->arena.failed |= !gni_map_set(&positions, ports->ports[i].place, strlen(ports->ports[i].place), i);
    return positions;
}

static const char **all_cells(xgn_writer *writer, const gn_transition_spec *spec, const grid *shape,
                              const char *fallback)
{
    size_t count = spec->input_count * spec->output_count;
    const char **cells = gni_arena_alloc(&writer->arena, count, sizeof *cells);
    gni_map rows = positions_in(writer, &shape->rows), columns = positions_in(writer, &shape->columns);
    for (size_t i = 0; i < count && !writer->arena.failed; i++)
        cells[i] = fallback;
    for (size_t i = 0; i < spec->arc_count && !writer->arena.failed; i++) {
        const gn_arc_spec *arc = &spec->arcs[i];
        size_t row = gni_map_find(&rows, arc->input, strlen(arc->input));
        size_t column = gni_map_find(&columns, arc->output, strlen(arc->output));
        cells[row * spec->output_count + column] = test_of(writer, &arc->predicate, "true");
    }
    gni_map_release(&rows);
    gni_map_release(&columns);
    return writer->arena.failed ? NULL : cells;
}

/* Not if the matrix is so sparse that it is better listed, or if the order of its arcs counts. */
static bool suits_table(const xgn_writer *writer, const gn_transition_spec *spec)
{
    return spec->arc_count > 0 &&
           spec->input_count * spec->output_count <= SMALL_TABLE_CELLS + MAX_CELLS_PER_ARC * spec->arc_count &&
           !(gn_net_describe(writer->net)->outputs_by_arcs && spec->output_count > 1);
}

/* Whether `count` cells, `stride` apart, equal those that stand `offset` after them. */
static bool repeats(const char *const *cells, size_t count, size_t stride, size_t offset)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(cells[i * stride], cells[i * stride + offset]) != 0)
            return false;
    return true;
}

/** Neighbouring rows, or columns, that are alike share a label. */
typedef struct group {
    const char *label;
    size_t first;
} group;

static group *groups_of(xgn_writer *writer, const grid *table, bool of_rows, size_t *count)
{
    const side *own = of_rows ? &table->rows : &table->columns, *across = of_rows ? &table->columns : &table->rows;
    size_t step = of_rows ? across->count : 1, stride = of_rows ? 1 : own->count;
    group *groups = gni_arena_alloc(&writer->arena, own->count, sizeof *groups);
    *count = 0;
    for (size_t first = 0, end = 1; groups != NULL && first < own->count; first = end++) {
        while (end < own->count && repeats(table->cells + (end - 1) * step, across->count, stride, step))
            end++;
        writer->scratch.count = 0;
        gni_xgn_write_ids(&writer->scratch, own->ids + first, end - first, ", ");
        groups[(*count)++] = (group){gni_arena_string(&writer->arena, gni_text_string(&writer->scratch)), first};
    }
    return groups;
}

/* Its lines, in the arena; or NULL if it would not read back, or is too wide to read. */
static char *table_text(xgn_writer *writer, const grid *table)
{
    if (table->cells == NULL || table->rows.ids == NULL || table->columns.ids == NULL)
        return NULL;
    size_t height, width;
    const group *rows = groups_of(writer, table, true, &height), *columns = groups_of(writer, table, false, &width);
    const char **cells = gni_arena_alloc(&writer->arena, (height + 1) * (width + 1), sizeof *cells), **next = cells;
    if (writer->arena.failed)
        return NULL;
    *next++ = "";
    for (size_t j = 0; j < width; j++)
        *next++ = columns[j].label;
    for (size_t i = 0; i < height; i++) {
        *next++ = rows[i].label;
        for (size_t j = 0; j < width; j++)
            if (!gni_xgn_fits_cell(*next++ = table->cells[rows[i].first * table->columns.count + columns[j].first]))
                return NULL;
    }
    gni_text *text = &writer->scratch;
    text->count = 0;
    if (gni_xgn_table_write(cells, height + 1, width + 1, text) > MAX_TABLE_WIDTH || text->failed)
        return NULL;
    return gni_arena_copy(&writer->arena, text->items, text->count + 1, 1);
}

static void write_cell(xgn_writer *writer, const char *input, const char *output, const char *test)
{
    gni_xgn_open(writer, XGN_PREDICATE);
    gni_xgn_put(writer, AT_INPUT, input);
    gni_xgn_put(writer, AT_OUTPUT, output);
    gni_xgn_put_text(writer, test);
    gni_xgn_close(writer, XGN_PREDICATE);
}

static void write_cell_by_cell(xgn_writer *writer, const gn_transition_spec *spec)
{
    for (const gn_arc_spec *arc = spec->arcs; arc != NULL && arc < spec->arcs + spec->arc_count; arc++)
        write_cell(writer, arc->input, arc->output, test_of(writer, &arc->predicate, "true"));
}

/* GN IDE ignores a default, so every cell that may be true is written. */
static void write_long_form(xgn_writer *writer, const gn_transition_spec *spec, const grid *shape, const char *fallback)
{
    write_unlisted_ports(writer, XGN_INPUTS, &shape->rows);
    write_unlisted_ports(writer, XGN_OUTPUTS, &shape->columns);
    gni_xgn_open(writer, XGN_PREDICATES);
    size_t count = spec->input_count * spec->output_count;
    if (strcmp(fallback, "false") == 0) {
        write_cell_by_cell(writer, spec);
    } else if (count > MAX_PLAIN_CELLS) {
        gni_xgn_refuse_to_write(writer, "its matrix", "has more than a million cells, which plain XGN would list");
    } else {
        const char **cells = all_cells(writer, spec, shape, fallback);
        for (size_t i = 0; cells != NULL && i < count; i++)
            write_cell(writer, spec->inputs[i / spec->output_count].place, spec->outputs[i % spec->output_count].place,
                       cells[i]);
    }
    gni_xgn_close(writer, XGN_PREDICATES);
}

static void write_capacities(xgn_writer *writer, const gn_transition_spec *spec, grid table)
{
    size_t count = spec->input_count * spec->output_count;
    table.cells = gni_arena_alloc(&writer->arena, count, sizeof *table.cells);
    for (size_t i = 0; i < count && !writer->arena.failed; i++)
        table.cells[i] = gni_arena_string(&writer->arena, gni_xgn_bound_text(spec->capacities[i]).text);
    if (writer->arena.failed)
        return;
    char *text = count > 1 ? table_text(writer, &table) : NULL;
    gni_xgn_open(writer, XGN_CAPACITIES);
    gni_xgn_put(writer, AT_PER, spec->capacities_per_period ? "period" : NULL);
    if (text != NULL)
        gni_xgn_put_lines(writer, text);
    for (size_t i = 0; text == NULL && i < count; i++) {
        gni_xgn_put_text(writer, i == 0 ? "" : i % spec->output_count == 0 ? "  " : " ");
        gni_xgn_put_text(writer, table.cells[i]);
    }
    gni_xgn_close(writer, XGN_CAPACITIES);
}

/* `test` is that of the cells which are not written out. */
static void put_short_form(xgn_writer *writer, const grid *shape, const char *test, bool has_cells)
{
    if (shape->rows.ids != NULL)
        gni_xgn_put_ids(writer, AT_FROM, shape->rows.ids, shape->rows.count);
    if (shape->columns.ids != NULL)
        gni_xgn_put_ids(writer, AT_TO, shape->columns.ids, shape->columns.count);
    bool is_open = !has_cells && (shape->rows.ids != NULL || shape->columns.ids != NULL);
    gni_xgn_put(writer, AT_TEST, strcmp(test, is_open ? "true" : "false") != 0 ? test : NULL);
}

void gni_xgn_write_matrices(xgn_writer *writer, const gn_transition_spec *spec, xgn_attribute_writer *put_others)
{
    grid table = {.rows = side_of(writer, spec->inputs, spec->input_count)};
    table.columns = side_of(writer, spec->outputs, spec->output_count);
    const char *fallback = test_of(writer, &spec->default_predicate, "false");
    if (writer->is_plain) {
        put_others(writer, spec);
        write_long_form(writer, spec, &table, fallback);
        if (spec->capacities != NULL)
            write_capacities(writer, spec, table);
        return;
    }
    table.cells = suits_table(writer, spec) ? all_cells(writer, spec, &table, fallback) : NULL;
    bool is_uniform = table.cells != NULL && repeats(table.cells, spec->input_count * spec->output_count - 1, 1, 1);
    char *text = is_uniform ? NULL : table_text(writer, &table);
    if (text == NULL)
        put_short_form(writer, &table, is_uniform ? table.cells[0] : fallback, !is_uniform && spec->arc_count > 0);
    put_others(writer, spec);
    if (text != NULL) {
        gni_xgn_open(writer, XGN_MATRIX);
        gni_xgn_put_lines(writer, text);
        gni_xgn_close(writer, XGN_MATRIX);
    } else {
        write_unlisted_ports(writer, XGN_INPUTS, &table.rows);
        write_unlisted_ports(writer, XGN_OUTPUTS, &table.columns);
        if (!is_uniform)
            write_cell_by_cell(writer, spec);
    }
    if (spec->capacities != NULL)
        write_capacities(writer, spec, table);
}
