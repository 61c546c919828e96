# QuickJS runs the JavaScript that is beyond the compiled subset. It is optional, and is linked statically.
option(GNET_QUICKJS "Use QuickJS, if it is found" ON)

# The set-up scripts put it in the build folder, and one that they fetched for another build will do as well.
file(GLOB fetched ${PROJECT_SOURCE_DIR}/build*/quickjs)
set(quickjs_roots ${PROJECT_BINARY_DIR}/quickjs ${fetched} $ENV{CONDA_PREFIX})
find_path(QUICKJS_INCLUDE_DIR quickjs.h HINTS ${quickjs_roots} PATH_SUFFIXES include/quickjs quickjs)
find_library(QUICKJS_LIBRARY libquickjs.a HINTS ${quickjs_roots} PATH_SUFFIXES lib/quickjs quickjs)

set(gnet_has_quickjs OFF)
if(GNET_QUICKJS AND QUICKJS_INCLUDE_DIR AND QUICKJS_LIBRARY AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  # It must be recent, Bellard's rather than a fork, and fit for a shared library.
  include(CheckCSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_INCLUDES ${QUICKJS_INCLUDE_DIR})
  set(CMAKE_REQUIRED_FLAGS -fPIC)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared LINKER:--exclude-libs=ALL) # Debian's fits only while its names are hidden.
  set(CMAKE_REQUIRED_LIBRARIES ${QUICKJS_LIBRARY} m)
  check_c_source_compiles("#include <quickjs.h>
    int main(void) { JSMallocState s; return JS_GetClassID(JS_NULL) + JS_TAG_STRING_ROPE + sizeof s; }" QUICKJS_FITS)
  cmake_pop_check_state()
  if(QUICKJS_FITS)
    set(gnet_has_quickjs ON)
  else()
    foreach(result QUICKJS_FITS QUICKJS_INCLUDE_DIR QUICKJS_LIBRARY)
      unset(${result} CACHE)
    endforeach()
  endif()
endif()

if(gnet_has_quickjs)
  message(STATUS "Found QuickJS: ${QUICKJS_LIBRARY}")
  # Its debugging data would be most of gnrun's size.
  set(quickjs_archive ${PROJECT_BINARY_DIR}/libquickjs.a)
  execute_process(COMMAND ${CMAKE_OBJCOPY} --strip-debug --preserve-dates ${QUICKJS_LIBRARY} ${quickjs_archive})
  # Its licence, which heads its header, must go with every package.
  file(READ ${QUICKJS_INCLUDE_DIR}/quickjs.h header)
  string(FIND "${header}" "#ifndef" notice_length)
  string(SUBSTRING "${header}" 0 ${notice_length} notice)
  set(quickjs_notice ${PROJECT_BINARY_DIR}/QuickJS-licence.txt)
  file(WRITE ${quickjs_notice} "${notice}")
else()
  message(STATUS "QuickJS 2025 or later is not in use, so JavaScript is limited to the compiled subset and OnlineGN "
                 "models do not run (Debian 13: libquickjs; conda-forge: quickjs; scripts/run installs it)")
endif()

# gnet_embed_text(FILE) lets C include "FILE.h", which has the file's text as an array named after it.
function(gnet_embed_text file)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${PROJECT_SOURCE_DIR}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${bytes})
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${file}.h CONTENT "static const char ${name}[] = {${bytes} 0};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
endfunction()
foreach(script gn/script/quickjs/prelude.js gn/io/onlinegn/conventions.js gn/io/onlinegn/adapter.js)
  gnet_embed_text(${script})
endforeach()
