/* Parsing JavaScript's expressions. */
#include "gn/script/js/parser.h"

typedef struct spelling {
    const char *text;
    gni_operator operation;
    int precedence;
} spelling;

static const spelling binary_operators[] = {
    {"??", GNI_COALESCE, 1},
    {"||", GNI_OR, 1},
    {"&&", GNI_AND, 2},
    {"|", GNI_BIT_OR, 3},
    {"^", GNI_BIT_XOR, 4},
    {"&", GNI_BIT_AND, 5},
    {"==", GNI_EQUAL, 6},
    {"!=", GNI_UNEQUAL, 6},
    {"===", GNI_IDENTICAL, 6},
    {"!==", GNI_NOT_IDENTICAL, 6},
    {"<", GNI_LESS, 7},
    {"<=", GNI_LESS_EQUAL, 7},
    {">", GNI_GREATER, 7},
    {">=", GNI_GREATER_EQUAL, 7},
    {"in", GNI_IN, 7},
    {"<<", GNI_SHIFT_LEFT, 8},
    {">>", GNI_SHIFT_RIGHT, 8},
    {">>>", GNI_SHIFT_UNSIGNED, 8},
    {"+", GNI_ADD, 9},
    {"-", GNI_SUBTRACT, 9},
    {"*", GNI_MULTIPLY, 10},
    {"/", GNI_DIVIDE, 10},
    {"%", GNI_REMAINDER, 10},
    {"**", GNI_POWER, 11},
    {0},
};

static const spelling unary_operators[] = {
    {"-", GNI_NEGATE, 0},
    {"+", GNI_PLUS, 0},
    {"!", GNI_NOT, 0},
    {"~", GNI_BIT_NOT, 0},
    {"typeof", GNI_TYPEOF, 0},
    {"void", GNI_VOID, 0},
    {0},
};

static const char *const reserved_words[] = {
    "break",  "case",    "catch", "const",    "continue", "default", "delete",     "do",    "else", "enum",
    "false",  "finally", "for",   "function", "if",       "in",      "instanceof", "let",   "new",  "null",
    "return", "switch",  "throw", "true",     "typeof",   "var",     "void",       "while",
};

static const spelling *find_operator(const gni_lexer *lexer, const spelling *table)
{
    for (; table->text != NULL && lexer->kind != GNI_LEX_END; table++)
        if (gni_lex_at(lexer, table->text))
            return table;
    return NULL;
}

/* Makes a node of the current word or string, and steps over it. */
static gni_node *take(gni_lexer *lexer, gni_node_kind kind)
{
    bool quoted = lexer->kind >= GNI_LEX_STRING;
    gni_node *node = gni_node_named(lexer->syntax, kind, lexer->line, quoted ? lexer->string.items : lexer->start,
                                    quoted ? lexer->string.count : (size_t)(lexer->end - lexer->start));
    gni_lex_next(lexer);
    return node;
}

static gni_node *parse_identifier(gni_lexer *lexer, const char *expected)
{
    bool usable = lexer->kind == GNI_LEX_WORD;
    for (size_t i = 0; usable && i < GNI_LENGTH(reserved_words); i++)
        usable = !gni_lex_at(lexer, reserved_words[i]);
    if (!usable)
        gni_lex_unexpected(lexer, expected);
    return take(lexer, GNI_NODE_NAME);
}

gni_node *gni_js_name(gni_lexer *lexer)
{
    if (gni_lex_at(lexer, "..."))
        return gni_js_postfix(lexer);
    if (gni_lex_at(lexer, "[") || gni_lex_at(lexer, "{")) {
        gni_lex_note_beyond(lexer, "destructuring");
        return gni_js_postfix(lexer);
    }
    return parse_identifier(lexer, "a name");
}

gni_node *gni_js_target(gni_lexer *lexer, gni_node *target)
{
    if (target->kind == GNI_NODE_VECTOR || target->kind == GNI_NODE_RECORD)
        gni_lex_note_beyond(lexer, "destructuring");
    else if (target->kind != GNI_NODE_NAME && target->kind != GNI_NODE_MEMBER && target->kind != GNI_NODE_INDEX)
        gni_syntax_fail(lexer->syntax, GNI_FAULT_MISTAKE, target->line,
                        "syntax error: only a variable, a member or an item can be assigned to");
    return target;
}

