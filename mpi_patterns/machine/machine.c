#include "mpi_patterns/machine/keys.h"

#include "base/compiler.h"
#include "base/error.h"
#include "base/number.h"
#include "base/suggest.h"

#include <gnet/mpi/schedule.h>

#include <math.h>
#include <string.h>
#include <strings.h>

/* Bounds that keep every time of every schedule finite. */
static const double MAX_TIME = 1e15, MAX_OVERRUN = 1e6, MAX_FLOPS = 1e30;

static const char *const parameter_keys[2][GNMPI_PARAMETERS] = {
    {"L", "o", "g", "G", "O", "S"}, {"node.L", "node.o", "node.g", "node.G", "node.O", "node.S"}};
static const char *const progress_names[] = {
    [GNMPI_OFFLOAD] = "offload", [GNMPI_IN_CALL] = "in-call", [GNMPI_CPU] = "cpu"};

const char *gnmpii_parameter_key(gnmpi_parameter parameter, bool inside_node)
{
    return parameter_keys[inside_node][parameter];
}

const char *gnmpi_parameter_name(gnmpi_parameter parameter)
{
    return parameter_keys[0][parameter];
}

const char *gnmpi_progress_name(gnmpi_progress progress)
{
    return progress_names[progress];
}

static gnmpi_curve constant(double value)
{
    return (gnmpi_curve){1, {{0, value}}};
}

gnmpi_machine gnmpi_machine_defaults(void)
{
    return (gnmpi_machine){
        .network = {constant(2500), constant(1500), constant(1000), constant(6), constant(0), constant(65535)},
        .ranks_per_node = 1,
        .progress = GNMPI_OFFLOAD,
        .flops = 1e9,
        .topology = {.links = 1, .hop_latency = NAN}};
}

double gnmpi_machine_value(const gnmpi_machine *machine, gnmpi_parameter parameter, double bytes, bool inside_node)
{
    const gnmpi_curve *curve =
        inside_node && machine->node[parameter].count > 0 ? &machine->node[parameter] : &machine->network[parameter];
    size_t range = 0;
    while (range + 1 < curve->count && curve->ranges[range + 1].from_bytes <= bytes)
        range++;
    return curve->ranges[range].value;
}

bool gnmpi_machine_overruns(const gnmpi_machine *machine)
{
    return machine->delay_comp > 0 || machine->delay_comm > 0 || machine->jitter > 0;
}

static gn_status check_range(const char *key, double value, double least, double most, gn_error *error)
{
    if (value >= least && value <= most)
        return GN_OK;
    return gni_fail(error, GN_ERR_MODEL, "'%s' is %s, but must be %s %s", key, gni_format_number(value).text,
                    value > most ? "at most" : "at least", gni_format_number(value > most ? most : least).text);
}

static gn_status check_curve(const gnmpi_curve *curve, int parameter, bool inside_node, gn_error *error)
{
    const char *key = parameter_keys[inside_node][parameter];
    if (curve->count > GNMPI_MAX_RANGES || (curve->count == 0 && !inside_node))
        return gni_fail(error, GN_ERR_MODEL, "'%s' needs from 1 to %d ranges of sizes", key, GNMPI_MAX_RANGES);
    if (parameter == GNMPI_EAGER_LIMIT && curve->count > 1)
        return gni_fail(error, GN_ERR_MODEL, "'%s' is itself a size, and cannot depend on one", key);
    gn_status status = GN_OK;
    for (size_t i = 0; i < curve->count && status == GN_OK; i++) {
        double from = curve->ranges[i].from_bytes;
        if (i == 0 ? from != 0 : !(from > curve->ranges[i - 1].from_bytes && isfinite(from)))
            return gni_fail(error, GN_ERR_MODEL, "the sizes in '%s' must start at 0 and rise", key);
        status =
            check_range(key, curve->ranges[i].value, 0, parameter == GNMPI_EAGER_LIMIT ? HUGE_VAL : MAX_TIME, error);
    }
    return status;
}

static gn_status check_topology(const gnmpi_topology *topology, gn_error *error)
{
    if (topology->wiring > GNMPI_FIXED_NETWORK || topology->network.kind >= TOPO_KIND_COUNT)
        return gni_fail(error, GN_ERR_MODEL, "'topology' is of no known kind");
    gn_status status = check_range("links", topology->links, 1, GNMPI_MAX_RANKS, error);
    if (status == GN_OK && !isnan(topology->hop_latency))
        status = check_range("hop_latency", topology->hop_latency, 0, MAX_TIME, error);
    return status;
}

