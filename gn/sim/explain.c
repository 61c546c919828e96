#include "gn/sim/explain.h"

#include "base/number.h"
#include "gn/script/js/words.h"
#include "gn/script/vm/vm.h"

#include <ctype.h>
#include <stdio.h>

enum { MOST_PREDICATES = 3, MOST_NAMES = 8, NAME_SIZE = 64, LONGEST_TEXT = 80 };

typedef struct explainer {
    gn_sim *sim;
    const gn_token *token;
    gni_sentence values;
    char names[MOST_NAMES][NAME_SIZE]; /* Those that have been shown or followed. */
    size_t name_count;
} explainer;

GN_PRINTF(2, 3) static void say(gni_sentence *out, const char *format, ...)
{
    size_t room = sizeof out->text - out->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(out->text + out->length, room, format, arguments);
    va_end(arguments);
    out->length += length < room ? length : 0;
    out->text[out->length] = '\0';
}

/** On one line, and cut short if it is long. */
static void add_excerpt(gni_sentence *out, const char *text, const char *quote)
{
    static const char SPACES[] = " \t\r\n";
    char line[LONGEST_TEXT];
    int length = 0;
    for (text += strspn(text, SPACES); text[strspn(text, SPACES)] != '\0' && length < LONGEST_TEXT; length++) {
        size_t spaces = strspn(text, SPACES);
        line[length] = *(spaces > 0 ? " " : text);
        text += spaces > 0 ? spaces : 1;
    }
    for (; length > 0 && (*text & 0xC0) == 0x80; text--) /* Not in the middle of a character. */
        length--;
    say(out, "%s%.*s%s%s", quote, length, line, text[strspn(text, SPACES)] != '\0' ? "..." : "", quote);
}

static bool is_new(explainer *self, const char *owner, const char *name)
{
    if (self->name_count == MOST_NAMES)
        return false;
    char *path = self->names[self->name_count];
    snprintf(path, NAME_SIZE, "%.20s%s%.42s", owner, *owner != '\0' ? "." : "", name);
    for (size_t i = 0; i < self->name_count; i++)
        if (strcmp(self->names[i], path) == 0)
            return false;
    self->name_count++;
    return true;
}

static bool begin_value(explainer *self, const char *owner, const char *name)
{
    if (!is_new(self, owner, name))
        return false;
    say(&self->values, ", %s%s = ", self->values.length == 0 ? "with " : "", self->names[self->name_count - 1]);
    return true;
}

/** `rest` is the script after the name, which may go on to a field of the value. */
static void show(explainer *self, const char *owner, const char *name, gn_value value, const char *rest)
{
    size_t length;
    const char *fields = rest;
    for (; gni_tag_of(value) == GNI_TAG_RECORD && *rest == '.'; rest += 1 + length) {
        length = gni_word_length(rest + 1);
        value = gni_record_get(gni_contents(value), rest + 1, length);
    }
    char path[NAME_SIZE];
    snprintf(path, sizeof path, "%s%.*s", name, (int)(rest - fields), fields);
    if (!begin_value(self, owner, path))
        return;
    gni_sentence *out = &self->values;
    if (gni_is_number(value)) {
        say(out, "%s", gni_format_number(gni_as_number(value)).text);
    } else if (gn_value_type(value) == GN_BOOLEAN) {
        say(out, "%s", gni_truthy(value) ? "true" : "false");
    } else if (gn_value_type(value) == GN_TEXT) {
        add_excerpt(out, gn_value_text(value), "\"");
    } else {
        say(out, "%s", gni_same(value, GNI_ABSENT) ? "undefined" : gni_describe(value));
    }
}

static bool show_char(explainer *self, const char *owner, const gn_token *token, const char *name, const char *rest)
{
    bool has = token != NULL && gni_token_history_count(self->sim, token, name) > 0;
    if (has)
        show(self, owner, name, gn_token_get(self->sim, token, name), rest);
    return has;
}

