#pragma once

#include <cstddef>

#include "sparsewalk/core/executor.hpp"

namespace sparsewalk::detail {

/// Replaces each of `count` integers of 32 or 64 bits by the sum of those before it.
template <class Integer>
void exclusive_scan(const host_executor& exec, Integer* values, std::size_t count);
template <class Integer>
void exclusive_scan(const cuda_executor& exec, Integer* values, std::size_t count);

}  // namespace sparsewalk::detail
