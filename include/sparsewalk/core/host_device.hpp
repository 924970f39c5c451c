#pragma once

#include "sparsewalk/detail/standard.hpp"

// Marks code that both backends compile. It is always inlined, so that on the CPU it takes the
// instruction set of its caller.
#ifdef __CUDACC__
#define SPARSEWALK_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define SPARSEWALK_HOST_DEVICE __attribute__((always_inline)) inline
#endif
