/* A transition's type: `place`, `and(...)`, `or(...)`, `all` or `any`, read into terms that count true operands. */
#include "base/text.h"
#include "gn/net/link.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_DEPTH = 200 };

static const char SPACE[] = " \t\r\n";

typedef struct parser {
    gni_linker *linker;
    gni_transition *transition;
    const char *at;
    gni_text name;
    bool stopped;
} parser;

static void refuse(parser *p, const char *why, const char *detail)
{
    if (!p->stopped)
        gni_link_error(p->linker, gni_transition_part(p->transition, p->transition->spec.origin),
                       "malformed type '%.200s': %s%.400s", p->transition->spec.type, why, detail);
    p->stopped = true;
}

static bool accept(parser *p, char mark)
{
    p->at += strspn(p->at, SPACE);
    bool found = *p->at == mark;
    p->at += found;
    return found;
}

/* Everything up to the next bracket or comma, since ids may hold spaces. */
static const char *read_name(parser *p)
{
    const char *start = p->at + strspn(p->at, SPACE), *end = p->at = start + strcspn(start, "(),");
    while (end > start && strchr(SPACE, end[-1]) != NULL)
        end--;
    p->name.count = 0;
    gni_text_append(&p->name, start, (size_t)(end - start));
    p->linker->out_of_memory |= p->name.failed;
    return gni_text_string(&p->name);
}

static uint32_t add_term(parser *p, uint32_t needed, uint32_t parent)
{
    gn_net *net = p->linker->net;
    if (GNI_PUSH(net->terms, (gni_term){needed, parent}))
        return (uint32_t)(net->terms.count - 1);
    p->stopped = p->linker->out_of_memory = true;
    return GN_NO_INDEX;
}

static void mention(parser *p, uint32_t input, uint32_t term)
{
    if (input != GN_NO_INDEX && p->transition->inputs[input] != GN_NO_INDEX)
        p->linker->out_of_memory |= !GNI_PUSH(p->linker->mentions, (gni_mention){p->transition->inputs[input], term});
}

/* "and" or "or" if an infix operator starts here, with its length; otherwise NULL. */
static const char *infix_at(const char *text, size_t *length)
{
    static const char *const spellings[][2] = {{" and ", "and"}, {"&&", "and"}, {"&", "and"}, {"\xE2\x88\xA7", "and"},
                                               {" or ", "or"},   {"||", "or"},  {"|", "or"},  {"\xE2\x88\xA8", "or"}};
    for (size_t i = 0; i < GNI_LENGTH(spellings); i++) {
        *length = strlen(spellings[i][0]);
        if (strncasecmp(text, spellings[i][0], *length) == 0)
            return spellings[i][1];
    }
    return NULL;
}

/* Refuses a type such as `a and b`, showing how it is spelt if one operator joins plain names. */
static bool refuse_infix(parser *p)
{
    const char *type = p->transition->spec.type, *joiner = NULL;
    bool simple = strpbrk(type, "(),") == NULL;
    gni_text operands = {0};
    for (const char *at = type; *at != '\0';) {
        size_t length;
        const char *found = infix_at(at, &length);
        if (found != NULL) {
            simple &= joiner == NULL || strcmp(joiner, found) == 0;
            joiner = found;
            gni_text_add(&operands, ", ");
        } else if (strchr(SPACE, *at) == NULL) {
            gni_text_append(&operands, at, 1);
        }
        at += found != NULL ? length : 1;
    }
    if (joiner != NULL) {
        gni_text spelling = {0};
        gni_text_printf(&spelling, "%s(%s)", joiner, gni_text_string(&operands));
        refuse(p, "the operator comes first, as in ", simple ? gni_text_string(&spelling) : "and(a, or(b, c))");
        free(spelling.items);
    }
    free(operands.items);
    return joiner != NULL;
}

static void refuse_syntax(parser *p, const char *why)
{
    if (!p->stopped && !refuse_infix(p))
        refuse(p, why, "");
}

