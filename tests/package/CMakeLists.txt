# A user's project, in plain C++ and, if it is given nvcc, in CUDA.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

if(route STREQUAL "installed")
  find_package(sparsewalk REQUIRED)
else()
  # FetchContent ends in add_subdirectory, so this route proves both.
  include(FetchContent)
  FetchContent_Declare(sparsewalk GIT_REPOSITORY ${repository} GIT_TAG main)
  FetchContent_MakeAvailable(sparsewalk)
endif()

add_executable(user ${source}/examples/quick_start.cpp)
target_link_libraries(user PRIVATE sparsewalk::sparsewalk)

find_package(Boost CONFIG REQUIRED)
foreach(program ring ring_on_gpu)
  add_executable(${program} ${source}/examples/boost_ring.cpp)
  target_link_libraries(${program} PRIVATE sparsewalk::sparsewalk Boost::headers)
endforeach()
target_compile_definitions(ring_on_gpu PRIVATE ON_GPU)

if(route STREQUAL "installed" AND CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
  enable_language(CUDA)
  add_executable(count_routes ${source}/examples/count_routes.cu)
  target_link_libraries(count_routes PRIVATE sparsewalk::sparsewalk)
endif()