/* Whether a list with commas, which may end in one, has another item. Steps over the comma or the closer. */
static bool list_continues(gni_lexer *lexer, const gni_node *list, size_t fixed_children, const char *closer)
{
    if (list->count > fixed_children && !gni_lex_accept(lexer, ",")) {
        gni_lex_expect(lexer, closer);
        return false;
    }
    return !gni_lex_accept(lexer, closer) && lexer->syntax->fault == GNI_FAULT_NONE;
}

static gni_node *parse_item(gni_lexer *lexer, const gni_node *list)
{
    if (list->kind != GNI_NODE_VECTOR || !gni_lex_at(lexer, ","))
        return gni_js_assignment(lexer);
    gni_lex_note_beyond(lexer, "a hole in an array");
    return gni_js_nothing(lexer);
}

static gni_node *parse_list(gni_lexer *lexer, gni_node *list, const char *closer)
{
    for (size_t fixed = list->count; list_continues(lexer, list, fixed, closer);)
        gni_node_append(lexer->syntax, list, parse_item(lexer, list));
    return list;
}

gni_node *gni_js_function(gni_lexer *lexer, const gni_node *name)
{
    gni_syntax *syntax = lexer->syntax;
    gni_node *function = name != NULL ? gni_node_named(syntax, GNI_NODE_FUNCTION, name->line, name->text, name->length)
                                      : gni_node_leaf(syntax, GNI_NODE_FUNCTION, lexer->line);
    gni_node *parameters = gni_node_leaf(syntax, GNI_NODE_SEQUENCE, lexer->line);
    gni_lex_expect(lexer, "(");
    while (list_continues(lexer, parameters, 0, ")")) {
        gni_node *parameter = gni_js_name(lexer);
        gni_node *fallback = gni_lex_accept(lexer, "=") ? gni_js_assignment(lexer) : NULL;
        gni_js_declare(lexer, parameters, GNI_BIND_VAR, parameter, fallback);
    }
    gni_node_append(syntax, function, parameters);
    return gni_node_append(syntax, function, gni_js_block(lexer));
}

/* What stands before a `=>` has been read as an expression, and now becomes the parameters. */
static gni_node *parse_arrow(gni_lexer *lexer, gni_node *head)
{
    gni_syntax *syntax = lexer->syntax;
    gni_node *parameters = gni_node_leaf(syntax, GNI_NODE_SEQUENCE, head->line);
    for (gni_node *item = head->kind == GNI_NODE_SEQUENCE ? head->first : head; item != NULL; item = item->next) {
        bool has_fallback = item->kind == GNI_NODE_ASSIGN && item->operation == GNI_NO_OPERATOR && item->count == 2;
        const gni_node *name =
            item->kind == GNI_NODE_BEYOND ? item : gni_js_target(lexer, has_fallback ? item->first : item);
        if (name->kind == GNI_NODE_MEMBER || name->kind == GNI_NODE_INDEX || syntax->fault != GNI_FAULT_NONE) {
            gni_lex_unexpected(lexer, "an operator");
            return head;
        }
        gni_js_declare(lexer, parameters, GNI_BIND_VAR, name, has_fallback ? item->last : NULL);
    }
    gni_lex_expect(lexer, "=>");
    if (gni_lex_at(lexer, "{"))
        return gni_node_create(syntax, GNI_NODE_FUNCTION, head->line, parameters, gni_js_block(lexer));
    gni_node *result = gni_node_create(syntax, GNI_NODE_RETURN, head->line, gni_js_assignment(lexer), NULL);
    gni_node *body = gni_node_create(syntax, GNI_NODE_BLOCK, head->line, result, NULL);
    return gni_node_create(syntax, GNI_NODE_FUNCTION, head->line, parameters, body);
}

static gni_node *parse_key(gni_lexer *lexer)
{
    gni_js_accept_star(lexer);
    gni_lex_accept_beyond(lexer, "#", "a private name");
    if (gni_lex_accept(lexer, "[")) {
        gni_node *key = gni_js_assignment(lexer);
        gni_lex_expect(lexer, "]");
        return key;
    }
    if (lexer->kind == GNI_LEX_WORD || lexer->kind == GNI_LEX_STRING)
        return take(lexer, GNI_NODE_TEXT);
    return lexer->kind == GNI_LEX_NUMBER ? gni_js_assignment(lexer) : parse_identifier(lexer, "a name");
}

