cmake_minimum_required(VERSION 3.25)
project(
  sparsewalk
  VERSION 0.0.1
  DESCRIPTION "Sparse-graph algorithms for GPUs and CPUs"
  LANGUAGES CXX)

set(SPARSEWALK_CUDA AUTO CACHE STRING "Build the GPU backend: ON, OFF, or AUTO to do so if nvcc is found")
set_property(CACHE SPARSEWALK_CUDA PROPERTY STRINGS AUTO ON OFF)
option(SPARSEWALK_CLI "Build the sparsewalk command" ${PROJECT_IS_TOP_LEVEL})
option(SPARSEWALK_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SPARSEWALK_TESTS "Build the tests and the benchmark" OFF)
option(SPARSEWALK_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(SPARSEWALK_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
endif()

include(GNUInstallDirs)
include(cmake/cuda.cmake)
include(cmake/warnings.cmake)

add_subdirectory(lib)
if(SPARSEWALK_CLI)
  add_subdirectory(cli)
endif()
if(SPARSEWALK_EXAMPLES)
  add_subdirectory(examples)
endif()
if(SPARSEWALK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
if(SPARSEWALK_INSTALL)
  include(cmake/install.cmake)
endif()
