# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)

install(TARGETS gnrun)
if(TARGET gnrun-mpi)
  install(TARGETS gnrun-mpi)
endif()
install(TARGETS gnet_shared gnet_static EXPORT gnet)
install(DIRECTORY include/gnet TYPE INCLUDE)
install(DIRECTORY schema/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gnet/schema)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/gnet PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md ${quickjs_notice} TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gnet)
install(EXPORT gnet NAMESPACE gnet:: FILE gnet-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gnet-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gnet-config-version.cmake DESTINATION ${package_folder})

# Paths start from the file's own folder, so that --prefix may be chosen as late as the installation.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_target_property(static_flags gnet_static INTERFACE_LINK_LIBRARIES)
list(REMOVE_ITEM static_flags m)
list(JOIN static_flags " " static_flags)
configure_file(cmake/gnet.pc.in gnet.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gnet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The manual page is gnrun's own help, so it takes a gnrun that runs here.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT gnrun.1
    COMMAND ${CMAKE_COMMAND} -DGNRUN=$<TARGET_FILE:gnrun> -DVERSION=${PROJECT_VERSION} -DOUTPUT=gnrun.1
            -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake
    DEPENDS gnrun cmake/ManPage.cmake cmake/gnrun.1.in
    VERBATIM)
  add_custom_target(man_page ALL DEPENDS gnrun.1)
  install(FILES ${PROJECT_BINARY_DIR}/gnrun.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gnet project" CACHE STRING "The maintainer that the package names")
set(CPACK_PACKAGE_DESCRIPTION "The gnrun command, and the libgnet library with its headers and examples.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened only when a trace needs them, so the search above does not see them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "zlib1g, libyajl2, libopen-trace-format2-10, librsvg2-2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libxml2-dev, libcjson-dev")
include(CPack)
