#include "gn/script/flow.h"

#include "gn/script/compile/compiler.h"
#include "gn/script/js/words.h"

/* What a value may be. A vector has the traits of its items, and a function those of its result. */
enum { TIME = 1, DRAWN = 2 };
/* Each pass follows a value at least one assignment further. */
enum { MOST_PASSES = 32 };
/* With a name, one of these or a function's address makes the key of something that holds values. */
enum { GLOBAL, FIELD, FIRST_ARGUMENT };

typedef struct scope {
    const gni_node *function;
    const struct scope *outer;
    unsigned result;
} scope;

typedef struct flow {
    gni_map traits;
    gni_map *findings;
    bool has_changed, out_of_memory;
} flow;

static const char STORING_METHODS[] = "push unshift fill splice set add";

static uint64_t key_of(uintptr_t owner, const char *name, size_t length)
{
    return ((uint64_t)gni_hash_text(name, length) << 32) + owner;
}

static unsigned traits_at(const flow *f, uint64_t key)
{
    uint32_t traits = gni_map_find_key(&f->traits, key);
    return traits != GNI_NOT_FOUND ? traits : 0;
}

static void add_at(flow *f, uint64_t key, unsigned traits)
{
    uint32_t old = gni_map_find_key(&f->traits, key);
    if (old != GNI_NOT_FOUND && (old | traits) == old)
        return;
    f->has_changed = true;
    f->out_of_memory |= !gni_map_set_key(&f->traits, key, old != GNI_NOT_FOUND ? old | traits : traits);
}

static void add(flow *f, uintptr_t owner, const char *name, size_t length, unsigned traits)
{
    if (traits != 0)
        add_at(f, key_of(owner, name, length), traits);
}

static uintptr_t owner_of(const flow *f, const gni_node *name, const scope *in)
{
    if (name->kind == GNI_NODE_MEMBER || name->kind == GNI_NODE_TEXT)
        return FIELD;
    for (; in != NULL; in = in->outer)
        if (gni_map_find_key(&f->traits, key_of((uintptr_t)in->function, name->text, name->length)) != GNI_NOT_FOUND)
            return (uintptr_t)in->function;
    return GLOBAL;
}

static void store(flow *f, const gni_node *target, const scope *in, unsigned traits)
{
    while (target->kind == GNI_NODE_INDEX ||
           (gni_node_is(target, GNI_NODE_MEMBER, "value") && target->first->kind == GNI_NODE_MEMBER))
        target = target->first;
    if (target->text != NULL)
        add(f, owner_of(f, target, in), target->text, target->length, traits);
}

static unsigned follow(flow *f, const gni_node *node, scope *in);

static unsigned follow_all(flow *f, const gni_node *node, scope *in)
{
    unsigned traits = 0;
    for (; node != NULL; node = node->next)
        traits |= follow(f, node, in);
    return traits;
}

/* `name` is what calls know it by, or NULL. */
static unsigned follow_function(flow *f, const gni_node *node, const scope *outer, const gni_node *name)
{
    scope in = {node, outer, 0};
    uintptr_t position = FIRST_ARGUMENT;
    for (const gni_node *parameter = node->first->first; parameter != NULL; parameter = parameter->next) {
        follow(f, parameter, &in);
        if (name != NULL && name->text != NULL)
            store(f, parameter, &in, traits_at(f, key_of(position++, name->text, name->length)));
    }
    unsigned last = follow(f, node->last, &in);
    return node->last->kind == GNI_NODE_BLOCK ? in.result : last; /* GNTCFL has no `return`. */
}

static unsigned follow_assignment(flow *f, const gni_node *target, const gni_node *value, scope *in, unsigned kept)
{
    unsigned traits = value->kind == GNI_NODE_FUNCTION ? follow_function(f, value, in, target) : follow(f, value, in);
    store(f, target, in, traits & kept);
    return traits & kept;
}

static unsigned follow_call(flow *f, const gni_node *callee, const gni_node *argument, unsigned result, scope *in)
{
    unsigned given = 0;
    for (uintptr_t position = FIRST_ARGUMENT; argument != NULL; argument = argument->next, position++) {
        unsigned traits = follow(f, argument, in);
        if (callee->text != NULL)
            add(f, position, callee->text, callee->length, traits);
        given |= traits;
    }
    if (callee->kind != GNI_NODE_MEMBER)
        return result;
    if (gni_find_word(STORING_METHODS, callee->text) != NULL)
        store(f, callee->first, in, given);
    if (!gni_node_is(callee->first, GNI_NODE_NAME, "Math"))
        return result;
    if (gni_find_word("min max abs", callee->text) != NULL)
        return given;
    return gni_find_word("floor ceil round trunc sign", callee->text) != NULL ? 0 : result | (given & DRAWN);
}

/* A multiple of a time is in another unit, so it has errors of another size, and counts as no time. */
static unsigned traits_kept_by(gni_operator operation)
{
    if (operation <= GNI_SUBTRACT || operation == GNI_REMAINDER || (operation >= GNI_AND && operation <= GNI_PLUS))
        return TIME | DRAWN;
    return operation <= GNI_POWER ? DRAWN : 0;
}

static unsigned follow_binary(flow *f, const gni_node *node, scope *in)
{
    gni_operator operation = node->operation;
    unsigned left = follow(f, node->first, in), right = follow(f, node->last, in);
    bool is_either = operation == GNI_MULTIPLY || gni_is_comparison(operation);
    bool is_left = (left & TIME) && (is_either || operation == GNI_DIVIDE || operation == GNI_REMAINDER);
    is_left |= (operation == GNI_ADD || operation == GNI_SUBTRACT) && ((left | right) & TIME);
    if (node->spelling != NULL && (is_left || (is_either && (right & TIME))))
        f->out_of_memory |=
            !gni_map_set_key(f->findings, (uintptr_t)node->spelling, is_left ? GNI_TIME_ON_LEFT : GNI_TIME_ON_RIGHT);
    return (left | right) & traits_kept_by(operation);
}