gn_status gnmpi_machine_check(const gnmpi_machine *machine, gn_error *error)
{
    gn_status status = check_range("ranks_per_node", machine->ranks_per_node, 1, GNMPI_MAX_RANKS, error);
    status = status ? status : check_range("progress", machine->progress, GNMPI_OFFLOAD, GNMPI_CPU, error);
    status = status ? status : check_range("flops", machine->flops, 1, MAX_FLOPS, error);
    status = status ? status : check_range("delay_comp", machine->delay_comp, 0, MAX_OVERRUN, error);
    status = status ? status : check_range("delay_comm", machine->delay_comm, 0, MAX_OVERRUN, error);
    status = status ? status : check_range("jitter", machine->jitter, 0, MAX_OVERRUN, error);
    status = status ? status : check_topology(&machine->topology, error);
    for (int parameter = 0; parameter < GNMPI_PARAMETERS; parameter++) {
        status = status ? status : check_curve(&machine->network[parameter], parameter, false, error);
        status = status ? status : check_curve(&machine->node[parameter], parameter, true, error);
    }
    return status;
}

gnmpi_curve *gnmpii_machine_curve(gnmpi_machine *machine, const char *key)
{
    for (int inside_node = 0; inside_node < 2; inside_node++)
        for (int parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
            if (strcmp(key, parameter_keys[inside_node][parameter]) == 0)
                return inside_node ? &machine->node[parameter] : &machine->network[parameter];
    return NULL;
}

static gn_status read_number(const char *key, const char *text, double *number, gn_error *error)
{
    if (gni_parse_number(text, number) && !isnan(*number))
        return GN_OK;
    return gni_fail(error, GN_ERR_MODEL, "'%s' is '%.60s', which is not a plain number (times are in nanoseconds)", key,
                    text);
}

static gn_status set_progress(gnmpi_machine *machine, const char *text, gn_error *error)
{
    gni_suggestion suggestion = {.wanted = text};
    for (machine->progress = 0; machine->progress < GNI_LENGTH(progress_names); machine->progress++) {
        if (strcasecmp(text, progress_names[machine->progress]) == 0)
            return GN_OK;
        gni_suggest(&suggestion, progress_names[machine->progress]);
    }
    return gni_fail(error, GN_ERR_MODEL, "'progress' is '%.60s', not offload, in-call or cpu%s", text, suggestion.hint);
}

static gn_status set_count(int *count, const char *key, const char *text, gn_error *error)
{
    double number;
    gn_status status = read_number(key, text, &number, error);
    status = status ? status : check_range(key, number, 1, GNMPI_MAX_RANKS, error);
    if (status != GN_OK)
        return status;
    *count = (int)number;
    return number == floor(number) ? GN_OK : gni_fail(error, GN_ERR_MODEL, "'%s' must be a whole number", key);
}

static gn_status set_key(gnmpi_machine *machine, const char *key, const char *text, gn_error *error)
{
    gnmpi_curve *curve = gnmpii_machine_curve(machine, key);
    if (curve != NULL) {
        *curve = constant(0);
        return read_number(key, text, &curve->ranges[0].value, error);
    }
    if (strcmp(key, "progress") == 0)
        return set_progress(machine, text, error);
    if (strcmp(key, "ranks_per_node") == 0)
        return set_count(&machine->ranks_per_node, key, text, error);
    if (strcmp(key, "topology") == 0)
        return gnmpii_set_topology(&machine->topology, text, error);
    if (strcmp(key, "links") == 0)
        return set_count(&machine->topology.links, key, text, error);

    const struct {
        const char *key;
        double *field;
    } numbers[] = {{"flops", &machine->flops},
                   {"delay_comp", &machine->delay_comp},
                   {"delay_comm", &machine->delay_comm},
                   {"jitter", &machine->jitter},
                   {"hop_latency", &machine->topology.hop_latency}};
    gni_suggestion suggestion = {.wanted = key};
    for (size_t i = 0; i < GNI_LENGTH(numbers); i++) {
        if (strcmp(key, numbers[i].key) == 0)
            return read_number(key, text, numbers[i].field, error);
        gni_suggest(&suggestion, numbers[i].key);
    }
    const char *const others[] = {"progress", "ranks_per_node", "topology", "links"};
    for (size_t i = 0; i < GNI_LENGTH(others); i++)
        gni_suggest(&suggestion, others[i]);
    return gni_fail(error, GN_ERR_MODEL, "a machine has no key '%.60s'%s", key,
                    *suggestion.hint != '\0' ? suggestion.hint
                                             : "; it has L, o, g, G, O, S, the same as node.L and so on, "
                                               "ranks_per_node, progress, flops, delay_comp, delay_comm, jitter, "
                                               "topology, hop_latency and links");
}

gn_status gnmpi_machine_set(gnmpi_machine *machine, const char *key, const char *value, gn_error *error)
{
    gnmpi_machine changed = *machine;
    gn_status status = set_key(&changed, key, value, error);
    status = status ? status : gnmpi_machine_check(&changed, error);
    if (status == GN_OK)
        *machine = changed;
    return status;
}