gni_node *gni_js_key(gni_lexer *lexer)
{
    for (;;) {
        bool is_accessor = gni_lex_at(lexer, "get") || gni_lex_at(lexer, "set");
        bool may_qualify = is_accessor || gni_lex_at(lexer, "static") || gni_lex_at(lexer, "async");
        gni_node *key = parse_key(lexer);
        if (!may_qualify || lexer->kind == GNI_LEX_END ||
            (lexer->kind == GNI_LEX_SYMBOL && strchr("[*#", *lexer->start) == NULL))
            return key;
        gni_lex_note_beyond(lexer, is_accessor ? "a getter or setter" : "'async'");
    }
}

static gni_node *parse_record(gni_lexer *lexer, gni_node *record)
{
    while (list_continues(lexer, record, 0, "}")) {
        bool bare = lexer->kind == GNI_LEX_WORD;
        bool spreads = gni_lex_at(lexer, "..."), may_access = gni_lex_at(lexer, "get") || gni_lex_at(lexer, "set");
        gni_node *key = spreads ? gni_js_nothing(lexer) : gni_js_key(lexer), *value;
        if (spreads) {
            value = gni_js_assignment(lexer);
        } else if (gni_lex_at(lexer, "(")) {
            value = gni_js_function(lexer, NULL);
            if (may_access && !gni_node_is(key, GNI_NODE_TEXT, "get") && !gni_node_is(key, GNI_NODE_TEXT, "set"))
                value = gni_node_create(lexer->syntax, GNI_NODE_BEYOND, key->line, value, NULL);
        } else if (bare && (gni_lex_at(lexer, ",") || gni_lex_at(lexer, "}") || gni_lex_at(lexer, "=")) &&
                   key->kind == GNI_NODE_TEXT) {
            value = gni_node_named(lexer->syntax, GNI_NODE_NAME, key->line, key->text, key->length);
            if (gni_lex_accept_beyond(lexer, "=", "destructuring"))
                value = gni_node_create(lexer->syntax, GNI_NODE_ASSIGN, key->line, value, gni_js_assignment(lexer));
        } else {
            gni_lex_expect(lexer, ":");
            value = gni_js_assignment(lexer);
        }
        gni_node_append(lexer->syntax, gni_node_append(lexer->syntax, record, key), value);
    }
    return record;
}

static gni_node *parse_template(gni_lexer *lexer)
{
    gni_node *node = gni_node_leaf(lexer->syntax, GNI_NODE_TEMPLATE, lexer->line);
    while (lexer->kind == GNI_LEX_TEMPLATE_PART) {
        gni_node_append(lexer->syntax, node, take(lexer, GNI_NODE_TEXT));
        gni_node_append(lexer->syntax, node, gni_js_expression(lexer));
        gni_lex_resume_template(lexer);
    }
    return gni_node_append(lexer->syntax, node, take(lexer, GNI_NODE_TEXT));
}

static gni_node *parse_parentheses(gni_lexer *lexer)
{
    if (gni_lex_accept(lexer, ")")) {
        if (!gni_lex_at(lexer, "=>"))
            gni_lex_unexpected(lexer, "'=>'");
        return gni_node_leaf(lexer->syntax, GNI_NODE_SEQUENCE, lexer->line);
    }
    gni_node *inner = gni_js_expression(lexer);
    gni_lex_expect(lexer, ")");
    inner->in_parentheses = true;
    return inner;
}

/* The subset has `new` only where it means the same as a call. */
static gni_node *parse_new(gni_lexer *lexer)
{
    if (!gni_lex_at(lexer, "Array") && !gni_lex_at(lexer, "Error") && !gni_lex_at(lexer, "Object")) {
        gni_lex_note_beyond(lexer, "'new'");
        int line = lexer->line;
        return gni_node_create(lexer->syntax, GNI_NODE_BEYOND, line, gni_js_postfix(lexer), NULL);
    }
    gni_node *name = take(lexer, GNI_NODE_NAME);
    return gni_lex_at(lexer, "(") ? name : gni_node_create(lexer->syntax, GNI_NODE_CALL, name->line, name, NULL);
}

