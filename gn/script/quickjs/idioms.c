/* The compiler of the subset gives some idioms a meaning by their syntax. For QuickJS, the text is changed instead:
 *
 *     token.Default.name     token.chars.Default.name    as GN IDE spells a characteristic
 *     token.chars.x.value    token.x$chars               one access in place of three
 *     x.tokens.length        x.tokens$.length            without listing the tokens
 *     x.tokens[i]            x.tokens$[i]
 *
 * prelude.js gives the new names their old meaning on all other objects, through Object.prototype. So a model that may
 * have objects which do not ask that prototype gets only the first change. */
#include "gn/script/quickjs/bridge.h"

#include "gn/script/js/words.h"

#include <stdlib.h>

/* What follows `.NAME`, if the text starts so; otherwise NULL. */
static const char *after_member(const char *text, const char *name)
{
    size_t length = strlen(name);
    return text[0] == '.' && gni_word_length(text + 1) == length && strncmp(text + 1, name, length) == 0
               ? text + 1 + length
               : NULL;
}

static bool is_char_member(const char *text)
{
    for (const gni_builtin *member = gni_char_interface.members; member->name != NULL; member++)
        if (after_member(text, member->name) != NULL)
            return true;
    return false;
}

/* What follows `.NAME.value`, if the text starts so and that is not called; otherwise NULL. */
static const char *after_value(const char *text)
{
    size_t length = text[0] == '.' ? gni_word_length(text + 1) : 0;
    const char *end = length > 0 ? after_member(text + 1 + length, "value") : NULL;
    return end != NULL && *end != '(' ? end : NULL;
}

/* Adds the member at `at`, and gives what follows it. */
static const char *add_member(gni_text *out, gni_text *fused, const char *at, bool follows_chars)
{
    const char *end = at + 1 + gni_word_length(at + 1);
    if (fused != NULL && after_member(at, "chars") != NULL && after_value(end) != NULL) {
        int length = (int)gni_word_length(end + 1);
        gni_text_printf(out, ".%.*s" JS_FUSED_SUFFIX, length, end + 1);
        gni_text_printf(fused, "%.*s ", length, end + 1);
        return after_value(end);
    }
    if (after_member(at, "Default") != NULL && !follows_chars && is_char_member(end))
        gni_text_add(out, ".chars");
    gni_text_append(out, at, (size_t)(end - at));
    if (fused != NULL && after_member(at, "tokens") != NULL &&
        (*end == '[' || (*end == '.' && end[1 + gni_word_length(end + 1)] != '(')))
        gni_text_add(out, "$");
    return end;
}

bool gni_js_may_fuse(const gni_scripts *scripts)
{
    static const char *const signs[] = {"Proxy",     "Object.create", "setPrototypeOf",
                                        "__proto__", "groupBy",       "extends null"};
    for (size_t i = 0; i < GNI_LENGTH(signs); i++)
        if (gni_scripts_mention(scripts, signs[i]))
            return false;
    return true;
}

void gni_js_spell_out_idioms(gni_text *out, gni_text *fused, const char *text)
{
    char *code = gni_without_prose(text);
    out->failed |= code == NULL;
    for (const char *at = code, *chars_end = NULL; code != NULL && *at != '\0';) {
        size_t plain = strncmp(at, "...", 3) == 0 ? 3 : strcspn(at, ".");
        gni_text_append(out, text + (at - code), plain);
        const char *next = plain > 0 ? at + plain : add_member(out, fused, at, at == chars_end);
        chars_end = after_member(at, "chars");
        at = next;
    }
    free(code);
}
