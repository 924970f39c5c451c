#pragma once

// A block reads its tile's edges side by side and leaves their terms in shared memory. Then a
// thread reduces each short row, and a warp each long one. No step needs an identity or an atomic,
// so any operator works and results repeat exactly.

#include "sparsewalk/detail/cuda/launch.cuh"
#include "sparsewalk/detail/cuda/warp.cuh"
#include "sparsewalk/detail/spmv_job.hpp"

namespace sparsewalk::detail {

template <class Value>
struct spmv_tuning {
  static constexpr unsigned threads = sizeof(Value) <= 128 ? 256 : 32;
  static constexpr unsigned steps_per_thread = sizeof(Value) <= 8 ? 8 : sizeof(Value) <= 32 ? 4 : 1;
  static constexpr unsigned tile_steps = threads * steps_per_thread;
  /// A longer row is reduced by a warp.
  static constexpr unsigned short_row = 64;
  static_assert(sizeof(Value) <= 1024, "on the GPU, a result may have up to 1024 bytes");
};

template <class Job>
__global__ void find_spmv_corners(Job job, std::size_t tiles, tile_corner* corners) {
  const std::size_t tile = grid_thread();
  if (tile <= tiles)
    corners[tile] = job.corner(tile * spmv_tuning<typename Job::value_type>::tile_steps);
}

/// The edges that a tile has of a row, counted from its first.
struct tile_range {
  unsigned first = 0;
  unsigned count = 0;
};

template <class Job>
__device__ tile_range range_in_tile(const Job& job, tile_corner begin, tile_corner end,
                                    std::size_t row) {
  if (row > end.row) return {};
  const std::size_t first = max<std::size_t>(job.offsets[row], begin.edge);
  const std::size_t last = row < end.row ? job.offsets[row + 1] : end.edge;
  return {static_cast<unsigned>(first - begin.edge), static_cast<unsigned>(last - first)};
}

/// Reduces each lane's range. The result of an empty one means nothing.
template <class Value, class Reduce>
__device__ Value reduce_ranges(const Value* terms, tile_range range, Reduce reduce) {
  const bool is_long = range.count > spmv_tuning<Value>::short_row;
  Value total = terms[range.count > 0 ? range.first : 0];
  if (!is_long) {
#pragma unroll 4
    for (unsigned at = 1; at < range.count; ++at) total = reduce(total, terms[range.first + at]);
  }
  for (unsigned waiting = __ballot_sync(all_lanes, is_long); waiting != 0; waiting &= waiting - 1) {
    const unsigned owner = __ffs(waiting) - 1;
    const tile_range shared = shuffle(range, owner);
    const Value reduced = warp_reduce(terms + shared.first, shared.count, reduce);
    if (lane_id() == owner) total = reduced;
  }
  return total;
}

template <class Job, class Combine, class Reduce, class Value = Job::value_type>
__global__ void __launch_bounds__(spmv_tuning<Value>::threads)
    multiply_tiles(Job job, const tile_corner* corners, Value* carries, Combine combine,
                   Reduce reduce) {
  using tuning = spmv_tuning<Value>;
  Job::template check_results<decltype(combine(job.weight(0), *job.x)),
                              decltype(reduce(*job.y, *job.y))>();
  __shared__ alignas(Value) unsigned char storage[tuning::tile_steps * sizeof(Value)];
  auto* terms = reinterpret_cast<Value*>(storage);
  const tile_corner begin = corners[blockIdx.x];
  const tile_corner end = corners[blockIdx.x + 1];
  const auto edges = static_cast<unsigned>(end.edge - begin.edge);
  tile_range range = range_in_tile(job, begin, end, begin.row + threadIdx.x);

  if (edges > 0) {
    // Threads past the end read the last edge again, so that no branch keeps the loads apart.
#pragma unroll
    for (unsigned step = 0; step < tuning::steps_per_thread; ++step) {
      const unsigned at = step * tuning::threads + threadIdx.x;
      const std::size_t edge = begin.edge + min(at, edges - 1);
      terms[at] = combine(job.weight(edge), job.x[job.targets[edge]]);
    }
  }
  __syncthreads();

  for (std::size_t row = begin.row + threadIdx.x; row - lane_id() <= end.row;
       row += tuning::threads) {
    const tile_range next = range_in_tile(job, begin, end, row + tuning::threads);
    const Value total = reduce_ranges(terms, range, reduce);
    if (row < end.row) {
      job.y[row] = range.count > 0 ? Value(reduce(job.initial(row), total)) : job.initial(row);
    } else if (range.count > 0) {
      carries[blockIdx.x] = total;
    }
    range = next;
  }
}

/// A warp for each tile. That of the tile where a row ends adds the carries of the tiles before.
template <class Job, class Reduce, class Value = Job::value_type>
__global__ void add_spmv_carries(Job job, std::size_t tiles, const tile_corner* corners,
                                 const Value* carries, Reduce reduce) {
  const std::size_t tile = grid_thread() / warp_size;
  if (tile >= tiles) return;
  const tile_corner begin = corners[tile];
  if (begin.row == corners[tile + 1].row || !job.leaves_carry(begin)) return;
  const std::size_t first = (begin.row + job.offsets[begin.row]) / spmv_tuning<Value>::tile_steps;
  const Value carried = warp_reduce(carries + first, tile - first, reduce);
  if (lane_id() == 0) job.y[begin.row] = reduce(job.y[begin.row], carried);
}

template <class Job, class Combine, class Reduce>
void run_spmv(const cuda_executor& exec, const Job& job, Combine combine, Reduce reduce) {
  using value = Job::value_type;
  using tuning = spmv_tuning<value>;
  constexpr unsigned threads = 128;
  const std::size_t tiles = divide_up(job.num_rows + job.num_edges, tuning::tile_steps);
  array<tile_corner, device_space> corners(exec, tiles + 1);
  array<value, device_space> carries(exec, tiles);
  launch_kernel(exec, find_spmv_corners<Job>, {divide_up(tiles + 1, threads), threads}, job, tiles,
                corners.data());
  launch_kernel(exec, multiply_tiles<Job, Combine, Reduce>, {tiles, tuning::threads}, job,
                corners.data(), carries.data(), combine, reduce);
  launch_kernel(exec, add_spmv_carries<Job, Reduce>,
                {divide_up(tiles * warp_size, threads), threads}, job, tiles, corners.data(),
                carries.data(), reduce);
}

}  // namespace sparsewalk::detail
