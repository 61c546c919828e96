/* What the files of this folder share: the state of a run's interpreter.
 *
 * Values cross in two ways. The engine's tokens, places and so on appear in scripts as *wrappers*, which forward every
 * access to the tables of builtins. A script's arrays and objects appear to the engine as *twins*: ordinary vectors and
 * records that are filled from the real thing when someone looks at them. */
#ifndef GN_SCRIPT_QUICKJS_BRIDGE_H
#define GN_SCRIPT_QUICKJS_BRIDGE_H

#include "gn/script/quickjs/engine.h"
#include "gn/script/quickjs/links.h"
#include "gn/script/vm/vm.h"

#include <setjmp.h>

/* What the frames of a backtrace are called. */
#define JS_CODE_FILE "<code>"
#define JS_ATTRIBUTE_FILE "<attribute>"

/** Precedes each of QuickJS's allocations, which form a ring. */
typedef struct js_block {
    _Alignas(max_align_t) struct js_block *next;
    struct js_block *previous;
    size_t size;
} js_block;

/** The memory of one runtime. QuickJS owns nothing else, so freeing this is all that it takes to end one. */
typedef struct js_pool {
    js_block blocks;
    gni_js *js;      /* Whose run is charged for it, or NULL. */
    jmp_buf *escape; /* See gni_js_guard. */
} js_pool;

/** A property's name, as the tables of builtins want it. */
typedef struct js_member {
    JSAtom atom;
    bool is_common; /* Every object has it, as with `toString`. */
    gni_path path;
    gni_member member; /* For a symbol, it has no name. */
} js_member;

typedef struct js_function {
    JSValue value; /* Its compiled source, until it is first called. */
    JSAtom name;   /* If the routine only calls a property of the global object, which is quicker done from C. */
} js_function;

/** The class of twins of one kind. */
typedef struct js_twin_class {
    gni_class type;
    const gni_class *plain;
    gni_js *js;
} js_twin_class;

/* What a call nearly always needs and nearly never keeps. The same three wrappers serve until a script holds on to one.
 */
typedef enum js_loan { JS_LENT_TOKEN, JS_LENT_CHARS, JS_LENT_CHAR, JS_LOAN_COUNT } js_loan;

/* The functions that prelude.js gives, in its order. */
typedef enum js_helper { JS_SHAPE_OF, JS_ITEMS_OF, JS_COPY_OF, JS_ERROR_OF, JS_WATCHER_OF, JS_HELPER_COUNT } js_helper;

enum { JS_CACHED_MEMBERS = 256, JS_NAME_SIZE = 104 };

struct gni_js {
    js_pool pool;
    gni_vm *vm;
    JSRuntime *runtime;
    JSContext *context;
    JSClassID wrapper_class, array_class, object_class;
    JSValue helpers[JS_HELPER_COUNT];
    JSValue methods[GNI_KIND_COUNT]; /* An object for each kind of wrapper. */
    JSValue global;
    JSValue code;           /* The model's, compiled, until the run starts. */
    js_function *functions; /* One for each routine. */
    JSValue rejection;      /* Why an async function failed that nothing waits for. */
    JSAtom length;

    bool limited;      /* Allocations are held to the run's limit. */
    gn_status refusal; /* Why one was refused, if any was. */
    bool may_compile;  /* The scripts may call QuickJS's compiler, as `eval` does. */
    bool is_broken;    /* Work was ended on the spot, so the runtime must not be used again. The run has failed. */

    js_links wrappers; /* By the engine's value. It does not keep them alive. */
    js_links twins;    /* Each twice: by its own value, and by the address of what it stands for. */
    js_twin_class twin_classes[GNI_TAG_OBJECT - GNI_TAG_STRING + 1];
    uint64_t generation; /* Changes whenever a script may have run. */
    struct {
        JSValue wrapper;
        gn_value value;
        bool is_out;
    } loans[JS_LOAN_COUNT];
    js_member members[JS_CACHED_MEMBERS];

    unsigned depth;      /* Entries into QuickJS that are under way. */
    unsigned host_depth; /* While it is above 0, C code holds values that the collector cannot see. */
    double polled_at;    /* CPU seconds at this call's last interruption; NaN before the first. */
    bool reporting;      /* An exception is being reported, or has been. */
    const char *thrown;  /* Its backtrace, meanwhile. */
    char function[JS_NAME_SIZE];

    struct {
        bool on_trial, watched;
        bool is_unnoted; /* The call that is under way has read nothing that the probe cannot see. */
        bool fields_watched;
        uint64_t fingerprint;
        uint64_t calls, spent; /* The latter in bytes of memory that trials have looked at. */
        double last_time;      /* Of a call. */
    } rest;
};

GNI_INLINE gni_js *js_of(JSContext *context)
{
    return JS_GetContextOpaque(context);
}

/* memory.c */

/** `js` may be NULL. The result is NULL without memory; the pool is to be released either way. */
JSRuntime *gni_js_new_runtime(js_pool *pool, gni_js *js);
void gni_js_release_pool(js_pool *pool);
/** QuickJS does not always survive a failed allocation, least of all its compiler, so within `work` one ends it on
 *  the spot. Then this gives false, and the runtime must not be used again. `work` must own nothing meanwhile. */
