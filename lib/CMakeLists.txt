find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(EXPAT REQUIRED)
find_package(LibCSV REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp *.cu)
if(SPARSEWALK_HAS_CUDA)
  list(REMOVE_ITEM sources runtime/without_cuda.cpp)
else()
  list(FILTER sources EXCLUDE REGEX /cuda/)
endif()
if(SPARSEWALK_HAS_RDKIT)
  list(REMOVE_ITEM sources chem/without_rdkit.cpp)
else()
  list(REMOVE_ITEM sources chem/rdkit.cpp)
endif()
if(SPARSEWALK_MODELS STREQUAL "AUTO")
  find_package(cereal 1.3 QUIET)
  find_package(LibLBFGS QUIET)
elseif(SPARSEWALK_MODELS)
  find_package(cereal 1.3 REQUIRED)
  find_package(LibLBFGS REQUIRED)
endif()
if(SPARSEWALK_MODELS AND cereal_FOUND AND LibLBFGS_FOUND)
  list(REMOVE_ITEM sources model/without_models.cpp)
  set(model_libraries LibLBFGS::all $<BUILD_INTERFACE:cereal::cereal>)
else()
  message(STATUS "sparsewalk: building without models, which need libLBFGS and cereal")
  list(REMOVE_ITEM sources model/archive.cpp model/minimize.cpp)
  set(model_libraries "")
endif()

add_library(sparsewalk ${sources})
add_library(sparsewalk::sparsewalk ALIAS sparsewalk)

target_include_directories(
  sparsewalk
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(sparsewalk PUBLIC cxx_std_20)
target_link_libraries(sparsewalk PRIVATE EXPAT::EXPAT ZLIB::ZLIB LibCSV::csv ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:Eigen3::Eigen>
                                         $<BUILD_INTERFACE:OpenMP::OpenMP_CXX> ${model_libraries})
set_target_properties(sparsewalk PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
                                            SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
sparsewalk_enable_warnings(sparsewalk)
# A project that names no build type would otherwise get a library that is many times slower.
target_compile_options(sparsewalk PRIVATE $<$<CONFIG:>:-O3>)

if(SPARSEWALK_HAS_RDKIT)
  target_link_libraries(sparsewalk PRIVATE RDKitLibraries::all $<BUILD_INTERFACE:Boost::headers>)
endif()

set(cuda_version "")
if(SPARSEWALK_HAS_CUDA)
  set(cuda_version ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
  sparsewalk_compile_for_gpu(sparsewalk)
  # The solvers take longest to compile, so each kind has a file of its own.
  foreach(kind IN ITEMS "solvers<float, false>" "solvers<float, true>" "solvers<double, false>" "solvers<double, true>"
                        "directed_solvers<float>" "directed_solvers<double>")
    sparsewalk_add_generated(sparsewalk "${kind}" "#include \"marginalized/solver/cuda/solver_kernel.cuh\"
namespace sparsewalk::detail { template std::vector<compiled_solver> compile_${kind}(edge_form); }\n")
  endforeach()
  target_link_libraries(sparsewalk PRIVATE CUDA::cudart_static)
  set_source_files_properties(runtime/cuda/shared_library.cpp
                              PROPERTIES COMPILE_DEFINITIONS "SPARSEWALK_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\"")
  target_compile_options(sparsewalk PUBLIC $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda>)
  target_compile_definitions(sparsewalk PRIVATE SPARSEWALK_DEVICE_LAMBDAS)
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
  target_compile_definitions(sparsewalk PRIVATE SPARSEWALK_WITHOUT_CUDA)
endif()

set_source_files_properties(
  runtime/build_info.cpp PROPERTIES COMPILE_DEFINITIONS
                                 "SPARSEWALK_VERSION=\"${PROJECT_VERSION}\";SPARSEWALK_CUDA_VERSION=\"${cuda_version}\"")
# What the solver inlines must not depend on its neighbours, and only callers of RDKit should link it.
sparsewalk_unite_folders(sparsewalk marginalized/solver/host/vector_solver.cpp marginalized/solver/host/directed_rows.cpp chem/rdkit.cpp)
