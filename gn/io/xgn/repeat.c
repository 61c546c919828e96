/* Unrolling <repeat>. An outermost one is measured first, so that one past the limits is refused before it is built. */
#include "gn/io/xgn/reader.h"

#include <math.h>

enum { MAX_ELEMENTS = 20000000, MAX_PARTS = 3000000 };

typedef struct range {
    const char *counter;
    double from, step;
    size_t turns;
} range;

static double read_end(xgn_reader *reader, const xgn_node *repeat, xgn_name name)
{
    return gni_xgn_to_number(reader, gni_xgn_required(reader, repeat, name), NAN);
}

/* Has no turns after an error. */
static range read_range(xgn_reader *reader, const xgn_node *repeat)
{
    const xgn_attribute *counter = gni_xgn_attribute(repeat, AT_VAR);
    range loop = {.counter = counter != NULL ? counter->value : NULL};
    bool named = gni_xgn_check_name(reader, repeat, AT_VAR, loop.counter);
    loop.from = read_end(reader, repeat, AT_FROM);
    double to = read_end(reader, repeat, AT_TO);
    loop.step = gni_xgn_number(reader, repeat, AT_STEP, 1);
    /* The allowance lets 0 to 0.3 in steps of 0.1 reach its end. */
    double turns = floor((to - loop.from) / loop.step + 1e-9) + 1;
    if (loop.step == 0 || isinf(loop.step) || isinf(loop.from))
        XGN_ERROR(reader, repeat->line, "<repeat> needs a finite 'from', and a finite 'step' other than 0");
    else if (named && turns > 0)
        loop.turns = (size_t)fmin(turns, MAX_ELEMENTS + 1);
    return loop;
}

/* Sets the innermost counter for a turn, and takes it away again after the last: for (n = 0; begin_turn(n); n++). */
static bool begin_turn(xgn_reader *reader, range loop, size_t turn)
{
    reader->counters.count -= turn > 0;
    gn_param counter = {.name = loop.counter, .number = loop.from + (double)turn * loop.step, .computed = true};
    return turn < loop.turns && !reader->halted && xgn_allocated(reader, GNI_PUSH(reader->counters, counter));
}

static bool holds_repeat(const xgn_node *parent)
{
    for (const xgn_node *node = parent->children; node != NULL; node = node->next)
        if (node->element == XGN_REPEAT || (node->element != XGN_TEXT && holds_repeat(node)))
            return true;
    return false;
}

/* Those that cost far more than other elements, in memory or in time. */
static bool is_part(const xgn_node *node)
{
    return node->element == XGN_PLACE || node->element == XGN_TRANSITION || node->element == XGN_TOKEN ||
           node->element == XGN_GENERATOR || node->element == XGN_PARAM || node->element == XGN_INCLUDE ||
           node->element == XGN_REPEAT;
}

void gni_xgn_count(xgn_reader *reader, int line, size_t elements, size_t parts)
{
    reader->repeated_elements += elements;
    reader->repeated_parts += parts;
    if (reader->halted || (reader->repeated_elements <= MAX_ELEMENTS && reader->repeated_parts <= MAX_PARTS))
        return;
    gni_report_failure(
        reader->problems, GN_ERR_LIMIT, xgn_origin(reader, line),
        "repeats, ranges and includes make more than the limit of %d places, transitions, tokens and inner repeats, "
        "or %d elements in all",
        MAX_PARTS, MAX_ELEMENTS);
    reader->halted = true;
}

static void measure_repeat(xgn_reader *reader, const xgn_node *repeat);

static void measure_children(xgn_reader *reader, const xgn_node *parent, size_t copies)
{
    for (const xgn_node *node = parent->children; node != NULL; node = node->next) {
        gni_xgn_count(reader, node->line, copies, is_part(node) ? copies : 0);
        if (node->element == XGN_REPEAT)
            measure_repeat(reader, node);
        else if (node->element != XGN_TEXT)
            measure_children(reader, node, copies);
    }
}

static void measure_repeat(xgn_reader *reader, const xgn_node *repeat)
{
    range loop = read_range(reader, repeat);
    gni_xgn_count(reader, repeat->line, loop.turns, 0);
    /* Only an inner repeat can make one turn differ in size from the next. */
    if (!holds_repeat(repeat))
        measure_children(reader, repeat, loop.turns);
    else
        for (size_t turn = 0; begin_turn(reader, loop, turn); turn++)
            measure_children(reader, repeat, 1);
}

void gni_xgn_each(xgn_reader *reader, const xgn_node *parent, xgn_visitor *visit, void *context)
{
    for (xgn_node *node = parent->children; node != NULL && !reader->halted; node = node->next) {
        if (node->element != XGN_REPEAT) {
            visit(reader, node, context);
            continue;
        }
        if (reader->counters.count == 0 && !node->measured)
            measure_repeat(reader, node);
        node->measured = true;
        range loop = read_range(reader, node);
        for (size_t turn = 0; begin_turn(reader, loop, turn); turn++)
            gni_xgn_each(reader, node, visit, context);
    }
}

typedef struct section_visit {
    xgn_element section;
    xgn_visitor *visit;
} section_visit;

static void visit_member(xgn_reader *reader, xgn_node *node, void *context)
{
    ((const section_visit *)context)->visit(reader, node, NULL);
    gni_arena_release(&reader->passing);
}

static xgn_element section_of(xgn_element part)
{
    return part == XGN_PLACE                            ? XGN_PLACES
           : part == XGN_TRANSITION                     ? XGN_TRANSITIONS
           : part == XGN_INCLUDE                        ? XGN_GN
           : part == XGN_PREDICATE                      ? XGN_PREDICATES
           : part == XGN_TOKEN || part == XGN_GENERATOR ? XGN_TOKENS
                                                        : XGN_NO_ELEMENT;
}

static void visit_section(xgn_reader *reader, xgn_node *node, void *context)
{
    xgn_element section = ((const section_visit *)context)->section;
    if (node->element == section)
        gni_xgn_each(reader, node, visit_member, context);
    else if (section_of(node->element) == section)
        visit_member(reader, node, context);
    else if (node->element == XGN_PARAMS && reader->counters.count > 0)
        XGN_ERROR(reader, node->line, "<params> cannot be repeated; put the <repeat> inside it");
    else if (node->element == XGN_PARAM && reader->counters.count > 0)
        XGN_ERROR(reader, node->line, "to repeat a <param>, put its <repeat> inside <params>");
}

void gni_xgn_each_in(xgn_reader *reader, const xgn_node *net, xgn_element section, xgn_visitor *visit)
{
    gni_xgn_each(reader, net, visit_section, &(section_visit){section, visit});
}
