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
