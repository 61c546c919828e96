/* Letting a net come to rest.
 *
 * Nobody sees what a script reads or writes of its own variables, so a predicate is tested again in every step. But a
 * step in which nothing moves, and which leaves QuickJS's memory byte for byte as it was, would only repeat itself.
 * So now and then an idle step is put on trial: its predicates go to sleep on that memory as on one variable, and are
 * woken at once if the step turns out to have changed it, or else by the next call of any function.
 *
 * An attribute such as `token.size > limit` needs none of that, since the engine sees all that it reads. Nor does a
 * merge key such as `token.order.no`: it gets the record through a *watcher*, which gives each field that it reads a
 * setter. */
#include "gn/script/quickjs/bridge.h"

#include "base/utf8.h"
#include "gn/script/js/words.h"

#include <stdlib.h>

/* Trials cost in proportion to memory. Beyond the first few, calls pay for them, at a fraction of their own cost. */
enum { FIRST_CREDIT = 64 << 20, CREDIT_PER_CALL = 32 };

/* After an operand a bracket would start a call, and before one a slash a regular expression. */
#define OPERATORS "+-*%<>=!&|^~?:)"

static void wake_sleepers(gni_js *js)
{
    if (js->rest.watched)
        gni_wake_readers(js->vm->sim, &js->rest);
    js->rest.watched = false;
}

static void consider_trial(gni_js *js)
{
    size_t cost = js->vm->heap->bytes;
    if (js->rest.spent + cost > FIRST_CREDIT + js->rest.calls * CREDIT_PER_CALL || !gni_sim_review_if_idle(js->vm->sim))
        return;
    js->rest.spent += cost;
    js->rest.on_trial = true;
    js->rest.fingerprint = gni_js_fingerprint(js);
}

void gni_js_note_call(gni_js *js)
{
    const gni_host *host = gni_host_of(js->vm->sim);
    js->rest.is_unnoted = false;
    js->rest.calls++;
    if (!js->rest.on_trial)
        wake_sleepers(js);
    if (js->rest.last_time != host->now) {
        js->rest.last_time = host->now;
        if (js->depth == 1 && !js->rest.on_trial)
            consider_trial(js);
    }
    if (js->rest.on_trial)
        gni_note_read(js->vm->sim, &js->rest, &js->rest.watched);
    gni_note_flag(js->vm->sim, js->rest.on_trial ? GNI_READ_TOKEN : GNI_READ_UNKNOWN);
}

bool gni_js_review_step(gni_js *js, bool was_idle)
{
    js->rest.on_trial = false;
    if (was_idle && !js->is_broken && gni_js_fingerprint(js) == js->rest.fingerprint)
        return true;
    wake_sleepers(js);
    return false;
}

static bool is_word(const char *text, const char *word)
{
    return gni_word_length(text) == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

/* What follows `token.NAME`, `token.chars.NAME`, and any `.value` or `.length` after those, or else any fields. */
static const char *skip_token(const char *at, bool with_fields)
{
    at += strlen("token");
    if (*at == '.' && is_word(at + 1, "chars"))
        at += strlen(".chars");
    for (bool is_name = true; *at == '.' && (is_name || is_word(at + 1, "value") || is_word(at + 1, "length"));
         is_name = with_fields)
        at += 1 + gni_word_length(at + 1);
    return at;
}

/* What follows the token, constant or keyword at `at`; NULL for any other name. */
static const char *skip_operand(const gni_scripts *scripts, const char *at)
{
    static const char *const keywords[] = {"true", "false", "null", "typeof", "in"};
    if (is_word(at, "token"))
        return skip_token(at, scripts->program->may_watch_fields);
    const char *end = at + gni_word_length(at);
    if (*at >= '0' && *at <= '9')
        return *end == '.' ? end + 1 + strspn(end + 1, "0123456789") : end;
    for (size_t i = 0; i < GNI_LENGTH(keywords); i++)
        if (is_word(at, keywords[i]))
            return end;
    for (size_t i = 0; i < scripts->params.count; i++)
        if (is_word(at, scripts->params.items[i].name))
            return end;
    return NULL;
}

bool gni_js_reads_only_token(const gni_scripts *scripts, const char *script)
{
    char *code = strchr(script, '`') == NULL ? gni_without_prose(script) : NULL;
    const char *at = code;
    for (bool follows_operand = false; at != NULL && *(at = gni_utf8_skip_spaces(at)) != '\0';) {
        bool is_operand = gni_word_length(at) > 0 || *at == ')';
        if (gni_word_length(at) > 0)
            at = skip_operand(scripts, at);
        else
            at = strchr(follows_operand ? OPERATORS "/" : OPERATORS "(", *at) != NULL ? at + 1 : NULL;
        follows_operand = is_operand;
    }
    free(code);
    return at != NULL;
}

bool gni_js_may_watch_fields(const gni_scripts *scripts)
{
    static const char *const signs[] = {"delete",
                                        "Reflect",
                                        "freeze",
                                        "eval",
                                        "Function",
                                        "prototype",
                                        "getPrototypeOf",
                                        "defineProperty",
                                        "defineProperties",
                                        "getOwnPropertyDescriptor",
                                        "getOwnPropertyDescriptors"};
    for (size_t i = 0; i < GNI_LENGTH(signs); i++)
        if (gni_scripts_mention(scripts, signs[i]))
            return false;
    return true;
}

bool gni_js_watch_fields(gni_js *js)
{
    const gni_probe *probe = &gni_host_of(js->vm->sim)->probe;
    /* A watcher does not equal its record, so the key must not compare. */
    if (!js->rest.is_unnoted || !probe->recording || probe->function->role != GNI_ROLE_MEASURE ||
        !js->vm->program->may_watch_fields || strchr(probe->function->spec->script, '=') != NULL)
        return false;
    gni_note_read(js->vm->sim, &js->rest.fields_watched, &js->rest.fields_watched);
    return true;
}

static gn_value field_changed(const gni_call *call)
{
    bool *watched = &call->vm->js->rest.fields_watched;
    if (*watched)
        gni_wake_readers(call->vm->sim, watched);
    *watched = false;
    return GNI_UNDEFINED;
}

static gn_value read_unwatched(const gni_call *call)
{
    gni_js_note_object(call->vm->js);
    return GNI_UNDEFINED;
}

const gni_builtin gni_js_field_changed = GNI_FUNCTION("changed", 0, 0, field_changed);
const gni_builtin gni_js_read_unwatched = GNI_FUNCTION("unwatched", 0, 0, read_unwatched);
