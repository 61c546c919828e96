#include "gn/script/library/console.h"

#include "gn/script/vm/vm.h"
#include "gn/value/literal.h"

#include <stdlib.h>

enum { PRINT_COST = 200 };

static const gn_console *console_of(const gni_vm *vm)
{
    gni_note_flag(vm->sim, GNI_HAD_EFFECT);
    return &gni_host_of(vm->sim)->options.console;
}

static void put(gni_vm *vm, const char *text, size_t length)
{
    const gn_console *console = console_of(vm);
    gni_vm_charge(vm, PRINT_COST + length);
    if (console->print != NULL && !gni_vm_failed(vm))
        console->print(text, length, console->user);
}

/* Releases the line. */
static gn_value put_line(gni_vm *vm, gni_text *line)
{
    if (gni_text_may_grow(vm, line))
        put(vm, gni_text_string(line), line->count);
    free(line->items);
    return gni_number(0);
}

gn_value gni_print_javascript(const gni_call *call)
{
    gni_text line = {0};
    for (size_t i = 0; i < call->count; i++) {
        gni_text_add(&line, i > 0 ? " " : "");
        gni_write_value(call->vm, &line, call->arguments[i], GNI_STYLE_CONSOLE);
    }
    gni_text_add(&line, "\n");
    put_line(call->vm, &line);
    return GNI_UNDEFINED;
}

/* `read-double` has no argument, so its name comes from the words that models print before it. */
static void remember_question(gni_vm *vm, const char *line)
{
    static const char opening[] = "Please enter the value of ";
    vm->question.count = 0;
    if (strncmp(line, opening, strlen(opening)) != 0)
        return;
    const char *name = line + strlen(opening);
    size_t length = strlen(name);
    while (length > 0 && strchr(": \r\n", name[length - 1]) != NULL)
        length--;
    gni_text_append(&vm->question, name, length);
    gni_text_may_grow(vm, &vm->question);
}

/* Some models rely on `print` to end the line, and others end it themselves. Each gets one line end. */
gn_value gni_print_gntcfl(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gni_text line = {0};
    for (size_t i = 0; i < call->count; i++)
        gni_write_value(vm, &line, call->arguments[i], GNI_STYLE_MODEL);
    remember_question(vm, gni_text_string(&line));
    vm->line_ended = line.count == 0 || line.items[line.count - 1] != '\n';
    gni_text_add(&line, vm->line_ended ? "\n" : "");
    return put_line(vm, &line);
}

gn_value gni_print_newline(const gni_call *call)
{
    if (!call->vm->line_ended)
        put(call->vm, "\n", 1);
    gni_note_flag(call->vm->sim, GNI_HAD_EFFECT);
    call->vm->line_ended = false;
    return gni_number(0);
}

/* Prompts */

static const char *ask(gni_vm *vm, const char *name, const char *current)
{
    const gn_console *console = console_of(vm);
    gni_vm_charge(vm, PRINT_COST);
    return console->ask != NULL && !gni_vm_failed(vm) ? console->ask(name, current, console->user) : NULL;
}

static void fail_missing(gni_vm *vm, const char *names, const char *advice)
{
    gni_vm_fail(vm, "the model asks for %s; answer with --input %s", names, advice);
}

void gni_fail_unanswered(gni_vm *vm, const char *name)
{
    gni_vm_fail(vm, "the model asks for %s; answer with --input %s=VALUE", name, name);
}

static gn_value parse_answer(gni_vm *vm, const char *name, gn_type type, const char *answer)
{
    gn_value value = GNI_NULL;
    const char *problem = gni_parse_literal(vm->heap, type, answer, &value);
    if (problem != NULL || gni_same(value, GNI_NULL))
        return gni_vm_fail(vm, "the answer '%s' for %s will not do: %s", answer, name,
                           problem != NULL ? problem : "it is empty");
    return value;
}

gn_value gni_read_double(const gni_call *call)
{
    const char *name = call->vm->question.count > 0 ? call->vm->question.items : "value";
    const char *answer = ask(call->vm, name, NULL);
    if (answer != NULL)
        return parse_answer(call->vm, name, GN_NUMBER, answer);
    gni_fail_unanswered(call->vm, name);
    return GNI_UNDEFINED;
}

static bool is_empty(gn_value value)
{
    if (gni_is_text(value))
        return !gni_truthy(value);
    return gni_same(value, GNI_ABSENT) || gni_is_nullish(value) ||
           (gni_tag_of(value) == GNI_TAG_ARRAY && gn_value_length(value) == 0);
}

bool gni_ask_for_char(gni_vm *vm, gn_token *token, const gni_string *name)
{
    gn_value current = gni_token_get_named(vm->sim, token, name);
    gni_text shown = {0};
    if (!is_empty(current))
        gni_write_value(vm, &shown, current, GNI_STYLE_MODEL);
    const char *answer = ask(vm, name->text, shown.items);
    gn_type type = gni_is_text(current) ? GN_TEXT : gni_tag_of(current) == GNI_TAG_ARRAY ? GN_VECTOR : GN_NUMBER;
    gn_value value = answer != NULL ? parse_answer(vm, name->text, type, answer) : current;
    if (answer != NULL && !gni_vm_failed(vm))
        gni_token_set_named(vm->sim, token, name, value);
    free(shown.items);
    return answer != NULL;
}

