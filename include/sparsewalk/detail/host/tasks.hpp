#pragma once

#include <cstddef>
#include <functional>

#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {

// These three are compiled, so that a user's program needs no OpenMP flags. They rethrow what a
// thread throws.

/// Runs `task(0)` to `task(count - 1)` on the executor's threads.
void run_tasks(const host_executor& exec, std::size_t count,
               const std::function<void(std::size_t)>& task);
/// Runs `body(rank, size)` on up to so many threads at once, which may meet at `thread_barrier`.
void run_threads(int threads, const std::function<void(int, int)>& body);
void thread_barrier();

/// Chunks do not depend on the thread count, which would then change the rounding of sums.
inline constexpr std::size_t chunk_size = 1 << 15;

template <class Body>
void for_each_chunk(const host_executor& exec, std::size_t count, Body body) {
  run_tasks(exec, divide_up(count, chunk_size), [&](std::size_t chunk) {
    body(chunk * chunk_size, min(count, (chunk + 1) * chunk_size));
  });
}

/// Calls `body(row, edge)` for the edges from `first` up to `last`, in order.
template <class Offset, class Row, class Body>
void walk_edges(const Offset* offsets, Row num_rows, std::size_t first, std::size_t last,
                Body body) {
  if (first == last) return;
  Row row = row_of_edge(offsets, Row{0}, num_rows - 1, static_cast<Offset>(first));
  for (std::size_t edge = first; edge < last; ++row) {
    const std::size_t end = min<std::size_t>(offsets[row + 1], last);
    for (; edge < end; ++edge) body(row, edge);
  }
}

}  // namespace sparsewalk::detail
