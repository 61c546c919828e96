# All that runs inside an MPI job. gnrun only starts these, so it and libgnet run without an MPI library.

# A sanitizer's runtime cannot be preloaded into other people's programs.
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
  get_directory_property(options ${property})
  list(FILTER options EXCLUDE REGEX sanitize)
  set_directory_properties(PROPERTIES ${property} "${options}")
endforeach()
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
link_libraries(${CMAKE_DL_LIBS} -pthread)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# gnrun finds them from its own folder, by the same path in the build tree and once installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/gnet)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set(CMAKE_SHARED_MODULE_PREFIX "")

add_library(gnet-recorder MODULE front/functions.c front/library.c front/withdraw.c)
set_source_files_properties(front/functions.c PROPERTIES COMPILE_OPTIONS -fexceptions)
set(helpers gnet-recorder)

set(CMAKE_C_VISIBILITY_PRESET hidden)
set(base ${PROJECT_SOURCE_DIR}/base)
add_library(recorder_core OBJECT journal.c python.c requests.c sites.c ${base}/arena.c ${base}/array.c ${base}/map.c
                                 ${base}/pages.c)
foreach(family ${gnet_mpi_families})
  add_library(recorder-${family} MODULE call.c collectives.c communicators.c completion.c lifetime.c point_to_point.c
                                        windows.c)
  target_link_libraries(recorder-${family} PRIVATE recorder_core ${family}_headers)
  gnet_link_time_optimise(recorder-${family} ON)
  add_executable(calibrate-${family} calibrate.c)
  target_link_libraries(calibrate-${family} PRIVATE ${family}_headers ${${family}_link})
  list(APPEND helpers recorder-${family} calibrate-${family})
endforeach()
configure_file(calibrate.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gnet-calibrate COPYONLY)
add_dependencies(gnrun ${helpers})

if(SKBUILD_DATA_DIR)
  set(place DESTINATION ${SKBUILD_DATA_DIR}/libexec/gnet COMPONENT python)
else()
  set(place DESTINATION ${CMAKE_INSTALL_BINDIR}/../libexec/gnet)
endif()
install(TARGETS ${helpers} ${place})
install(PROGRAMS calibrate.sh RENAME gnet-calibrate ${place})

# The tests and the benchmarks compile their MPI programs themselves; this tells the linter how.
file(GLOB programs ${PROJECT_SOURCE_DIR}/examples/mpi/halo.c ${PROJECT_SOURCE_DIR}/bench/mpi/*.c
     ${PROJECT_SOURCE_DIR}/tests/mpi_patterns/record/programs/*.c)
add_library(mpi_programs OBJECT EXCLUDE_FROM_ALL ${programs})
list(GET gnet_mpi_families 0 family)
target_link_libraries(mpi_programs PRIVATE ${family}_headers)
