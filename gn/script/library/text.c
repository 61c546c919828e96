/* JavaScript's strings. They are kept as UTF-8, and positions count characters. */
#include "gn/script/vm/vm.h"

#include "base/utf8.h"

#include <locale.h>
#include <wctype.h>

typedef enum side { START = 1, END = 2 } side;
typedef enum search { INDEX_OF, LAST_INDEX_OF, INCLUDES } search;
typedef enum pick { AT, CHAR_AT, CHAR_CODE_AT } pick;

/* A shorter text is not worth a bookmark. */
enum { LEAST_BOOKMARKED_BYTES = 64 };

size_t gni_character_count(gni_vm *vm, const gni_string *text)
{
    gni_vm_charge(vm, text->characters == 0 ? text->length / GNI_BYTES_PER_STEP : 0);
    return gni_string_characters(text);
}

static const char *end_of(const gni_string *text)
{
    return text->text + text->length;
}

/* The text's own, or else the oldest, brought to the front. */
static gni_bookmark *take_bookmark(gni_vm *vm, const gni_string *text)
{
    size_t found = 0;
    while (found < GNI_BOOKMARKS - 1 && vm->bookmarks[found].text != text->text)
        found++;
    gni_bookmark mark = vm->bookmarks[found];
    memmove(vm->bookmarks + 1, vm->bookmarks, found * sizeof mark);
    vm->bookmarks[0] =
        mark.text == text->text && mark.offset <= text->length ? mark : (gni_bookmark){.text = text->text};
    return vm->bookmarks;
}

static size_t distance(size_t a, size_t b)
{
    return a > b ? a - b : b - a;
}

/* Where a character starts. Past the last, the end. */
static const char *locate(gni_vm *vm, const gni_string *text, size_t position)
{
    size_t count = gni_character_count(vm, text);
    if (position >= count || position == 0 || count == text->length)
        return text->text + (position >= count ? text->length : position);
    gni_bookmark *mark = text->length >= LEAST_BOOKMARKED_BYTES ? take_bookmark(vm, text) : NULL;
    size_t reached = position <= count / 2 ? 0 : count;
    const char *at = reached == 0 ? text->text : end_of(text);
    bool uses_mark = mark != NULL && distance(mark->position, position) < distance(reached, position);
    if (uses_mark) {
        reached = mark->position;
        at = text->text + mark->offset;
    }
    size_t walk = distance(reached, position);
    gni_vm_charge(vm, walk / 2);
    while (reached < position)
        reached += !gni_utf8_continues(*++at);
    while (reached > position)
        reached -= !gni_utf8_continues(*--at);
    /* A glance at either end leaves the bookmark where it is. */
    if (uses_mark || (mark != NULL && walk >= LEAST_BOOKMARKED_BYTES))
        *mark = (gni_bookmark){text->text, position, (size_t)(at - text->text)};
    return at;
}

static gn_value between(gni_vm *vm, const char *start, const char *end)
{
    return gni_make_text(vm, start, end > start ? (size_t)(end - start) : 0);
}

static gn_value cut(gni_vm *vm, const gni_string *text, size_t from, size_t to)
{
    size_t count = gni_character_count(vm, text);
    to = to < count ? to : count;
    if (from >= to)
        return gni_make_word(vm, "");
    const char *start = locate(vm, text, from), *end = locate(vm, text, to);
    gni_string *part = gni_string_cut(vm->heap, text, (size_t)(start - text->text), (size_t)(end - start), to - from);
    gni_vm_charge(vm, 4 + (part != NULL && part->text != start ? part->length / GNI_BYTES_PER_STEP : 0));
    return gni_object_value(GNI_TAG_STRING, part);
}

gn_value gni_character_at(gni_vm *vm, const gni_string *text, size_t position)
{
    return cut(vm, text, position, position + 1);
}

gn_value gni_split_characters(gni_vm *vm, const gni_string *text)
{
    gni_array *characters = gni_array_create(vm->heap, 0);
    for (const char *at = text->text; at < text->text + text->length && !gni_vm_failed(vm);) {
        const char *start = at;
        gni_utf8_read(&at);
        gni_add_item(vm, characters, between(vm, start, at));
    }
    return gni_object_value(GNI_TAG_ARRAY, characters);
}

static const gni_string *self_of(const gni_call *call)
{
    return gni_address(call->self);
}

