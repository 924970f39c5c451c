# Finds the CUDA toolkit, and sets SPARSEWALK_HAS_CUDA.

set(SPARSEWALK_HAS_CUDA OFF)
if(NOT SPARSEWALK_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(
    SPARSEWALK_NVCC nvcc
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH
    PATHS /usr/local/cuda
    PATH_SUFFIXES bin)
  set(sparsewalk_nvcc_release "")
  if(SPARSEWALK_NVCC)
    execute_process(COMMAND ${SPARSEWALK_NVCC} --version OUTPUT_VARIABLE sparsewalk_nvcc_banner)
    string(REGEX MATCH "release ([0-9]+)" _ "${sparsewalk_nvcc_banner}")
    set(sparsewalk_nvcc_release "${CMAKE_MATCH_1}")
  endif()
  if(NOT sparsewalk_nvcc_release GREATER_EQUAL 12)
    if(NOT SPARSEWALK_CUDA STREQUAL "AUTO")
      message(FATAL_ERROR "SPARSEWALK_CUDA is on, but no nvcc of version 12 or later was found")
    endif()
    message(STATUS "sparsewalk: no nvcc of version 12 or later; building for the CPU only")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${SPARSEWALK_NVCC} CACHE FILEPATH "The CUDA compiler" FORCE)
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Machine code for this computer's GPUs, or else for the H100, and PTX that a driver compiles for
  # any other. So a package or a wheel works where it is taken.
  set(sparsewalk_nvcc ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX})
  list(GET sparsewalk_nvcc 0 sparsewalk_nvcc)
  execute_process(COMMAND ${sparsewalk_nvcc} --list-gpu-code OUTPUT_VARIABLE sparsewalk_known ERROR_QUIET)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE sparsewalk_present ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" sparsewalk_present "${sparsewalk_present}")
  if(NOT sparsewalk_present)
    set(sparsewalk_present 9.0)
  endif()
  set(sparsewalk_architectures 75-virtual)
  foreach(capability ${sparsewalk_present})
    string(REPLACE . "" capability ${capability})
    if(sparsewalk_known MATCHES "sm_${capability}\n")
      list(APPEND sparsewalk_architectures ${capability}-real)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES sparsewalk_architectures)
  set(CMAKE_CUDA_ARCHITECTURES "${sparsewalk_architectures}" CACHE STRING "The GPUs to compile for")
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(SPARSEWALK_HAS_CUDA ON)

# For a target that has .cu files, and links the CUDA runtime by name.
function(sparsewalk_enable_cuda target)
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY None LINKER_LANGUAGE CXX)
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # It does not know CUDA C++20.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  else()
    set_target_properties(${target} PROPERTIES CUDA_STANDARD 20)
  endif()
endfunction()
