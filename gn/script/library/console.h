/* What scripts print, and what they ask the user for. */
#ifndef GN_SCRIPT_LIBRARY_CONSOLE_H
#define GN_SCRIPT_LIBRARY_CONSOLE_H

#include "gn/script/library/builtins.h"

gni_native gni_print_javascript, gni_print_gntcfl, gni_print_newline, gni_read_double, gni_define_chars;

/** Sets the characteristic to the answer, read as the type that it has now. False if there is no answer. */
bool gni_ask_for_char(gni_vm *vm, gn_token *token, const gni_string *name);
/** `name` is shown in the advice to give `--input`. */
void gni_fail_unanswered(gni_vm *vm, const char *name);

#endif
