/* Parsing GNTCFL. Its special forms and operators become the nodes that JavaScript has for them. */
#include "gn/script/syntax/ast.h"

#include "base/array.h"
#include "base/utf8.h"

#include <stdlib.h>

typedef struct parser {
    gni_syntax *syntax;
    const char *at;
    int line;
    GNI_ARRAY(const gni_node *) references; /* Of the function being read. */
    const gni_node *variables[2];           /* Its parameters and its locals. */
} parser;

typedef struct special_form {
    const char *name;
    size_t least, most;
    gni_node *(*rewrite)(parser *p, gni_node *form);
    gni_operator operation;
} special_form;

static gni_node *parse_expression(parser *p);

#define FAIL(p, line, ...) gni_syntax_fail((p)->syntax, GNI_FAULT_MISTAKE, line, "syntax error: " __VA_ARGS__)

static bool failed(const parser *p)
{
    return p->syntax->fault != GNI_FAULT_NONE;
}

/* The next character that matters, or the terminator after a fault. */
static char peek(parser *p)
{
    for (size_t size; (size = *p->at == ';' ? strcspn(p->at, "\n") : gni_utf8_space(p->at)) > 0; p->at += size)
        p->line += *p->at == '\n';
    return *(failed(p) ? "" : p->at);
}

static void expect(parser *p, char wanted, const char *what)
{
    if (peek(p) == wanted)
        p->at++;
    else
        FAIL(p, p->line, "expected %s", what);
}

/* Steps over the closer, if that is next. */
static bool list_continues(parser *p, char closer, int line)
{
    char next = peek(p);
    if (next == '\0')
        FAIL(p, line, "the '%c' that opens here is never closed", closer == ')' ? '(' : '[');
    p->at += next == closer;
    return next != closer && next != '\0';
}

static gni_node *number(parser *p, int line, double value)
{
    return gni_node_constant(p->syntax, line, gni_number(value));
}

static gni_node *parse_word(parser *p, gni_node_kind kind)
{
    peek(p);
    const char *start = p->at;
    while (strchr("()[]\";", *p->at) == NULL && gni_utf8_space(p->at) == 0)
        gni_utf8_read(&p->at);
    if (p->at == start)
        FAIL(p, p->line, "expected a name%s%.1s%s", *start ? " but found '" : "", start, *start ? "'" : "");
    return gni_node_named(p->syntax, kind, p->line, start, (size_t)(p->at - start));
}

/* From just after the opening quote. */
static gni_node *parse_string(parser *p)
{
    size_t length = strcspn(p->at, "\"");
    gni_node *string = gni_node_named(p->syntax, GNI_NODE_TEXT, p->line, p->at, length);
    for (; length > 0; length--)
        p->line += *p->at++ == '\n';
    if (*p->at == '"')
        p->at++;
    else
        FAIL(p, string->line, "this string is never closed");
    return string;
}

static bool is_variable(const parser *p, const char *name)
{
    for (size_t i = 0; i < GNI_LENGTH(p->variables); i++)
        for (const gni_node *variable = p->variables[i]->first; variable != NULL; variable = variable->next)
            if (strcmp(variable->text, name) == 0)
                return true;
    return false;
}

static gni_node *resolve_reference(parser *p, gni_node *word)
{
    const char *end;
    double index = gni_scan_digits(word->text + 1, 10, &end);
    if (*end != '\0' || !(index < (double)p->references.count)) {
        FAIL(p, word->line, "there is no reference %s: this function lists %zu", word->text, p->references.count);
        return word;
    }
    const gni_node *reference = p->references.items[(size_t)index];
    return gni_node_named(p->syntax, reference->kind, word->line, reference->text, reference->length);
}

static gni_node *parse_atom(parser *p)
{
    gni_node *word = parse_word(p, GNI_NODE_NAME);
    const char *end;
    double value = gni_scan_decimal(word->text, &end);
    if (*end == '\0')
        return number(p, word->line, value);
    if (word->text[0] == '#')
        return resolve_reference(p, word);
    bool is_time = strcmp(word->text, "time") == 0;
    if ((is_time || strcmp(word->text, "tokenobj") == 0) && !is_variable(p, word->text))
        word->kind = is_time ? GNI_NODE_CLOCK : GNI_NODE_SUBJECT;
    return word;
}