bool gni_js_guard(js_pool *pool, void (*work)(void *argument), void *argument);
/** A hash of everything that scripts could have changed. */
uint64_t gni_js_fingerprint(gni_js *js);

/* rest.c */

/** Tells the probe about the call that is beginning. */
void gni_js_note_call(gni_js *js);
/** Whether all that the script can read, until it gets hold of an object, is the parameters and its token's values. */
bool gni_js_reads_only_token(const gni_scripts *scripts, const char *script);

/** Whether nothing in the model could change a record's field without assigning to it. */
bool gni_js_may_watch_fields(const gni_scripts *scripts);
/** Whether a merge key is being taken that can see a record through a watcher. If so, it counts as reading it. */
bool gni_js_watch_fields(gni_js *js);
/** For watchers: a field has changed; and something was read that cannot be watched. */
extern const gni_builtin gni_js_field_changed, gni_js_read_unwatched;

/** Call this before a script gets an object, through which it might reach a variable. */
GNI_INLINE void gni_js_note_object(gni_js *js)
{
    if (GNI_UNLIKELY(js->rest.is_unnoted))
        gni_js_note_call(js);
}

/* source.c */

/** A context with all of the language that is repeatable. NULL without memory. */
JSContext *gni_js_new_context(JSRuntime *runtime);
/** The place in the model's files of a line of the joined code. */
gn_origin gni_js_origin_of(const gni_scripts *scripts, long line);

/* holes.c */

/** Has the methods of arrays spend a step on each hole before they start. */
bool gni_js_guard_array_methods(gni_js *js);

/* idioms.c */

#define JS_FUSED_SUFFIX "$chars"

bool gni_js_may_fuse(const gni_scripts *scripts);
/** Appends the text, with the same lines; and to `fused`, which is NULL unless the net may fuse, each name that gets
 *  the suffix, and a space. */
void gni_js_spell_out_idioms(gni_text *out, gni_text *fused, const char *text);

/* operators.c */

extern const gni_builtin gni_js_operate;
/** Appends the text, with the same lines. */
void gni_js_spell_out_operators(gni_text *out, const gni_program *program, const char *text);

/* values.c. After a failure, these give JS_EXCEPTION or undefined, and the run has failed. */

JSValue gni_js_from_other(gni_js *js, gn_value value, uint64_t first_fresh);
gn_value gni_js_to_other(gni_js *js, JSValueConst value);

/** Vectors and records from the serial `first_fresh` on have been made for the script alone. The caller owns it. */
GNI_INLINE JSValue js_from_value(gni_js *js, gn_value value, uint64_t first_fresh)
{
    return gni_is_number(value) ? JS_NewFloat64(js->context, gni_as_number(value))
                                : gni_js_from_other(js, value, first_fresh);
}

GNI_INLINE gn_value js_to_value(gni_js *js, JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT)
        return gni_number(JS_VALUE_GET_INT(value));
    return JS_IsBool(value) ? gni_boolean(JS_VALUE_GET_BOOL(value)) : gni_js_to_other(js, value);
}

/* wrappers.c */

bool gni_js_define_wrappers(gni_js *js);
JSValue gni_js_wrap(gni_js *js, gn_value value);
/** For the token of a call from the engine. */
JSValue gni_js_lend_token(gni_js *js, gn_token *token);
/** For a view of a token's characteristics, or of the one that is named. */
JSValue gni_js_lend_view(gni_js *js, gn_token *token, const gni_string *name);
/** Gives the value. If it is a view on loan, that loan will not be made again, since the engine may store it. */
gn_value gni_js_keep_view(gni_js *js, gn_value value);
void gni_js_recall_loans(gni_js *js);

/** GNI_ABSENT if it is no wrapper. */
GNI_INLINE gn_value js_unwrap(const gni_js *js, JSValueConst value)
{
    const void *opaque = JS_GetOpaque(value, js->wrapper_class);
    return opaque != NULL ? (gn_value){(uintptr_t)opaque} : GNI_ABSENT;
}

/* access.c */

extern const JSClassExoticMethods gni_js_wrapper_access;
/** Makes a property of `owner` for each builtin of the table: methods of that kind, or for GNI_KIND_NOTHING globals. */
bool gni_js_define_builtins(gni_js *js, JSValueConst owner, const gni_builtin *table, gni_kind kind);
JSValue gni_js_function_of(gni_js *js, const gni_builtin *builtin);

/* run.c */

JSInterruptHandler gni_js_interrupt;
/** All work in QuickJS that the engine asks for goes through this. Without memory, it fails the run and the work ends
 *  on the spot. */
void gni_js_perform(gni_js *js, void (*work)(void *argument), void *argument);
/** If the value is JS_EXCEPTION, fails the run with what was thrown and gives false. */
bool gni_js_succeeded(gni_js *js, JSValueConst value);
/** Fails the run, and gives the exception with which a script then stops. */
JSValue gni_js_out_of_memory(gni_js *js);
/** The exception with which a script stops once the run has failed. */
JSValue gni_js_abandon(gni_js *js);

#endif