static bool show_variable(explainer *self, const char *name, const char *rest)
{
    const gni_scripts *scripts = self->sim->host.scripts;
    for (size_t i = 0; i < scripts->params.count; i++) {
        const gn_param *param = &scripts->params.items[i];
        if (strcmp(param->name, name) != 0)
            continue;
        if (param->text == NULL)
            show(self, "", name, gn_number(param->number), "");
        else if (begin_value(self, "", name))
            add_excerpt(&self->values, param->text, "\"");
        return true;
    }
    const gni_vm *vm = self->sim->vm;
    for (size_t i = 0; vm != NULL && i < vm->program->globals.count; i++) {
        if (strcmp(vm->program->globals.items[i].name, name) == 0 && !gni_is_function(vm->globals[i].value)) {
            show(self, "", name, vm->globals[i].value, rest);
            return true;
        }
    }
    return false;
}

static void show_names(explainer *self, const char *text, const char *end);

/** A definition ends with its outermost block or list, or else with its line. */
static const char *end_of_definition(const char *at)
{
    for (int depth = 0; *at != '\0'; at++) {
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        if (depth < 0 || (depth == 0 && (*at == '}' || *at == ';')))
            break;
    }
    return at;
}

static void follow_function(explainer *self, const char *name)
{
    static const char *const keywords[] = {"function", "defun", "const"};
    const gni_scripts *scripts = self->sim->host.scripts;
    for (size_t i = 0; i < scripts->code.count * GNI_LENGTH(keywords); i++) {
        char opening[2 * NAME_SIZE];
        int length = snprintf(opening, sizeof opening, "%s %s", keywords[i % GNI_LENGTH(keywords)], name);
        const char *start = gni_find_word(scripts->code.items[i / GNI_LENGTH(keywords)].text, opening);
        if (start != NULL && is_new(self, "function", name))
            show_names(self, start + length, end_of_definition(start));
    }
}

static void show_names(explainer *self, const char *text, const char *end)
{
    gn_sim *sim = self->sim;
    char name[NAME_SIZE] = "", owner[NAME_SIZE];
    for (const char *at = text; at < end;) {
        size_t length = gni_word_length(at);
        bool is_member = at > text && (at[-1] == '.' || at[-1] == '"' || at[-1] == '\'');
        const char *rest = at + (length > 0 ? length : 1);
        if (length > 0 && length < NAME_SIZE && !isdigit((unsigned char)*at)) {
            memcpy(owner, name, sizeof owner);
            snprintf(name, sizeof name, "%.*s", (int)length, at);
            gn_index place = is_member ? gn_net_find_place(sim->host.net, owner) : GN_NO_INDEX;
            if (place != GN_NO_INDEX) {
                const gni_place_state *state = &sim->places[place];
                if (!show_char(self, owner, state->own_chars, name, rest))
                    show(self, owner, "tokens.length", gn_number(state->count), "");
            } else if (is_member) {
                if (!show_char(self, "token", self->token, name, rest) && self->token != NULL &&
                    strcmp(name, "priority") == 0)
                    show(self, "token", name, gn_number(self->token->priority), "");
            } else if (!show_variable(self, name, rest)) {
                follow_function(self, name);
            }
        }
        at = rest;
    }
}

void gni_explain_predicates(gni_sentence *out, const gn_sim *sim, const gni_arc *arcs, size_t count,
                            const gn_token *token)
{
    explainer self = {.sim = (gn_sim *)sim, .token = token};
    size_t shown = 0;
    for (const gni_arc *arc = arcs; arc != arcs + count && shown < MOST_PREDICATES; arc++) {
        const char *script = arc->predicate != NULL ? arc->predicate->spec->script : NULL;
        if (script == NULL)
            continue;
        say(out, "%s", shown++ == 0 ? ": " : " and ");
        add_excerpt(out, script, "`");
        show_names(&self, script, script + strlen(script));
    }
    if (shown > 0)
        say(out, " %s false", shown > 1 ? "are" : "is");
    say(out, "%s", self.values.text);
}
