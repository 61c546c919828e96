/* MPI programs as nets. */
#ifndef GNET_MPI_PATTERNS_H
#define GNET_MPI_PATTERNS_H

#include <gnet/mpi/launch.h>
#include <gnet/mpi/machine.h>
#include <gnet/mpi/patterns.h>
#include <gnet/mpi/profile.h>
#include <gnet/mpi/program.h>
#include <gnet/mpi/record.h>
#include <gnet/mpi/result.h>
#include <gnet/mpi/run.h>
#include <gnet/mpi/schedule.h>
#include <gnet/mpi/sweep.h>

#endif
