#!/bin/sh
# Becomes the calibration program for the MPI library whose launcher has started it. Slurm's may start either.
program=${0%/*}/calibrate
if [ -n "$OMPI_COMM_WORLD_SIZE" ]; then
    family=openmpi
elif [ -n "$MPI_LOCALNRANKS" ] || { [ -x "$program-mpich" ] && [ -z "$PMIX_RANK" ]; } || [ ! -x "$program-openmpi" ]; then
    family=mpich
else
    family=openmpi
fi
[ -x "$program-$family" ] && exec "$program-$family" "$@"
echo "gnet was built without $family; install its mpicc (Debian: lib$family-dev), and build or install gnet again" >&2
exit 1
