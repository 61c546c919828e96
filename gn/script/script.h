/* What the net and the engine ask of the script languages. */
#ifndef GN_SCRIPT_SCRIPT_H
#define GN_SCRIPT_SCRIPT_H

#include "base/problems.h"
#include "gn/script/scripts.h"

typedef struct gni_program gni_program; /* A net's compiled code. Immutable. */
typedef struct gni_routine gni_routine; /* One function of it. */
typedef struct gni_vm gni_vm;           /* A run's registers and globals. */

/** Compiles the net's code and each GNI_SCRIPT function in `scripts->functions`, which gets its routine or becomes a
 *  GNI_CONSTANT. Sets `scripts->program`, adds the keys that scripts name, and installs GNTCFL's hooks. The ids of
 * places, transitions and sources are known by then; nothing else about them need be right. Reports every problem. */
void gni_program_compile(gni_scripts *scripts, gni_problems *problems);
/** Refuses a declared characteristic that would be taken for one of its owner's own members, such as `priority`. */
void gni_check_char_names(const gni_scripts *scripts, gni_problems *problems);
void gni_program_destroy(gni_program *program);

/** NULL without memory. Runs no script. */
gni_vm *gni_vm_create(gn_sim *sim, const gni_program *program);
void gni_vm_destroy(gni_vm *vm);
/** Runs the statements outside functions, once, before anything else. */
void gni_vm_start(gni_vm *vm);
/** Either token may be NULL. May be re-entered. After a failure the result means nothing. */
gn_value gni_vm_call(gni_vm *vm, const gni_routine *routine, gn_token *token, gn_token *newcomer);
/** Fails the run if a script's result, taken as a condition, would count as true only by a slip: a function, say. */
void gni_check_verdict(gni_vm *vm, gn_value result);
/** If a script is running, gives the line under way and the name of its function (NULL if that has none). */
bool gni_vm_locate(const gni_vm *vm, gn_origin *origin, const char **function);
/** Ends the review that gni_sim_review_if_idle began. Gives whether the step would only repeat itself. */
bool gni_vm_review_step(gni_vm *vm, bool was_idle);
/** Marks the globals and the registers in use, for a collection. */
void gni_vm_mark(gni_vm *vm);

#endif