static gni_node *parse_operands(parser *p, gni_node *list, char closer)
{
    while (list_continues(p, closer, list->line))
        gni_node_append(p->syntax, list, parse_expression(p));
    return list;
}

/* Detaches the first operand, so that it can become the child of another node. */
static gni_node *shift(parser *p, gni_node *form)
{
    gni_node *operand = form->first;
    if (operand == NULL)
        return number(p, form->line, 0);
    form->first = operand->next;
    if (--form->count == 0)
        form->last = NULL;
    operand->next = NULL;
    return operand;
}

static gni_node *parse_vector(parser *p)
{
    gni_node *vector = parse_operands(p, gni_node_leaf(p->syntax, GNI_NODE_VECTOR, p->line), ']');
    if (vector->count == 3 && gni_node_is(vector->first, GNI_NODE_NAME, "nx")) {
        shift(p, vector);
        vector->kind = GNI_NODE_FORM;
        vector->text = "nx";
        vector->length = strlen(vector->text);
    }
    return vector;
}

static gni_node *truth_of(parser *p, gni_node *test)
{
    return gni_node_operation(p->syntax, GNI_NODE_UNARY, GNI_TRUTH, test->line, test, NULL);
}

static gni_node *chain(parser *p, gni_node *form, gni_node_kind kind)
{
    gni_node *result = shift(p, form);
    while (form->count > 0) {
        result = gni_node_operation(p->syntax, kind, form->operation, form->line, result, shift(p, form));
        result->spelling = form->spelling;
    }
    return result;
}

static gni_node *rewrite_arithmetic(parser *p, gni_node *form)
{
    if (form->operation == GNI_SUBTRACT && form->count == 1)
        return gni_node_operation(p->syntax, GNI_NODE_UNARY, GNI_NEGATE, form->line, shift(p, form), NULL);
    return chain(p, form, GNI_NODE_BINARY);
}

static gni_node *rewrite_sum(parser *p, gni_node *form)
{
    if (form->first->kind == GNI_NODE_TEXT) {
        form->kind = GNI_NODE_TEMPLATE;
        return form;
    }
    /* `(+ x 0)` is how models say "x", whatever its type. */
    if (form->count == 2 && form->last->kind == GNI_NODE_CONSTANT && gni_same(form->last->value, gni_number(0)))
        return shift(p, form);
    return chain(p, form, GNI_NODE_BINARY);
}

static gni_node *rewrite_comparison(parser *p, gni_node *form)
{
    form->kind = form->operation == GNI_NOT ? GNI_NODE_UNARY : GNI_NODE_BINARY;
    return truth_of(p, form);
}

static gni_node *rewrite_logic(parser *p, gni_node *form)
{
    if (form->count == 0)
        return number(p, form->line, form->operation == GNI_AND);
    return truth_of(p, chain(p, form, GNI_NODE_LOGICAL));
}

static gni_node *rewrite_if(parser *p, gni_node *form)
{
    form->kind = GNI_NODE_CONDITIONAL;
    return form->count == 2 ? gni_node_append(p->syntax, form, number(p, form->line, 0)) : form;
}

static gni_node *rewrite_begin(parser *p, gni_node *form)
{
    form->kind = GNI_NODE_SEQUENCE;
    return form->count == 0 ? number(p, form->line, 0) : form;
}

static gni_node *rewrite_let(parser *p, gni_node *form)
{
    if (form->first->kind != GNI_NODE_NAME || !is_variable(p, form->first->text))
        FAIL(p, form->line, "'%s' assigns only the function's own parameters and locals%s%s%s", form->text,
             form->first->text ? ", and '" : "", form->first->text ? form->first->text : "",
             form->first->text ? "' is not one" : "");
    form->kind = GNI_NODE_ASSIGN;
    return form;
}

/* What is left of `form` is the body. A loop yields 0. */
static gni_node *make_loop(parser *p, gni_node *form, gni_node *start, gni_node *test, gni_node *update)
{
    gni_node *loop = gni_node_create(p->syntax, GNI_NODE_FOR, form->line, start, test);
    gni_node_append(p->syntax, gni_node_append(p->syntax, loop, update), rewrite_begin(p, form));
    return gni_node_create(p->syntax, GNI_NODE_SEQUENCE, form->line, loop, number(p, form->line, 0));
}

