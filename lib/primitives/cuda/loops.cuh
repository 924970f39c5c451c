#pragma once

// The loops of primitives/loops.hpp, on the GPU.

#include <cstdint>

#include "primitives/scan.hpp"
#include "sparsewalk/core/array.hpp"
#include "sparsewalk/detail/cuda/launch.cuh"
#include "sparsewalk/detail/cuda/warp.cuh"

namespace sparsewalk::detail {

inline constexpr unsigned loop_threads = 256;

template <class Body>
__global__ void run_loop(std::size_t count, Body body) {
  for (std::size_t index = grid_thread(); index < count;
       index += std::size_t{gridDim.x} * loop_threads)
    body(index);
}

template <class Body>
void for_each_index(const cuda_executor& exec, std::size_t count, Body body) {
  constexpr std::size_t most_blocks = 1 << 24;
  launch_kernel(exec, run_loop<Body>,
                {min(divide_up(count, loop_threads), most_blocks), loop_threads}, count, body);
}

template <class Value, class Reduce, class Term>
__global__ void reduce_by_block(std::size_t count, Value total, Reduce reduce, Term term,
                                Value* totals) {
  __shared__ Value by_thread[loop_threads];
#pragma unroll 4
  for (std::size_t index = grid_thread(); index < count;
       index += std::size_t{gridDim.x} * loop_threads)
    total = reduce(total, term(index));
  by_thread[threadIdx.x] = total;
  __syncthreads();
  if (threadIdx.x >= warp_size) return;
  total = warp_reduce(by_thread, loop_threads, reduce);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <class Value, class Reduce, class Term>
Value reduce_over(const cuda_executor& exec, std::size_t count, Value identity, Reduce reduce,
                  Term term) {
  const std::size_t blocks =
      min<std::size_t>(divide_up(count, loop_threads), 8 * exec.properties().multiprocessors);
  array<Value, device_space> totals(exec, blocks);
  launch_kernel(exec, reduce_by_block<Value, Reduce, Term>, {blocks, loop_threads}, count, identity,
                reduce, term, totals.data());
  for (const Value& total : to_vector(totals)) identity = reduce(identity, total);
  return identity;
}

/// Finds an edge's row by a short search, between the rows of marked edges on either side.
template <class Index, class Offset>
struct row_finder {
  static constexpr std::size_t spacing = 128;

  const Offset* offsets;
  const Index* marks;

  [[nodiscard]] __device__ Index lowest_for(std::size_t edge) const {
    return marks[edge / spacing];
  }
  [[nodiscard]] __device__ Index highest_for(std::size_t edge) const {
    return marks[edge / spacing + 1];
  }

  __device__ Index operator()(std::size_t edge) const {
    return row_of_edge(offsets, lowest_for(edge), highest_for(edge), static_cast<Offset>(edge));
  }
};

template <class Index, class Offset>
array<Index, device_space> mark_rows(const cuda_executor& exec, const Offset* offsets,
                                     Index num_rows, std::size_t num_edges) {
  constexpr std::size_t spacing = row_finder<Index, Offset>::spacing;
  array<Index, device_space> marks(exec, num_edges > 0 ? divide_up(num_edges, spacing) + 1 : 0);
  Index* out = marks.data();
  for_each_index(exec, marks.size(), [=] __device__(std::size_t mark) {
    out[mark] = row_of_edge(offsets, Index{0}, num_rows - 1,
                            static_cast<Offset>(min(mark * spacing, num_edges - 1)));
  });
  return marks;
}

template <class Finder, class Body>
struct edge_visitor {
  Finder row_of;
  Body body;

  __device__ void operator()(std::size_t edge) const { body(row_of(edge), edge); }
};

template <class Graph, class Body>
void for_each_edge(const cuda_executor& exec, const Graph& graph, Body body) {
  using finder = row_finder<typename Graph::index_type, typename Graph::offset_type>;
  const auto marks = mark_rows(exec, graph.offsets.data(), graph.num_rows, graph.num_edges());
  for_each_index(exec, graph.num_edges(),
                 edge_visitor<finder, Body>{{graph.offsets.data(), marks.data()}, body});
}

/// A warp handles this many consecutive indices of a selection.
inline constexpr std::size_t selection_span = warp_size * warp_size;

template <class Keep>
__global__ void mark_selected(std::size_t count, Keep keep, unsigned* bits, std::int64_t* counts) {
  const std::size_t warp = grid_thread() / warp_size;
  unsigned own_bits = 0;
  unsigned kept = 0;
#pragma unroll 8
  for (unsigned word = 0; word < warp_size; ++word) {
    const std::size_t index = warp * selection_span + word * warp_size + lane_id();
    const bool is_kept = keep(min(index, count - 1));
    const unsigned lanes = __ballot_sync(all_lanes, is_kept && index < count);
    if (lane_id() == word) own_bits = lanes;
    kept += __popc(lanes);
  }
  bits[grid_thread()] = own_bits;
  if (lane_id() == 0) counts[warp] = kept;
}

template <class Position>
__global__ void list_selected(const unsigned* bits, const std::int64_t* starts,
                              Position* selected) {
  const std::size_t warp = grid_thread() / warp_size;
  const unsigned own_bits = bits[grid_thread()];
  selected += starts[warp];
  for (unsigned word = 0; word < warp_size; ++word) {
    const unsigned lanes = __shfl_sync(all_lanes, own_bits, word);
    if ((lanes >> lane_id() & 1) != 0)
      selected[lane_rank(lanes)] =
          static_cast<Position>(warp * selection_span + word * warp_size + lane_id());
    selected += __popc(lanes);
  }
}

template <class Position, class Keep>
array<Position, device_space> select_indices(const cuda_executor& exec, std::size_t count,
                                             Keep keep) {
  if (count == 0) return {exec, 0};
  // The last warp selects nothing, so its start is the total.
  const std::size_t blocks = divide_up(count + selection_span, loop_threads * warp_size);
  array<unsigned, device_space> bits(exec, blocks * loop_threads);
  array<std::int64_t, device_space> starts(exec, bits.size() / warp_size);
  launch_kernel(exec, mark_selected<Keep>, {blocks, loop_threads}, count, keep, bits.data(),
                starts.data());
  exclusive_scan(exec, starts.data(), starts.size());
  std::int64_t total = 0;
  copy(exec, starts.view().subspan(starts.size() - 1, 1), span<std::int64_t>(&total, 1));
  array<Position, device_space> selected(exec, total);
  launch_kernel(exec, list_selected<Position>, {blocks, loop_threads}, bits.data(), starts.data(),
                selected.data());
  return selected;
}

}  // namespace sparsewalk::detail
