/* Putting the code of named predicates into the tests that use them, and noting the functions that have only words. */
#include "gn/net/compose/spelling.h"
#include "gn/net/link.h"
#include "gn/net/words.h"
#include "gn/script/js/words.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 100, MAX_BYTES = 64 << 20, MAX_LISTED_BYTES = 600 };

static void note_lack(gni_linker *linker, gni_part part, const char *role, const char *words)
{
    char id[200];
    snprintf(id, sizeof id, "%s", part.id);
    gni_respell(linker->net, id, sizeof id);
    part.id = id;
    gni_report(linker->problems, GN_NOTE, part.origin, "%s '%.200s': its %s has words but no code: %.300s", part.kind,
               part.id, role, words);
    gni_text *list = &linker->lacking;
    if (list->count > MAX_LISTED_BYTES) {
        linker->unlisted++;
        return;
    }
    gni_text_printf(list, "%sthe %s of %s '%.60s'", list->count > 0 ? ", " : "", role, part.kind, part.id);
    if (part.origin.line > 0)
        gni_text_printf(list, " (line %d)", part.origin.line);
}

/* The code is not compiled yet. */
static bool defines_function(const gn_net *net, const char *name)
{
    const char *keyword = net->spec.language == GN_GNTCFL ? "defun " : "function ";
    size_t length = strlen(name);
    for (size_t i = 0; i < net->scripts.code.count; i++)
        for (const char *at = net->scripts.code.items[i].text; (at = strstr(at, keyword)) != NULL;) {
            at += strlen(keyword);
            at += strspn(at, " ");
            if (strncmp(at, name, length) == 0 && gni_words_name(at + length) == 0)
                return true;
        }
    return false;
}

typedef struct expansion {
    gni_linker *linker;
    gni_part part;
    bool has_token, lacks_code, failed;
    gni_text script;
} expansion;

/* NULL if it has only words. Words may also describe the function that has their name. */
static const char *code_of(expansion *self, gn_index index)
{
    gni_linker *linker = self->linker;
    const gn_predicate_spec *named = &linker->net->predicates.items[index];
    if (gni_has_code(&named->test))
        return named->test.script;
    if (defines_function(linker->net, named->id))
        return named->id;
    if (!linker->predicate_is_noted[index])
        note_lack(linker, (gni_part){"predicate", named->id, named->test.origin}, "test",
                  named->test.description != NULL ? named->test.description : "");
    linker->predicate_is_noted[index] = self->lacks_code = true;
    return NULL;
}

static bool may_go_on(expansion *self, int depth)
{
    if (!self->failed && (depth > MAX_DEPTH || self->linker->expanded_bytes > MAX_BYTES)) {
        gni_link_error(self->linker, self->part, "the named predicates that it uses %s",
                       depth > MAX_DEPTH ? "are defined by each other in a circle" : "pass the limit of 64 MiB");
        self->failed = true;
    }
    return !self->failed;
}

static void expand(expansion *self, const char *script, int depth);

static void expand_named(expansion *self, gn_index index, int depth)
{
    const char *code = code_of(self, index);
    self->linker->expanded_bytes += 2 + (code != NULL ? strlen(code) : 0);
    if (code == NULL || !may_go_on(self, depth))
        return;
    gni_text_add(&self->script, "(");
    if (code[gni_words_name(code)] == '\0' && defines_function(self->linker->net, code))
        gni_text_printf(&self->script, "%s(%s)", code, self->has_token ? "token" : "");
    else
        expand(self, code, depth);
    gni_text_add(&self->script, strstr(code, "//") != NULL ? "\n)" : ")");
}

static void refuse_unknown(expansion *self, const char *name, size_t length)
{
    int shown = length < 100 ? (int)length : 100;
    gni_link_error(self->linker, self->part, "unknown predicate '%.*s'; declare it with <predicate id=\"%.*s\">", shown,
                   name, shown, name);
    self->failed = true;
}

static void expand(expansion *self, const char *script, int depth)
{
    const gni_map *ids = &self->linker->net->predicate_ids;
    for (const char *at = script; *at != '\0' && !self->failed;) {
        gni_test_piece piece = gni_test_piece_at(script, at);
        gn_index index = piece.may_be_named ? gni_map_find(ids, at, piece.length) : GN_NO_INDEX;
        if (index != GN_NO_INDEX)
            expand_named(self, index, depth + 1);
        else if (piece.may_be_named && at[piece.length - 1] == '}')
            refuse_unknown(self, at, piece.length);
        else
            gni_text_append(&self->script, piece.code, piece.code_length);
        at += piece.length;
    }
}

