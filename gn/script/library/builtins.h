/* The table of everything that a script can reach: its built-in functions, and the members of each kind of value.
 * Nothing here knows about instructions, so any interpreter can be put on top. */
#ifndef GN_SCRIPT_LIBRARY_BUILTINS_H
#define GN_SCRIPT_LIBRARY_BUILTINS_H

#include "base/suggest.h"
#include "gn/script/vm/operators.h"

typedef enum gni_kind {
    GNI_KIND_NOTHING, /* undefined or null */
    GNI_KIND_BOOLEAN,
    GNI_KIND_NUMBER,
    GNI_KIND_TEXT,
    GNI_KIND_VECTOR,
    GNI_KIND_RECORD,
    GNI_KIND_TOKEN,
    /* On the heap, starting with a gni_script_object. */
    GNI_KIND_CHARS,
    GNI_KIND_CHAR,
    GNI_KIND_SUBNET,
    GNI_KIND_CLOSURE,
    GNI_KIND_FOREIGN, /* A function that lives in QuickJS. */
    /* Handles: an index, or the address of a gni_builtin. */
    GNI_KIND_BUILTIN,
    GNI_KIND_ROUTINE,
    GNI_KIND_PLACE,
    GNI_KIND_TRANSITION,
    GNI_KIND_PLACES,
    GNI_KIND_TRANSITIONS,
    GNI_KIND_INPUTS,
    GNI_KIND_OUTPUTS,
    GNI_KIND_COUNT,
} gni_kind;

typedef struct gni_script_object {
    gni_object object;
    gni_kind kind;
} gni_script_object;

/** `token.chars`, or with a name one characteristic. */
typedef struct gni_view {
    gni_script_object header;
    gn_token *token;
    const gni_string *name;
} gni_view;

typedef struct gni_builtin gni_builtin;

/** A call of a builtin. Its `self` and arguments are safe from the collector. */
typedef struct gni_call {
    gni_vm *vm;
    const gni_builtin *builtin;
    gn_value self;
    const gn_value *arguments;
    size_t count;
} gni_call;

/** After a failure, the result means nothing. */
typedef gn_value gni_native(const gni_call *call);

typedef enum gni_access {
    GNI_CALLED,
    GNI_READ,  /* A property: `run` gives its value. */
    GNI_FIXED, /* A property that is the same in every run, and so is read at load. */
} gni_access;

enum { GNI_ANY_COUNT = UINT8_MAX };

/** A function, method, property or namespace. A table of them ends with one that has no name. */
struct gni_builtin {
    const char *name;
    gni_native *run;
    gni_native *assign; /* For a property that can be written. */
    const gni_builtin *members;
    gni_access access;
    uint8_t least, most; /* Arguments. */
    /* For builtins that share one `run`. */
    int variant;
    double number;
    double (*unary)(double);
    double (*binary)(double, double);
    const struct gni_distribution *distribution;
    const struct gni_fuzzy_operation *fuzzy;
};

/* Each takes further fields after its own. JavaScript's standard functions accept any number of arguments. */
#define GNI_FUNCTION(text, least_count, most_count, ...)                                                               \
    {                                                                                                                  \
        .name = (text), .least = (least_count), .most = (most_count), .run = __VA_ARGS__                               \
    }
#define GNI_STANDARD(text, ...) GNI_FUNCTION(text, 0, GNI_ANY_COUNT, __VA_ARGS__)
#define GNI_PROPERTY(text, ...)                                                                                        \
    {                                                                                                                  \
        .name = (text), .access = GNI_READ, .run = __VA_ARGS__                                                         \
    }
#define GNI_FIXED_PROPERTY(text, ...)                                                                                  \
    {                                                                                                                  \
        .name = (text), .access = GNI_FIXED, .run = __VA_ARGS__                                                        \
    }
