/* Machines as JSON, and the presets. */
#include "mpi_patterns/machine/keys.h"
#include "mpi_patterns/traces/anchor.h"

#include "base/advice.h"
#include "base/compiler.h"
#include "base/describe.h"
#include "base/error.h"
#include "base/json.h"
#include "base/number.h"
#include "base/suggest.h"
#include "base/text.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 20 };

#define INFINIBAND "\"L\": 1000, \"o\": 200, \"g\": 100, \"G\": 0.08, \"S\": 16384, \"flops\": 1e10"

static const gnmpi_preset presets[] = {
    {"default", "LogGOPSim's parameters, with NICs that move the bytes", "{}"},
    {"loggopsim", "LogGOPSim's parameters and its rules", "{\"progress\": \"cpu\"}"},
    {"ethernet", "round figures for TCP over 10 Gbit/s Ethernet",
     "{\"L\": 10000, \"o\": 3000, \"g\": 1000, \"G\": 0.8, \"O\": 0.1, \"S\": 65536, \"flops\": 1e10,"
     " \"progress\": \"in-call\"}"},
    {"infiniband", "round figures for 100 Gbit/s InfiniBand", "{" INFINIBAND "}"},
    {"cluster", "infiniband between nodes of 32 ranks that share memory, with progress in calls",
     "{" INFINIBAND ", \"progress\": \"in-call\", \"ranks_per_node\": 32,"
     " \"node\": {\"L\": 100, \"o\": 50, \"g\": 20, \"G\": 0.06, \"S\": 8192}}"},
};

const gnmpi_preset *gnmpi_machine_preset(size_t index)
{
    return index < GNI_LENGTH(presets) ? &presets[index] : NULL;
}

static const gnmpi_preset *find_preset(gni_suggestion *name)
{
    for (size_t i = 0; i < GNI_LENGTH(presets); i++) {
        if (strcasecmp(name->wanted, presets[i].name) == 0)
            return &presets[i];
        gni_suggest(name, presets[i].name);
    }
    return NULL;
}

static gn_status refuse_preset(const gni_suggestion *name, const char *what, gn_error *error)
{
    gni_text known = {0};
    for (size_t i = 0; i < GNI_LENGTH(presets); i++)
        gni_text_printf(&known, "%s%s", i == 0 ? "; the presets are " : ", ", presets[i].name);
    gni_fail(error, GN_ERR_MODEL, "'%.200s' is %s%s", name->wanted, what,
             *name->hint != '\0' ? name->hint : gni_text_string(&known));
    free(known.items);
    return GN_ERR_MODEL;
}

typedef struct reader {
    gnmpi_machine machine;
    const char *at; /* The key being read. cJSON keeps no positions, so each key is sought after the one before. */
    gn_error error;
} reader;

static void seek_key(reader *in, const char *key)
{
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\"", key);
    const char *found = strstr(in->at, quoted);
    in->at = found != NULL ? found : in->at;
}

static gn_status read_curve(reader *in, const char *key, gnmpi_curve *curve, const cJSON *list)
{
    curve->count = 0;
    for (const cJSON *pair = list->child; pair != NULL; pair = pair->next) {
        if (!cJSON_IsArray(pair) || cJSON_GetArraySize(pair) != 2 || !cJSON_IsNumber(pair->child) ||
            !cJSON_IsNumber(pair->child->next))
            return gni_fail(&in->error, GN_ERR_MODEL, "'%s' must be a number or a list of [bytes, value] pairs", key);
        if (curve->count++ < GNMPI_MAX_RANGES)
            curve->ranges[curve->count - 1] =
                (struct gnmpi_range){pair->child->valuedouble, pair->child->next->valuedouble};
    }
    return gnmpi_machine_check(&in->machine, &in->error);
}

static gn_status read_value(reader *in, const char *key, const cJSON *value)
{
    gnmpi_curve *curve = gnmpii_machine_curve(&in->machine, key);
    if (curve != NULL && cJSON_IsArray(value))
        return read_curve(in, key, curve, value);
    if (cJSON_IsNumber(value))
        return gnmpi_machine_set(&in->machine, key, gni_format_number(value->valuedouble).text, &in->error);
    char *printed = cJSON_IsString(value) ? NULL : cJSON_PrintUnformatted(value);
    const char *text = cJSON_IsString(value) ? value->valuestring : printed;
    gn_status status = text ? gnmpi_machine_set(&in->machine, key, text, &in->error) : gni_fail_memory(&in->error);
    cJSON_free(printed);
    return status;
}

static bool is_remark(const char *key)
{
    return strcmp(key, "name") == 0 || strcmp(key, "description") == 0;
}

static gn_status read_object(reader *in, const cJSON *object, const char *prefix)
{
    if (object == NULL || !cJSON_IsObject(object))
        return gni_fail(&in->error, GN_ERR_MODEL, "expected an object, such as {\"L\": 1000, \"G\": 0.1}");
    gn_status status = GN_OK;
    for (const cJSON *value = object->child; value != NULL && status == GN_OK; value = value->next) {
        char key[80];
        snprintf(key, sizeof key, "%s%s", prefix, value->string);
        in->at += *in->at == '"';
        seek_key(in, value->string);
        if (cJSON_GetObjectItemCaseSensitive(object, value->string) != value)
            status = gni_fail(&in->error, GN_ERR_MODEL, "'%s' is given twice", key);
        else if (strcmp(key, "node") == 0)
            status = read_object(in, value, "node.");
        else if (strcmp(key, "base") != 0 && !is_remark(key))
            status = read_value(in, key, value);
    }
    return status;
}

