#pragma once

// A thread follows one column down a stretch of the rows, in the order of their classes. It sums in
// registers, and adds to the result only when the class changes.

#include <bit>

#include "features/statistics/accumulation.hpp"
#include "sparsewalk/detail/cuda/launch.cuh"

namespace sparsewalk::detail::dense_rows {

inline constexpr unsigned threads = 256;
/// Loads in flight for each thread.
inline constexpr unsigned depth = 8;
inline constexpr std::size_t most_rows_per_thread = 256;

struct tiling {
  /// A block has this many columns side by side, and its other threads take rows in turn.
  unsigned columns;
  unsigned rows_per_thread;
  unsigned row_blocks;
};

template <bool only_sums, class Real>
__global__ void __launch_bounds__(threads)
    add_columns(const accumulation<Real> job, const tiling tile) {
  const unsigned turns = threads / tile.columns;
  const std::size_t column =
      std::size_t{blockIdx.x / tile.row_blocks} * tile.columns + threadIdx.x % tile.columns;
  const unsigned first = blockIdx.x % tile.row_blocks * turns * tile.rows_per_thread;
  const unsigned end =
      min<std::size_t>(job.kept_rows, std::size_t{first} + turns * tile.rows_per_thread);
  if (column >= job.x.columns) return;
  const Real* values = job.x.values + column * job.x.column_stride;

  double totals[num_channels]{};
  std::size_t cell = column;
  double pivot = 0;
  unsigned class_end = 0;
  bool has_fault = false;
  const auto flush = [&] {
#pragma unroll
    for (int which = 0; which < (only_sums ? 1 : num_channels); ++which) {
      if (totals[which] != 0) atomicAdd(job.cells[which] + cell, totals[which]);
      totals[which] = 0;
    }
  };
  for (unsigned base = first + threadIdx.x / tile.columns; base < end; base += depth * turns) {
    std::int32_t rows[depth];
    Real found[depth];
#pragma unroll
    for (unsigned step = 0; step < depth; ++step)
      rows[step] = job.order[min(base + step * turns, end - 1)];
#pragma unroll
    for (unsigned step = 0; step < depth; ++step)
      found[step] = values[rows[step] * job.x.row_stride];
#pragma unroll
    for (unsigned step = 0; step < depth; ++step) {
      const unsigned at = base + step * turns;
      if (at >= end) break;
      if (at >= class_end) {
        flush();
        const std::int32_t code = job.codes[rows[step]];
        class_end = job.starts[code + 1];
        cell = code * job.x.columns + column;
        pivot = job.template pivot_of<only_sums>(cell);
      }
      has_fault |= job.check(column, found[step]);
      job.template for_each_term<only_sums>(
          found[step], job.weight_of(rows[step]), pivot,
          [&](channel which, double term) { totals[which] += term; });
    }
  }
  flush();
  if (has_fault) *job.has_fault = 1;
}

template <bool only_sums, class Real>
void run(const cuda_executor& exec, const accumulation<Real>& job) {
  // A column-major matrix goes a column at a time, which the cache holds while its classes are
  // read.
  const auto columns = static_cast<unsigned>(
      job.x.column_stride > 1 ? 1 : min<std::size_t>(std::bit_ceil(job.x.columns), threads));
  const std::size_t wanted_threads = std::size_t{4096} * exec.properties().multiprocessors;
  const std::size_t rows_per_thread =
      min(divide_up(job.x.entries, wanted_threads * depth) * depth, most_rows_per_thread);
  const std::size_t row_blocks = divide_up(job.kept_rows, rows_per_thread * (threads / columns));
  launch_kernel(
      exec, add_columns<only_sums, Real>, {row_blocks * divide_up(job.x.columns, columns), threads},
      job,
      tiling{columns, static_cast<unsigned>(rows_per_thread), static_cast<unsigned>(row_blocks)});
}

}  // namespace sparsewalk::detail::dense_rows
