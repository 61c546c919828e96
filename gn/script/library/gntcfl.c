/* GNTCFL's primitives. It also has those of Math, and the distributions. */
#include "gn/script/vm/vm.h"

#include "base/number.h"
#include "gn/script/library/console.h"
#include "gn/script/library/distributions.h"
#include "gn/script/library/subnet.h"

#include <stdlib.h>

/* `get-named`, and with a third argument `set-named`. */
static gn_value access_named(const gni_call *call)
{
    gn_token *token = gni_token_argument(call, 0);
    const gni_string *name = gni_to_string(call->vm, call->arguments[1]);
    if (token == NULL || name == NULL)
        return GNI_UNDEFINED;
    gni_vm_charge(call->vm, name->length / GNI_BYTES_PER_STEP);
    if (call->count == 2)
        return gni_or_zero(gni_token_get_named(call->vm->sim, token, name));
    gni_token_set_named(call->vm->sim, token, name, call->arguments[2]);
    return call->arguments[2];
}

/* `get-nth`, and with a value between the position and the vector `set-nth`. */
static gn_value access_nth(const gni_call *call)
{
    double position = gni_number_argument(call, 0);
    gni_array *vector = gni_vector_argument(call, call->count - 1);
    if (vector == NULL)
        return GNI_UNDEFINED;
    if (!(position >= 0 && position < (double)vector->count && position == floor(position)))
        return gni_vm_fail(call->vm, "'%s': a vector of length %zu has no item %s", call->builtin->name, vector->count,
                           gni_format_number(position).text);
    if (call->count == 3) {
        gni_value_escapes(vector->items[(size_t)position] = call->arguments[1]);
        gni_vm_write(call->vm, call->arguments[2]);
    }
    return vector->items[(size_t)position];
}

static gn_value get_length(const gni_call *call)
{
    const gni_array *vector = gni_vector_argument(call, 0);
    return gni_number(vector != NULL ? (double)vector->count : 0);
}

/* `[nx COUNT ITEM]`. Each item that is a vector is a copy of its own. */
static gn_value repeat_item(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gni_array *vector = gni_array_create(vm->heap, 0);
    gni_value_escapes(call->arguments[1]);
    if (!gni_resize_vector(vm, vector, gni_number_argument(call, 0)))
        return GNI_UNDEFINED;
    size_t bytes = vm->heap->bytes;
    for (size_t i = 0; i < vector->count && !gni_vm_failed(vm); i++)
        vector->items[i] = gni_value_copy(vm->heap, call->arguments[1], GNI_COPY_WITHIN);
    gni_vm_charge(vm, (vm->heap->bytes - bytes) / sizeof(gn_value));
    if (gni_tag_of(call->arguments[1]) == GNI_TAG_ARRAY)
        gni_note_flag(vm->sim, GNI_READ_UNKNOWN); /* The copy does not say which vectors it read. */
    return gni_pointer(GNI_TAG_ARRAY, vector);
}

static void write_escaped(gni_text *xml, const char *text)
{
    for (size_t plain; *text != '\0'; text += plain + (text[plain] != '\0')) {
        plain = strcspn(text, "&<>\"");
        gni_text_append(xml, text, plain);
        char c = text[plain];
        gni_text_add(xml, c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : "");
    }
}

static void write_attribute(gni_text *xml, const char *name, const char *value)
{
    gni_text_printf(xml, " %s=\"", name);
    write_escaped(xml, value);
    gni_text_add(xml, "\"");
}

static void write_char(gni_vm *vm, gni_text *xml, const gn_char *characteristic)
{
    gni_text value = {0};
    if (!gni_is_nullish(characteristic->value))
        gni_write_value(vm, &value, characteristic->value, GNI_STYLE_MODEL);
    gni_text_add(xml, "  <char");
    write_attribute(xml, "name", characteristic->name);
    gni_text_printf(xml, " type=\"%s\">", gni_char_type(characteristic->value));
    write_escaped(xml, gni_text_string(&value));
    gni_text_add(xml, "</char>\n");
    xml->failed |= value.failed;
    free(value.items);
}

static gn_value token_as_xml(const gni_call *call)
{
    gn_sim *sim = call->vm->sim;
    const gn_token *token = gni_token_argument(call, 0);
    if (token == NULL)
        return GNI_UNDEFINED;
    gni_text xml = {0};
    gni_text_add(&xml, "<token");
    gni_note_identity(sim, token);
    write_attribute(&xml, "id", gn_token_id(sim, token));
    gn_index host = gni_token_host(sim, token);
    if (host != GN_NO_INDEX)
        write_attribute(&xml, "host", gn_net_place(gn_sim_net(sim), host)->id);
    gni_text_add(&xml, ">\n");
    gn_char next;
    for (size_t cursor = 0; gn_token_next_char(sim, token, &cursor, &next) && gni_text_may_grow(call->vm, &xml);)
        write_char(call->vm, &xml, &next);
    gni_text_add(&xml, "</token>");
    return gni_finish_text(call->vm, &xml);
}

