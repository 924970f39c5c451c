find_package(EXPAT REQUIRED)
find_package(LibCSV REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)

add_library(
  sparsewalk
  algorithm/host/independent_set.cpp
  algorithm/host/random_priorities.cpp
  algorithm/host/reverse.cpp
  algorithm/host/serial.cpp
  chem/atom_graph.cpp
  chem/bond_graphs.cpp
  chem/conversion.cpp
  chem/edge_weight.cpp
  chem/elements.cpp
  chem/records.cpp
  core/build_info.cpp
  core/gpu_choice.cpp
  core/host/scan.cpp
  core/host_executor.cpp
  core/message.cpp
  core/wording.cpp
  features/host/accumulate.cpp
  features/host/models.cpp
  features/host/products.cpp
  features/host/reductions.cpp
  graph/batch_arrays.cpp
  graph/batch_storage.cpp
  graph/batch_validation.cpp
  graph/equivalent_vertices.cpp
  graph/feature_classes.cpp
  graph/feature_table.cpp
  graph/graph_batch.cpp
  graph/host/formats.cpp
  graph/host/gallery.cpp
  graph/host/group_by_key.cpp
  graph/merged_graphs.cpp
  graph/neighbourhoods.cpp
  graph/real_survey.cpp
  graph/star_layout.cpp
  graph/walk_layout.cpp
  io/csv_splitter.cpp
  io/dense_writers.cpp
  io/dimacs.cpp
  io/edge_layout.cpp
  io/edge_list.cpp
  io/feature_files.cpp
  io/formats.cpp
  io/graphml/attributes.cpp
  io/graphml/conversions.cpp
  io/graphml/document.cpp
  io/hidden_file.cpp
  io/labelled_table.cpp
  io/matrix_market.cpp
  io/matrix_writers.cpp
  io/metis.cpp
  io/molecule_files.cpp
  io/output_file.cpp
  io/pair_list.cpp
  io/svmlight.cpp
  io/table_cells.cpp
  io/table_reader.cpp
  io/table_writer.cpp
  io/text_content.cpp
  io/text_reader.cpp
  io/tu.cpp
  io/xyz.cpp
  io/xyz_comment.cpp
  kernel/cuda/launch_plan.cpp # Plain C++, so that it is tested without the toolkit too.
  kernel/host/host_backend.cpp
  kernel/host/loops.cpp
  kernel/host/pair_stages.cpp
  kernel/host/vector_solver.cpp
  kernel/job_solver.cpp
  kernel/kernel_call.cpp
  kernel/microkernel/bound_microkernel.cpp
  kernel/microkernel/builders.cpp
  kernel/microkernel/compiler.cpp
  kernel/microkernel/hyperparameters.cpp
  kernel/microkernel/parser.cpp
  kernel/microkernel/printer.cpp
  kernel/microkernel/syntax.cpp
  kernel/microkernel/type_check.cpp
  kernel/pair_job.cpp
  kernel/prepared_kernel.cpp
  kernel/presets.cpp
  kernel/request.cpp
  kernel/schedule.cpp
  kernel/self_similarities.cpp
  kernel/solve_plan.cpp
  kernel/start_weights.cpp
  kernel/tiles.cpp)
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
    PRIVATE algorithm/cuda/cusparse_spmv.cpp
            algorithm/cuda/independent_set.cu
            algorithm/cuda/reverse.cu
            algorithm/cuda/spmv.cu
            core/cuda/code_probe.cu
            core/cuda/contexts.cpp
            core/cuda/cuda_executor.cpp
            core/cuda/device_pool.cpp
            core/cuda/scan.cu
            core/cuda/shared_library.cpp
            core/cuda/unread_errors.cpp
            features/cuda/accumulate.cu
            features/cuda/models.cu
            features/cuda/products.cpp
            features/cuda/reductions.cu
            graph/cuda/formats.cu
            graph/cuda/gallery.cu
            graph/cuda/group_by_key.cu
            kernel/cuda/cuda_backend.cpp
            kernel/cuda/loops.cu
            kernel/cuda/pair_tables.cu
            kernel/cuda/solvers/double_inflow.cu
            kernel/cuda/solvers/double_value.cu
            kernel/cuda/solvers/float_inflow.cu
            kernel/cuda/solvers/float_value.cu
            kernel/cuda/stage_kernels.cu)
  target_link_libraries(sparsewalk PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  set_source_files_properties(core/cuda/shared_library.cpp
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
  target_sources(sparsewalk PRIVATE algorithm/without_cuda.cpp core/without_cuda.cpp kernel/without_cuda.cpp)
  target_compile_definitions(sparsewalk PRIVATE SPARSEWALK_WITHOUT_CUDA)
endif()

set_source_files_properties(
  core/build_info.cpp PROPERTIES COMPILE_DEFINITIONS
                                 "SPARSEWALK_VERSION=\"${PROJECT_VERSION}\";SPARSEWALK_CUDA_VERSION=\"${cuda_version}\"")
# What the solver inlines must not depend on its neighbours, and only callers of RDKit should link it.
sparsewalk_unite_folders(sparsewalk kernel/host/vector_solver.cpp chem/rdkit.cpp)
