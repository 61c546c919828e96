#include "models/mpp/c/parser.h"

#include <stdlib.h>
#include <string.h>

typedef struct scope_mark {
    size_t count;
    uint32_t first;
} scope_mark;

static scope_mark open_scope(mppi_parser *in)
{
    scope_mark outer = {in->scope.count, in->first_in_scope};
    in->first_in_scope = (uint32_t)in->task->variables.count;
    return outer;
}

static void close_scope(mppi_parser *in, scope_mark outer)
{
    while (in->scope.count > outer.count) {
        const mppi_variable *gone = &in->task->variables.items[in->scope.items[--in->scope.count]];
        gni_c_allocated(in->source, gni_map_set(&in->visible, gone->name, strlen(gone->name), gone->hidden));
    }
    in->first_in_scope = outer.first;
}

static int32_t declare(mppi_parser *in, mppi_variable variable, int line)
{
    uint32_t number = (uint32_t)in->task->variables.count;
    variable.hidden = gni_map_find(&in->visible, variable.name, strlen(variable.name));
    if (variable.hidden != GNI_NOT_FOUND && variable.hidden >= in->first_in_scope)
        gni_c_refuse(in->source, line, "'%.80s' is declared twice", variable.name);
    if (variable.rank > MPPI_MAX_RANK)
        gni_c_refuse(in->source, line, "an array can have at most %d dimensions", MPPI_MAX_RANK);
    gni_c_allocated(in->source, GNI_PUSH(in->task->variables, variable) && GNI_PUSH(in->scope, number) &&
                                    gni_map_set(&in->visible, variable.name, strlen(variable.name), number));
    return (int32_t)number;
}

static mppi_syntax *parse_initialiser(mppi_parser *in)
{
    if (!gni_c_accept(in->source, "{"))
        return mppi_parse_assignment(in);
    mppi_syntax *list = mppi_new_syntax(in, MPPI_FORM_BRACES, NULL, NULL), **tail = &list->first;
    gni_c_descend(in->source);
    while (!gni_c_sees(in->source, "}")) {
        tail = mppi_append(tail, parse_initialiser(in));
        if (!gni_c_accept(in->source, ","))
            break;
    }
    in->source->depth--;
    gni_c_expect(in->source, "}");
    return list;
}

static mppi_syntax *parse_declarator(mppi_parser *in, mppi_variable variable)
{
    const gni_c_token *name = gni_c_peek(in->source);
    if (name->kind != GNI_C_NAME || mppi_is_keyword(name->text))
        gni_c_expected(in->source, "a name");
    else
        in->source->token++;
    if (gni_c_sees(in->source, "("))
        gni_c_refuse(in->source, name->line, "the function '%.80s' is not supported: a task is main alone", name->text);
    mppi_syntax *node = mppi_new_syntax(in, MPPI_FORM_DECLARE, NULL, NULL), **tail = &node->first;
    for (variable.name = name->text; gni_c_accept(in->source, "["); variable.rank++) {
        bool is_open = variable.rank == 0 && gni_c_sees(in->source, "]");
        tail = mppi_append(tail,
                           is_open ? mppi_new_syntax(in, MPPI_FORM_OPEN_SIZE, NULL, NULL) : mppi_parse_assignment(in));
        gni_c_expect(in->source, "]");
    }
    node->number = declare(in, variable, name->line);
    node->second = gni_c_accept(in->source, "=") ? parse_initialiser(in) : NULL;
    if (variable.rank > 0 && node->second != NULL && node->second->form != MPPI_FORM_BRACES)
        gni_c_refuse(in->source, name->line, "the values of the array '%.80s' stand in braces", name->text);
    return node;
}

static bool sees_type(const mppi_parser *in)
{
    return gni_c_sees(in->source, "int") || gni_c_sees(in->source, "const") || gni_c_sees(in->source, "signed");
}

static mppi_syntax *parse_declaration(mppi_parser *in, bool is_global)
{
    mppi_variable variable = {.is_global = is_global};
    for (; sees_type(in); in->source->token++)
        variable.is_constant |= gni_c_sees(in->source, "const");
    mppi_syntax *list = mppi_new_syntax(in, MPPI_FORM_LIST, NULL, NULL), **tail = &list->first;
    do
        tail = mppi_append(tail, parse_declarator(in, variable));
    while (gni_c_accept(in->source, ","));
    gni_c_expect(in->source, ";");
    return list;
}