/* Never NULL: after a failure any text will do. */
static const gni_string *string_argument(const gni_call *call, size_t index)
{
    const gni_string *string = gni_to_string(call->vm, gni_argument(call, index));
    return string != NULL ? string : self_of(call);
}

/* A position, with one outside the text moved to its nearer end. */
static size_t clamped_argument(const gni_call *call, size_t index, double fallback)
{
    return (size_t)fmin(fmax(gni_integer_argument(call, index, fallback), 0),
                        (double)gni_character_count(call->vm, self_of(call)));
}

static const char *find(gni_vm *vm, const char *from, const char *end, const gni_string *wanted)
{
    const char *found = memmem(from, (size_t)(end - from), wanted->text, wanted->length);
    gni_vm_charge(vm, 1 + ((size_t)((found != NULL ? found : end) - from) + wanted->length) / GNI_BYTES_PER_STEP);
    return found;
}

static gn_value get_length(const gni_call *call)
{
    return gni_number((double)gni_character_count(call->vm, self_of(call)));
}

static gn_value pick_character(const gni_call *call)
{
    pick what = call->builtin->variant;
    double count = (double)gni_character_count(call->vm, self_of(call)), position = gni_integer_argument(call, 0, 0);
    position += what == AT && position < 0 ? count : 0;
    if (position < 0 || position >= count)
        return what == AT ? GNI_UNDEFINED : what == CHAR_AT ? gni_make_word(call->vm, "") : gni_number(NAN);
    if (what != CHAR_CODE_AT)
        return gni_character_at(call->vm, self_of(call), (size_t)position);
    const char *at = locate(call->vm, self_of(call), (size_t)position);
    return gni_number(gni_utf8_read(&at));
}

static const char *find_last(gni_vm *vm, const gni_string *text, const char *latest, const gni_string *wanted)
{
    for (const char *at = latest; !gni_vm_failed(vm); at--) {
        if ((size_t)(end_of(text) - at) >= wanted->length && memcmp(at, wanted->text, wanted->length) == 0)
            return at;
        if (at == text->text || !gni_vm_spend(vm, 1 + wanted->length / 256))
            break;
    }
    return NULL;
}

static gn_value search_text(const gni_call *call)
{
    gni_vm *vm = call->vm;
    const gni_string *text = self_of(call), *wanted = string_argument(call, 0);
    bool backwards = call->builtin->variant == LAST_INDEX_OF;
    bool from_end = backwards && isnan(gni_to_number(vm, gni_argument(call, 1)));
    size_t position = from_end ? gni_character_count(vm, text) : clamped_argument(call, 1, 0);
    const char *from = locate(vm, text, position);
    if (!gni_vm_pin(vm, gni_pointer(GNI_TAG_STRING, wanted)))
        return GNI_UNDEFINED;
    const char *found = backwards ? find_last(vm, text, from, wanted) : find(vm, from, end_of(text), wanted);
    if (call->builtin->variant == INCLUDES || found == NULL)
        return call->builtin->variant == INCLUDES ? gni_boolean(found != NULL) : gni_number(-1);
    if (gni_character_count(vm, text) == text->length)
        return gni_number((double)(found - text->text));
    return gni_number((double)(backwards ? position - gni_utf8_count(found, (size_t)(from - found))
                                         : position + gni_utf8_count(from, (size_t)(found - from))));
}

static gn_value has_affix(const gni_call *call)
{
    const gni_string *text = self_of(call), *affix = string_argument(call, 0);
    bool at_end = call->builtin->variant == END;
    const char *edge = locate(call->vm, text, clamped_argument(call, 1, at_end ? INFINITY : 0));
    gni_vm_charge(call->vm, affix->length / GNI_BYTES_PER_STEP);
    return gni_boolean((size_t)(at_end ? edge - text->text : end_of(text) - edge) >= affix->length &&
                       memcmp(at_end ? edge - affix->length : edge, affix->text, affix->length) == 0);
}

static gn_value slice(const gni_call *call)
{
    size_t count = gni_character_count(call->vm, self_of(call));
    return cut(call->vm, self_of(call), gni_position_argument(call, 0, count, 0),
               gni_position_argument(call, 1, count, count));
}

static gn_value substring(const gni_call *call)
{
    size_t a = clamped_argument(call, 0, 0), b = clamped_argument(call, 1, INFINITY);
    return cut(call->vm, self_of(call), a < b ? a : b, a < b ? b : a);
}

