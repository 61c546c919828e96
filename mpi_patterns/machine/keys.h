/* A machine's keys, as files and settings name them. */
#ifndef MPI_PATTERNS_MACHINE_KEYS_H
#define MPI_PATTERNS_MACHINE_KEYS_H

#include <gnet/mpi/machine.h>

/** With the other bounds of a machine, it keeps every time of every schedule finite. */
#define GNMPII_MAX_TIME 1e15

typedef struct gnmpii_key {
    char text[32];
} gnmpii_key;

/** Such as "G" or "node.G". */
const char *gnmpii_parameter_key(gnmpi_parameter parameter, bool inside_node);
/** NULL unless the key takes a curve, as "G" and "node.G" do. */
gnmpi_curve *gnmpii_machine_curve(gnmpi_machine *machine, const char *key);
/** Changes the wiring and the network, even if it fails. */
gn_status gnmpii_set_topology(gnmpi_topology *topology, const char *text, gn_error *error);

double gnmpii_curve_at(const gnmpi_curve *curve, double bytes);

/* `call` is an index of a machine's `work`. */

/** Such as "work.iallreduce". */
gnmpii_key gnmpii_work_key(int call);
gn_status gnmpii_check_work(const gnmpi_work *work, int call, gn_error *error);
/** For work that has sizes. */
gnmpi_timed_size gnmpii_work_at(const gnmpi_work *work, double bytes);
/** NULL unless the key is that of a collective's work. */
gnmpi_work *gnmpii_machine_work(gnmpi_machine *machine, const char *key);

#endif