static gni_node *parse_primary(gni_lexer *lexer)
{
    gni_syntax *syntax = lexer->syntax;
    int line = lexer->line;
    if (lexer->kind == GNI_LEX_NUMBER) {
        gni_node *number = gni_node_constant(syntax, line, gni_number(lexer->number));
        number->spelling = lexer->start;
        gni_lex_next(lexer);
        return number;
    }
    if (lexer->kind >= GNI_LEX_STRING)
        return lexer->kind == GNI_LEX_TEMPLATE_PART ? parse_template(lexer) : take(lexer, GNI_NODE_TEXT);
    if (gni_lex_accept(lexer, "("))
        return parse_parentheses(lexer);
    if (gni_lex_accept(lexer, "["))
        return parse_list(lexer, gni_node_leaf(syntax, GNI_NODE_VECTOR, line), "]");
    if (gni_lex_accept(lexer, "{"))
        return parse_record(lexer, gni_node_leaf(syntax, GNI_NODE_RECORD, line));
    if (gni_lex_accept(lexer, "function")) {
        bool is_generator = gni_js_accept_star(lexer);
        gni_node *function = gni_js_function(lexer, gni_lex_at(lexer, "(") ? NULL : parse_identifier(lexer, "a name"));
        function->is_resumable = is_generator;
        return function;
    }
    if (gni_lex_accept(lexer, "new"))
        return parse_new(lexer);
    if (gni_lex_accept(lexer, "true"))
        return gni_node_constant(syntax, line, GNI_TRUE);
    if (gni_lex_accept(lexer, "false"))
        return gni_node_constant(syntax, line, GNI_FALSE);
    if (gni_lex_accept(lexer, "null"))
        return gni_node_constant(syntax, line, GNI_NULL);
    gni_node *beyond = gni_js_operand_beyond(lexer);
    return beyond != NULL ? beyond : parse_identifier(lexer, "an expression");
}

/* `++` subtracts -1, since adding 1 would concatenate to text. */
static gni_node *make_step(gni_lexer *lexer, gni_node_kind kind, gni_node *target, bool up)
{
    gni_node *amount = gni_node_constant(lexer->syntax, target->line, gni_number(up ? -1 : 1));
    return gni_node_operation(lexer->syntax, kind, GNI_SUBTRACT, target->line, gni_js_target(lexer, target), amount);
}

static gni_node *parse_postfix(gni_lexer *lexer)
{
    gni_syntax *syntax = lexer->syntax;
    for (gni_node *node = parse_primary(lexer);;) {
        int line = lexer->line;
        bool is_optional = gni_lex_accept_beyond(lexer, "?.", "optional chaining");
        if (is_optional ? !gni_lex_at(lexer, "[") && !gni_lex_at(lexer, "(") : gni_lex_accept(lexer, ".")) {
            gni_lex_accept_beyond(lexer, "#", "a private name");
            if (lexer->kind != GNI_LEX_WORD)
                gni_lex_unexpected(lexer, "a name");
            node = gni_node_append(syntax, take(lexer, GNI_NODE_MEMBER), node);
        } else if (gni_lex_accept(lexer, "[")) {
            node = gni_node_create(syntax, GNI_NODE_INDEX, line, node, gni_js_expression(lexer));
            gni_lex_expect(lexer, "]");
        } else if (gni_lex_accept(lexer, "(")) {
            node = parse_list(lexer, gni_node_create(syntax, GNI_NODE_CALL, line, node, NULL), ")");
        } else if (gni_lex_accept_beyond(lexer, "instanceof", "'instanceof'")) {
            node = gni_node_create(syntax, GNI_NODE_BEYOND, line, node, gni_js_postfix(lexer));
        } else if (lexer->kind >= GNI_LEX_TEMPLATE_PART) {
            gni_lex_note_beyond(lexer, "a tagged template");
            node = gni_node_create(syntax, GNI_NODE_BEYOND, line, node, parse_template(lexer));
        } else {
            node->comment = lexer->comment != NULL ? lexer->comment : node->comment;
            bool up = gni_lex_at(lexer, "++");
            bool steps = !lexer->after_newline && gni_lex_accept(lexer, up ? "++" : "--");
            return steps ? make_step(lexer, GNI_NODE_POSTFIX, node, up) : node;
        }
    }
}

gni_node *gni_js_postfix(gni_lexer *lexer)
{
    if (!gni_syntax_enter(lexer->syntax, lexer->line))
        return gni_js_nothing(lexer);
    gni_node *node = parse_postfix(lexer);
    gni_syntax_leave(lexer->syntax);
    return node;
}