static gn_value substr(const gni_call *call)
{
    size_t from = gni_position_argument(call, 0, gni_character_count(call->vm, self_of(call)), 0);
    return cut(call->vm, self_of(call), from, from + clamped_argument(call, 1, INFINITY));
}

static gn_value trim(const gni_call *call)
{
    const gni_string *text = gni_to_string(call->vm, call->self);
    if (text == NULL)
        return GNI_UNDEFINED;
    const char *start = call->builtin->variant & START ? gni_utf8_skip_spaces(text->text) : text->text;
    const char *end = call->builtin->variant & END ? start : end_of(text);
    for (const char *at = end; (at = gni_utf8_skip_spaces(at)) < end_of(text); end = at)
        gni_utf8_read(&at);
    gni_vm_charge(call->vm, text->length);
    return between(call->vm, start, end);
}

static gn_value change_case(const gni_call *call)
{
    const gni_string *text = self_of(call);
    bool is_ascii = gni_character_count(call->vm, text) == text->length;
    locale_t locale = newlocale(LC_CTYPE_MASK, is_ascii ? "C" : "C.UTF-8", (locale_t)0);
    if (locale == (locale_t)0)
        return gni_vm_fail(call->vm, "'%s' needs the system's C.UTF-8 locale", call->builtin->name);
    gni_text result = {0};
    for (const char *at = text->text; at < end_of(text);)
        gni_utf8_write(&result, (call->builtin->variant ? towupper_l : towlower_l)(gni_utf8_read(&at), locale));
    freelocale(locale);
    gni_vm_charge(call->vm, 2 * text->length + (is_ascii ? 0 : 2000));
    return gni_finish_text(call->vm, &result);
}

/* `unit` over and over, cut off after that many bytes. */
static gn_value tile(gni_vm *vm, const gni_string *unit, double bytes)
{
    gni_string *result = gni_string_create(vm->heap, NULL, (size_t)fmin(bytes, 0x1p62));
    for (size_t i = 0; result != NULL && i < result->length; i++)
        result->text[i] = unit->text[i % unit->length];
    gni_vm_charge(vm, result != NULL ? result->length : 0);
    return gni_object_value(GNI_TAG_STRING, result);
}

static gn_value repeat(const gni_call *call)
{
    double times = gni_integer_argument(call, 0, 0);
    if (times < 0 || isinf(times))
        return gni_reject(call, "a count", gni_number(times));
    return tile(call->vm, self_of(call), times * (double)self_of(call)->length);
}

static gn_value pad(const gni_call *call)
{
    gni_vm *vm = call->vm;
    double missing = fmin(gni_integer_argument(call, 0, 0), 0x1p53) - (double)gni_character_count(vm, self_of(call));
    const gni_string *unit =
        gni_to_string(vm, gni_same(gni_argument(call, 1), GNI_UNDEFINED) ? gni_make_word(vm, " ") : call->arguments[1]);
    if (missing <= 0 || unit == NULL || unit->length == 0)
        return call->self;
    double unit_count = fmax(1, (double)gni_character_count(vm, unit));
    ptrdiff_t rest = locate(vm, unit, (size_t)fmod(missing, unit_count)) - unit->text;
    gn_value padding = tile(vm, unit, floor(missing / unit_count) * (double)unit->length + (double)rest);
    return gni_concatenate(
        vm, call->builtin->variant == START ? (gn_value[]){padding, call->self} : (gn_value[]){call->self, padding}, 2);
}

static gn_value split(const gni_call *call)
{
    gni_vm *vm = call->vm;
    const gni_string *text = self_of(call), *separator = string_argument(call, 0);
    bool whole = gni_same(gni_argument(call, 0), GNI_UNDEFINED);
    gn_value result =
        whole || separator->length > 0 ? gni_make_vector(vm, &call->self, whole) : gni_split_characters(vm, text);
    gni_array *parts = gni_address(result);
    for (const char *at = text->text; !whole && separator->length > 0 && at != NULL && !gni_vm_failed(vm);) {
        const char *found = find(vm, at, end_of(text), separator);
        gni_add_item(vm, parts, between(vm, at, found != NULL ? found : end_of(text)));
        at = found != NULL ? found + separator->length : NULL;
    }
    size_t limit = gni_to_uint32(gni_integer_argument(call, 1, UINT32_MAX));
    if (!gni_vm_failed(vm) && parts->count > limit)
        parts->count = limit;
    return result;
}

