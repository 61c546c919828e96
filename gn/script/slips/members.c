/* What is known of names, members and calls, and the slips in them. */
#include "gn/script/slips/search.h"

#include "base/utf8.h"
#include "gn/script/compile/compiler.h"
#include "gn/script/js/words.h"

static slip_facts facts_of_builtin(const gni_builtin *builtin)
{
    if (builtin == NULL)
        return (slip_facts){0};
    if (builtin->access == GNI_CALLED)
        return (slip_facts){GNI_KIND_BUILTIN, .builtin = builtin};
    if (builtin->run == gni_give_number)
        return gni_slip_constant(builtin->number);
    return (slip_facts){.kind = builtin->run == gni_read_time ? GNI_KIND_NUMBER : GNI_KIND_NOTHING};
}

slip_facts gni_slip_name(slip_search *search, const gni_node *node)
{
    const slip_variable *variable = gni_slip_variable(search, node->text);
    if (variable != NULL && variable->is_pending && variable >= search->variables.items + search->first_local &&
        variable >= search->variables.items + search->global_count && strcmp(node->text, "time") == 0)
        gni_slip(search, node, "the 'var time' in this function hides the clock here too; choose another name for it");
    if (variable != NULL)
        return variable->facts;
    if (search->is_partial || (gni_slip_notes(search, node->text) & SLIP_VARIABLE_ASSIGNED))
        return (slip_facts){0};
    /* In a formula, the other names are parameters. */
    return facts_of_builtin(search->formula != NULL ? gni_find_builtin(gni_standard_globals, node->text)
                                                    : gni_find_global(node->text));
}

static bool is_own_field(const slip_search *search, const char *name)
{
    return gni_slip_notes(search, name) & (SLIP_FIELD_DEFINED | SLIP_FIELD_ASSIGNED);
}

bool gni_slip_calls_method(const slip_search *search, const gni_node *node, const char *names)
{
    return node->kind == GNI_NODE_CALL && node->first->kind == GNI_NODE_MEMBER &&
           gni_find_word(names, node->first->text) != NULL && !is_own_field(search, node->first->text);
}

/* An attribute that is only a path, such as `rules.check`, calls the function that it names. */
static slip_facts facts_of_field(const slip_search *search, const gni_node *record, const char *name)
{
    enum { LARGEST_SEARCHED = 200 };
    if (record->count > LARGEST_SEARCHED || (gni_slip_notes(search, name) & SLIP_FIELD_ASSIGNED) ||
        (search->attribute != NULL && gni_is_path(gni_utf8_skip_spaces(search->attribute->spec->script))))
        return (slip_facts){0};
    for (const gni_node *key = record->first; key != NULL; key = key->next->next)
        if (gni_node_is(key, GNI_NODE_TEXT, name) && key->next->kind == GNI_NODE_FUNCTION)
            return (slip_facts){GNI_KIND_ROUTINE, .function = key->next};
    return (slip_facts){0};
}

static slip_facts facts_of_char(const slip_search *search, const char *name)
{
    uint32_t notes = gni_slip_notes(search, name);
    bool is_vector = (notes & SLIP_CHAR_IS_VECTOR) && !(notes & SLIP_CHAR_IS_NOT_VECTOR) && !is_own_field(search, name);
    return (slip_facts){is_vector ? GNI_KIND_VECTOR : GNI_KIND_NOTHING, .is_fraction = notes & SLIP_CHAR_IS_FRACTION};
}

static slip_facts facts_of_member(const slip_search *search, slip_facts owner, const char *name)
{
    static const struct {
        const char *name;
        gni_kind owner, kind;
    } known[] = {
        {"tokens", GNI_KIND_PLACE, GNI_KIND_VECTOR},        {"history", GNI_KIND_CHAR, GNI_KIND_VECTOR},
        {"host", GNI_KIND_TOKEN, GNI_KIND_PLACE},           {"chars", GNI_KIND_TOKEN, GNI_KIND_CHARS},
        {"chars", GNI_KIND_PLACE, GNI_KIND_CHARS},          {"inputs", GNI_KIND_TRANSITION, GNI_KIND_INPUTS},
        {"outputs", GNI_KIND_TRANSITION, GNI_KIND_OUTPUTS},
    };
    for (size_t i = 0; i < GNI_LENGTH(known); i++)
        if (known[i].owner == owner.kind && strcmp(known[i].name, name) == 0)
            return (slip_facts){.kind = known[i].kind};
    if (owner.record != NULL)
        return facts_of_field(search, owner.record, name);
    if (owner.kind == GNI_KIND_CHARS)
        return (slip_facts){.kind = GNI_KIND_CHAR};
    if (owner.kind >= GNI_KIND_PLACES)
        return (slip_facts){.kind = owner.kind == GNI_KIND_TRANSITIONS ? GNI_KIND_TRANSITION : GNI_KIND_PLACE};
    /* Only the net's objects have `chars`, unless the code makes others that do. */
    if (owner.kind == GNI_KIND_NOTHING && strcmp(name, "chars") == 0 && !search->is_partial &&
        !is_own_field(search, name) && search->scripts != NULL)
        return (slip_facts){.kind = GNI_KIND_CHARS};

    const gni_builtin *member =
        gni_find_builtin(owner.builtin != NULL ? owner.builtin->members : gni_interface_of(owner.kind)->members, name);
    if (member != NULL && owner.builtin != NULL && owner.builtin->members == gni_net_members &&
        member->access == GNI_FIXED)
        return (slip_facts){.kind = (gni_kind)member->variant};
    if (member == NULL && owner.kind == GNI_KIND_TOKEN)
        return facts_of_char(search, name);
    return is_own_field(search, name) ? (slip_facts){0} : facts_of_builtin(member);
}

