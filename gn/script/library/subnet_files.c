/* Finding the files of sub-nets, and loading each only once. */
#include "gn/script/library/subnet.h"

#include "gn/script/vm/vm.h"

#include <gnet/gn/io.h>

#include <stdlib.h>
#include <sys/stat.h>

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

/* Writes the path of `name` as seen from the folder of the running net. */
static void resolve(const gni_vm *vm, const char *name, gni_text *path)
{
    const char *parent = gni_host_of(vm->sim)->scripts->spec->origin.file;
    const char *slash = parent != NULL ? strrchr(parent, '/') : NULL;
    path->count = 0;
    gni_text_append(path, parent, slash != NULL ? (size_t)(slash + 1 - parent) : 0);
    for (; *name != '\0'; name++)
        gni_text_append(path, *name == '\\' ? "/" : name, 1);
}

static gni_model *find_loaded(const gni_vm *root, const char *path)
{
    for (size_t i = 0; i < root->models.count; i++)
        if (strcmp(root->models.items[i]->path, path) == 0)
            return root->models.items[i];
    return NULL;
}

static gni_model *load(gni_vm *vm, gni_vm *root, const char *path)
{
    if (root->models.count == MAX_MODELS) {
        gni_sim_fail(vm->sim, GN_ERR_LIMIT, "a run may load at most %d files as sub-nets", MAX_MODELS);
        return NULL;
    }
    const gn_console *console = &gni_host_of(vm->sim)->options.console;
    gni_model *model = calloc(1, sizeof *model);
    gn_error error = {GN_ERR_MEMORY, "out of memory"};
    if (model != NULL) {
        model->users = 1;
        model->path = strdup(path);
        if (model->path != NULL && gn_net_load(path, NULL, &model->net, &error) == GN_OK &&
            (console->may_use_file == NULL ||
             gn_net_visit_files(model->net, console->may_use_file, console->user, &error) == GN_OK) &&
            GNI_PUSH(root->models, model))
            return model;
    }
    gni_model_close(model);
    gni_sim_fail(vm->sim, error.status, "cannot load the sub-net: %s", error.message);
    return NULL;
}

/* NULL if there is no such file, or after a failure. */
static gni_model *open_path(gni_vm *vm, const char *name)
{
    gni_vm *root = vm;
    while (root->parent != NULL)
        root = root->parent;
    gni_text path = {0};
    resolve(vm, name, &path);
    gni_model *model = find_loaded(root, gni_text_string(&path));
    gni_vm_charge(vm, model != NULL ? root->models.count : SEARCH_COST);
    struct stat status;
    if (path.failed)
        gni_sim_fail(vm->sim, GN_ERR_MEMORY, "out of memory");
    else if (model == NULL && stat(gni_text_string(&path), &status) == 0 && S_ISREG(status.st_mode))
        model = load(vm, root, gni_text_string(&path));
    free(path.items);
    return model;
}

gni_model *gni_model_open(gni_vm *vm, const char *name)
{
    const char *bare = name + strlen(name);
    while (bare > name && bare[-1] != '/' && bare[-1] != '\\')
        bare--;
    bool is_absolute = name[0] == '/' || name[0] == '\\';
    gni_model *model = is_absolute ? NULL : open_path(vm, name);
    if (model == NULL && bare > name && !gni_vm_failed(vm))
        model = open_path(vm, bare);
    if (model != NULL)
        model->users++;
    else
        gni_sim_fail(vm->sim, GN_ERR_FILE, "cannot find the sub-net '%s': it is sought from this model's folder", name);
    return model;
}
