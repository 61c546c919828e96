# The shipped components are compiled into the library, so that any installation finds them from any folder.
file(GLOB component_files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS mpi_patterns/components/*.xml
     models/components/*.xml)
set(component_includes "")
set(component_rows "")
set(component_names "")
foreach(file ${component_files})
  gnet_embed_text(${file})
  get_filename_component(name ${file} NAME_WE)
  string(APPEND component_includes "#include \"${file}.h\"\n")
  string(APPEND component_rows "{\"${name}\", ${name}_xml},")
  list(APPEND component_names ${name})
endforeach()
list(JOIN component_names ", " component_names)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/embedded/shipped_components.h CONTENT "#include <gnet/gn/shipped.h>
${component_includes}
#define COMPONENT_NAMES \"${component_names}\"
static const gn_component COMPONENTS[] = {${component_rows}};
")
