/* A model's parameters, and the new values that the caller gives them. */
#include "base/suggest.h"
#include "gn/io/xgn/reader.h"

#include <stdlib.h>
#include <string.h>

static bool is_identifier(const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at != '\0'; at++) {
        bool letter = ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') || *at == '_' || *at == '$' || *at >= 0x80;
        if (!letter && !(*at >= '0' && *at <= '9' && at != (const unsigned char *)name))
            return false;
    }
    return name[0] != '\0';
}

static bool is_reserved(const char *name)
{
    static const char *const reserved[] = {"token", "time", "gn", "inf", "Infinity", "NaN", "Math", "true", "false"};
    for (size_t i = 0; i < GNI_LENGTH(reserved); i++)
        if (strcmp(name, reserved[i]) == 0)
            return true;
    return false;
}

bool gni_xgn_check_name(xgn_reader *reader, const xgn_node *node, xgn_name attribute, const char *name)
{
    if (name == NULL)
        gni_xgn_required(reader, node, attribute);
    else if (!is_identifier(name))
        XGN_ERROR(reader, node->line, "'%.200s' cannot be used in formulas: a name is letters, digits and _", name);
    else if (is_reserved(name))
        XGN_ERROR(reader, node->line, "the name '%s' already has a meaning in formulas or scripts", name);
    else
        return true;
    return false;
}

/* Of two settings for one name, the later counts. */
static const char *setting_for(const gn_load_options *options, const char *name)
{
    for (size_t i = options->param_count; i-- > 0;)
        if (strcmp(options->params[i].name, name) == 0)
            return options->params[i].value;
    return NULL;
}

static gn_param read_value(xgn_reader *reader, const xgn_node *node, const char *name, const char *setting)
{
    bool is_text = gni_xgn_choice(reader, node, AT_TYPE, "double, string, number, text", 0) % 2 == 1;
    xgn_value value = setting != NULL
                          ? (xgn_value){.text = setting,
                                        .line = node->line,
                                        .computed = reader->parent != NULL && reader->parent->request.is_computed}
                          : gni_xgn_required(reader, node, AT_VALUE);
    value.label = name;
    value.may_be_text = setting == NULL && gni_xgn_attribute(node, AT_TYPE) == NULL;
    gn_param param = {.text = value.text, .computed = value.computed};
    if (value.text != NULL && (is_text || gni_xgn_evaluate(reader, value, &param)))
        return param;
    /* Of all stand-ins, 1 leads to the fewest further errors. */
    return (gn_param){.number = 1};
}

static void read_param(xgn_reader *reader, xgn_node *node, void *options)
{
    const char *name = gni_xgn_trim(reader, gni_xgn_value(reader, node, AT_NAME)).text;
    if (!gni_xgn_check_name(reader, node, AT_NAME, name))
        return;
    size_t length = strlen(name);
    if (gni_map_find(&reader->param_names, name, length) != GNI_NOT_FOUND) {
        XGN_ERROR(reader, node->line, "duplicate parameter '%.200s'", name);
        return;
    }
    const char *setting = setting_for(options, name);
    gn_param param = read_value(reader, node, name, setting);
    param.fixed = gni_xgn_flag(reader, node, AT_FIXED, false);
    if (param.fixed && setting != NULL)
        XGN_ERROR(
            reader, node->line,
            "the parameter '%.200s' is fixed, since what depends on it is written out in this file; set it in the "
            "model that the file was made from",
            name);
    param.element = node->written;
    param.name = gni_arena_string(&reader->lasting, name);
    param.text = gni_arena_string(&reader->lasting, param.text);
    uint32_t index = (uint32_t)reader->params.count;
    xgn_allocated(reader, !reader->lasting.failed && GNI_PUSH(reader->params, param) &&
                              gni_map_set(&reader->param_names, param.name, length, index));
    gni_arena_release(&reader->passing);
}

static void refuse_setting(xgn_reader *reader, const xgn_node *net, const char *name)
{
    gni_suggestion suggestion = {.wanted = name};
    gni_text known = {0};
    for (size_t i = 0; i < reader->params.count; i++) {
        gni_suggest(&suggestion, reader->params.items[i].name);
        gni_text_printf(&known, "%s%s", i == 0 ? "; the model has " : ", ", reader->params.items[i].name);
    }
    const char *list = known.count > 0 ? known.items : "; the model has none";
    XGN_ERROR(reader, net->line, "there is no parameter '%.200s' to set%.600s", name,
              suggestion.best != NULL ? suggestion.hint : list);
    free(known.items);
}

void gni_xgn_read_params(xgn_reader *reader, const xgn_node *net, const gn_load_options *options)
{
    gn_load_options settings = *options;
    for (xgn_node *section = net->children; section != NULL; section = section->next)
        if (section->element == XGN_PARAMS)
            gni_xgn_each(reader, section, read_param, &settings);
        else if (section->element == XGN_PARAM && !reader->halted)
            read_param(reader, section, &settings);

    for (size_t i = 0; i < options->param_count && !reader->halted; i++) {
        const char *name = options->params[i].name;
        if (gni_map_find(&reader->param_names, name, strlen(name)) == GNI_NOT_FOUND)
            refuse_setting(reader, net, name);
    }
}
