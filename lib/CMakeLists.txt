find_package(EXPAT REQUIRED)
find_package(LibCSV REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)

add_library(
  sparsewalk
  algorithm/mis/host/independent_set.cpp
  algorithm/mis/host/random_priorities.cpp
  algorithm/reverse/host/reverse.cpp
  algorithm/mis/host/serial.cpp
  chem/atom_graph.cpp
  chem/bond_graphs.cpp
  chem/conversion.cpp
  chem/edge_weight.cpp
  chem/elements.cpp
  chem/records.cpp
  runtime/build_info.cpp
  runtime/gpu_choice.cpp
  primitives/host/scan.cpp
  runtime/host_executor.cpp
  runtime/text.cpp
  features/statistics/host/accumulate.cpp
  features/host/models.cpp
  features/host/products.cpp
  features/host/reductions.cpp
  marginalized/batch/batch_arrays.cpp
  marginalized/batch/batch_storage.cpp
  marginalized/batch/batch_validation.cpp
  marginalized/batch/equivalent_vertices.cpp
  marginalized/batch/feature_classes.cpp
  marginalized/batch/feature_table.cpp
  marginalized/batch/graph_batch.cpp
  formats/host/formats.cpp
  formats/host/gallery.cpp
  primitives/host/group_by_key.cpp
  marginalized/batch/merged_graphs.cpp
  marginalized/batch/neighbourhoods.cpp
  marginalized/batch/real_summary.cpp
  marginalized/batch/star_layout.cpp
  marginalized/batch/walk_layout.cpp
  io/table/csv_splitter.cpp
  io/dense_writers.cpp
  io/dimacs.cpp
  io/edge_list/edge_layout.cpp
  io/edge_list/edge_list.cpp
  io/feature_files.cpp
  io/formats.cpp
  io/graphml/attributes.cpp
  io/graphml/conversions.cpp
  io/graphml/document.cpp
  io/output/hidden_file.cpp
  io/labelled_table.cpp
  io/matrix_market.cpp
  io/matrix_writers.cpp
  io/metis.cpp
  io/molecule_files.cpp
  io/output/output_file.cpp
  io/pair_list.cpp
  io/svmlight.cpp
  io/table/table_cells.cpp
  io/table/table_reader.cpp
  io/table/table_writer.cpp
  io/text/text_content.cpp
  io/text/text_reader.cpp
  io/tu.cpp
  io/xyz/xyz.cpp
  io/xyz/xyz_comment.cpp
  marginalized/schedule/launch_plan.cpp # Plain C++, so that it is tested without the toolkit too.
  marginalized/solver/host/host_backend.cpp
  marginalized/loops.cpp
  marginalized/solver/host/pair_stages.cpp
  marginalized/solver/host/vector_solver.cpp
  marginalized/passes.cpp
  marginalized/call.cpp
  marginalized/microkernel/bound_microkernel.cpp
  marginalized/microkernel/builders.cpp
  marginalized/microkernel/compiler.cpp
  marginalized/microkernel/hyperparameters.cpp
  marginalized/microkernel/parser.cpp
  marginalized/microkernel/printer.cpp
  marginalized/microkernel/syntax.cpp
  marginalized/microkernel/type_check.cpp
  marginalized/schedule/job.cpp
  marginalized/prepared_kernel.cpp
  marginalized/microkernel/presets.cpp
  marginalized/marginalized.cpp
  marginalized/schedule/schedule.cpp
  marginalized/self_similarities.cpp
  marginalized/solver/stages.cpp
  marginalized/start_weights.cpp
  marginalized/schedule/tiles.cpp)
add_library(sparsewalk::sparsewalk ALIAS sparsewalk)

