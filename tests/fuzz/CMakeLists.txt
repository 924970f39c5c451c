# It needs clang and a CPU-only build; scripts/fuzz sets one up.

# Only what the parsers need is instrumented, which halves the build.
get_target_property(sources sparsewalk SOURCES)
list(FILTER sources INCLUDE REGEX "^(chem|formats|io|primitives|runtime)/|/batch/|/microkernel/(builders|hyperparameters|parser|printer|syntax)")
list(FILTER sources EXCLUDE REGEX "build_info|gallery|/rdkit")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/lib/)

find_package(EXPAT REQUIRED)
find_package(LibCSV REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)

add_executable(fuzzer ${sources} fuzz_main.cpp)
target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib ..)
target_compile_features(fuzzer PRIVATE cxx_std_20)
target_compile_definitions(fuzzer PRIVATE SPARSEWALK_WITHOUT_CUDA)
target_compile_options(fuzzer PRIVATE -O1 -g1 -Wno-deprecated-declarations -fsanitize=fuzzer,address,undefined
                                      -fno-sanitize-recover=all)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzzer PRIVATE EXPAT::EXPAT OpenMP::OpenMP_CXX ZLIB::ZLIB LibCSV::csv)

# Each folder of seeds has a target.
file(GLOB targets RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(target ${targets})
  add_custom_command(TARGET fuzzer POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink fuzzer
                                                      $<TARGET_FILE_DIR:fuzzer>/fuzz_${target})
endforeach()
