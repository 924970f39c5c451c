find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

nanobind_add_module(
  sparsewalk_python NB_SUPPRESS_WARNINGS
  bindings/algorithms.cpp
  bindings/analysis.cpp
  bindings/any_array.cpp
  bindings/batches.cpp
  bindings/features.cpp
  bindings/kernel_calls.cpp
  bindings/matrices.cpp
  bindings/microkernels.cpp
  bindings/models.cpp
  bindings/module.cpp
  bindings/molecules.cpp
  bindings/training.cpp)
target_link_libraries(sparsewalk_python PRIVATE sparsewalk::sparsewalk OpenMP::OpenMP_CXX)
# The CUDA runtime inside must not stand in for that of PyTorch or CuPy, and the C++ RDKit, which it
# never calls, must not be loaded beside Python's.
target_link_options(sparsewalk_python PRIVATE LINKER:--exclude-libs,ALL,--as-needed)
sparsewalk_enable_warnings(sparsewalk_python)
sparsewalk_unite_folders(sparsewalk_python)

set(package ${PROJECT_BINARY_DIR}/site/sparsewalk)
set_target_properties(sparsewalk_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
if(SKBUILD)
  install(TARGETS sparsewalk_python LIBRARY DESTINATION sparsewalk)
  return()
endif()

# With these links, `site` in the build folder is an importable copy of the package.
file(GLOB sources CONFIGURE_DEPENDS sparsewalk/*.*)
file(MAKE_DIRECTORY ${package})
foreach(source ${sources})
  get_filename_component(name ${source} NAME)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
