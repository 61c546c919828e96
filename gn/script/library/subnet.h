/* Sub-nets: other models that a script loads and runs, each with a clock and a heap of its own. */
#ifndef GN_SCRIPT_LIBRARY_SUBNET_H
#define GN_SCRIPT_LIBRARY_SUBNET_H

#include "gn/script/library/builtins.h"

gni_native gni_subnet_embed, gni_subnet_invoke, gni_subnet_jump, gni_subnet_step;

/** If the new machine's run is a sub-net, makes it known there and gives the parent's; otherwise NULL. */
gni_vm *gni_subnet_attach(gni_vm *vm);

/** A file that has been loaded as a sub-net. It lasts as long as the run that loaded it, or any sub-net of it. */
typedef struct gni_model {
    gn_net *net;
    char *path;
    size_t users;
} gni_model;

/** Finds and loads the file that a script names, or fails and gives NULL. The caller becomes one of its users. */
gni_model *gni_model_open(gni_vm *vm, const char *name);
void gni_model_close(gni_model *model);
void gni_subnet_forget_models(gni_vm *vm);

#endif
