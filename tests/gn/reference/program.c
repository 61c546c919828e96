#include "program.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const ref_key_names[REF_KEYS] = {"x", "k", "due", "extra", "exit", "degrees"};

const char *const ref_passage_rules[REF_PASSAGES] = {NULL, "mu >= 0.5", "0.25 >= pi and nu = 0", "mu >= nu"};

typedef struct call {
    ref_world *world;
    const ref_operations *run;
    void *own, *newcomer;
} call;

static double evaluate(const call *c, const ref_node *node);

static void *least_id(const call *c, int place)
{
    void *least = NULL;
    char least_id[256] = "";
    for (void *token = NULL; (token = c->run->next(c->world, place, token)) != NULL;) {
        const char *id = c->run->id(c->world, token);
        if (least == NULL || strcmp(id, least_id) < 0) {
            least = token;
            snprintf(least_id, sizeof least_id, "%s", id);
        }
    }
    return least;
}

static void *declared(const call *c, int source)
{
    char id[16];
    snprintf(id, sizeof id, "%c%d", ref_source_letter(c->world->model), source);
    for (int place = 0; place < c->world->model->place_count; place++)
        for (void *token = NULL; (token = c->run->next(c->world, place, token)) != NULL;)
            if (strcmp(c->run->id(c->world, token), id) == 0)
                return token;
    return NULL;
}

static void *whom(const call *c, const ref_node *node)
{
    switch (node->whom) {
    case REF_OWN:
        return c->own;
    case REF_NEWCOMER:
        return c->newcomer;
    case REF_LEAST_ID:
        return least_id(c, node->place);
    case REF_OLDEST:
        return c->run->next(c->world, node->place, NULL);
    case REF_PLACE:
        return c->run->place_chars(c->world, node->place);
    default:
        return declared(c, node->source);
    }
}

static double read_token(const call *c, const ref_node *node)
{
    void *token = whom(c, node);
    if (token == NULL)
        return 0;
    double value = node->op == REF_CHAR ? c->run->get(c->world, token, node->index) : c->run->priority(c->world, token);
    return isnan(value) && node->index >= REF_EXIT ? 0 : value;
}

static void change_token(const call *c, const ref_node *node)
{
    void *token = whom(c, node);
    if (token == NULL)
        return;
    double value = node->a != NULL ? evaluate(c, node->a) : 0;
    if (node->op == REF_SET_CHAR)
        c->run->set(c->world, token, node->index, value);
    else if (node->op == REF_SET_PRIORITY)
        c->run->set_priority(c->world, token, value);
    else if (node->op == REF_HOLD)
        c->run->hold(c->world, token, value);
    else if (node->op == REF_RELEASE)
        c->run->release(c->world, token);
    else if (node->op == REF_REMOVE)
        c->run->remove(c->world, token);
    else if ((double)c->run->count(c->world, node->target) < c->world->model->places[node->target].capacity)
        c->run->relocate(c->world, token, node->target);
}

static void create(const call *c, const ref_node *node)
{
    double x = evaluate(c, node->a);
    void *token = c->run->create(c->world, node->target);
    if (token == NULL)
        return;
    c->run->set(c->world, token, REF_X, x);
    c->run->set(c->world, token, REF_K, 0);
    c->run->set(c->world, token, REF_DUE, 0);
}

static void set_variable(const call *c, const ref_node *node)
{
    double *variable =
        node->op == REF_SET_GLOBAL ? &c->world->globals[node->index] : &c->world->cells[(int)evaluate(c, node->b)];
    *variable = evaluate(c, node->a);
    c->world->variable_writes++;
}

static double combine(const call *c, const ref_node *node)
{
    double a = evaluate(c, node->a), b = evaluate(c, node->b);
    /* Scripts compare the clock without rounding errors. */
    bool compares_clock =
        node->op != REF_SUM && node->op != REF_REMAINDER && (node->a->op == REF_TIME || node->b->op == REF_TIME);
    if (c->world->model->binding == REF_JAVASCRIPT && compares_clock && fabs(a - b) < 1e-13)
        a = b;
    switch (node->op) {
    case REF_SUM:
        return a + b;
    case REF_REMAINDER:
        return fmod(a, b);
    case REF_LESS:
        return a < b;
    case REF_AT_LEAST:
        return a >= b;
    default:
        return a == b;
    }
}

static double evaluate(const call *c, const ref_node *node)
{
    c->world->ops_run |= UINT32_C(1) << node->op;
    switch (node->op) {
    case REF_NUMBER:
    case REF_TRUTH:
        return node->number;
    case REF_CHAR:
    case REF_PRIORITY:
        return read_token(c, node);
    case REF_COUNT:
        return (double)c->run->count(c->world, node->place);
    case REF_GLOBAL:
        return c->world->globals[node->index];
    case REF_CELL:
        return c->world->cells[(int)evaluate(c, node->a)];
    case REF_TIME:
        return c->run->time(c->world);
    case REF_RANDOM:
        return c->run->random(c->world);
    case REF_SUM:
    case REF_REMAINDER:
    case REF_LESS:
    case REF_AT_LEAST:
    case REF_EQUAL:
        return combine(c, node);
    case REF_AND:
        return evaluate(c, node->a) != 0 && evaluate(c, node->b) != 0;
    case REF_OR:
        return evaluate(c, node->a) != 0 || evaluate(c, node->b) != 0;
    case REF_FUZZY:
        return c->run->judge(c->world, ref_degrees(evaluate(c, node->a)));
    case REF_SET_GLOBAL:
    case REF_SET_CELL:
        set_variable(c, node);
        return 0;
    case REF_CREATE:
        create(c, node);
        return 0;
    case REF_IF:
        return evaluate(c, node->a) != 0 ? evaluate(c, node->b) : 0;
    case REF_THEN:
        evaluate(c, node->a);
        return c->run->failed(c->world) ? 0 : evaluate(c, node->b);
    default:
        change_token(c, node);
        return 0;
    }
}

double ref_evaluate(ref_world *world, ref_program program, void *own, void *newcomer)
{
    return evaluate(&(call){world, world->operations, own, newcomer}, program);
}
