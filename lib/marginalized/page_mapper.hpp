#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <thread>

#include "sparsewalk/core/executor.hpp"

namespace sparsewalk::detail {

/// Has the system map the pages of an output on another thread, while a GPU computes its values.
/// First touches would otherwise take longer than the copy. The content is not changed.
inline std::jthread map_pages_ahead(const host_executor& exec, void* memory, std::size_t bytes) {
  static constexpr std::size_t step = std::size_t{1} << 23;
  // An output in a file may be larger than the memory.
  if (bytes < step || static_cast<double>(bytes) > memory_bytes(exec) / 4) return {};
  std::align(getpagesize(), 1, memory, bytes);
  return std::jthread(
      [first = static_cast<std::byte*>(memory), bytes](const std::stop_token& stop) {
        for (std::size_t at = 0; at < bytes && !stop.stop_requested(); at += step) {
          // Linux before 5.14 refuses, which loses only time.
          madvise(first + at, std::min(step, bytes - at), MADV_POPULATE_WRITE);
        }
      });
}

}  // namespace sparsewalk::detail
