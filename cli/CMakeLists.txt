find_package(CLI11 2 REQUIRED)

add_executable(sparsewalk_cli backend.cpp analysis_commands.cpp feature_commands.cpp gram.cpp graph_commands.cpp info.cpp main.cpp
                              model_commands.cpp model_table.cpp nearest_command.cpp prediction_file.cpp row_labels.cpp terminal.cpp)
target_include_directories(sparsewalk_cli PRIVATE .)
set_target_properties(sparsewalk_cli PROPERTIES OUTPUT_NAME sparsewalk)
target_link_libraries(sparsewalk_cli PRIVATE sparsewalk::sparsewalk CLI11::CLI11)
sparsewalk_enable_warnings(sparsewalk_cli)
sparsewalk_unite_folders(sparsewalk_cli)
