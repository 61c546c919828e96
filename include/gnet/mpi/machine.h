/* The machine on which a schedule runs, in the LogGOPS model. Times are in nanoseconds. A machine is a plain value. */
#ifndef GNET_MPI_MACHINE_H
#define GNET_MPI_MACHINE_H

#include <gnet/gn/result.h>
#include <gnet/topology.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GNMPI_MAX_RANGES = 32 };

/** A parameter by message size. Each range reaches to the next; the first starts at 0 bytes. */
typedef struct gnmpi_curve {
    size_t count;
    struct gnmpi_range {
        double from_bytes, value;
    } ranges[GNMPI_MAX_RANGES];
} gnmpi_curve;

typedef enum gnmpi_parameter {
    GNMPI_LATENCY,           /* L */
    GNMPI_OVERHEAD,          /* o */
    GNMPI_GAP,               /* g */
    GNMPI_GAP_PER_BYTE,      /* G */
    GNMPI_OVERHEAD_PER_BYTE, /* O */
    GNMPI_EAGER_LIMIT,       /* S */
    GNMPI_PARAMETERS
} gnmpi_parameter;

/** Who moves a message's bytes. */
typedef enum gnmpi_progress {
    GNMPI_OFFLOAD, /* The NICs. */
    GNMPI_IN_CALL, /* The NICs, but a rendezvous transfer starts only while neither rank computes. */
    GNMPI_CPU,     /* The receiving CPU. */
} gnmpi_progress;

/** What lies between the nodes. */
typedef enum gnmpi_wiring {
    GNMPI_NO_TOPOLOGY,    /* Nothing that messages compete for. */
    GNMPI_BUS,            /* One link for all nodes and both directions. */
    GNMPI_FITTED_NETWORK, /* The smallest of its kind that has room for the ranks. */
    GNMPI_FIXED_NETWORK,
} gnmpi_wiring;

typedef struct gnmpi_topology {
    gnmpi_wiring wiring;
    topo_network network; /* Of a fitted one, only the kind counts. */
    int links;            /* Side by side, wherever there is one. */
    double hop_latency;   /* What each hop but one adds to L. NaN means L again. */
} gnmpi_topology;

typedef struct gnmpi_machine {
    gnmpi_curve network[GNMPI_PARAMETERS];
    gnmpi_curve node[GNMPI_PARAMETERS]; /* Between ranks of one node. An empty curve means that of the network. */
    int ranks_per_node;
    gnmpi_progress progress;
    double flops;                  /* Of one CPU, per second. */
    double delay_comp, delay_comm; /* Every computation or message overruns by this share of its estimate, */
    double jitter;                 /* and by a further share, drawn evenly from 0 up to this. */
    gnmpi_topology topology;
} gnmpi_machine;

typedef struct gnmpi_preset {
    const char *name, *description;
    const char *json; /* As a machine file would have it. */
} gnmpi_preset;

/** The first is the default machine. NULL past the last. */
const gnmpi_preset *gnmpi_machine_preset(size_t index);
gnmpi_machine gnmpi_machine_defaults(void);
/** What to load for the schedule at `path` if no machine is chosen: a recording's own machine file, or else the default
 *  preset. `path` may be NULL. free() the name, which is NULL without memory. */
char *gnmpi_usual_machine(const char *path);

/* These three leave the machine as it was if they fail. */

/** A preset by its name, or else a JSON file. What the file leaves out is as in its "base", or the default machine. */
gn_status gnmpi_machine_load(gnmpi_machine *machine, const char *name_or_path, gn_error *error);
/** The same for JSON text. `name` stands for the file in messages. */
gn_status gnmpi_machine_parse(gnmpi_machine *machine, const char *json, const char *name, gn_error *error);
/** Sets one key, such as "L", "node.G", "progress" or "topology", for messages of all sizes. */
gn_status gnmpi_machine_set(gnmpi_machine *machine, const char *key, const char *value, gn_error *error);

/** Finds values out of range in a machine whose fields were written directly. */
gn_status gnmpi_machine_check(const gnmpi_machine *machine, gn_error *error);
/** The keys of a machine file. */
void gnmpi_machine_describe(const gnmpi_machine *machine, gn_sink *sink);
/** Text that gnmpi_machine_parse reads back as the same machine; free() it. NULL without memory. */
char *gnmpi_machine_json(const gnmpi_machine *machine);

double gnmpi_machine_value(const gnmpi_machine *machine, gnmpi_parameter parameter, double bytes, bool inside_node);
/** Whether anything takes longer than its estimate. If not, pi is 0. */
bool gnmpi_machine_overruns(const gnmpi_machine *machine);
/** "L", "o", "g", "G", "O" or "S". */
const char *gnmpi_parameter_name(gnmpi_parameter parameter);
/** "offload", "in-call" or "cpu". */
const char *gnmpi_progress_name(gnmpi_progress progress);
/** "none", "bus", "ring" or "torus2d 4x8", as gnmpi_machine_set takes it. It may point into `topology`. */
const char *gnmpi_topology_name(const gnmpi_topology *topology);

#ifdef __cplusplus
}
#endif

#endif
