find_package(Boost CONFIG REQUIRED)
find_package(Catch2 REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*_test.cpp */*_test.cu support/reference_kernel.cpp)
list(FILTER sources EXCLUDE REGEX ^mock_gpus/)
if(NOT SPARSEWALK_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "\\.cu$|cusparse")
endif()
set(SPARSEWALK_TEST_GROUPS ".*" CACHE STRING "A regular expression for the folders of tests to build")
list(FILTER sources INCLUDE REGEX "^(${SPARSEWALK_TEST_GROUPS}|support)/")

# It is not the code under test, and optimised or sanitized it takes a minute to compile.
add_library(test_main OBJECT support/main.cpp)
target_include_directories(test_main PUBLIC . ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
target_compile_features(test_main PUBLIC cxx_std_20)
target_compile_options(test_main PRIVATE -O0 -fno-sanitize=all)
target_link_libraries(test_main PUBLIC Catch2::Catch2)

add_executable(sparsewalk_tests ${sources})
target_link_libraries(sparsewalk_tests PRIVATE sparsewalk::sparsewalk test_main Boost::headers ZLIB::ZLIB)
add_dependencies(sparsewalk_tests sparsewalk_cli)
sparsewalk_enable_warnings(sparsewalk_tests)
# The library keeps its optimisation; the tests' own code only needs to build quickly.
set(SPARSEWALK_TEST_FLAGS -O1 CACHE STRING "Compiler flags for the tests' own code")
target_compile_options(sparsewalk_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${SPARSEWALK_TEST_FLAGS}>)
if(SPARSEWALK_HAS_CUDA)
  target_link_libraries(sparsewalk_tests PRIVATE CUDA::cudart_static CUDA::cusparse)
  sparsewalk_enable_cuda(sparsewalk_tests)
endif()
# GCC raises this, wrongly, inside Boost's own edge iterators.
target_compile_options(sparsewalk_tests PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>)
# From version 22, clang raises this for the __COUNTER__ in each of Catch2's macros.
target_compile_options(sparsewalk_tests PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-unknown-warning-option;-Wno-c2y-extensions>")
sparsewalk_unite_folders(sparsewalk_tests support/reference_kernel.cpp)
# Sanitized, it takes five minutes to run.
set_source_files_properties(support/reference_kernel.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")

# Catch2 2 cannot skip a test, so each group is a CTest test that skips by its exit code.
function(add_test_group name tags)
  set(fail_if_empty $<$<VERSION_LESS:${Catch2_VERSION},3>:--warn=NoTests>)
  add_test(NAME ${name} COMMAND sparsewalk_tests ${tags} ${fail_if_empty}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_test_group(io "[io]~[data]")
foreach(group core graph primitives algorithm features kernel model interop cli stress)
  add_test_group(${group}.cpu "[${group}]~[data]~[gpu]~[rdkit]")
  add_test_group(${group}.gpu "[${group}]~[data]~[huge][gpu]")
endforeach()
add_test_group(kernel.huge_output.gpu "[huge][gpu]")
add_test_group(molecules "[rdkit]~[data]")
add_test_group(data.molecules "[rdkit][data]")
add_test_group(data.cpu "[data]~[gpu]~[rdkit]")
add_test_group(data.gpu "[data][gpu]")

foreach(program print_fingerprints write_predictions)
  add_executable(${program} peers/${program}.cpp)
  target_link_libraries(${program} PRIVATE sparsewalk::sparsewalk)
  sparsewalk_enable_warnings(${program})
endforeach()
add_test(NAME data.scikit_learn.cpu COMMAND ${PROJECT_SOURCE_DIR}/scripts/compare ${PROJECT_BINARY_DIR} cpu)
add_test(NAME data.scikit_learn.gpu COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples/with-gpu $<TARGET_FILE:sparsewalk_cli>
                                            ${PROJECT_SOURCE_DIR}/scripts/compare ${PROJECT_BINARY_DIR} cuda)
set_tests_properties(data.scikit_learn.cpu data.scikit_learn.gpu PROPERTIES SKIP_RETURN_CODE 77)

set(expect ${CMAKE_CURRENT_SOURCE_DIR}/examples/expect)
function(add_gpu_program_test name pattern program)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/examples/with-gpu $<TARGET_FILE:sparsewalk_cli> ${expect}
                                "${pattern}" ${program} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

set(searched_square "PU: 1000 x 1000 is 1998 deep, 0 wrong")
set(searched_path "PU: 1000000 x 1 is 999999 deep, 0 wrong")
set(searched_on_cpu "^C${searched_square}\n(G.*)?C${searched_path}")
set(searched_on_both "^C${searched_square}\nG${searched_square}\nC${searched_path}\nG${searched_path}$")

add_subdirectory(examples)
if(SPARSEWALK_HAS_CUDA)
  add_subdirectory(mock_gpus)
endif()

# Tests with the label `release` repeat a build, so `make test` leaves them to `make check-release`.
foreach(route installed fetched)
  add_test(NAME package.${route}
           COMMAND ${CMAKE_COMMAND} -D route=${route} -D source=${PROJECT_SOURCE_DIR} -D build=${PROJECT_BINARY_DIR}
                   -D compiler=${CMAKE_CXX_COMPILER} -D nvcc=${CMAKE_CUDA_COMPILER}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/package/use_package.cmake)
  set_tests_properties(package.${route} PROPERTIES LABELS release)
endforeach()
if(SPARSEWALK_HAS_CUDA)
  set(user ${PROJECT_BINARY_DIR}/package/installed/build)
  add_gpu_program_test(package.installed.gpu "^18 3$" ${user}/ring_on_gpu)
  add_gpu_program_test(package.installed.nvcc.gpu "^2 routes of length 3$" ${user}/count_routes)
  add_test(NAME package.installed.search COMMAND ${expect} "${searched_on_cpu}" ${user}/custom_search)
  add_gpu_program_test(package.installed.search.gpu "${searched_on_both}" ${user}/custom_search)
  set_tests_properties(package.installed PROPERTIES FIXTURES_SETUP installed)
  set_tests_properties(package.installed.gpu package.installed.nvcc.gpu package.installed.search
                       package.installed.search.gpu PROPERTIES FIXTURES_REQUIRED installed LABELS release)
endif()

# CTest shows nothing of a test that passes, so it ends by naming what pytest skipped within one.
set(skips ${PROJECT_BINARY_DIR}/skipped.txt)
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake "set(CTEST_CUSTOM_PRE_TEST \"truncate -s 0 '${skips}'\")\n"
                                                   "set(CTEST_CUSTOM_POST_TEST \"sort '${skips}'\")\n")

function(add_python_test name markers)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -ra -m ${markers} ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/site CXX=${CMAKE_CXX_COMPILER} CUDACXX=${CMAKE_CUDA_COMPILER}
                  SPARSEWALK_SKIPS=${skips})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endfunction()

if(SPARSEWALK_PYTHON)
  find_package(Python REQUIRED)
  add_python_test(python.cpu "not gpu and not data and not packaging")
  add_python_test(python.data.cpu "not gpu and data")
  add_python_test(python.gpu gpu -k "not cupy and not torch and not released")
  add_python_test(python.cupy.gpu gpu -k "cupy and not released")
  add_python_test(python.torch.gpu gpu -k "torch and not cupy and not released")
  add_python_test(python.memory.gpu gpu -k released)
  set_tests_properties(python.memory.gpu PROPERTIES RUN_SERIAL ON) # It watches the whole GPU's free memory.
  add_python_test(package.wheel packaging)
  set_tests_properties(python.cpu PROPERTIES COST 1000) # The longest starts first.
  set_tests_properties(package.wheel PROPERTIES LABELS release)
endif()
