#pragma once

#include <cstddef>
#include <functional>

#include "sparsewalk/core/array.hpp"

namespace sparsewalk::detail {

/// Takes the position of a piece's first number, and the piece, which lasts for the call.
using piece_taker = std::function<void(std::size_t, span<const double>)>;

/// Brings numbers that no queued work still writes to the host. Several threads call `take` at
/// once.
void download(const cuda_executor& gpu, const host_executor& cpu,
              span<const double, device_space> from, const piece_taker& take);

}  // namespace sparsewalk::detail