static gn_status read_base(reader *in, const cJSON *root)
{
    const cJSON *base = cJSON_GetObjectItemCaseSensitive(root, "base");
    if (base == NULL)
        return GN_OK;
    gni_suggestion name = {.wanted = cJSON_IsString(base) ? base->valuestring : "base"};
    const gnmpi_preset *preset = find_preset(&name);
    if (preset != NULL)
        return gnmpi_machine_parse(&in->machine, preset->json, preset->name, &in->error);
    seek_key(in, "base");
    return refuse_preset(&name, "not a preset", &in->error);
}

gn_status gnmpi_machine_parse(gnmpi_machine *machine, const char *json, const char *name, gn_error *error)
{
    gni_parsed_json parsed = gni_parse_json(json, strlen(json));
    if (parsed.out_of_memory)
        return gni_fail_memory(error);
    reader in = {.machine = gnmpi_machine_defaults(), .at = parsed.end};
    cJSON *root = parsed.root;
    gn_status status = GN_OK;
    if (root == NULL)
        status = gni_fail(&in.error, GN_ERR_MODEL, "this is not valid JSON%s",
                          gni_advice_on_json(json, strlen(json), (size_t)(in.at - json)));
    in.at = root != NULL ? json : in.at;
    status = status ? status : read_base(&in, root);
    status = status ? status : read_object(&in, root, "");
    cJSON_Delete(root);
    if (status == GN_OK) {
        *machine = in.machine;
        return GN_OK;
    }
    gn_origin origin = {name, gni_line_at(json, (size_t)(in.at - json))};
    return gni_fail_at(error, status, origin, "%s", in.error.message);
}

gn_status gnmpi_machine_load(gnmpi_machine *machine, const char *name_or_path, gn_error *error)
{
    gni_suggestion name = {.wanted = name_or_path};
    const gnmpi_preset *preset = find_preset(&name);
    if (preset != NULL)
        return gnmpi_machine_parse(machine, preset->json, preset->name, error);
    if (strpbrk(name_or_path, "./") == NULL && access(name_or_path, F_OK) != 0)
        return refuse_preset(&name, "neither a preset nor a file", error);
    gni_text text = {0};
    gn_status status = gni_text_read_file(&text, name_or_path, MAX_FILE_SIZE, error);
    status = status ? status : gnmpi_machine_parse(machine, gni_text_string(&text), name_or_path, error);
    free(text.items);
    return status;
}

char *gnmpi_usual_machine(const char *path)
{
    char *file = NULL;
    if (path != NULL && asprintf(&file, "%s/" GNMPII_MACHINE_FILE, gnmpii_folder_of_recording(path).text) < 0)
        return NULL;
    if (file != NULL && access(file, F_OK) == 0)
        return file;
    free(file);
    return strdup(presets[0].name);
}

static void put_curve(gn_sink *sink, const char *key, const gnmpi_curve *curve)
{
    if (curve->count == 1 && isinf(curve->ranges[0].value))
        gni_put_text(sink, key, "inf");
    else if (curve->count == 1)
        gni_put_number(sink, key, curve->ranges[0].value);
    if (curve->count <= 1)
        return;
    gni_text pairs = {0}; /* Spelt here, so that a machine file has a curve on one line. */
    for (size_t i = 0; i < curve->count; i++)
        gni_text_printf(&pairs, "%s[%s, %s]", i == 0 ? "[" : ", ", gni_format_number(curve->ranges[i].from_bytes).text,
                        gni_format_number(curve->ranges[i].value).text);
    gni_text_add(&pairs, "]");
    gni_put_built(sink, GN_ITEM_JSON, key, &pairs);
    free(pairs.items);
}

void gnmpi_machine_describe(const gnmpi_machine *machine, gn_sink *sink)
{
    for (gnmpi_parameter parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
        put_curve(sink, gnmpii_parameter_key(parameter, false), &machine->network[parameter]);
    for (gnmpi_parameter parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
        put_curve(sink, gnmpii_parameter_key(parameter, true), &machine->node[parameter]);
    gni_put_text(sink, "topology", gnmpi_topology_name(&machine->topology));
    gni_put_count(sink, "links", machine->topology.links);
    if (!isnan(machine->topology.hop_latency))
        gni_put_number(sink, "hop_latency", machine->topology.hop_latency);
    gni_put_count(sink, "ranks_per_node", machine->ranks_per_node);
    gni_put_text(sink, "progress", gnmpi_progress_name(machine->progress));
    gni_put_number(sink, "flops", machine->flops);
    gni_put_number(sink, "delay_comp", machine->delay_comp);
    gni_put_number(sink, "delay_comm", machine->delay_comm);
    gni_put_number(sink, "jitter", machine->jitter);
}

char *gnmpi_machine_json(const gnmpi_machine *machine)
{
    char *text;
    gn_sink *json = gn_json_open(NULL);
    gnmpi_machine_describe(machine, json);
    gn_json_close(json, &text, NULL);
    return text;
}