static unsigned follow_name(flow *f, const gni_node *node, scope *in)
{
    unsigned own = traits_at(f, key_of(owner_of(f, node, in), node->text, node->length));
    if (node->kind != GNI_NODE_MEMBER)
        return own;
    unsigned whole = follow(f, node->first, in);
    return whole != 0 && gni_find_word("value history at pop shift get find slice", node->text) ? own | whole : own;
}

static unsigned follow(flow *f, const gni_node *node, scope *in)
{
    unsigned traits = 0;
    switch (node->kind) {
    case GNI_NODE_CLOCK:
        return TIME;
    case GNI_NODE_NAME:
    case GNI_NODE_MEMBER:
        return follow_name(f, node, in);
    case GNI_NODE_BINARY:
        return follow_binary(f, node, in);
    case GNI_NODE_CALL:
        return follow_call(f, node->first, node->first->next, follow(f, node->first, in), in);
    case GNI_NODE_FORM:
        return follow_call(f, node, node->first, follow_name(f, node, in), in);
    case GNI_NODE_FUNCTION:
        return follow_function(f, node, in, NULL);
    case GNI_NODE_DECLARE:
        if (in != NULL)
            add_at(f, key_of((uintptr_t)in->function, node->text, node->length), 0);
        return follow_assignment(f, node, node->first, in, TIME | DRAWN);
    case GNI_NODE_ASSIGN:
        follow(f, node->first, in);
        return follow_assignment(f, node->first, node->last, in, traits_kept_by(node->operation));
    case GNI_NODE_RECORD:
        for (const gni_node *key = node->first; key != NULL; key = key->next->next)
            follow_assignment(f, key, key->next, in, TIME | DRAWN);
        return 0;
    case GNI_NODE_FOR_OF:
        follow(f, node->first, in);
        follow_assignment(f, node->first->kind == GNI_NODE_SEQUENCE ? node->first->first : node->first,
                          node->first->next, in, TIME | DRAWN);
        return follow(f, node->last, in);
    case GNI_NODE_RETURN:
        traits = follow_all(f, node->first, in);
        if (in != NULL)
            in->result |= traits;
        return 0;
    case GNI_NODE_INDEX:
        follow(f, node->last, in);
        return follow(f, node->first, in);
    case GNI_NODE_CONDITIONAL:
        follow(f, node->first, in);
        return follow_all(f, node->first->next, in);
    case GNI_NODE_BLOCK:
    case GNI_NODE_SEQUENCE:
        for (const gni_node *part = node->first; part != NULL; part = part->next)
            traits = follow(f, part, in);
        return traits;
    default:
        return follow_all(f, node->first, in) & traits_kept_by(node->operation);
    }
}

static void follow_attribute(flow *f, const gni_tree *tree)
{
    scope in = {tree->block, NULL, 0};
    unsigned last = follow(f, tree->block, &in);
    if ((last | in.result) & DRAWN)
        f->out_of_memory |= !gni_map_set_key(f->findings, key_of(FIELD, tree->text, strlen(tree->text)), DRAWN);
}

static void seed(flow *f, const gni_scripts *scripts, uintptr_t owner, const char *word, unsigned traits)
{
    if (gni_scripts_mention(scripts, word))
        add(f, owner, word, strlen(word), traits);
}

static bool has_timed_script(const gni_scripts *scripts)
{
    for (size_t i = 0; i < scripts->functions.count; i++)
        if (scripts->functions.items[i]->kind == GNI_SCRIPT && scripts->functions.items[i]->role == GNI_ROLE_MEASURE)
            return true;
    return false;
}

static void seed_draws(flow *f, const gni_scripts *scripts)
{
    static const char *const draws[] = {"exponential", "normal", "uniform", "triangular", "lognormal",
                                        "gamma",       "erlang", "weibull", "beta"};
    for (size_t i = 0; i < GNI_LENGTH(draws); i++)
        seed(f, scripts, GLOBAL, draws[i], DRAWN);
    seed(f, scripts, FIELD, "random", DRAWN);
}

bool gni_follow_numbers(const gni_scripts *scripts, const gni_trees *trees)
{
    flow f = {.findings = &scripts->program->flow};
    seed(&f, scripts, GLOBAL, "time", TIME);
    add(&f, FIELD, "time", strlen("time"), f.has_changed ? TIME : 0);
    if (scripts->spec->clock != GN_CLOCK_EVENT && !scripts->spec->clock_is_stated && has_timed_script(scripts))
        seed_draws(&f, scripts);
    for (int pass = 0; pass < MOST_PASSES && f.has_changed && !f.out_of_memory; pass++) {
        f.has_changed = false;
        for (size_t i = 0; i < scripts->code.count; i++)
            if (trees->code[i].block != NULL)
                follow(&f, trees->code[i].block, NULL);
        for (size_t i = 0; i < scripts->functions.count; i++)
            if (trees->attributes[i].block != NULL)
                follow_attribute(&f, &trees->attributes[i]);
    }
    gni_map_release(&f.traits);
    return !f.out_of_memory;
}

gni_time_side gni_time_side_of(const gni_program *program, const gni_node *operation)
{
    uint32_t side = gni_map_find_key(&program->flow, (uintptr_t)operation->spelling);
    return side != GNI_NOT_FOUND ? (gni_time_side)side : GNI_NO_TIME;
}

bool gni_gives_drawn_real(const gni_program *program, const char *text)
{
    return gni_map_find_key(&program->flow, key_of(FIELD, text, strlen(text))) != GNI_NOT_FOUND;
}
