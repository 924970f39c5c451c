# The code that picks and switches GPUs, on a stand-in for the driver and the runtime. It has the
# driver's name, so that the library's own loading finds it.
add_library(mock_cuda SHARED mock_cuda.cpp)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_compile_features(mock_cuda PUBLIC cxx_std_20)
target_include_directories(mock_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
sparsewalk_enable_warnings(mock_cuda)

set(sources cuda/contexts.cpp cuda/cuda_executor.cpp cuda/device_pool.cpp cuda/shared_library.cpp gpu_choice.cpp
            text.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/lib/runtime/)
add_executable(mock_gpu_tests ${sources} ${PROJECT_SOURCE_DIR}/lib/chem/without_rdkit.cpp several_gpus_test.cpp)
set_target_properties(mock_gpu_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(mock_gpu_tests PRIVATE -O0)
target_compile_definitions(mock_gpu_tests PRIVATE SPARSEWALK_TOOLKIT_LIBRARIES="")
target_link_libraries(mock_gpu_tests PRIVATE test_main mock_cuda ${CMAKE_DL_LIBS})
# The real driver may be on the library path, which comes before a RUNPATH and after an RPATH.
target_link_options(mock_gpu_tests PRIVATE LINKER:--disable-new-dtags)
add_test(NAME core.mock_gpus COMMAND mock_gpu_tests)