static gni_node *rewrite_while(parser *p, gni_node *form)
{
    return make_loop(p, form, number(p, form->line, 0), shift(p, form), number(p, form->line, 0));
}

static gni_node *mention(parser *p, int line, const char *name)
{
    return gni_node_named(p->syntax, GNI_NODE_NAME, line, name, strlen(name));
}

/* The bound and the step are evaluated once, into variables whose names no model can write. */
static gni_node *rewrite_for(parser *p, gni_node *form)
{
    gni_syntax *syntax = p->syntax;
    int line = form->line;
    rewrite_let(p, form);
    if (failed(p))
        return form;
    const char *counter = shift(p, form)->text, *bound = "(bound)", *step = "(step)";
    gni_node *start = gni_node_leaf(syntax, GNI_NODE_SEQUENCE, line);
    gni_node_append(syntax, start,
                    gni_node_create(syntax, GNI_NODE_ASSIGN, line, mention(p, line, counter), shift(p, form)));
    gni_node_append(syntax, start, gni_node_declaration(syntax, GNI_BIND_LET, mention(p, line, bound), shift(p, form)));
    gni_node_append(syntax, start, gni_node_declaration(syntax, GNI_BIND_LET, mention(p, line, step), shift(p, form)));

    gni_node *test = gni_node_leaf(syntax, GNI_NODE_CONDITIONAL, line);
    gni_node_append(
        syntax, test,
        gni_node_operation(syntax, GNI_NODE_BINARY, GNI_LESS, line, mention(p, line, step), number(p, line, 0)));
    const gni_operator directions[] = {GNI_GREATER_EQUAL, GNI_LESS_EQUAL};
    for (size_t i = 0; i < GNI_LENGTH(directions); i++)
        gni_node_append(syntax, test,
                        gni_node_operation(syntax, GNI_NODE_BINARY, directions[i], line, mention(p, line, counter),
                                           mention(p, line, bound)));
    gni_node *update =
        gni_node_operation(syntax, GNI_NODE_ASSIGN, GNI_ADD, line, mention(p, line, counter), mention(p, line, step));
    return make_loop(p, form, start, test, update);
}

static const special_form special_forms[] = {
    {"if", 2, 3, rewrite_if, GNI_NO_OPERATOR},
    {"let", 2, 2, rewrite_let, GNI_NO_OPERATOR},
    {"begin", 0, SIZE_MAX, rewrite_begin, GNI_NO_OPERATOR},
    {"while", 1, SIZE_MAX, rewrite_while, GNI_NO_OPERATOR},
    {"for", 4, SIZE_MAX, rewrite_for, GNI_NO_OPERATOR},
    {"and", 0, SIZE_MAX, rewrite_logic, GNI_AND},
    {"or", 0, SIZE_MAX, rewrite_logic, GNI_OR},
    {"+", 1, SIZE_MAX, rewrite_sum, GNI_ADD},
    {"-", 1, SIZE_MAX, rewrite_arithmetic, GNI_SUBTRACT},
    {"*", 1, SIZE_MAX, rewrite_arithmetic, GNI_MULTIPLY},
    {"/", 2, SIZE_MAX, rewrite_arithmetic, GNI_DIVIDE},
    {"%", 2, 2, rewrite_arithmetic, GNI_REMAINDER},
    {"!", 1, 1, rewrite_comparison, GNI_NOT},
    {"<", 2, 2, rewrite_comparison, GNI_LESS},
    {"<=", 2, 2, rewrite_comparison, GNI_LESS_EQUAL},
    {">", 2, 2, rewrite_comparison, GNI_GREATER},
    {">=", 2, 2, rewrite_comparison, GNI_GREATER_EQUAL},
    {"=", 2, 2, rewrite_comparison, GNI_IDENTICAL},
    {"!=", 2, 2, rewrite_comparison, GNI_NOT_IDENTICAL},
};

static gni_node *parse_form(parser *p)
{
    gni_node *form = parse_word(p, GNI_NODE_FORM);
    form->spelling = p->at;
    if (strcmp(form->text, "defun") == 0)
        FAIL(p, form->line, "a ')' is missing before this 'defun'");
    parse_operands(p, form, ')');
    for (size_t i = 0; i < GNI_LENGTH(special_forms) && !failed(p); i++) {
        const special_form *special = &special_forms[i];
        if (strcmp(form->text, special->name) != 0)
            continue;
        form->operation = special->operation;
        if (form->count >= special->least && form->count <= special->most)
            return special->rewrite(p, form);
        FAIL(p, form->line, "'%s' has too %s operands", form->text, form->count < special->least ? "few" : "many");
    }
    return form;
}

