# Compiles the C++ files of each top folder as one, since parsing the same headers again and again
# is most of a build. The files given after the target stay apart.
function(sparsewalk_unite_folders target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(REMOVE_ITEM sources ${ARGN})
  foreach(source ${sources})
    string(REGEX MATCH "^[a-z]+/" folder ${source})
    string(MAKE_C_IDENTIFIER "${folder}all" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SPARSEWALK_UNITY} UNITY_BUILD_MODE GROUP)
  # GCC takes the included files for headers, which should have no anonymous namespaces.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

function(sparsewalk_add_generated target name content)
  string(MAKE_C_IDENTIFIER "${name}" name)
  file(CONFIGURE OUTPUT gpu/${name}.cu CONTENT "${content}" @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/gpu/${name}.cu)
endfunction()

# Compiles for the GPU too each C++ source that instantiates templates for both backends, which shows
# in its including runtime/instantiate.hpp. Those of a top folder become one CUDA file, as CUB's
# headers are slow to parse.
function(sparsewalk_compile_for_gpu target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    file(STRINGS ${source} is_shared REGEX "^#include \"runtime/instantiate.hpp\"")
    if(is_shared)
      string(REGEX MATCH "^[a-z]+" folder ${source})
      list(APPEND folders ${folder})
      string(APPEND includes_${folder} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder ${folders})
    sparsewalk_add_generated(${target} ${folder} "${includes_${folder}}")
  endforeach()
endfunction()
