pkg_check_modules(CUNIT IMPORTED_TARGET cunit)
if(NOT CUNIT_FOUND)
  message(STATUS "CUnit was not found, so the tests are not built (Debian: libcunit1-dev)")
  return()
endif()

set(GNET_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Other people's models; tests skip them if absent")

# gnet_add_test(NAME NEEDS COMMAND...)
# NEEDS names the outside programs without which the test is skipped, as tests/outside does, or is "".
function(gnet_add_test name needs)
  if(needs)
    set(guard ${CMAKE_CURRENT_SOURCE_DIR}/outside ${needs})
  endif()
  add_test(NAME ${name} COMMAND ${guard} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT "GNRUN=$<TARGET_FILE:gnrun>")
endfunction()

# Tests that launch MPI programs have "real" in their names, and run once for each library. Ranks wait by spinning,
# and crawl when they share a core.
function(gnet_add_mpi_tests name program)
  set(needs mpi)
  if(name MATCHES fortran)
    set(needs mpi,mpifort)
  endif()
  foreach(family ${gnet_mpi_families})
    set(mpicc ${${family}_mpicc})
    string(REGEX REPLACE "mpicc([^/]*)$" "mpifort\\1" mpifort ${mpicc})
    string(REGEX REPLACE "mpicc([^/]*)$" "mpiexec\\1" mpiexec ${mpicc})
    gnet_add_test(${name}/${family} ${needs} ${program})
    set_property(TEST ${name}/${family} APPEND PROPERTY ENVIRONMENT MPICC=${mpicc} MPIFORT=${mpifort} MPIEXEC=${mpiexec})
    set_tests_properties(${name}/${family} PROPERTIES PROCESSORS 2)
  endforeach()
endfunction()

# Every test_NAME.c is a test program. All other C files here are support that any of them may use.
file(GLOB_RECURSE programs RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS test_*.c)
file(GLOB_RECURSE support RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM support ${programs} fuzz/libfuzzer.c)
list(FILTER support EXCLUDE REGEX "/programs/") # MPI programs, which the tests compile.

add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHARED_DIR="${GNET_SHARED_DIR}"
                                               GNRUN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gnrun")
target_link_libraries(test_support PUBLIC gnet PkgConfig::CUNIT PkgConfig::CJSON LibXml2::LibXml2)
gnet_link_time_optimise(test_support OFF)
if(otf2_fits) # The tests write their own archives.
  target_compile_definitions(test_support PUBLIC HAS_OTF2)
  target_include_directories(test_support SYSTEM PRIVATE ${GNET_OTF2_INCLUDE_DIR})
  target_link_libraries(test_support PUBLIC ${GNET_OTF2_LIBRARY})
endif()

foreach(source ${programs})
  string(REGEX REPLACE "test_(.*)\\.c$" "\\1" name ${source})
  string(REPLACE "/" "_" target test_${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE test_support)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gnet_link_time_optimise(${target} OFF)
  if(name MATCHES "/real_")
    gnet_add_mpi_tests(${name} $<TARGET_FILE:${target}>)
  else()
    gnet_add_test(${name} "" $<TARGET_FILE:${target}>)
  endif()
endforeach()

# Only scripts/fuzz builds it, with Clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/libfuzzer.c)
target_link_libraries(fuzzer PRIVATE test_support -fsanitize=fuzzer)

file(STRINGS memory/allocator.c wrapped REGEX "^WRAP\\(")
list(TRANSFORM wrapped REPLACE "^WRAP\\(([a-z_]+),.*" "LINKER:--wrap=\\1")
foreach(name nets mpi models traces)
  target_link_options(test_memory_${name} PRIVATE ${wrapped})
endforeach()

target_compile_definitions(test_gn_experiment_threads PRIVATE HAS_OPENMP=$<BOOL:${OpenMP_C_FOUND}>)

if(TARGET gnrun-mpi AND MPIEXEC_EXECUTABLE)
  gnet_add_test(cli/sweep_on_ranks mpi ${CMAKE_CURRENT_SOURCE_DIR}/cli/sweep_on_ranks.sh
                ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${MPIEXEC_EXECUTABLE} ${PROJECT_SOURCE_DIR}/examples/queue.xml)
endif()

# These run Chromium, LaTeX and Graphviz on gnrun's output, to which the sanitizers would add only time.
# Debian's Selenium belongs to Debian's Python.
find_program(GNET_SYSTEM_PYTHON python3 HINTS /usr/bin)
if(GNET_SYSTEM_PYTHON AND NOT GNET_SANITIZE)
  set(python ${GNET_SYSTEM_PYTHON} -B)
  gnet_add_test(report/pages chromium ${python} ${CMAKE_CURRENT_SOURCE_DIR}/report/pages.py)
  gnet_add_test(report/typeset latex,dot ${python} ${CMAKE_CURRENT_SOURCE_DIR}/report/typeset.py)

  file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
  list(FILTER pages EXCLUDE REGEX "/performance\\.md$") # Its command is the benchmark.
  if(NOT gnet_has_quickjs)
    list(FILTER pages EXCLUDE REGEX "/onlinegn\\.md$")
  endif()
  foreach(page ${pages})
    get_filename_component(name ${page} NAME_WE)
    gnet_add_test(manual/${name} "" ${python} ${CMAKE_CURRENT_SOURCE_DIR}/manual/follow.py ${PROJECT_BINARY_DIR}
                  ${CMAKE_C_COMPILER} ${page})
  endforeach()
  # MPI ranks wait by spinning, and crawl when they share a core.
  set_tests_properties(manual/tutorial manual/recording manual/replay PROPERTIES RUN_SERIAL ON)
endif()
