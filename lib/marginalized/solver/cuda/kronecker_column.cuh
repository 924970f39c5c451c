#pragma once

#include "marginalized/solver/cuda/column_vertex.cuh"

namespace sparsewalk::detail {

/// A column for a graph that fits one warp, under an edge kernel that reads no feature. W is then a
/// Kronecker product: each thread adds up a row's neighbours in its own column, and only that sum
/// goes along the lane graph's edges, by shuffles.
template <class T, int Slots>
class kronecker_column : public column_vertex<T> {
  struct slot {
    int lane;
    T weight;
  };

 public:
  using space = workspace<T, uniform_coupling<T>, true>;
  static constexpr lane_kind kind = lane_kind::kronecker;
  static constexpr int slots = Slots;
  static constexpr std::size_t slot_registers = 2;

  __device__ __forceinline__ kronecker_column(const solver_pair& pair, const space& memory,
                                              int thread, int /*split*/)
      : column_vertex<T>(pair, thread),
        own_t_(memory.t + thread),
        existing_lanes_(__ballot_sync(all_lanes, works())) {
    if (!works()) return;
    const walk_layout_view& layout = pair.problem.lane;
    const std::int64_t first = layout.edge_offsets[this->vertex()];
    const std::int64_t degree = layout.edge_offsets[this->vertex() + 1] - first;
#pragma unroll
    for (int number = 0; number < Slots; ++number) {
      slots_[number] = number < degree ? slot{this->index_of(layout.targets[first + number]),
                                              static_cast<T>(layout.scaled_weights[first + number])}
                                       : slot{thread, 0};
    }
  }

  [[nodiscard]] __device__ bool works() const { return this->exists(); }
  [[nodiscard]] __device__ static constexpr bool is_owner() { return true; }

  __device__ __forceinline__ T couple(const space& memory, int first_bytes, int last_bytes) const {
    if (first_bytes == last_bytes) return 0;
    T down = 0;
#pragma unroll 1
    for (int bytes = first_bytes; bytes != last_bytes; bytes += sizeof(*memory.edges)) {
      const auto edge = *offset_by(memory.edges, bytes);
      down += edge.weight * *offset_by(own_t_, edge.row_bytes);
    }
    T across = 0;
#pragma unroll
    for (const slot& own : slots_)
      across += own.weight * __shfl_sync(existing_lanes_, down, own.lane);
    return across;
  }

 private:
  const T* own_t_;
  unsigned existing_lanes_;
  slot slots_[Slots]{};
};

}  // namespace sparsewalk::detail
