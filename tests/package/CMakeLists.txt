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

if(sparsewalk_HAS_CUDA)
  add_executable(thrust_on_host thrust_on_host.cpp)
  target_link_libraries(thrust_on_host PRIVATE sparsewalk::sparsewalk)
endif()

# Between them, these two call nearly all that the library exports.
if(every_program)
  find_package(CLI11 REQUIRED)
  file(GLOB command ${source}/cli/*.cpp)
  add_executable(command ${command})
  set_target_properties(command PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(command PRIVATE ${source}/cli)
  target_link_libraries(command PRIVATE sparsewalk::sparsewalk CLI11::CLI11)
  add_executable(templates templates.cpp)
  target_link_libraries(templates PRIVATE sparsewalk::sparsewalk)
endif()

if(route STREQUAL "installed" AND CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
  enable_language(CUDA)
  foreach(program count_routes custom_search)
    add_executable(${program} ${source}/examples/${program}.cu)
    target_link_libraries(${program} PRIVATE sparsewalk::sparsewalk)
  endforeach()
endif()
