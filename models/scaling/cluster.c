/* A cluster's parameters, by the paper's names. */
#include "base/describe.h"
#include "base/error.h"
#include "base/number.h"

#include <gnet/scaling.h>

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct parameter {
    const char *key, *alias;
    size_t offset;
    int most; /* Of a whole number from 1; 0 for a quantity. */
    const char *meaning;
} parameter;

static const parameter parameters[] = {
    {"R", "R", offsetof(scaling_cluster, volume), 0, "a node's volume in Gbit"},
    {"Vc", "V_c", offsetof(scaling_cluster, speed), 0, "a processor's speed in Gbit/s"},
    {"Vp", "V_p", offsetof(scaling_cluster, bandwidth), 0, "a port's speed in Gbit/s"},
    {"m", "m", offsetof(scaling_cluster, directions), 2, "the directions of the exchange"},
    {"d", "d", offsetof(scaling_cluster, duplex), 2, "half or full duplex"},
    {"k", "k", offsetof(scaling_cluster, networks), (GNMPI_MAX_UNIT + 1) / 2, "the number of networks"},
    {"w", "w", offsetof(scaling_cluster, cell), 0, "a cell's volume in Gbit"},
};

static const char *const machine_keys[] = {"L", "o", "g", "topology", "hop_latency", "jitter"};

/* Bounds that keep every formula finite. */
static const double LEAST = 1e-12, MOST = 1e12;

scaling_cluster scaling_defaults(void)
{
    scaling_cluster cluster = {24, 14, 8, 2, 2, 1, 1, gnmpi_machine_defaults()};
    for (int key = 0; key < GNMPI_PARAMETERS; key++)
        cluster.machine.network[key].ranges[0].value = key == GNMPI_EAGER_LIMIT ? HUGE_VAL : 0;
    cluster.machine.topology.wiring = GNMPI_BUS;
    return cluster;
}

static gn_status check_value(const parameter *known, double value, const char *text, gn_error *error)
{
    if (known->most == 0 && !(value >= LEAST && value <= MOST))
        return gni_fail(error, GN_ERR_MODEL, "'%s', %s, must be a plain number from 1e-12 to 1e12, not '%.60s'",
                        known->key, known->meaning, text);
    if (known->most > 0 && !(value >= 1 && value <= known->most && value == floor(value)))
        return gni_fail(error, GN_ERR_MODEL, "'%s', %s, must be a whole number from 1 to %d, not '%.60s'", known->key,
                        known->meaning, known->most, text);
    return GN_OK;
}

static double value_of(const scaling_cluster *cluster, const parameter *known)
{
    return *(const double *)((const char *)cluster + known->offset);
}

gn_status scaling_check(const scaling_cluster *cluster, gn_error *error)
{
    gn_status status = gnmpi_machine_check(&cluster->machine, error);
    for (size_t i = 0; i < GNI_LENGTH(parameters) && status == GN_OK; i++) {
        double value = value_of(cluster, &parameters[i]);
        status = check_value(&parameters[i], value, gni_format_number(value).text, error);
    }
    return status;
}

gn_status scaling_set(scaling_cluster *cluster, const char *key, const char *value, gn_error *error)
{
    for (const parameter *known = parameters; known < parameters + GNI_LENGTH(parameters); known++) {
        if (strcasecmp(key, known->key) != 0 && strcasecmp(key, known->alias) != 0)
            continue;
        double number;
        gn_status status = check_value(known, gni_parse_number(value, &number) ? number : NAN, value, error);
        if (status == GN_OK)
            *(double *)((char *)cluster + known->offset) = number;
        return status;
    }
    for (size_t i = 0; i < GNI_LENGTH(machine_keys); i++)
        if (strcmp(key, machine_keys[i]) == 0)
            return gnmpi_machine_set(&cluster->machine, key, value, error);
    return gni_fail(error, GN_ERR_MODEL,
                    "a cluster has no key '%.60s'; it has R, Vc, Vp, m, d, k and w, and for the simulation L, o, g, "
                    "topology, hop_latency and jitter",
                    key);
}

void scaling_describe(const scaling_cluster *cluster, gn_sink *sink)
{
    scaling_summary summary = scaling_summarise(cluster);
    gni_put_number(sink, "c", summary.computation);
    gni_put_number(sink, "f", summary.factor);
    gni_put_number(sink, "rho", summary.rho);
    gni_put_number(sink, "n_low", summary.n_low);
    gni_put_number(sink, "n_high", summary.n_high);
    gni_put_number(sink, "n_best", summary.n_best);
    gni_put_number(sink, "peak_advantage", summary.peak_advantage);
    gni_put_number(sink, "best_nodes", summary.best_nodes);
    gni_open_record(sink, "cluster");
    for (size_t i = 0; i < GNI_LENGTH(parameters); i++)
        gni_put_number(sink, parameters[i].key, value_of(cluster, &parameters[i]));
    gni_put_end(sink);
}