static mppi_syntax *parse_statement(mppi_parser *in);

static bool is_guard(const mppi_syntax *statement, mppi_form jump)
{
    if (statement->form != MPPI_FORM_IF || statement->third != NULL)
        return false;
    const mppi_syntax *last = statement->second;
    if (last->form == MPPI_FORM_LIST)
        for (last = last->first; last != NULL && last->next != NULL;)
            last = last->next;
    return last != NULL && last->form == jump;
}

/* The rest of a block, whose end acts as the jump `ending`, or as none if that is MPPI_FORM_LIST. What follows
 * `if (c) { ...; ending; }` becomes its else arm, so that both arms end alike and c may depend on the input. */
static mppi_syntax *parse_rest_of_block(mppi_parser *in, mppi_form ending)
{
    mppi_syntax *list = mppi_new_syntax(in, MPPI_FORM_LIST, NULL, NULL), **tail = &list->first;
    while (!gni_c_sees(in->source, "}") && gni_c_peek(in->source)->kind != GNI_C_END) {
        mppi_syntax *statement = sees_type(in) ? parse_declaration(in, false) : parse_statement(in);
        tail = mppi_append(tail, statement);
        if (ending != MPPI_FORM_LIST && !gni_c_failed(in->source) && is_guard(statement, ending)) {
            gni_c_descend(in->source);
            statement->third = parse_rest_of_block(in, ending);
            in->source->depth--;
        }
    }
    if (ending != MPPI_FORM_LIST)
        mppi_append(tail, mppi_new_syntax(in, ending, NULL, NULL));
    return list;
}

static mppi_syntax *parse_block(mppi_parser *in, mppi_form ending)
{
    scope_mark outer = open_scope(in);
    gni_c_expect(in->source, "{");
    mppi_syntax *list = parse_rest_of_block(in, ending);
    gni_c_expect(in->source, "}");
    close_scope(in, outer);
    return list;
}

static mppi_syntax *parse_condition(mppi_parser *in)
{
    gni_c_expect(in->source, "(");
    mppi_syntax *condition = mppi_parse_expression(in);
    gni_c_expect(in->source, ")");
    return condition;
}

static mppi_syntax *parse_if(mppi_parser *in)
{
    mppi_syntax *node = mppi_new_syntax(in, MPPI_FORM_IF, NULL, NULL);
    node->first = parse_condition(in);
    node->second = parse_statement(in);
    node->third = gni_c_accept(in->source, "else") ? parse_statement(in) : NULL;
    return node;
}

static mppi_syntax *parse_loop_body(mppi_parser *in)
{
    in->loops++;
    gni_c_descend(in->source);
    mppi_syntax *body = gni_c_sees(in->source, "{") ? parse_block(in, MPPI_FORM_CONTINUE) : parse_statement(in);
    in->source->depth--;
    in->loops--;
    return body;
}

/* An expression or nothing, and then `end`. */
static mppi_syntax *parse_clause(mppi_parser *in, const char *end)
{
    mppi_syntax *clause = gni_c_sees(in->source, end) ? NULL : mppi_parse_expression(in);
    gni_c_expect(in->source, end);
    return clause;
}

static mppi_syntax *parse_for(mppi_parser *in)
{
    mppi_syntax *loop = mppi_new_syntax(in, MPPI_FORM_WHILE, NULL, NULL);
    scope_mark outer = open_scope(in);
    gni_c_expect(in->source, "(");
    mppi_syntax *start = sees_type(in) ? parse_declaration(in, false) : parse_clause(in, ";");
    loop->first = parse_clause(in, ";");
    loop->third = parse_clause(in, ")");
    loop->second = parse_loop_body(in);
    close_scope(in, outer);
    if (start == NULL)
        return loop;
    start->next = loop;
    return mppi_new_syntax(in, MPPI_FORM_LIST, start, NULL);
}

static mppi_syntax *parse_while(mppi_parser *in)
{
    mppi_syntax *loop = mppi_new_syntax(in, MPPI_FORM_WHILE, NULL, NULL);
    loop->first = parse_condition(in);
    loop->second = parse_loop_body(in);
    return loop;
}

