# Only separate programs use MPI, so that gnrun and libgnet start without it. gnrun-mpi takes the default library. The
# recorder and the calibration are built for each family that is found, since their binary interfaces differ.
find_package(MPI QUIET COMPONENTS C)

# The families: mpich and openmpi. Each has a target FAMILY_headers, and the variables FAMILY_mpicc and FAMILY_link.
set(gnet_mpi_families)

function(gnet_add_mpi_family mpicc)
  execute_process(COMMAND ${mpicc} -E -dM -include mpi.h -x c /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  if(macros MATCHES "#define OPEN_MPI ")
    set(family openmpi)
  elseif(macros MATCHES "#define MPICH(_NAME)? ")
    set(family mpich)
  endif()
  if(NOT family OR family IN_LIST gnet_mpi_families)
    return()
  endif()
  execute_process(COMMAND ${mpicc} -show OUTPUT_VARIABLE command ERROR_QUIET)
  separate_arguments(link UNIX_COMMAND "${command}")
  set(folders ${link})
  list(FILTER folders INCLUDE REGEX "^-I")
  list(TRANSFORM folders REPLACE "^-I" "")
  list(FILTER link INCLUDE REGEX "^-(l|L|Wl,|pthread)")
  add_library(${family}_headers INTERFACE)
  target_include_directories(${family}_headers SYSTEM INTERFACE ${folders})
  set(${family}_mpicc ${mpicc} PARENT_SCOPE)
  set(${family}_link ${link} PARENT_SCOPE)
  set(gnet_mpi_families ${gnet_mpi_families} ${family} PARENT_SCOPE)
  message(STATUS "Found ${family}: ${mpicc}")
endfunction()

set(GNET_MPICC "" CACHE STRING "The mpicc of each MPI library to record, if it is not in a usual place")
if(NOT CMAKE_DISABLE_FIND_PACKAGE_MPI)
  # Debian's /usr/bin/mpicc may come to mean the other library, so its names for each go first. Fedora's come last.
  set(candidates ${GNET_MPICC} ${MPI_C_COMPILER})
  list(REMOVE_ITEM candidates /usr/bin/mpicc)
  foreach(mpicc ${candidates} mpicc.mpich mpicc.openmpi mpicc /usr/lib64/mpich/bin/mpicc /usr/lib64/openmpi/bin/mpicc)
    gnet_add_mpi_family(${mpicc})
  endforeach()
endif()
if(NOT gnet_mpi_families)
  message(STATUS "MPI was not found, so gnrun-mpi, the recorder and the calibration are not built "
                 "(Debian: libmpich-dev or libopenmpi-dev)")
endif()
