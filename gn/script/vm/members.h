/* Reading, writing and calling the members and items of any value. */
#ifndef GN_SCRIPT_VM_MEMBERS_H
#define GN_SCRIPT_VM_MEMBERS_H

#include "gn/script/library/builtins.h"

/** A name that follows a dot, looked up once for every kind of value. */
typedef struct gni_member {
    const gni_string *name;
    gn_key key; /* GN_NO_INDEX unless it is known as a characteristic. */
    const gni_builtin *by_kind[GNI_KIND_COUNT];
} gni_member;

/** The ways in which a script names a characteristic. */
typedef enum gni_path {
    GNI_PATH_MEMBER, /* x.NAME */
    GNI_PATH_CHARS,  /* x.chars.NAME.value */
    GNI_PATH_NAMED,  /* (get-named x "NAME") */
} gni_path;

/** GNTCFL reads a missing or empty characteristic as 0, and has numbers for truth. */
GNI_INLINE gn_value gni_or_zero(gn_value value)
{
    return gni_tag_of(value) == GNI_TAG_CONSTANT ? gni_number(gni_same(value, GNI_TRUE)) : value;
}

gni_member gni_member_named(const gni_string *name);

gn_value gni_get_member(gni_vm *vm, gn_value object, const gni_member *member, gni_path path);
void gni_set_member(gni_vm *vm, gn_value object, const gni_member *member, gni_path path, gn_value value);
gn_value gni_call_method(gni_vm *vm, gn_value object, const gni_member *member, const gn_value *arguments,
                         size_t count);

gn_value gni_get_index(gni_vm *vm, gn_value object, gn_value key);
/** Setting GNI_ABSENT deletes. */
void gni_set_index(gni_vm *vm, gn_value object, gn_value key, gn_value value);
/** The `in` operator. */
bool gni_has_field(gni_vm *vm, gn_value object, gn_value key);
/** A new vector of the names that `for ... in` visits. */
gn_value gni_list_fields(gni_vm *vm, gn_value object);
/** Fails with a message that names the characteristic, and suggests one that the token has. */
gn_value gni_fail_missing_char(gni_vm *vm, const gn_token *token, const char *name);
/** Fails because a builtin was given too many arguments. */
gn_value gni_fail_surplus(gni_vm *vm, const gni_builtin *builtin, size_t count);

/* Pieces of syntax that compile to calls. */
extern const gni_builtin gni_syntax_template, gni_syntax_delete, gni_syntax_throw, gni_syntax_for_in,
    gni_syntax_still_has, gni_syntax_for_of;
/* `x.tokens.length`, `x.tokens[key]` and `x.history[key]`, which need no new list. */
extern const gni_builtin gni_syntax_token_count, gni_syntax_token_at, gni_syntax_history_at;

#endif