static bool may_be_token(const slip_search *search, const gni_node *node, slip_facts facts)
{
    const slip_variable *variable = node->kind == GNI_NODE_NAME ? gni_slip_variable(search, node->text) : NULL;
    return facts.kind == GNI_KIND_TOKEN ||
           (variable != NULL && variable->is_parameter && !(gni_slip_notes(search, "leaving") & SLIP_FIELD_DEFINED) &&
            !search->is_from_onlinegn);
}

static void check_member(slip_search *search, const gni_node *node, slip_facts owner, const slip_facts *assigned)
{
    const char *name = node->text;
    if (assigned != NULL && strcmp(name, "leaving") == 0 && assigned->kind != GNI_KIND_BOOLEAN &&
        may_be_token(search, node->first, owner))
        gni_slip(search, node,
                 "assigning 'leaving' would only make a characteristic; set it in the <token>, call "
                 "'token.remove()' when the time has come, or choose another name");
    else if (assigned == NULL && (owner.kind == GNI_KIND_VECTOR || owner.kind == GNI_KIND_TEXT) &&
             !is_own_field(search, name) && gni_find_word("size count len Length lenght", name) != NULL)
        gni_slip(search, node, "%s has no '%s'; write 'length'", gni_describe_kind(owner.kind), name);
}

slip_facts gni_slip_member(slip_search *search, const gni_node *node, const slip_facts *assigned)
{
    slip_facts owner = gni_slip_expression(search, node->first, SLIP_AS_VALUE);
    if (node->kind == GNI_NODE_MEMBER) {
        check_member(search, node, owner, assigned);
        return facts_of_member(search, owner, node->text);
    }
    slip_facts key = gni_slip_expression(search, node->last, SLIP_AS_VALUE);
    if (key.is_constant && key.number < 0 && (owner.kind == GNI_KIND_VECTOR || owner.kind == GNI_KIND_TEXT))
        gni_slip(search, node, "a negative index does not count from the end; write '.at(%g)'", key.number);
    /* With a computed key, a test of the result asks whether there is one. */
    bool is_part = owner.kind >= GNI_KIND_PLACES;
    return is_part || node->last->kind == GNI_NODE_TEXT
               ? facts_of_member(search, owner, is_part ? "" : node->last->text)
               : (slip_facts){0};
}

/* How many arguments one of Math's functions looks at; SIZE_MAX for any other. */
static size_t count_for_math(const gni_builtin *builtin)
{
    if (builtin == gni_find_builtin(gni_math_members, "random"))
        return 0;
    return builtin->run != gni_call_math ? SIZE_MAX : builtin->unary != NULL ? 1 : 2;
}

static bool draws_fractions(const gni_builtin *builtin)
{
    return count_for_math(builtin) == 0 ||
           (builtin->distribution != NULL &&
            gni_find_word("uniform exponential normal lognormal triangular gamma erlang weibull beta", builtin->name) !=
                NULL);
}

/* A pattern, such as `...rest`, starts with a parameter that has no name. */
static bool is_variadic(const slip_search *search, const gni_node *function)
{
    bool found = search->has_variadic_calls;
    for (const gni_node *parameter = function->first->first; parameter != NULL; parameter = parameter->next)
        found |= parameter->length == 0;
    return found;
}

slip_facts gni_slip_call(slip_search *search, const gni_node *node)
{
    /* `(0, f)(x)` is a way to call f without an object. */
    const gni_node *named =
        node->first->kind == GNI_NODE_SEQUENCE && node->first->count > 0 ? node->first->last : node->first;
    slip_facts callee = gni_slip_expression(search, named, SLIP_AS_VALUE);
    const gni_builtin *builtin = callee.builtin;
    bool is_math = builtin != NULL && builtin == gni_find_builtin(gni_math_members, builtin->name);
    size_t count = node->count - 1, found = search->found;
    bool has_surplus =
        callee.function != NULL && count > callee.function->first->count && !is_variadic(search, callee.function);
    for (const gni_node *argument = node->first->next; argument != NULL; argument = argument->next) {
        gni_slip_expression(search, argument,
                            is_math || (builtin != NULL && builtin->distribution != NULL && draws_fractions(builtin))
                                ? SLIP_AS_NUMBER
                                : SLIP_AS_VALUE);
        if (has_surplus && argument->next != NULL)
            gni_slip_check_decimal_comma(search, argument);
    }
    if (is_math && count > count_for_math(builtin) && search->found == found)
        gni_slip(search, node, "'Math.%s' takes %zu argument%s, and would ignore the rest; the decimal mark is '.'",
                 builtin->name, count_for_math(builtin), count_for_math(builtin) == 1 ? "" : "s");
    if (gni_slip_calls_method(search, node, "filter"))
        return (slip_facts){.kind = GNI_KIND_VECTOR};
    return (slip_facts){is_math ? GNI_KIND_NUMBER : GNI_KIND_NOTHING,
                        .is_missing = callee.returns_nothing && named->kind == GNI_NODE_NAME,
                        .is_fraction = builtin != NULL && draws_fractions(builtin)};
}
