#pragma once

#include <cstdint>

/// The index and offset types that are compiled, as `erased_integer` maps to them.
#define SPARSEWALK_FOR_EACH_WIDTH(apply, ...)                                                   \
  apply(std::int32_t, std::int32_t, __VA_ARGS__) apply(std::int32_t, std::int64_t, __VA_ARGS__) \
      apply(std::int64_t, std::int64_t, __VA_ARGS__)

/// The memory spaces that this file's compiler serves.
#if defined(__CUDACC__)
#define SPARSEWALK_FOR_EACH_SPACE(apply, functions) apply(functions, device_space)
#elif defined(SPARSEWALK_WITHOUT_CUDA)
#define SPARSEWALK_FOR_EACH_SPACE(apply, functions) \
  apply(functions, host_space) apply(functions, device_space)
#else
#define SPARSEWALK_FOR_EACH_SPACE(apply, functions) apply(functions, host_space)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of types
#define SPARSEWALK_INSTANTIATE_ONE(Index, Offset, functions, Last) \
  template struct functions<Index, Offset, Last>;
#define SPARSEWALK_BY_WIDTH(functions, Space) \
  SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, functions, Space)
#define SPARSEWALK_BY_REAL(functions, Space) \
  template struct functions<float, Space>;   \
  template struct functions<double, Space>;
#define SPARSEWALK_BY_SPACE(functions, Space) template struct functions<Space>;
// NOLINTEND(bugprone-macro-parentheses)

/// Compiles a struct of graph functions.
#define SPARSEWALK_INSTANTIATE(functions) SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_WIDTH, functions)
