# The folders in which plain C++ finds CUDA's headers and Thrust's, which from CUDA 13 on lie apart.
function(sparsewalk_find_cuda_headers result)
  find_path(SPARSEWALK_THRUST_HEADERS thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)
  set(folders ${CUDAToolkit_INCLUDE_DIRS} ${SPARSEWALK_THRUST_HEADERS})
  list(FILTER folders EXCLUDE REGEX NOTFOUND)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()
