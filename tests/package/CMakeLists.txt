# A user's project, in plain C++.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

if(route STREQUAL "installed")
  find_package(sparsewalk REQUIRED)
else()
  # FetchContent ends in add_subdirectory, so this route proves both.
  include(FetchContent)
  FetchContent_Declare(sparsewalk SOURCE_DIR ${source})
  FetchContent_MakeAvailable(sparsewalk)
endif()

add_executable(user ${source}/examples/quick_start.cpp)
target_link_libraries(user PRIVATE sparsewalk::sparsewalk)
