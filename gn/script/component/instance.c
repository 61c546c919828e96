#include "gn/script/component/instance.h"

#include "gn/script/compile/compiler.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define WRITES "= += -= *= /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ?\?= ++ --"

/* What translates, during the run, between a component's ids and the host's. */
typedef enum helper { PLACES, TRANSITIONS, JOINED, PLACE, TOKEN, MOVE, ID, TEXT, PORTS, HELPER_COUNT } helper;

/* In the code, `#` stands for the instance's number and `@` for its prefix as a string. The first three are records. */
static const struct {
    const char *name, *code;
    unsigned needs;
} HELPERS[] = {
    [PLACES] = {.name = "$places"},
    [TRANSITIONS] = {.name = "$transitions"},
    [JOINED] = {.name = "$joined"},
    [PLACE] = {"$place", "(p) { return typeof p == 'string' ? $places$#[p] ?? @ + p : p; }", 1U << PLACES},
    [TOKEN] = {"$token", "(id) { return typeof id == 'string' && gn.tokens[@ + id] !== undefined ? @ + id : id; }", 0},
    [MOVE] = {"$move", "(o, p) { o.host = o.chars === undefined ? p : $place$#(p); return p; }",
              1U << PLACE | 1U << PLACES},
    [ID] = {"$id",
            "(o) { if (o == null) return undefined; const id = o.id; if (typeof id != 'string') return id; "
            "if ($joined$#.hasOwnProperty(id) && gn.places[id] === o) return $joined$#[id]; "
            "return id.startsWith(@) && (gn.places[id] === o || gn.transitions[id] === o || o.chars !== undefined) "
            "? id.slice(@.length) : id; }",
            1U << JOINED},
    [TEXT] = {"$text", "(o) { return typeof o == 'object' ? $id$#(o) ?? o : o; }", 1U << ID | 1U << JOINED},
    [PORTS] = {"$ports",
               "(o, side) { const ports = side == 'inputs' ? o.inputs : o.outputs, own = {}; "
               "if (typeof o.id != 'string' || gn.transitions[o.id] !== o) return ports; "
               "for (const id in ports) own[$id$#(ports[id])] = ports[id]; return own; }",
               1U << ID | 1U << JOINED},
};

static const char *copy_of(gni_instance *self, const char *text, size_t length)
{
    const char *copy = gni_arena_substring(&self->arena, text, length);
    return copy != NULL ? copy : "";
}

const char *gni_instance_id(gni_instance *self, const char *id)
{
    return gni_arena_join(&self->arena, self->prefix, id, "");
}

const char *gni_instance_keep(gni_instance *self, gni_text text)
{
    const char *kept = copy_of(self, gni_text_string(&text), text.count);
    self->arena.failed |= text.failed;
    free(text.items);
    return kept;
}