target_include_directories(
  sparsewalk
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(sparsewalk PUBLIC cxx_std_20)
target_link_libraries(sparsewalk PRIVATE EXPAT::EXPAT $<BUILD_INTERFACE:OpenMP::OpenMP_CXX> ZLIB::ZLIB LibCSV::csv)
set_target_properties(sparsewalk PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
                                            SOVERSION ${PROJECT_VERSION_MAJOR})
sparsewalk_enable_warnings(sparsewalk)
# A project that names no build type would otherwise get a library that is many times slower.
target_compile_options(sparsewalk PRIVATE $<$<CONFIG:>:-O3>)

if(SPARSEWALK_HAS_RDKIT)
  target_sources(sparsewalk PRIVATE chem/rdkit.cpp)
  target_link_libraries(sparsewalk PRIVATE RDKitLibraries::all $<BUILD_INTERFACE:Boost::headers>)
else()
  target_sources(sparsewalk PRIVATE chem/without_rdkit.cpp)
endif()

set(cuda_version "")
if(SPARSEWALK_HAS_CUDA)
  set(cuda_version ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
  target_sources(
    sparsewalk
    PRIVATE algorithm/spmv/cuda/cusparse_spmv.cpp
            algorithm/mis/cuda/independent_set.cu
            algorithm/reverse/cuda/reverse.cu
            algorithm/spmv/cuda/spmv.cu
            runtime/cuda/code_probe.cu
            runtime/cuda/contexts.cpp
            runtime/cuda/cuda_executor.cpp
            runtime/cuda/device_pool.cpp
            primitives/cuda/scan.cu
            runtime/cuda/shared_library.cpp
            runtime/cuda/unread_errors.cpp
            features/statistics/cuda/accumulate.cu
            features/cuda/models.cu
            features/cuda/products.cpp
            features/cuda/reductions.cu
            formats/cuda/formats.cu
            formats/cuda/gallery.cu
            primitives/cuda/group_by_key.cu
            marginalized/solver/cuda/cuda_backend.cpp
            marginalized/cuda/loops.cu
            marginalized/solver/cuda/pair_tables.cu
            marginalized/solver/cuda/solvers/double_inflow.cu
            marginalized/solver/cuda/solvers/double_value.cu
            marginalized/solver/cuda/solvers/float_inflow.cu
            marginalized/solver/cuda/solvers/float_value.cu
            marginalized/solver/cuda/stage_kernels.cu)
  target_link_libraries(sparsewalk PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  set_source_files_properties(runtime/cuda/shared_library.cpp
                              PROPERTIES COMPILE_DEFINITIONS "SPARSEWALK_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\"")
  target_compile_options(sparsewalk PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
  sparsewalk_enable_cuda(sparsewalk)
  # nvcc 12.2 fails on the constrained destructor of libstdc++'s `variant`, which this turns off.
  set(is_12_2 $<AND:$<COMPILE_LANGUAGE:CUDA>,$<VERSION_GREATER:$<CUDA_COMPILER_VERSION>,12.2>,$<VERSION_LESS:$<CUDA_COMPILER_VERSION>,12.4>>)
  target_compile_options(sparsewalk PUBLIC $<${is_12_2}:-Xcompiler=-U__cpp_concepts$<COMMA>-D__cpp_concepts=201907L>)
  sparsewalk_find_cuda_headers(cuda_headers)
  target_include_directories(sparsewalk SYSTEM INTERFACE "$<BUILD_INTERFACE:${cuda_headers}>")
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # It does not pass cxx_std_20 on to a user's nvcc.
    target_compile_options(sparsewalk INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  endif()
else()
  target_sources(sparsewalk PRIVATE algorithm/spmv/without_cuda.cpp runtime/without_cuda.cpp marginalized/without_cuda.cpp)
  target_compile_definitions(sparsewalk PRIVATE SPARSEWALK_WITHOUT_CUDA)
endif()

set_source_files_properties(
  runtime/build_info.cpp PROPERTIES COMPILE_DEFINITIONS
                                 "SPARSEWALK_VERSION=\"${PROJECT_VERSION}\";SPARSEWALK_CUDA_VERSION=\"${cuda_version}\"")
# What the solver inlines must not depend on its neighbours, and only callers of RDKit should link it.
sparsewalk_unite_folders(sparsewalk marginalized/solver/host/vector_solver.cpp chem/rdkit.cpp)
