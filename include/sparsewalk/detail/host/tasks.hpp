#pragma once

#include <cstddef>
#include <functional>

#include "sparsewalk/core/executor.hpp"

namespace sparsewalk::detail {

/// Runs `task(0)` to `task(count - 1)` on the executor's threads, and rethrows what one throws. It
/// is compiled, so that a user's program needs no OpenMP flags.
void run_tasks(const host_executor& exec, std::size_t count,
               const std::function<void(std::size_t)>& task);

}  // namespace sparsewalk::detail
