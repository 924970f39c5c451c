#pragma once

// Marks for code that runs on both backends. Any C++ compiler accepts them.

#include "sparsewalk/detail/standard.hpp"

/// Goes before a function. It is always inlined, so that on the CPU it takes the instruction set of
/// its caller.
#ifdef __CUDACC__
#define SPARSEWALK_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define SPARSEWALK_HOST_DEVICE __attribute__((always_inline)) inline
#endif

/// Goes between a lambda's captures and its parameters: `[=] SPARSEWALK_LAMBDA(int vertex) {...}`.
#if !defined(__CUDACC__)
#define SPARSEWALK_LAMBDA
#elif defined(SPARSEWALK_DEVICE_LAMBDAS)
// nvcc copies a lambda that is `__host__` too through pointers that are private to each object
// file. That crashes if the linker merges a template that several files use, as the library's do.
#define SPARSEWALK_LAMBDA __device__
#else
#define SPARSEWALK_LAMBDA __host__ __device__
#endif

/// Goes before a loop, to unroll it on the GPU.
#ifdef __CUDA_ARCH__
#define SPARSEWALK_UNROLL _Pragma("unroll")
#else
#define SPARSEWALK_UNROLL
#endif

// Lets a function for both backends call one that exists only on the backend where it runs.
#ifdef __NVCC__
#define SPARSEWALK_UNCHECKED_CALLS _Pragma("nv_exec_check_disable")
#else
#define SPARSEWALK_UNCHECKED_CALLS
#endif