GN_PRINTF(2, 3)
static const char *formatted(gni_instance *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = gni_arena_alloc(&self->arena, size, 1);
    if (text == NULL)
        return "";
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static const char *quoted(gni_instance *self, const char *id)
{
    gni_text text = {0};
    for (; *id != '\0'; id++)
        gni_text_printf(&text, (unsigned char)*id < ' ' || strchr("'\\", *id) != NULL ? "\\x%02x" : "%c", *id);
    return formatted(self, "'%s'", gni_instance_keep(self, text));
}

const char *gni_instance_name(gni_instance *self, const char *name)
{
    return gni_arena_join(&self->arena, name, self->suffix, "");
}

static const char *use(gni_instance *self, helper wanted)
{
    self->helpers |= 1U << wanted | HELPERS[wanted].needs;
    return gni_instance_name(self, HELPERS[wanted].name);
}

void gni_instance_open(gni_instance *self)
{
    const gni_scripts *scripts = self->scripts;
    self->suffix = formatted(self, "$%zu", self->number);
    for (size_t i = 0; i < scripts->params.count; i++)
        gni_names_add(&self->own, scripts->params.items[i].name, 0);
    for (size_t i = 0; i < gn_net_predicate_count(scripts->net); i++)
        gni_names_add(&self->own, gn_net_predicate(scripts->net, (gn_index)i)->id, 0);
    for (size_t i = 0; i < scripts->code.count; i++)
        gni_names_add_globals(&self->own, scripts->code.items[i].text, 0, false);
    for (size_t i = 0; i < scripts->functions.count; i++) {
        const char *script = scripts->functions.items[i]->spec->script;
        if (script != NULL && (strchr(script, '=') != NULL || strstr(script, "for") != NULL)) /* It may assign. */
            gni_names_add_globals(&self->own, script, 0, true);
    }
    self->arena.failed |= self->own.arena.failed;
}

void gni_instance_release(gni_instance *self)
{
    gni_names_release(&self->own);
    gni_arena_release(&self->arena);
    free(self->pieces.items);
}

static const char *text_of(gni_instance *self, const gni_piece *piece)
{
    return copy_of(self, piece->start, piece->length);
}

/* The content of a string that has no escapes, or NULL. */
static const char *plain_string(gni_instance *self, const gni_piece *piece)
{
    bool plain = piece->kind == GNI_LEX_STRING && *piece->start != '/' && !memchr(piece->start, '\\', piece->length);
    return plain ? copy_of(self, piece->start + 1, piece->length - 2) : NULL;
}

/* The host's id for one of the component's PLACES, TRANSITIONS or TOKENs, as a string. NULL if it has none such. */
static const char *whole_id(gni_instance *self, helper kind, const char *id)
{
    const gn_net *net = self->scripts->net;
    gn_index index = (kind == PLACES  ? gn_net_find_place
                      : kind == TOKEN ? gn_net_find_source
                                      : gn_net_find_transition)(net, id);
    if (id == NULL || index == GN_NO_INDEX)
        return NULL;
    return quoted(self, kind == PLACES ? self->place_ids[index] : gni_instance_id(self, id));
}

static void wrap(gni_instance *self, size_t first, size_t last, helper function)
{
    gni_piece *start = &self->pieces.items[first], *end = &self->pieces.items[last];
    start->before = formatted(self, "%s(%s", use(self, function), start->before != NULL ? start->before : "");
    end->after = formatted(self, "%s)", end->after != NULL ? end->after : "");
}

/* Translates the expression that starts at `first` and names a place: at once if it is a string. */
static void translate_place(gni_instance *self, size_t first)
{
    gni_piece *start = &self->pieces.items[first];
    size_t last = gni_expression_end(self->pieces.items, first);
    if (last > first || (start->instead = whole_id(self, PLACES, plain_string(self, start))) == NULL)
        wrap(self, first, last, PLACE);
}

/* `at` is the last word of `gn.places`, `gn.transitions` or `gn.tokens`. */
static void rewrite_lookup(gni_instance *self, size_t at, helper kind)
{
    gni_piece *map = &self->pieces.items[at], *key = map + 2;
    bool by_name = gni_piece_is(map + 1, ".") && !gni_piece_is(key + 1, "("), by_value = gni_piece_is(map + 1, "[");
    const char *id = by_name                                ? text_of(self, key)
                     : by_value && map[1].partner == at + 3 ? plain_string(self, key)
                                                            : NULL;
    const char *whole = whole_id(self, kind, id);
    if (whole == NULL && kind == TOKEN && id != NULL)
        whole = formatted(self, "%s(%s)", use(self, TOKEN), quoted(self, id));
    if (whole != NULL) {
        map[1].instead = "[";
        key->instead = formatted(self, by_name ? "%s]" : "%s", whole);
    } else if (kind != TOKEN) {
        map[-2].instead = use(self, kind);
        map[-1].instead = map->instead = "";
    } else if (by_value) {
        wrap(self, at + 2, map[1].partner - 1, TOKEN);
    }
}

static void rewrite_net(gni_instance *self, size_t at, gn_origin origin)
{
    gni_piece *net = &self->pieces.items[at], *member = net + 2;
    if (member->use != GNI_MEMBER) {
        const char *script = self->pieces.items[0].start;
        origin.line += gni_line_at(script, (size_t)(net->start - script)) - 1;
        gni_report(self->problems, GN_ERROR, origin,
                   "in a component, 'gn' must be followed by a member, as in gn.places");
    } else if (gni_piece_is(member, "places transitions tokens")) {
        rewrite_lookup(self, at + 2,
                       gni_piece_is(member, "places")   ? PLACES
                       : gni_piece_is(member, "tokens") ? TOKEN
                                                        : TRANSITIONS);
    } else if (gni_piece_is(member, "create") && gni_piece_is(member + 1, "(")) {
        translate_place(self, at + 4);
    } else if (gni_piece_is(member, "name")) {
        const char *name = self->scripts->spec->name;
        net->instead = quoted(self, name);
        net[1].instead = member->instead = "";
    }
}

/* Only the run can tell whether the object is the net's or a record, so a helper gets the object. */
static void rewrite_member(gni_instance *self, size_t at)
{
    gni_piece *pieces = self->pieces.items, *member = &pieces[at];
    if (!gni_piece_is(member, "id inputs outputs host input output") || gni_piece_is(member - 1, "#"))
        return;
    size_t first = gni_operand_start(pieces, at);
    bool is_read = !gni_piece_is(member + 1, WRITES " (") && !gni_piece_is(&pieces[first - 1], "delete ++ --");
    if (gni_piece_is(member, "host") && gni_piece_is(member + 1, "=")) {
        wrap(self, first, gni_expression_end(pieces, at + 2), MOVE);
        member[-1].instead = ",";
        member->instead = member[1].instead = "";
    } else if (gni_piece_is(member, "host input output")) {
        if (gni_piece_is(member + 1, "== !=") && member[2].kind == GNI_LEX_STRING)
            wrap(self, first, at, TEXT);
    } else if (is_read) {
        bool is_id = gni_piece_is(member, "id");
        wrap(self, first, at, is_id ? ID : PORTS);
        member[-1].instead = is_id ? "" : ", ";
        member->instead = is_id ? "" : quoted(self, text_of(self, member));
    }
}

static void rewrite_variable(gni_instance *self, gni_piece *piece)
{
    const char *name = text_of(self, piece);
    if (gni_names_have(&self->own, name)) {
        const char *own = gni_instance_name(self, name);
        piece->instead = piece->use == GNI_SHORTHAND ? formatted(self, "%s: %s", name, own) : own;
    } else if (gni_piece_is(piece + 1, "( .") && gni_find_global(name) != NULL) {
        gni_names_add(self->builtins, name, 0);
    }
}

const char *gni_instance_script(gni_instance *self, const char *script, gn_origin origin)
{
    if (script == NULL || strcmp(script, "true") == 0 || script[strspn(script, "0123456789.")] == '\0')
        return script;
    if (gn_net_find_predicate(self->scripts->net, script) != GN_NO_INDEX) /* Its id may be any text. */
        return gni_instance_name(self, script);
    self->arena.failed |= !gni_cut_into_pieces(&self->pieces, script);
    if (self->arena.failed)
        return "";
    for (size_t at = 0; at < self->pieces.count; at++) {
        gni_piece *piece = &self->pieces.items[at];
        bool is_variable = piece->use == GNI_VARIABLE || piece->use == GNI_SHORTHAND;
        if (is_variable && gni_piece_is(piece, "gn"))
            rewrite_net(self, at, origin);
        else if (is_variable)
            rewrite_variable(self, piece);
        else if (piece->use == GNI_MEMBER && piece->instead == NULL)
            rewrite_member(self, at);
    }
    gni_text text = {0};
    gni_write_pieces(&text, &self->pieces);
    return gni_instance_keep(self, text);
}

static void write_record(gni_instance *self, gni_text *code, helper kind)
{
    const gn_net *net = self->scripts->net;
    gni_text_printf(code, "const %s = {", use(self, kind));
    for (gn_index i = 0; i < (kind == TRANSITIONS ? gn_net_transition_count(net) : gn_net_place_count(net)); i++) {
        const char *id = kind == TRANSITIONS ? gn_net_transition(net, i)->id : gn_net_place(net, i)->id;
        if (kind == TRANSITIONS && self->lacks_transition[i])
            continue;
        if (kind != JOINED)
            gni_text_printf(code, "%s: gn.%s[%s], ", quoted(self, id), HELPERS[kind].name + 1,
                            whole_id(self, kind, id));
        else if (strcmp(self->place_ids[i], gni_instance_id(self, id)) != 0)
            gni_text_printf(code, "[gn.places[%s].id]: %s, ", quoted(self, self->place_ids[i]), quoted(self, id));
    }
    gni_text_add(code, "}; ");
}

static void write_function(gni_instance *self, gni_text *code, helper kind)
{
    gni_text_printf(code, "function %s", use(self, kind));
    for (const char *at = HELPERS[kind].code; *at != '\0'; at++) {
        if (*at == '#')
            gni_text_printf(code, "%zu", self->number);
        else if (*at == '@')
            gni_text_add(code, quoted(self, self->prefix));
        else
            gni_text_append(code, at, 1);
    }
    gni_text_add(code, " ");
}

const char *gni_instance_helpers(gni_instance *self)
{
    gni_text code = {0};
    for (helper kind = 0; kind < HELPER_COUNT; kind++)
        if ((self->helpers & 1U << kind) != 0)
            (HELPERS[kind].code == NULL ? write_record : write_function)(self, &code, kind);
    return gni_instance_keep(self, code);
}
