#pragma once

// A source that both backends share is compiled twice: by the host compiler for `host_space`, and
// by nvcc for `device_space`. It ends by instantiating its function templates with these macros.

#include "sparsewalk/detail/erasure.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define SPARSEWALK_INSTANCE(linkage, function, ...) \
  linkage template decltype(function<__VA_ARGS__>) function<__VA_ARGS__>;

// `extern` keeps a compiler from making the other one's instances for a caller in the same file.
#if defined(__CUDACC__)
#define SPARSEWALK_EACH_SPACE(apply, ...) \
  apply(extern, host_space, __VA_ARGS__) apply(, device_space, __VA_ARGS__)
#elif defined(SPARSEWALK_WITHOUT_CUDA)
#define SPARSEWALK_EACH_SPACE(apply, ...) \
  apply(, host_space, __VA_ARGS__) apply(, device_space, __VA_ARGS__)
#else
#define SPARSEWALK_EACH_SPACE(apply, ...) \
  apply(, host_space, __VA_ARGS__) apply(extern, device_space, __VA_ARGS__)
#endif

#define SPARSEWALK_IN_SPACE(linkage, Space, function, ...) \
  SPARSEWALK_INSTANCE(linkage, function, __VA_ARGS__ __VA_OPT__(, ) Space)
#define SPARSEWALK_FOR_WIDTHS(linkage, Space, function, pattern, ...)                        \
  SPARSEWALK_INSTANCE(linkage, function,                                                     \
                      __VA_ARGS__ __VA_OPT__(, ) pattern<std::int32_t, std::int32_t, Space>) \
  SPARSEWALK_INSTANCE(linkage, function,                                                     \
                      __VA_ARGS__ __VA_OPT__(, ) pattern<std::int32_t, std::int64_t, Space>) \
  SPARSEWALK_INSTANCE(linkage, function,                                                     \
                      __VA_ARGS__ __VA_OPT__(, ) pattern<std::int64_t, std::int64_t, Space>)
// NOLINTEND(bugprone-macro-parentheses)

/// `(function, types...)` compiles `function<types..., Space>`.
#define SPARSEWALK_INSTANTIATE(...) SPARSEWALK_EACH_SPACE(SPARSEWALK_IN_SPACE, __VA_ARGS__)
/// `(function, csr_pattern, types...)` compiles `function<types..., Graph>` for all compiled
/// widths.
#define SPARSEWALK_INSTANTIATE_FOR_GRAPHS(...) \
  SPARSEWALK_EACH_SPACE(SPARSEWALK_FOR_WIDTHS, __VA_ARGS__)
