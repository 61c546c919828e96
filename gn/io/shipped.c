/* The components that are part of the library. */
#include "base/describe.h"
#include "base/error.h"
#include "gn/io/load.h"
#include "gn/net/compose/compose.h"

#include <gnet/gn/shipped.h>

#include <strings.h>

#include "shipped_components.h"

const gn_component *gn_component_at(size_t index)
{
    return index < GNI_LENGTH(COMPONENTS) ? &COMPONENTS[index] : NULL;
}

const gn_component *gn_component_find(const char *name, gn_error *error)
{
    name = name != NULL ? name : "";
    for (size_t i = 0; i < GNI_LENGTH(COMPONENTS); i++)
        if (strcasecmp(COMPONENTS[i].name, name) == 0)
            return &COMPONENTS[i];
    gni_fail(error, GN_ERR_MODEL, "no component '%.200s' comes with gnet; it has " COMPONENT_NAMES, name);
    return NULL;
}

gn_status gni_file_of_component(gni_file *file, const char *name, gn_error *error)
{
    const gn_component *component = gn_component_find(name, error);
    if (component == NULL)
        return GN_ERR_MODEL;
    file->found = true;
    gni_text_printf(&file->path, GNI_SHIPPED "%s>", component->name);
    gni_text_add(&file->bytes, component->xml);
    return file->path.failed || file->bytes.failed ? gni_fail_memory(error) : GN_OK;
}

gn_status gn_component_load(const char *name, const gn_load_options *options, gn_net **out, gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    gni_file file = {0};
    gn_status status = gni_file_of_component(&file, name, error);
    if (status == GN_OK)
        status = gn_net_parse(file.bytes.items, file.bytes.count, file.path.items, options, out, error);
    gni_file_release(&file);
    return status;
}

gn_status gn_component_describe(const gn_component *component, gn_sink *sink, gn_error *error)
{
    gn_net *net;
    gn_status status = gn_net_parse(component->xml, strlen(component->xml), component->name, NULL, &net, error);
    if (status != GN_OK)
        return status;
    gni_put_text(sink, "name", component->name);
    gni_put_text(sink, "description", net->spec.description);
    gni_open_record(sink, "params");
    for (size_t i = 0; i < net->scripts.params.count; i++) {
        const gn_param *param = &net->scripts.params.items[i];
        if (param->text != NULL)
            gni_put_text(sink, param->name, param->text);
        else
            gni_put_number(sink, param->name, param->number);
    }
    gni_put_end(sink);
    gni_put_text(sink, "xml", component->xml);
    gn_net_destroy(net);
    return GN_OK;
}