static mppi_syntax *parse_do(mppi_parser *in)
{
    mppi_syntax *loop = mppi_new_syntax(in, MPPI_FORM_DO, NULL, NULL);
    loop->second = parse_loop_body(in);
    gni_c_expect(in->source, "while");
    loop->first = parse_condition(in);
    return loop;
}

static mppi_syntax *parse_loop_exit(mppi_parser *in, mppi_form form)
{
    mppi_syntax *node = mppi_new_syntax(in, form, NULL, NULL);
    if (in->loops == 0)
        gni_c_refuse(in->source, node->line, "'%s' stands outside any loop", in->source->token[-1].text);
    return node;
}

/* One of those that a semicolon ends. */
static mppi_syntax *parse_simple_statement(mppi_parser *in)
{
    if (gni_c_accept(in->source, "do"))
        return parse_do(in);
    if (gni_c_accept(in->source, "break"))
        return parse_loop_exit(in, MPPI_FORM_BREAK);
    if (gni_c_accept(in->source, "continue"))
        return parse_loop_exit(in, MPPI_FORM_CONTINUE);
    if (gni_c_accept(in->source, "return"))
        return mppi_new_syntax(in, MPPI_FORM_RETURN, gni_c_sees(in->source, ";") ? NULL : mppi_parse_expression(in),
                               NULL);
    if (gni_c_sees(in->source, "(") && strcmp(in->source->token[1].text, "void") == 0) {
        in->source->token += 2;
        gni_c_expect(in->source, ")");
    }
    if (gni_c_accept(in->source, "printf"))
        return mppi_parse_printf(in);
    return gni_c_sees(in->source, ";") ? mppi_new_syntax(in, MPPI_FORM_LIST, NULL, NULL) : mppi_parse_expression(in);
}

static mppi_syntax *parse_statement(mppi_parser *in)
{
    mppi_syntax *node;
    gni_c_descend(in->source);
    if (gni_c_sees(in->source, "{")) {
        node = parse_block(in, MPPI_FORM_LIST);
    } else if (gni_c_accept(in->source, "if")) {
        node = parse_if(in);
    } else if (gni_c_accept(in->source, "for")) {
        node = parse_for(in);
    } else if (gni_c_accept(in->source, "while")) {
        node = parse_while(in);
    } else {
        node = parse_simple_statement(in);
        gni_c_expect(in->source, ";");
    }
    in->source->depth--;
    return node;
}

static bool accept_main(mppi_parser *in)
{
    const gni_c_token *name = in->source->token + (gni_c_sees(in->source, "int") || gni_c_sees(in->source, "void"));
    if (name->kind != GNI_C_NAME || strcmp(name->text, "main") != 0)
        return false;
    in->source->token = name + 1;
    gni_c_expect(in->source, "(");
    /* argc and argv are never declared, so any use of them is refused. */
    while (!gni_c_sees(in->source, ")") && !gni_c_sees(in->source, "{") && gni_c_peek(in->source)->kind != GNI_C_END)
        in->source->token++;
    gni_c_expect(in->source, ")");
    return true;
}

void mppi_parse(gni_c_source *source, mppi_task *task)
{
    mppi_parser parser = {.source = source, .task = task}, *in = &parser;
    source->parser = in;
    mppi_syntax *first = NULL, **tail = &first, *main_body = NULL;
    while (gni_c_peek(in->source)->kind != GNI_C_END) {
        if (main_body == NULL && accept_main(in))
            main_body = parse_block(in, MPPI_FORM_RETURN);
        else if (gni_c_accept(in->source, "static") || gni_c_accept(in->source, ";"))
            continue;
        else if (sees_type(in) || gni_c_accept(in->source, "void"))
            tail = mppi_append(tail, parse_declaration(in, true));
        else
            gni_c_expected(in->source, "main or a declaration");
    }
    if (main_body == NULL)
        gni_c_refuse(source, in->source->token->line, "there is no function main");
    *tail = main_body;
    mppi_syntax *body = mppi_new_syntax(in, MPPI_FORM_LIST, first, NULL);
    task->body = gni_c_failed(source) ? NULL : body;
    source->parser = NULL;
    gni_map_release(&in->visible);
    free(in->scope.items);
}
