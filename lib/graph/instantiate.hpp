#pragma once

#include <cstdint>

/// The index and offset types that are compiled, as `erased_integer` maps to them.
#define SPARSEWALK_FOR_EACH_WIDTH(apply, ...)                                                   \
  apply(std::int32_t, std::int32_t, __VA_ARGS__) apply(std::int32_t, std::int64_t, __VA_ARGS__) \
      apply(std::int64_t, std::int64_t, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of types
#define SPARSEWALK_INSTANTIATE_ONE(Index, Offset, functions, Last) \
  template struct functions<Index, Offset, Last>;
// NOLINTEND(bugprone-macro-parentheses)

/// Compiles a struct of functions for the backend that this file's compiler serves.
#if defined(__CUDACC__)
#define SPARSEWALK_INSTANTIATE(functions) \
  SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, functions, device_space)
#elif defined(SPARSEWALK_WITHOUT_CUDA)
#define SPARSEWALK_INSTANTIATE(functions)                                      \
  SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, functions, host_space) \
  SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, functions, device_space)
#else
#define SPARSEWALK_INSTANTIATE(functions) \
  SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, functions, host_space)
#endif