static gni_node *parse_expression(parser *p)
{
    char first = peek(p);
    if (first != '(' && first != '[' && first != '"')
        return parse_atom(p);
    if (!gni_syntax_enter(p->syntax, p->line))
        return number(p, p->line, 0);
    p->at++;
    gni_node *node = first == '(' ? parse_form(p) : first == '[' ? parse_vector(p) : parse_string(p);
    gni_syntax_leave(p->syntax);
    return node;
}

/* One field of a reference string: `tokens.ID.obj` or `places.ID.obj`. */
static void add_reference(parser *p, const char *field, size_t length, int line)
{
    size_t prefix = strlen("tokens."), suffix = strlen(".obj");
    bool is_token = strncmp(field, "tokens.", prefix) == 0;
    if (length <= prefix + suffix || (!is_token && strncmp(field, "places.", prefix) != 0) ||
        strncmp(field + length - suffix, ".obj", suffix) != 0) {
        FAIL(p, line, "the reference '%.*s' is neither tokens.ID.obj nor places.ID.obj", (int)length, field);
        return;
    }
    gni_node_kind kind = is_token ? GNI_NODE_TOKEN_ID : GNI_NODE_PLACE_ID;
    if (!GNI_PUSH(p->references, gni_node_named(p->syntax, kind, line, field + prefix, length - prefix - suffix)))
        gni_syntax_fail(p->syntax, GNI_FAULT_MEMORY, line, "out of memory");
}

static void parse_references(parser *p)
{
    static const char separators[] = "; \t\r\n";
    expect(p, '"', "a reference string, such as \"\", after the function's name");
    const gni_node *string = parse_string(p);
    p->references.count = 0;
    /* The count that comes first says nothing that the fields do not. */
    const char *at = string->text + strspn(string->text, " 0123456789");
    for (size_t length; *(at += strspn(at, separators)) != '\0'; at += length) {
        length = strcspn(at, separators);
        add_reference(p, at, length, string->line);
    }
}

static gni_node *parse_variables(parser *p, bool are_locals)
{
    expect(p, '(', are_locals ? "a list of locals, such as ()" : "a list of parameters, such as ()");
    gni_node *list = gni_node_leaf(p->syntax, GNI_NODE_SEQUENCE, p->line);
    while (list_continues(p, ')', list->line)) {
        gni_node *name = parse_word(p, GNI_NODE_NAME), *zero = are_locals ? number(p, name->line, 0) : NULL;
        gni_node_append(p->syntax, list, gni_node_declaration(p->syntax, GNI_BIND_VAR, name, zero));
    }
    p->variables[are_locals] = list;
    return list;
}

static gni_node *parse_defun(parser *p)
{
    gni_syntax *syntax = p->syntax;
    expect(p, '(', "'(defun'");
    if (strcmp(parse_word(p, GNI_NODE_NAME)->text, "defun") != 0)
        FAIL(p, p->line, "expected '(defun'");
    gni_node *function = parse_word(p, GNI_NODE_FUNCTION);
    function->binding = GNI_BIND_FUNCTION;
    parse_references(p);
    gni_node_append(syntax, function, parse_variables(p, false));
    gni_node *locals = parse_variables(p, true);
    gni_node *body = rewrite_begin(p, parse_operands(p, gni_node_leaf(syntax, GNI_NODE_FORM, function->line), ')'));
    gni_node *result = gni_node_create(syntax, GNI_NODE_RETURN, function->line, body, NULL);
    gni_node_append(syntax, function, gni_node_create(syntax, GNI_NODE_BLOCK, function->line, locals, result));
    return gni_node_declaration(syntax, GNI_BIND_FUNCTION, function, function);
}

gni_node *gni_parse_gntcfl(gni_syntax *syntax, const char *text, int line)
{
    parser p = {.syntax = syntax, .at = text, .line = line};
    gni_node *block = gni_node_leaf(syntax, GNI_NODE_BLOCK, line);
    while (peek(&p) != '\0')
        gni_node_append(syntax, block, parse_defun(&p));
    free(p.references.items);
    return block;
}
