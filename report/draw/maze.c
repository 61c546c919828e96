/* Finding ways for arcs among parts that stand anywhere. A mesh of level and upright lines covers the figure. Each node
 * has a toll for passing it in either direction, which keeps an arc off parts, labels and other arcs, and an A* search
 * finds the cheapest way. An arc leaves to the right, and arrives from the left. */
#include "report/draw/space.h"

#include "base/array.h"
#include "base/heap.h"

#include <math.h>
#include <stdlib.h>

enum {
    PITCH = 8,
    MOST_BETWEEN =
        14,       /* Lines between two that pass through parts. Most stay near those, so no step leaps over a label. */
    BORDER = 112, /* Of free mesh round the figure. */
    BELOW_TRIANGLE = 16, /* Where the first arc may meet a bar. */
    DETOUR = 24,         /* Of an arc for which no way is found. */
    MOST_NODES = 1 << 21,
    STEPS_PER_TRY = 20000,
    MOST_STEPS = 1 << 22, /* In all searches together. */
};

/* In pixels of length. */
enum { CLOSE = 8, BEND = 30, CROSSING = 40, OVER_LABEL = 200, IN_THE_WAY = 1000, SOLID = UINT16_MAX };

typedef enum heading { RIGHT, DOWN, LEFT, UP, HEADINGS } heading;
enum { LEVEL = 1, UPRIGHT = 2 };

typedef GNI_ARRAY(double) axis;

/* A state is a node and a heading: HEADINGS * node + heading. */
typedef struct lead {
    float estimate, cost;
    uint32_t state;
} lead;

typedef struct node {
    float costs[HEADINGS];
    uint32_t search; /* The one that those are from. */
    uint16_t tolls[2];
    uint8_t earlier_headings[HEADINGS]; /* HEADINGS at the start of a way. */
} node;

/* An end of an arc: a stretch of one upright line. */
typedef struct gate {
    double x; /* Where the arc really ends. */
    size_t column, first_row, last_row;
} gate;

typedef struct task {
    gni_stroke *stroke;
    const gni_circle *circle;
    const gni_bar *bar;
    bool is_input;
    double turn; /* Lower numbers are routed first. */
} task;

typedef struct maze {
    gni_figure *figure;
    axis x, y;
    node *nodes;
    GNI_ARRAY(lead) leads;
    GNI_ARRAY(gn_point) corners;
    GNI_ARRAY(task) tasks;
    uint32_t search, steps;
    float haste; /* Above 1, the search favours what is near its goal, and may miss the cheapest way. */
    bool failed;
} maze;

static bool is_better(const lead *a, const lead *b)
{
    return a->estimate != b->estimate ? a->estimate < b->estimate : a->cost > b->cost;
}

GNI_DEFINE_HEAP(leads, lead, is_better)

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void add_lines_through(gn_point *point, void *user)
{
    maze *self = user;
    self->failed |= !GNI_PUSH(self->x, point->x) || !GNI_PUSH(self->y, point->y);
}

/* Sorts the lines, and adds others between and around them. */
static void fill_axis(maze *self, axis *lines)
{
    qsort(lines->items, lines->count, sizeof *lines->items, compare_numbers);
    axis all = {0};
    double from = lines->items[0] - BORDER;
    for (size_t i = 0; i <= lines->count && all.count <= MOST_NODES; i++) {
        double to = i < lines->count ? lines->items[i] : from + BORDER;
        double count = to > from ? floor(fmax(1, fmin((to - from) / PITCH, MOST_BETWEEN))) : 0;
        double pitch = count < MOST_BETWEEN ? (to - from) / fmax(count, 1) : PITCH;
        for (int k = 0; k < count; k++)
            self->failed |= !GNI_PUSH(all, 2 * k < count ? from + round(k * pitch) : to - round((count - k) * pitch));
        from = to;
    }
    free(lines->items);
    *lines = all;
}

