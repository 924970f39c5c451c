#pragma once

#include <thrust/system/cuda/execution_policy.h>

#include "sparsewalk/core/executor.hpp"

namespace sparsewalk::detail {

/// Lends Thrust its scratch memory from an executor's pool. `Executor` is a `cuda_executor` or a
/// reference to one, which is what Thrust's functions for both backends can copy without a warning.
template <class Executor>
struct thrust_scratch {
  using value_type = char;

  [[nodiscard]] char* allocate(std::size_t bytes) const {
    return static_cast<char*>(exec.allocate(bytes));
  }
  void deallocate(char* memory, std::size_t bytes) const noexcept {
    exec.deallocate(memory, bytes);
  }

  Executor exec;
};

}  // namespace sparsewalk::detail
