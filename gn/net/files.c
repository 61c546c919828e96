/* The files that a net was read from. */
#include "base/error.h"
#include "base/map.h"
#include "gn/net/compose/compose.h"

typedef struct walk {
    bool (*visit)(const char *path, void *user);
    void *user;
    gni_map seen; /* Many places may share one sub-net. */
    gn_error *error;
} walk;

static gn_status visit_net(walk *self, const gn_net *net);

static gn_status visit_file(const walk *self, const char *path)
{
    return path == NULL || strncmp(path, GNI_SHIPPED, strlen(GNI_SHIPPED)) == 0 || self->visit(path, self->user)
               ? GN_OK
               : gni_fail_at(self->error, GN_ERR_FILE, (gn_origin){.file = path}, "may not be used as an input");
}

static gn_status visit_subnet(walk *self, const gn_subnet *subnet)
{
    const char *key = (const char *)&subnet->net;
    if (subnet->net == NULL || gni_map_find(&self->seen, key, sizeof(void *)) != GNI_NOT_FOUND)
        return GN_OK;
    return gni_map_set(&self->seen, key, sizeof(void *), 0) ? visit_net(self, subnet->net)
                                                            : gni_fail_memory(self->error);
}

static gn_status visit_net(walk *self, const gn_net *net)
{
    gn_status status = visit_file(self, gn_net_describe(net)->origin.file);
    for (size_t i = 0; status == GN_OK && i < net->included_files.count; i++)
        status = visit_file(self, net->included_files.items[i]);
    for (size_t i = 0; status == GN_OK && i < gn_net_code_count(net); i++)
        status = visit_file(self, gn_net_code(net, i)->origin.file);
    for (gn_index i = 0; status == GN_OK && i < gn_net_place_count(net); i++)
        status = visit_subnet(self, &gn_net_place(net, i)->subnet);
    for (gn_index i = 0; status == GN_OK && i < gn_net_transition_count(net); i++)
        status = visit_subnet(self, &gn_net_transition(net, i)->subnet);
    return status;
}

gn_status gn_net_visit_files(const gn_net *net, bool (*visit)(const char *path, void *user), void *user,
                             gn_error *error)
{
    walk self = {visit, user, .error = error};
    gn_status status = visit_net(&self, net);
    gni_map_release(&self.seen);
    return status;
}