/* The first line at or past a coordinate. */
static size_t line_from(const axis *lines, double at)
{
    size_t low = 0, high = lines->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (lines->items[middle] < at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t line_past(const axis *lines, double at)
{
    return line_from(lines, nextafter(at, INFINITY));
}

static void charge(maze *self, gni_box box, int directions, int toll)
{
    size_t first = line_from(&self->x, box.left), end = line_past(&self->x, box.right);
    for (size_t row = line_from(&self->y, box.top); row < self->y.count && self->y.items[row] <= box.bottom; row++) {
        for (size_t column = first; column < end; column++) {
            uint16_t *tolls = self->nodes[row * self->x.count + column].tolls;
            for (int i = 0; i < 2; i++)
                if (directions & 1 << i)
                    tolls[i] = (uint16_t)(tolls[i] + toll < SOLID ? tolls[i] + toll : SOLID);
        }
    }
}

static void charge_stroke(maze *self, gni_stroke stroke)
{
    for (size_t i = 1; i < stroke.count; i++) {
        gn_point a = stroke.points[i - 1], b = stroke.points[i];
        gni_box piece = {fmin(a.x, b.x), fmin(a.y, b.y), fmax(a.x, b.x), fmax(a.y, b.y)};
        bool is_level = a.y == b.y;
        if (!is_level && a.x != b.x)
            continue;
        int along = is_level ? LEVEL : UPRIGHT;
        charge(self, piece, along ^ (LEVEL | UPRIGHT), CROSSING);
        charge(self, gni_box_grown(piece, !is_level * (PITCH - 1), is_level * (PITCH - 1)), along, IN_THE_WAY);
        charge(self, gni_box_grown(piece, !is_level * (2 * PITCH - 2), is_level * (2 * PITCH - 2)), along, CLOSE);
        if (i > 1)
            charge(self, gni_box_round(a, PITCH - 1), LEVEL | UPRIGHT, IN_THE_WAY);
    }
}

static void charge_label(maze *self, const gni_label *label, gn_point at)
{
    charge(self, gni_box_grown(gni_label_box(&(gni_label){.width = label->width, .at = at}), 3, 2), LEVEL | UPRIGHT,
           OVER_LABEL);
}

static gni_box solid_of_circle(const gni_circle *circle)
{
    return gni_box_round(circle->at, GNI_PLACE_RADIUS + 2);
}

static gni_box solid_of_bar(const gni_bar *bar)
{
    return gni_box_grown(gni_bar_line(bar), 3, 4);
}

/* No arc runs upright so close to a part that it leaves no room for an arrowhead. */
static void charge_part(maze *self, gni_box solid)
{
    charge(self, solid, LEVEL | UPRIGHT, SOLID);
    charge(self, gni_box_grown(solid, GNI_ARROW_LENGTH + 1, 0), UPRIGHT, IN_THE_WAY);
    charge(self, gni_box_grown(solid, 2 * PITCH, 0), UPRIGHT, CLOSE);
    charge(self, gni_box_grown(solid, 0, PITCH), LEVEL, CLOSE);
}

static void lay_mesh(maze *self)
{
    gni_figure *figure = self->figure;
    gni_figure_visit(figure, add_lines_through, self);
    for (const gni_bar *bar = figure->bars; bar < figure->bars + figure->bar_count; bar++)
        add_lines_through(&(gn_point){bar->x, bar->top + BELOW_TRIANGLE}, self);
    if (!self->failed) {
        fill_axis(self, &self->x);
        fill_axis(self, &self->y);
    }
    if (self->failed || self->x.count * self->y.count > MOST_NODES)
        return;
    self->nodes = calloc(self->x.count * self->y.count + 1, sizeof *self->nodes);
    if ((self->failed = self->nodes == NULL))
        return;
    for (const gni_circle *circle = figure->circles; circle < figure->circles + figure->circle_count; circle++) {
        charge_part(self, solid_of_circle(circle));
        charge_label(self, &circle->label, gni_label_above_circle(circle));
        charge_stroke(self, circle->in);
        charge_stroke(self, circle->out);
    }
    for (const gni_bar *bar = figure->bars; bar < figure->bars + figure->bar_count; bar++) {
        charge_part(self, solid_of_bar(bar));
        charge(self, gni_box_grown(gni_bar_triangle(bar), 2, 2), LEVEL | UPRIGHT, SOLID);
        charge_label(self, &bar->label, gni_label_above_bar(bar));
    }
}

static gate gate_of(const maze *self, const task *arc, bool is_start)
{
    bool at_circle = is_start == arc->is_input;
    gni_box solid = at_circle ? solid_of_circle(arc->circle) : solid_of_bar(arc->bar);
    double top = at_circle ? arc->circle->at.y : arc->bar->top + BELOW_TRIANGLE;
    double bottom = at_circle ? arc->circle->at.y : arc->bar->bottom - GNI_ARROW_LENGTH;
    return (gate){at_circle ? arc->circle->at.x : arc->bar->x,
                  is_start ? line_past(&self->x, solid.right) : line_from(&self->x, solid.left) - 1,
                  line_from(&self->y, top), line_past(&self->y, bottom) - 1};
}

/* At least this much is left: the distance, and the bends that cannot be avoided. */
static double estimate_rest(const maze *self, size_t column, size_t row, heading way, const gate *goal)
{
    const double *y = self->y.items;
    double across = self->x.items[goal->column] - self->x.items[column];
    double off = row < goal->first_row  ? y[goal->first_row] - y[row]
                 : row > goal->last_row ? y[row] - y[goal->last_row]
                                        : 0;
    int bends = way == LEFT ? 2 : way != RIGHT ? (across < 0 ? 3 : 1) : across < 0 ? 4 : off > 0 ? 2 : 0;
    return fabs(across) + off + bends * BEND;
}

static void offer(maze *self, size_t column, size_t row, heading way, heading earlier, double cost, const gate *goal)
{
    node *at = &self->nodes[row * self->x.count + column];
    if (at->tolls[way % 2] == SOLID)
        return;
    for (int i = 0; at->search != self->search && i < HEADINGS; i++)
        at->costs[i] = INFINITY;
    at->search = self->search;
    float total = (float)(cost + at->tolls[way % 2]);
    if (total >= at->costs[way] || (self->failed |= !GNI_RESERVE(self->leads, self->leads.count + 1)))
        return;
    at->costs[way] = total;
    at->earlier_headings[way] = (uint8_t)earlier;
    leads_push(self->leads.items, self->leads.count++,
               (lead){total + self->haste * (float)estimate_rest(self, column, row, way, goal), total,
                      (uint32_t)(at - self->nodes) * HEADINGS + way});
}

static const int COLUMN_STEP[] = {1, 0, -1, 0}, ROW_STEP[] = {0, 1, 0, -1};

/* Of equal ways, that which turns nearest to the bar leaves most room for the bar's other arcs. */
static void step_on(maze *self, lead from, const gate *goal, double bar_x)
{
    static const double PULL = 1e-4;
    size_t column = from.state / HEADINGS % self->x.count, row = from.state / HEADINGS / self->x.count;
    heading earlier = from.state % HEADINGS;
    for (heading way = 0; way < HEADINGS; way++) {
        size_t next_column = column + (size_t)COLUMN_STEP[way], next_row = row + (size_t)ROW_STEP[way];
        if (way == (earlier + 2) % HEADINGS || next_column >= self->x.count || next_row >= self->y.count)
            continue;
        double x = self->x.items[column], rise = fabs(self->y.items[next_row] - self->y.items[row]);
        double length = fabs(self->x.items[next_column] - x) + rise * (1 + PULL * fabs(x - bar_x));
        double bend = way != earlier ? BEND + self->nodes[from.state / HEADINGS].tolls[way % 2] : 0;
        offer(self, next_column, next_row, way, earlier, from.cost + length + bend, goal);
    }
}

/* Follows a way back from its goal. */
static gni_stroke retrace(maze *self, size_t row, const gate *start, const gate *goal)
{
    size_t column = goal->column;
    self->corners.count = 0;
    self->failed |= !GNI_PUSH(self->corners, (gn_point){goal->x, self->y.items[row]});
    for (heading way = RIGHT, earlier;
         (earlier = self->nodes[row * self->x.count + column].earlier_headings[way]) != HEADINGS; way = earlier) {
        column -= (size_t)COLUMN_STEP[way];
        row -= (size_t)ROW_STEP[way];
        if (earlier != way)
            self->failed |= !GNI_PUSH(self->corners, (gn_point){self->x.items[column], self->y.items[row]});
    }
    self->failed |= !GNI_PUSH(self->corners, (gn_point){start->x, self->y.items[row]});
    gni_stroke stroke = gni_stroke_make(self->figure, self->corners.items, self->corners.count);
    for (size_t i = 0; i < stroke.count; i++)
        stroke.points[i] = self->corners.items[stroke.count - 1 - i];
    return stroke;
}

static gni_stroke search(maze *self, const task *arc, uint32_t last_step)
{
    gate start = gate_of(self, arc, true), goal = gate_of(self, arc, false);
    self->search++;
    self->leads.count = 0;
    for (size_t row = start.first_row; row <= start.last_row; row++)
        offer(self, start.column, row, RIGHT, HEADINGS, 0, &goal);
    for (; self->leads.count > 0 && self->steps < last_step && !self->failed; self->steps++) {
        lead next = leads_pop(self->leads.items, self->leads.count--);
        size_t index = next.state / HEADINGS, row = index / self->x.count;
        if (next.cost > self->nodes[index].costs[next.state % HEADINGS])
            continue;
        self->nodes[index].costs[next.state % HEADINGS] = -1; /* It is not visited again. */
        if (next.state % HEADINGS == RIGHT && index % self->x.count == goal.column && row >= goal.first_row &&
            row <= goal.last_row)
            return retrace(self, row, &start, &goal);
        step_on(self, next, &goal, arc->bar->x);
    }
    return (gni_stroke){0};
}

/* The cheapest way can take long to prove so in a crowded figure. A good one is then enough. */
static gni_stroke find_way(maze *self, const task *arc)
{
    static const float hastes[] = {1, 1.5F, 3};
    uint32_t patience = (uint32_t)fmin(STEPS_PER_TRY, MOST_STEPS / 4.0 / (double)self->tasks.count);
    gni_stroke found = {0};
    for (size_t i = 0; i < GNI_LENGTH(hastes) && found.count == 0; i++) {
        self->haste = hastes[i];
        found = search(self, arc, i + 1 < GNI_LENGTH(hastes) ? self->steps + patience : MOST_STEPS);
    }
    return found;
}

static gn_point nearest_on_bar(const task *arc)
{
    double top = arc->bar->top + BELOW_TRIANGLE, bottom = arc->bar->bottom - GNI_ARROW_LENGTH;
    return (gn_point){arc->bar->x, fmax(top, fmin(bottom, arc->circle->at.y))};
}

/* Whatever is in between: directly if it leads to the right, and otherwise round below. */
static gni_stroke force_way(gni_figure *figure, const task *arc)
{
    gn_point from = arc->is_input ? arc->circle->at : nearest_on_bar(arc);
    gn_point to = arc->is_input ? nearest_on_bar(arc) : arc->circle->at;
    if (to.x > from.x)
        return gni_stroke_make(figure, (gn_point[]){from, to}, 2);
    double right = from.x + DETOUR, left = to.x - DETOUR, below = fmax(arc->bar->bottom, arc->circle->at.y) + DETOUR;
    gn_point points[] = {from, {right, from.y}, {right, below}, {left, below}, {left, to.y}, to};
    return gni_stroke_make(figure, points, GNI_LENGTH(points));
}

/* Arcs that lead back go first, from the innermost. Of the others, those that must rise or fall most go first. */
static void add_task(maze *self, gni_circle *circle, gn_index transition, bool is_input)
{
    static const double AFTER_ALL_LOOPS = 1e9;
    task arc = {is_input ? &circle->out : &circle->in, circle, .is_input = is_input};
    if (transition == GN_NO_INDEX || arc.stroke->count > 0)
        return;
    arc.bar = &self->figure->bars[transition];
    double ahead = is_input ? arc.bar->x - circle->at.x : circle->at.x - arc.bar->x;
    arc.turn = ahead > 0 ? AFTER_ALL_LOOPS - fabs(nearest_on_bar(&arc).y - circle->at.y)
                         : fabs(arc.bar->bottom - circle->at.y) - ahead;
    self->failed |= !GNI_PUSH(self->tasks, arc);
}

static int compare_tasks(const void *first, const void *second)
{
    const task *a = first, *b = second;
    return a->turn != b->turn ? compare_numbers(&a->turn, &b->turn) : (a->stroke > b->stroke) - (a->stroke < b->stroke);
}

void gni_route_arcs(gni_figure *figure)
{
    maze self = {.figure = figure};
    for (gn_index i = 0; i < figure->circle_count; i++) {
        add_task(&self, &figure->circles[i], gn_net_feeder(figure->net, i), false);
        add_task(&self, &figure->circles[i], gn_net_taker(figure->net, i), true);
    }
    if (self.tasks.count > 0) {
        qsort(self.tasks.items, self.tasks.count, sizeof *self.tasks.items, compare_tasks);
        lay_mesh(&self);
    }
    for (size_t i = 0; i < self.tasks.count; i++) {
        const task *arc = &self.tasks.items[i];
        if (self.nodes != NULL)
            charge_stroke(&self, *arc->stroke = find_way(&self, arc));
        if (arc->stroke->count == 0)
            *arc->stroke = force_way(figure, arc);
    }
    figure->arena.failed |= self.failed;
    void *blocks[] = {self.x.items, self.y.items, self.nodes, self.leads.items, self.corners.items, self.tasks.items};
    for (size_t i = 0; i < GNI_LENGTH(blocks); i++)
        free(blocks[i]);
}
