# It needs clang and a CPU-only build; scripts/fuzz sets one up.

target_compile_options(sparsewalk PUBLIC -O1 -g1 -Wno-deprecated-declarations -fsanitize=fuzzer-no-link,address,undefined
                                         -fno-sanitize-recover=all)

find_package(ZLIB REQUIRED)
add_executable(fuzzer fuzz_main.cpp)
target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/lib ..)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzzer PRIVATE sparsewalk::sparsewalk ZLIB::ZLIB)

# Each folder of seeds has a target.
file(GLOB targets RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(target ${targets})
  add_custom_command(TARGET fuzzer POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink fuzzer
                                                      $<TARGET_FILE_DIR:fuzzer>/fuzz_${target})
endforeach()