/* `def-ch`: besides its value, a parameter NAME has characteristics NAME/type, NAME/distribution and so on. */
typedef struct parameter {
    gni_vm *vm;
    gn_token *token;
    gn_value name;
    gni_text *missing, *advice;
} parameter;

static const gni_string *aspect_name(const parameter *p, const char *aspect)
{
    return gni_to_string(p->vm, gni_concatenate(p->vm, (gn_value[]){p->name, gni_make_word(p->vm, aspect)}, 2));
}

static void set_aspect(const parameter *p, const char *aspect, gn_value value)
{
    const gni_string *name = aspect_name(p, aspect);
    if (!gni_vm_failed(p->vm))
        gni_token_set_named(p->vm->sim, p->token, name, value);
}

/* The answer, which is also stored, or NULL. One equal to `current` counts as none. */
static const char *ask_aspect(const parameter *p, const char *aspect, const char *current)
{
    const gni_string *name = aspect_name(p, aspect);
    const char *answer = name != NULL ? ask(p->vm, name->text, current) : NULL;
    if (answer == NULL || strcmp(answer, current) == 0)
        return NULL;
    gn_value text = gni_make_word(p->vm, answer);
    set_aspect(p, aspect, text);
    return gn_value_text(text);
}

static void note_missing(const parameter *p, const char *aspect)
{
    const char *name = gn_value_text(p->name);
    gni_text_printf(p->missing, "%s%s%s", p->missing->count > 0 ? ", " : "", name, aspect);
    gni_text_printf(p->advice, "%s%s%s=VALUE", p->advice->count > 0 ? "," : "", name, aspect);
}

static void require_number(const parameter *p, const char *aspect)
{
    const gni_string *name = aspect_name(p, aspect);
    if (name != NULL && !gni_ask_for_char(p->vm, p->token, name))
        note_missing(p, aspect);
}

static void define_distribution(const parameter *p, const char *distribution)
{
    bool is_normal = strcmp(distribution, "normal") == 0;
    set_aspect(p, "/type", gni_make_word(p->vm, "random"));
    if (strcmp(distribution, "uniform") == 0)
        require_number(p, "/interval-end");
    else if (is_normal || strcmp(distribution, "exponential") == 0)
        require_number(p, "/mean");
    else
        gni_vm_fail(p->vm, "%s/distribution is uniform, normal or exponential, not '%s'", gn_value_text(p->name),
                    distribution);
    if (is_normal)
        require_number(p, "/variance");
}

/* False if nothing about it was answered. */
static bool define_parameter(const parameter *p)
{
    set_aspect(p, "/type", gni_make_word(p->vm, "explicit"));
    if (gni_ask_for_char(p->vm, p->token, gni_address(p->name)))
        return true;
    const char *type = ask_aspect(p, "/type", "explicit");
    if (type != NULL && strcmp(type, "manual") == 0)
        return true;
    if (type != NULL && strcmp(type, "random") != 0)
        gni_vm_fail(p->vm, "%s/type is explicit, manual or random, not '%s'", gn_value_text(p->name), type);
    const char *distribution = ask_aspect(p, "/distribution", "none");
    if (distribution != NULL)
        define_distribution(p, distribution);
    else if (type != NULL || is_empty(gni_token_get_named(p->vm->sim, p->token, gni_address(p->name))))
        note_missing(p, type != NULL ? "/distribution" : "");
    return type != NULL || distribution != NULL;
}

/* Whether the name is NAME/... for another of the token's characteristics. */
static bool is_aspect(gni_vm *vm, gn_value token, const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash != NULL && gni_has_field(vm, token, gni_make_text(vm, name, (size_t)(slash - name)));
}

gn_value gni_define_chars(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gni_text missing = {0}, advice = {0}, all = {0};
    parameter p = {vm, gni_token_argument(call, 0), .missing = &missing, .advice = &advice};
    const gni_array *names = gni_address(gni_list_fields(vm, call->arguments[0]));
    bool answered = false;
    for (size_t i = 0; !gni_vm_failed(vm) && i < names->count; i++) {
        p.name = names->items[i];
        if (is_aspect(vm, call->arguments[0], gn_value_text(p.name)))
            continue;
        gni_text_printf(&all, "%s%s", all.count > 0 ? ", " : "", gn_value_text(p.name));
        answered |= define_parameter(&p);
    }
    missing.failed |= all.failed || advice.failed;
    if (gni_text_may_grow(vm, &missing) && missing.count > 0)
        fail_missing(vm, gni_text_string(&missing), gni_text_string(&advice));
    else if (!answered && all.count > 0)
        fail_missing(vm, gni_text_string(&all), "NAME=VALUE for at least one; the others keep their values");
    free(missing.items);
    free(advice.items);
    free(all.items);
    return gni_number(0);
}