static gn_value draw_up_to(const gni_call *call)
{
    double bound = gni_number_argument(call, 0);
    return gni_number(bound * gn_sim_uniform(call->vm->sim));
}

/* As the variant, `split-copy`. */
static gn_value split(const gni_call *call)
{
    const gn_token *original = gni_token_argument(call, 0);
    const gni_string *id = gni_text_argument(call, 1);
    gn_index place = gni_place_argument(call, 2);
    if (original == NULL || id == NULL || place == GN_NO_INDEX)
        return GNI_UNDEFINED;
    gn_token *token = gni_token_draft(call->vm->sim, id->text, call->builtin->variant ? original : NULL);
    return gni_admit_token(call, token, place, 3, true);
}

/* A token that `split` made as ID_1, ID_2, ... still answers to ID. */
static bool answers_to(const char *id, const gni_string *name)
{
    if (strncmp(id, name->text, name->length) != 0)
        return false;
    const char *rest = id + name->length;
    return rest[0] == '\0' || (rest[0] == '_' && rest[1] != '\0' && rest[1 + strspn(rest + 1, "0123456789")] == '\0');
}

static gn_value find_token(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gn_index place = gni_place_argument(call, 0);
    const gni_string *name = gni_text_argument(call, 1);
    if (place == GN_NO_INDEX || name == NULL)
        return GNI_UNDEFINED;
    gn_token *numbered = NULL;
    for (gn_token *token = gn_sim_first_token(vm->sim, place); token != NULL; token = gn_token_next(token)) {
        const char *id = gn_token_id(vm->sim, token);
        gni_vm_charge(vm, 16);
        if (strcmp(id, name->text) == 0)
            return gni_token_value(token);
        if (numbered == NULL && answers_to(id, name))
            numbered = token;
    }
    return gni_or_zero(gni_token_value(numbered));
}

static gn_value test_presence(const gni_call *call)
{
    gn_index place = gni_place_argument(call, 0);
    return gni_number(place != GN_NO_INDEX && gni_sim_presence(call->vm->sim, place, call->builtin->variant));
}

static double logical_not(double x)
{
    return x == 0;
}

const gni_builtin gni_gntcfl_primitives[] = {
    GNI_FUNCTION("get-named", 2, 2, access_named),
    GNI_FUNCTION("set-named", 3, 3, access_named),
    GNI_FUNCTION("get-nth", 2, 2, access_nth),
    GNI_FUNCTION("set-nth", 3, 3, access_nth),
    GNI_FUNCTION("get-len", 1, 1, get_length),
    GNI_FUNCTION("nx", 2, 2, repeat_item),
    GNI_FUNCTION("not", 1, 1, gni_call_math, .unary = logical_not),
    GNI_FUNCTION("mod", 2, 2, gni_call_math, .binary = fmod),
    GNI_FUNCTION("ln", 1, 1, gni_call_math, .unary = log),
    GNI_STANDARD("print", gni_print_gntcfl),
    GNI_FUNCTION("newline", 0, 0, gni_print_newline),
    GNI_FUNCTION("xml-output", 1, 1, token_as_xml),
    GNI_FUNCTION("xml-output-token", 1, 1, token_as_xml),
    GNI_FUNCTION("random", 1, 1, draw_up_to),
    GNI_FUNCTION("random-exp", 1, 1, gni_draw, .distribution = &gni_exponential),
    GNI_FUNCTION("random-normal", 2, 2, gni_draw, .distribution = &gni_normal),
    GNI_FUNCTION("read-double", 0, 0, gni_read_double),
    GNI_FUNCTION("def-ch", 1, 1, gni_define_chars),
    GNI_FUNCTION("split", 3, GNI_ANY_COUNT, split, .variant = false),
    GNI_FUNCTION("split-copy", 3, GNI_ANY_COUNT, split, .variant = true),
    GNI_FUNCTION("gettokenbyname", 2, 2, find_token),
    GNI_FUNCTION("exists", 1, 1, test_presence, .variant = GNI_EXISTS),
    GNI_FUNCTION("isthere", 1, 1, test_presence, .variant = GNI_IS_THERE),
    GNI_FUNCTION("wasthere", 1, 1, test_presence, .variant = GNI_WAS_THERE),
    GNI_FUNCTION("gn-embed", 1, 1, gni_subnet_embed),
    GNI_FUNCTION("gn-invoke", 3, 3, gni_subnet_invoke),
    GNI_FUNCTION("gn-jump", 3, 3, gni_subnet_jump),
    GNI_FUNCTION("gn-step", 1, 1, gni_subnet_step),
    {0},
};
