/* A machine's keys, as files and settings name them. */
#ifndef MPI_PATTERNS_MACHINE_KEYS_H
#define MPI_PATTERNS_MACHINE_KEYS_H

#include <gnet/mpi/machine.h>

/** Such as "G" or "node.G". */
const char *gnmpii_parameter_key(gnmpi_parameter parameter, bool inside_node);
/** NULL unless the key is a LogGOPS parameter, such as "G" or "node.G". */
gnmpi_curve *gnmpii_machine_curve(gnmpi_machine *machine, const char *key);
/** Changes the wiring and the network, even if it fails. */
gn_status gnmpii_set_topology(gnmpi_topology *topology, const char *text, gn_error *error);

#endif