static bool has_sign(const char *script)
{
    size_t length;
    while (*script != '\0' && gni_words_operator(script, &length) == NULL)
        script++;
    return *script != '\0';
}

/* A test that is only a name becomes that predicate, so its id may be any text, and errors point at its line. */
static gn_function follow_names(expansion *self, gn_function test)
{
    const gn_net *net = self->linker->net;
    gn_index index;
    for (int depth = 0; (index = gn_net_find_predicate(net, test.script)) != GN_NO_INDEX; depth++) {
        const gn_predicate_spec *named = &net->predicates.items[index];
        test = named->test;
        test.script = may_go_on(self, depth) ? code_of(self, index) : NULL;
        if (test.script == named->id)
            break;
    }
    return test;
}

const gn_function *gni_link_code(gni_linker *linker, gni_part part, const gni_function *wanted)
{
    const gn_function *spec = wanted->spec;
    if (!gni_has_code(spec)) {
        note_lack(linker, part, wanted->attribute, spec->description);
        return NULL;
    }
    if (wanted->role != GNI_ROLE_TEST || spec->script == NULL ||
        (linker->net->predicates.count == 0 && !has_sign(spec->script) && strstr(spec->script, "_{") == NULL))
        return spec;
    expansion self = {linker, part, .has_token = wanted->has_token};
    gn_function test = follow_names(&self, *spec);
    if (test.script != NULL && linker->net->spec.language == GN_JAVASCRIPT &&
        gn_net_find_predicate(linker->net, test.script) == GN_NO_INDEX) {
        expand(&self, test.script, 0);
        test.script = gni_arena_string(&linker->net->arena, gni_text_string(&self.script));
    }
    linker->out_of_memory |= self.script.failed;
    free(self.script.items);
    if (self.lacks_code || self.failed || !gni_has_code(&test))
        return NULL;
    return gni_arena_copy(&linker->net->arena, &test, 1, sizeof test);
}

static bool mentions(const gn_function *function, const char *word)
{
    return function->script != NULL && gni_find_word(function->script, word) != NULL;
}

/* An action may make a global by assigning to it. */
static bool may_define(const gn_net *net, const char *name)
{
    bool found = gn_net_find_predicate(net, name) != GN_NO_INDEX || mentions(&net->spec.on_start, name) ||
                 mentions(&net->spec.on_step, name);
    for (size_t i = 0; i < net->scripts.params.count; i++)
        found |= strcmp(net->scripts.params.items[i].name, name) == 0;
    for (size_t i = 0; i < net->scripts.code.count && !found; i++)
        found = gni_find_word(net->scripts.code.items[i].text, name) != NULL;
    for (size_t i = 0; i < net->places.count && !found; i++)
        found = mentions(&net->places.items[i].spec.characteristic, name) ||
                mentions(&net->places.items[i].spec.merge_rule, name);
    return found;
}

void gni_link_short_truths(gn_net *net)
{
    static const char LETTERS[] = "TF10";
    enum { UNASKED, FREE, TAKEN } names[] = {UNASKED, UNASKED, FREE, FREE};
    for (size_t i = 0; i < net->transitions.count; i++) {
        const gn_transition_spec *spec = &net->transitions.items[i].spec;
        for (size_t j = 0; j < spec->arc_count; j++) {
            gn_function *test = (gn_function *)&spec->arcs[j].predicate; /* The net owns it. */
            const char *script = test->script;
            if (script == NULL || script[0] == '\0' || script[1] != '\0' || strchr(LETTERS, script[0]) == NULL)
                continue;
            ptrdiff_t letter = strchr(LETTERS, script[0]) - LETTERS;
            if (names[letter] == UNASKED)
                names[letter] = may_define(net, script) ? TAKEN : FREE;
            if (names[letter] == FREE && gn_net_find_predicate(net, script) == GN_NO_INDEX)
                test->script = letter % 2 == 0 ? "true" : "false";
        }
    }
}

void gni_link_lacks(gni_linker *linker)
{
    gn_net *net = linker->net;
    for (size_t i = 0; i < net->subnets.count; i++)
        if (net->subnets.items[i].net->lacks_code != NULL)
            note_lack(linker, (gni_part){"part", .id = net->subnets.items[i].owner}, "sub-net",
                      net->subnets.items[i].net->lacks_code);
    if (linker->unlisted > 0)
        gni_text_printf(&linker->lacking, ", and %zu more, which a check lists", linker->unlisted);
    net->lacks_code = gni_arena_string(&net->arena, linker->lacking.items);
    linker->out_of_memory |= linker->lacking.failed;
}
