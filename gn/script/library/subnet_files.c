/* The sub-nets that scripts name, each loaded only once in a run. */
#include "gn/script/library/subnet.h"

#include "gn/script/vm/vm.h"

#include <stdlib.h>

enum { MAX_MODELS = 1000, SEARCH_COST = 500 };

void gni_model_close(gni_model *model)
{
    if (model == NULL || --model->users > 0)
        return;
    gn_net_destroy(model->net);
    free(model->path);
    free(model);
}

void gni_subnet_forget_models(gni_vm *vm)
{
    for (size_t i = 0; i < vm->models.count; i++)
        gni_model_close(vm->models.items[i]);
    free(vm->models.items);
}

/* A name means a file only together with the folder of the net that gives it. NULL without memory. */
static char *path_of(const gn_net_spec *parent, const char *name)
{
    const char *file = parent->origin.file, *slash = file != NULL ? strrchr(file, '/') : NULL;
    gni_text path = {0};
    gni_text_printf(&path, "%.*s%s", slash != NULL ? (int)(slash + 1 - file) : 0, slash != NULL ? file : "", name);
    return path.items;
}

static gni_model *find_loaded(const gni_vm *root, const char *path)
{
    for (size_t i = 0; i < root->models.count; i++)
        if (strcmp(root->models.items[i]->path, path) == 0)
            return root->models.items[i];
    return NULL;
}

/* Takes the path over. */
static gni_model *load(gni_vm *vm, gni_vm *root, char *path, const char *name)
{
    const gn_net_spec *parent = gni_host_of(vm->sim)->scripts->spec;
    const gn_console *console = &gni_host_of(vm->sim)->options.console;
    gni_model *model = calloc(1, sizeof *model);
    if (model == NULL) {
        free(path);
        gni_sim_fail(vm->sim, GN_ERR_MEMORY, "out of memory");
        return NULL;
    }
    *model = (gni_model){.path = path, .users = 1};
    gn_error error = {0};
    gn_status status = parent->load_subnet(parent, name, &model->net, &error);
    if (model->net != NULL && console->may_use_file != NULL)
        status = gn_net_visit_files(model->net, console->may_use_file, console->user, &error);

    if (status != GN_OK)
        gni_sim_fail(vm->sim, status, "cannot load the sub-net: %s", error.message);
    else if (model->net == NULL)
        gni_sim_fail(vm->sim, GN_ERR_FILE, "cannot find the sub-net '%s': it is sought from this model's folder", name);
    else if (root->models.count == MAX_MODELS)
        gni_sim_fail(vm->sim, GN_ERR_LIMIT, "a run may load at most %d files as sub-nets", MAX_MODELS);
    else if (!GNI_PUSH(root->models, model))
        gni_sim_fail(vm->sim, GN_ERR_MEMORY, "out of memory");
    else
        return model;
    gni_model_close(model);
    return NULL;
}

gni_model *gni_model_open(gni_vm *vm, const char *name)
{
    gni_vm *root = vm;
    while (root->parent != NULL)
        root = root->parent;
    char *path = path_of(gni_host_of(vm->sim)->scripts->spec, name);
    if (path == NULL) {
        gni_sim_fail(vm->sim, GN_ERR_MEMORY, "out of memory");
        return NULL;
    }
    gni_model *model = find_loaded(root, path);
    gni_vm_charge(vm, model != NULL ? root->models.count : SEARCH_COST);
    if (model != NULL)
        free(path);
    else
        model = load(vm, root, path, name);
    if (model != NULL)
        model->users++;
    return model;
}