#define GNI_NUMBER_CONSTANT(text, value) GNI_FIXED_PROPERTY(text, gni_give_number, .number = (value))
#define GNI_NAMESPACE(text, table)                                                                                     \
    {                                                                                                                  \
        .name = (text), .members = (table)                                                                             \
    }

/** What one kind of value offers: fixed members, and fields with names of the model's own. Any may be NULL. */
typedef struct gni_interface {
    const gni_builtin *members;
    /** GNI_ABSENT if there is no such field. */
    gn_value (*get)(gni_vm *vm, gn_value self, const gni_string *name);
    /** Setting GNI_ABSENT deletes the field. */
    void (*set)(gni_vm *vm, gn_value self, const gni_string *name, gn_value value);
    /** Appends the names of the fields. */
    void (*list)(gni_vm *vm, gn_value self, gni_array *names);
} gni_interface;

extern const gni_interface gni_boolean_interface, gni_number_interface, gni_text_interface, gni_vector_interface,
    gni_record_interface, gni_token_interface, gni_chars_interface, gni_char_interface, gni_place_interface,
    gni_transition_interface, gni_parts_interface;

extern const gni_builtin gni_standard_globals[], gni_run_globals[], gni_distributions[], gni_gntcfl_primitives[];
extern const gni_builtin gni_math_members[], gni_number_statics[], gni_text_statics[], gni_vector_statics[],
    gni_net_members[];

/** NULL if the table, which may be NULL, has no such name. */
const gni_builtin *gni_find_builtin(const gni_builtin *table, const char *name);
void gni_suggest_builtins(gni_suggestion *suggestion, const gni_builtin *table);
/** The fixed members of a value, or NULL. */
const gni_builtin *gni_members_of(gn_value value);
const gni_interface *gni_interface_of(gni_kind kind);

/* Values */

GNI_INLINE gn_value gni_handle(gni_kind kind, gn_index index)
{
    return GNI_BOX(GNI_TAG_SCRIPT, (uint64_t)index << 8 | (uint64_t)kind << 1 | 1);
}

GNI_INLINE bool gni_is_handle(gn_value value, gni_kind kind)
{
    return gni_tag_of(value) == GNI_TAG_SCRIPT && (uint8_t)value.bits == (uint8_t)gni_handle(kind, 0).bits;
}

GNI_INLINE gn_index gni_handle_index(gn_value handle)
{
    return (gn_index)(gni_payload(handle) >> 8);
}

/** An address is even, which tells it from the other handles. */
GNI_INLINE gn_value gni_builtin_handle(const gni_builtin *builtin)
{
    return gni_pointer(GNI_TAG_SCRIPT, builtin);
}

/** Null for NULL. */
GNI_INLINE gn_value gni_token_value(const gn_token *token)
{
    return token != NULL ? gni_pointer(GNI_TAG_TOKEN, token) : GNI_NULL;
}

/** Undefined for NULL, which is what a failed allocation gives. */
GNI_INLINE gn_value gni_object_value(gni_tag tag, const void *object)
{
    return object != NULL ? gni_pointer(tag, object) : GNI_UNDEFINED;
}

GNI_INLINE gni_kind gni_kind_of(gn_value value)
{
    switch (gni_tag_of(value)) {
    case GNI_TAG_CONSTANT:
        return gni_is_nullish(value) ? GNI_KIND_NOTHING : GNI_KIND_BOOLEAN;
    case GNI_TAG_SCRIPT:
        return value.bits & 1 ? (gni_kind)(value.bits >> 1 & 0x7F) : GNI_KIND_BUILTIN;
    case GNI_TAG_TOKEN:
        return GNI_KIND_TOKEN;
    case GNI_TAG_STRING:
        return GNI_KIND_TEXT;
    case GNI_TAG_ARRAY:
        return GNI_KIND_VECTOR;
    case GNI_TAG_RECORD:
        return GNI_KIND_RECORD;
    case GNI_TAG_OBJECT:
        return ((const gni_script_object *)gni_address(value))->kind;
    default:
        return GNI_KIND_NUMBER;
    }
}