static gni_node *parse_unary(gni_lexer *lexer)
{
    int line = lexer->line;
    const spelling *unary = find_operator(lexer, unary_operators);
    bool deletes = gni_lex_at(lexer, "delete"), up = gni_lex_at(lexer, "++");
    if (unary == NULL && !deletes && !up && !gni_lex_at(lexer, "--"))
        return parse_postfix(lexer);
    if (!gni_syntax_enter(lexer->syntax, line))
        return gni_js_nothing(lexer);
    gni_lex_next(lexer);
    gni_node *operand = parse_unary(lexer);
    gni_syntax_leave(lexer->syntax);
    if (unary != NULL && gni_lex_at(lexer, "**"))
        gni_syntax_fail(lexer->syntax, GNI_FAULT_MISTAKE, line, "syntax error: '%s' before '**' needs parentheses",
                        unary->text);
    if (unary != NULL)
        return gni_node_operation(lexer->syntax, GNI_NODE_UNARY, unary->operation, line, operand, NULL);
    if (!deletes)
        return make_step(lexer, GNI_NODE_ASSIGN, operand, up);
    if (operand->kind != GNI_NODE_MEMBER && operand->kind != GNI_NODE_INDEX)
        gni_lex_note_beyond(lexer, "deleting anything but a member");
    return gni_node_create(lexer->syntax, GNI_NODE_DELETE, line, operand, NULL);
}

static gni_node *parse_binary(gni_lexer *lexer, int weakest)
{
    const char *start = lexer->start;
    gni_node *left = parse_unary(lexer);
    for (const spelling *binary; (binary = find_operator(lexer, binary_operators)) && binary->precedence >= weakest;) {
        int line = lexer->line;
        const char *symbol = lexer->start;
        if (!gni_syntax_enter(lexer->syntax, line))
            break;
        gni_lex_next(lexer);
        gni_node *right = parse_binary(lexer, binary->precedence + (binary->operation != GNI_POWER));
        gni_syntax_leave(lexer->syntax);
        gni_node_kind kind = binary->operation >= GNI_AND ? GNI_NODE_LOGICAL : GNI_NODE_BINARY;
        left = gni_node_operation(lexer->syntax, kind, binary->operation, line, left, right);
        left->spelling = symbol;
        left->extent.before = (uint32_t)(symbol - start);
        left->extent.after = (uint32_t)(lexer->previous_end - symbol);
    }
    return left;
}

/* After an operand, a symbol that ends in `=` and is no comparison is an assignment. */
static gni_node *parse_assigned_value(gni_lexer *lexer, gni_node *target)
{
    gni_lexer stem = *lexer;
    stem.end--;
    const spelling *compound = find_operator(&stem, binary_operators);
    int line = lexer->line;
    gni_js_target(lexer, target);
    gni_lex_next(lexer);
    return gni_node_operation(lexer->syntax, GNI_NODE_ASSIGN, compound ? compound->operation : GNI_NO_OPERATOR, line,
                              target, gni_js_assignment(lexer));
}

gni_node *gni_js_assignment(gni_lexer *lexer)
{
    if (!gni_syntax_enter(lexer->syntax, lexer->line))
        return gni_js_nothing(lexer);
    gni_node *node = parse_binary(lexer, 1);
    if (gni_lex_at(lexer, "=>")) {
        node = parse_arrow(lexer, node);
    } else if (gni_lex_accept(lexer, "?")) {
        node = gni_node_create(lexer->syntax, GNI_NODE_CONDITIONAL, node->line, node, gni_js_assignment(lexer));
        gni_lex_expect(lexer, ":");
        gni_node_append(lexer->syntax, node, gni_js_assignment(lexer));
    } else if (lexer->kind == GNI_LEX_SYMBOL && lexer->end[-1] == '=') {
        node = parse_assigned_value(lexer, node);
    }
    gni_syntax_leave(lexer->syntax);
    return node;
}

gni_node *gni_js_expression(gni_lexer *lexer)
{
    gni_node *node = gni_js_assignment(lexer);
    if (gni_lex_at(lexer, ","))
        node = gni_node_create(lexer->syntax, GNI_NODE_SEQUENCE, node->line, node, NULL);
    while (gni_lex_accept(lexer, ","))
        gni_node_append(lexer->syntax, node, gni_js_assignment(lexer));
    return node;
}
