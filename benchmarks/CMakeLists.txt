add_executable(time_gram time_gram.cpp)
target_link_libraries(time_gram PRIVATE sparsewalk::sparsewalk)
target_include_directories(time_gram PRIVATE ${PROJECT_SOURCE_DIR}/tests)
sparsewalk_enable_warnings(time_gram)