/* Writes a replacement, with its `$$`, `$&`, `$\`` and `$'` filled in. */
static void write_replacement(gni_text *out, const gni_string *pattern, const gni_string *text, const char *match,
                              size_t length)
{
    for (const char *at = pattern->text; at < end_of(pattern); at++) {
        int code = at[0] == '$' ? at[1] : 0;
        const char *start = code == '&' ? match : code == '`' ? text->text : code == '\'' ? match + length : at;
        const char *end = code == '&' ? match + length : code == '`' ? match : code == '\'' ? end_of(text) : at + 1;
        gni_text_append(out, start, (size_t)(end - start));
        at += code == '$' || code == '&' || code == '`' || code == '\'';
    }
}

static gn_value replace(const gni_call *call)
{
    gni_vm *vm = call->vm;
    if (gni_is_function(gni_argument(call, 1)))
        return gni_reject(call, "text to put in", call->arguments[1]);
    const gni_string *text = self_of(call), *wanted = string_argument(call, 0), *replacement = string_argument(call, 1);
    gni_text result = {0};
    const char *copied = text->text, *from = copied;
    for (const char *found; from <= end_of(text) && (found = find(vm, from, end_of(text), wanted)) != NULL;) {
        gni_text_append(&result, copied, (size_t)(found - copied));
        write_replacement(&result, replacement, text, found, wanted->length);
        from = copied = found + wanted->length;
        if (wanted->length == 0)
            gni_utf8_read(&from);
        if (!call->builtin->variant || !gni_text_may_grow(vm, &result))
            break;
    }
    gni_text_append(&result, copied, (size_t)(end_of(text) - copied));
    return gni_finish_text(vm, &result);
}

static gn_value concat(const gni_call *call)
{
    return gni_concatenate(call->vm, (gn_value[]){call->self, gni_concatenate(call->vm, call->arguments, call->count)},
                           2);
}

static gn_value give_self(const gni_call *call)
{
    return call->self;
}

static gn_value from_codes(const gni_call *call)
{
    gni_text text = {0};
    for (size_t i = 0; i < call->count; i++)
        gni_utf8_write(&text, gni_to_uint32(gni_to_number(call->vm, call->arguments[i])) & 0xFFFF);
    return gni_finish_text(call->vm, &text);
}

const gni_builtin gni_text_statics[] = {GNI_STANDARD("fromCharCode", from_codes), {0}};

static const gni_builtin text_members[] = {
    GNI_PROPERTY("length", get_length),
    GNI_STANDARD("at", pick_character, .variant = AT),
    GNI_STANDARD("charAt", pick_character, .variant = CHAR_AT),
    GNI_STANDARD("charCodeAt", pick_character, .variant = CHAR_CODE_AT),
    GNI_STANDARD("indexOf", search_text, .variant = INDEX_OF),
    GNI_STANDARD("lastIndexOf", search_text, .variant = LAST_INDEX_OF),
    GNI_STANDARD("includes", search_text, .variant = INCLUDES),
    GNI_STANDARD("startsWith", has_affix, .variant = START),
    GNI_STANDARD("endsWith", has_affix, .variant = END),
    GNI_STANDARD("slice", slice),
    GNI_STANDARD("substring", substring),
    GNI_STANDARD("substr", substr),
    GNI_STANDARD("trim", trim, .variant = START | END),
    GNI_STANDARD("trimStart", trim, .variant = START),
    GNI_STANDARD("trimEnd", trim, .variant = END),
    GNI_STANDARD("toUpperCase", change_case, .variant = true),
    GNI_STANDARD("toLowerCase", change_case, .variant = false),
    GNI_STANDARD("repeat", repeat),
    GNI_STANDARD("padStart", pad, .variant = START),
    GNI_STANDARD("padEnd", pad, .variant = END),
    GNI_STANDARD("split", split),
    GNI_STANDARD("replace", replace, .variant = false),
    GNI_STANDARD("replaceAll", replace, .variant = true),
    GNI_STANDARD("concat", concat),
    GNI_STANDARD("toString", give_self),
    {0},
};

const gni_interface gni_text_interface = {.members = text_members};
