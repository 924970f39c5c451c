find_package(Boost CONFIG REQUIRED)
find_package(Catch2 REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(
  sparsewalk_tests
  cli/commands_test.cpp
  core/array_test.cpp
  graph/csr_test.cpp
  graph/graph_batch_test.cpp
  interop/boost_conversion_test.cpp
  interop/boost_view_test.cpp
  io/dense_test.cpp
  io/tu_test.cpp
  io/xyz_test.cpp
  kernel/bad_input_test.cpp
  kernel/known_values_test.cpp
  kernel/launch_plan_test.cpp
  kernel/microkernel_test.cpp
  kernel/precision_test.cpp
  kernel/public_data_test.cpp
  kernel/reference_test.cpp
  support/main.cpp
  support/reference_kernel.cpp)
target_include_directories(sparsewalk_tests PRIVATE . ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(sparsewalk_tests PRIVATE sparsewalk::sparsewalk Boost::headers Catch2::Catch2 ZLIB::ZLIB)
add_dependencies(sparsewalk_tests sparsewalk_cli)
sparsewalk_enable_warnings(sparsewalk_tests)
# GCC raises this, wrongly, inside Boost's own edge iterators.
set_source_files_properties(interop/boost_conversion_test.cpp interop/boost_view_test.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# Catch2 2 cannot skip a test, so each group is a CTest test that skips by its exit code.
function(add_test_group name tags)
  set(fail_if_empty $<$<VERSION_LESS:${Catch2_VERSION},3>:--warn=NoTests>)
  add_test(NAME ${name} COMMAND sparsewalk_tests ${tags} ${fail_if_empty}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_test_group(io "[io]~[data]")
foreach(group core graph kernel interop cli)
  add_test_group(${group}.cpu "[${group}]~[data]~[gpu]")
  add_test_group(${group}.gpu "[${group}]~[data][gpu]")
endforeach()
add_test_group(data.cpu "[data]~[gpu]")
add_test_group(data.gpu "[data][gpu]")

add_test(NAME example.nearest_molecules COMMAND nearest_molecules)
set_tests_properties(example.nearest_molecules PROPERTIES PASS_REGULAR_EXPRESSION "\ncaffeine +theobromine")
add_test(NAME example.boost_molecules COMMAND boost_molecules)
set_tests_properties(example.boost_molecules PROPERTIES PASS_REGULAR_EXPRESSION "^15\\.9846\n")

foreach(route installed fetched)
  add_test(NAME package.${route}
           COMMAND ${CMAKE_COMMAND} -D route=${route} -D source=${PROJECT_SOURCE_DIR} -D build=${PROJECT_BINARY_DIR}
                   -D compiler=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/package/use_package.cmake)
endforeach()