bool gni_is_function(gn_value value);
/** For messages: "undefined", "a place", ... */
const char *gni_describe_value(gn_value value);
const char *gni_describe_kind(gni_kind kind);
/** Ends a message with how to get a number from a value of that kind; or is empty. */
const char *gni_advise_on_kind(gni_kind kind);

/* For writing builtins */

GNI_INLINE gn_value gni_argument(const gni_call *call, size_t index)
{
    return index < call->count ? call->arguments[index] : GNI_UNDEFINED;
}

/** Fails with "NAME needs WANTED, not ...", describing `given`. */
gn_value gni_reject(const gni_call *call, const char *wanted, gn_value given);
/** Converted as JavaScript does, and rounded towards zero; `fallback` if it is undefined. */
double gni_integer_argument(const gni_call *call, size_t index, double fallback);
/** A position in a sequence of that length, counted from the end if it is negative. */
size_t gni_position_argument(const gni_call *call, size_t index, size_t length, size_t fallback);
/* These fail, and give NaN, NULL or GN_NO_INDEX, if the argument is of another kind. */
double gni_number_argument(const gni_call *call, size_t index);
const gni_string *gni_text_argument(const gni_call *call, size_t index);
gni_array *gni_vector_argument(const gni_call *call, size_t index);
gn_token *gni_token_argument(const gni_call *call, size_t index);
/** A place or its id. */
gn_index gni_place_argument(const gni_call *call, size_t index);
/** In the run's own net or a sub-net. Fails if there is none. */
gn_index gni_find_place_of(gni_vm *vm, const gn_net *net, const char *id);

gn_value gni_make_text(gni_vm *vm, const char *text, size_t length);
gn_value gni_make_word(gni_vm *vm, const char *text);
/** Fails, and gives false, once text has run out of memory or grown too long. A small value can have an enormous text,
 *  if it holds the same vector many times over. */
bool gni_text_may_grow(gni_vm *vm, const gni_text *text);
/** Makes text of what has been written, and releases it. */
gn_value gni_finish_text(gni_vm *vm, gni_text *text);
gn_value gni_view_create(gni_vm *vm, gn_token *token, const gni_string *name);
gn_value gni_make_vector(gni_vm *vm, const gn_value *items, size_t count);
/** Appends to a vector that no script has seen yet. */
bool gni_add_item(gni_vm *vm, gni_array *vector, gn_value item);
/** Sets the length; new items are undefined. */
bool gni_resize_vector(gni_vm *vm, gni_array *vector, double length);
/** The characters of a text, as a vector. */
gn_value gni_split_characters(gni_vm *vm, const gni_string *text);
size_t gni_character_count(gni_vm *vm, const gni_string *text);
/** For a position below the count. */
gn_value gni_character_at(gni_vm *vm, const gni_string *text, size_t position);
/** Copies every field, as `Object.assign` does. */
void gni_assign_fields(gni_vm *vm, gn_value target, gn_value source);
/** "double", "string" or "vector". */
const char *gni_char_type(gn_value value);
/** Gives a drafted token the names and values that the call has from `first_pair` on, and puts it in a place. */
gn_value gni_admit_token(const gni_call *call, gn_token *token, gn_index place, size_t first_pair, bool run_function);

/* Natives that stand in more than one table, or in a table of another file. */
gni_native gni_give_number, gni_call_math, gni_call_number, gni_call_parse_float, gni_call_parse_int, gni_call_array,
    gni_read_time, gni_read_chars;
/* Those of the vector methods that call a function for each item. */
gni_native gni_vector_visit, gni_vector_reduce, gni_vector_sort, gni_vector_from;

typedef enum gni_visit { GNI_FOR_EACH, GNI_MAP, GNI_FILTER, GNI_SOME, GNI_EVERY, GNI_FIND, GNI_FIND_INDEX } gni_visit;

#endif