static void read_leaf(parser *p, const char *name, uint32_t parent)
{
    const gni_transition *transition = p->transition;
    gn_index place = gn_net_find_place(p->linker->net, name);
    bool is_input = place != GN_NO_INDEX && p->linker->as_input[place].transition == transition;
    bool all = strcasecmp(name, "all") == 0;
    if (!is_input && (all || strcasecmp(name, "any") == 0)) {
        uint32_t count = (uint32_t)transition->spec.input_count,
                 term = add_term(p, all && count > 0 ? count : 1, parent);
        for (uint32_t i = 0; i < count; i++)
            mention(p, i, term);
    } else if (name[0] == '\0') {
        refuse_syntax(p, "a place is missing");
    } else if (!is_input && strcasecmp(name, "true") == 0) {
        refuse(p, "a type names input places or a function; leave it out for a transition that is always active", "");
    } else if (is_input || strpbrk(name, " &|\xE2") == NULL || !refuse_infix(p)) {
        uint32_t input = gni_link_find_port(p->linker, transition, true, transition->spec.origin, "its type", name);
        mention(p, input, parent != GN_NO_INDEX ? parent : add_term(p, 1, GN_NO_INDEX));
    }
}

static void read_operand(parser *p, uint32_t parent, int depth)
{
    const char *name = read_name(p);
    if (!accept(p, '(')) {
        read_leaf(p, name, parent);
        return;
    }
    bool all = strcasecmp(name, "and") == 0;
    if (!all && strcasecmp(name, "or") != 0)
        refuse_syntax(p, "only and(...) and or(...) take brackets");
    if (depth == MAX_DEPTH)
        refuse(p, "it is nested deeper than the limit of 200", "");
    uint32_t term = add_term(p, 1, parent), operands = 0;
    for (bool more = true; more && !p->stopped; more = accept(p, ','), operands++)
        read_operand(p, term, depth + 1);
    if (!accept(p, ')'))
        refuse_syntax(p, "a ',' or ')' is missing");
    if (all && !p->stopped)
        p->linker->net->terms.items[term].needed = operands;
}

/* The code is not compiled yet. A name that is in it but is no function is reported when it is. */
static bool names_function(const gn_net *net, const char *type)
{
    if (strpbrk(type, " (),&|") != NULL || gn_net_find_place(net, type) != GN_NO_INDEX ||
        strcasecmp(type, "all") == 0 || strcasecmp(type, "any") == 0 || strcasecmp(type, "true") == 0)
        return false;
    for (size_t i = 0; i < net->scripts.code.count; i++)
        if (strstr(net->scripts.code.items[i].text, type) != NULL)
            return true;
    return false;
}

const gn_function *gni_link_type(gni_linker *linker, gni_transition *transition)
{
    const char *type = transition->spec.type;
    const gn_function *condition = &transition->spec.condition;
    if (type == NULL || type[strspn(type, SPACE)] == '\0')
        return condition;
    if (!gni_function_given(condition) && names_function(linker->net, type)) {
        gn_function named = {.script = type, .origin = transition->spec.origin};
        const gn_function *kept = gni_arena_copy(&linker->net->arena, &named, 1, sizeof named);
        return kept != NULL ? kept : condition;
    }
    parser p = {linker, transition, .at = type};
    transition->type = (uint32_t)linker->net->terms.count;
    read_operand(&p, GN_NO_INDEX, 0);
    if (!accept(&p, '\0'))
        refuse_syntax(&p, "something follows its end; several places go in and(...) or or(...)");
    linker->out_of_memory |= p.name.failed;
    free(p.name.items);
    return condition;
}

void gni_link_mentions(gni_linker *linker)
{
    gn_net *net = linker->net;
    uint32_t *terms = gni_arena_alloc(&net->arena, linker->mentions.count, sizeof *terms);
    if (terms == NULL || linker->mentions.count == 0)
        return;
    for (size_t i = 0; i < linker->mentions.count; i++)
        net->places.items[linker->mentions.items[i].place].term_count++;
    /* Each place starts at the end of its share, and fills it backwards. */
    for (size_t i = 0, end = 0; i < net->places.count; i++) {
        end += net->places.items[i].term_count;
        net->places.items[i].terms = terms + end;
    }
    for (size_t i = linker->mentions.count; i-- > 0;) {
        gni_place *place = &net->places.items[linker->mentions.items[i].place];
        terms[--place->terms - terms] = linker->mentions.items[i].term;
    }
}
