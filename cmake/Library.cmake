# The sources are compiled once, and linked three ways:
#   gnet          the archive for gnrun and the tests, which also call internal functions; never installed
#   gnet_shared   libgnet.so, optimised across files
#   gnet_static   libgnet.a
# The last two show only the public names.
set(public_names gn_* ifs_* gnmpi_* mpp_* topo_* blocks_* par_* scaling_*)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS base/*.c ifs/*.c gn/*.c mpi_patterns/*.c models/*.c report/*.c)
list(FILTER library_sources EXCLUDE REGEX "/mpi_patterns/record/preload/")
set(bundled_archives)
if(gnet_has_quickjs)
  set(bundled_archives ${quickjs_archive})
  list(FILTER library_sources EXCLUDE REGEX "/gn/script/quickjs/absent\\.c$")
else()
  list(FILTER library_sources EXCLUDE REGEX "/gn/script/quickjs/[a-z]+\\.c$")
  list(APPEND library_sources gn/script/quickjs/absent.c)
endif()
add_library(gnet_objects OBJECT ${library_sources})
target_include_directories(gnet_objects PRIVATE include .)
target_compile_definitions(gnet_objects PRIVATE GNET_VERSION="${PROJECT_VERSION}")
set_target_properties(gnet_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Otherwise no public function could be expanded in its callers within the shared library.
target_compile_options(gnet_objects PRIVATE -fno-semantic-interposition)

add_library(gnet STATIC $<TARGET_OBJECTS:gnet_objects>)
set_target_properties(gnet PROPERTIES OUTPUT_NAME gnet_internal)

set(version_script ${PROJECT_BINARY_DIR}/libgnet.map)
file(GENERATE OUTPUT ${version_script} CONTENT "{ global: ${public_names}; local: *; };\n")
add_library(gnet_shared SHARED $<TARGET_OBJECTS:gnet_objects>)
target_link_options(gnet_shared PRIVATE LINKER:--version-script=${version_script} LINKER:-Bsymbolic-functions)
gnet_link_time_optimise(gnet_shared ON)
# Before 1.0, any minor release may change the layout of a struct.
set_target_properties(gnet_shared PROPERTIES OUTPUT_NAME gnet EXPORT_NAME gnet LINK_DEPENDS ${version_script}
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# An archive can hide a name only within one object. The compiler's intermediate code goes too, since it names
# everything and suits one version of one compiler.
set(whole_object ${PROJECT_BINARY_DIR}/gnet.o)
list(TRANSFORM public_names PREPEND --keep-global-symbol= OUTPUT_VARIABLE keep_public_names)
add_custom_command(
  OUTPUT ${whole_object}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -fno-lto -o ${whole_object} $<TARGET_OBJECTS:gnet_objects> ${bundled_archives}
  COMMAND ${CMAKE_OBJCOPY} --wildcard ${keep_public_names} --remove-section=.gnu.lto_* ${whole_object}
  DEPENDS gnet_objects $<TARGET_OBJECTS:gnet_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(gnet_static STATIC ${whole_object})
set_target_properties(gnet_static PROPERTIES OUTPUT_NAME gnet EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library gnet gnet_shared gnet_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PUBLIC m)
endforeach()
set_target_properties(gnet_shared gnet_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                                         LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_library(gnet::gnet ALIAS gnet_shared)
add_library(gnet::static ALIAS gnet_static)

# gnet_use_library(TARGET [FLAG...])
# Makes libgnet depend on TARGET. The flags are what a user of the installed libgnet.a must link for it.
function(gnet_use_library target)
  foreach(library gnet_objects gnet gnet_shared)
    target_link_libraries(${library} PRIVATE ${target})
  endforeach()
  target_link_libraries(gnet_static INTERFACE ${ARGN})
endfunction()

target_include_directories(gnet_objects PRIVATE ${PROJECT_BINARY_DIR}/embedded)
if(gnet_has_quickjs)
  target_include_directories(gnet_objects SYSTEM PRIVATE ${QUICKJS_INCLUDE_DIR})
  gnet_use_library(${quickjs_archive})
endif()
include(${CMAKE_CURRENT_LIST_DIR}/Loadable.cmake)
