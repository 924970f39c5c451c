#pragma once

#include "kernel/cuda/tuning.hpp"
#include "kernel/cuda/workspace.cuh"

namespace sparsewalk::detail {

/// A thread's column: one vertex of the lane graph, with its edges in registers.
///
/// Up to `max_exact_slots`, all its edges fit. With more slots, `split` neighbouring threads deal a
/// column's edges among them, and those that still do not fit are read from global memory.
template <class T, class Coupling, int Slots>
class column {
  static constexpr bool on_chip = Slots != spilled_slots;
  static constexpr bool splits = Slots > max_exact_slots;
  static constexpr bool overflows = splits || !on_chip;
  static constexpr int held = on_chip ? Slots : tuning::spilled_block_slots;

  using space = workspace<T, Coupling, on_chip>;
  using offset = typename space::offset;

  struct slot : Coupling::key {
    /// The neighbour's entry in row 0 of t.
    const T* target;
    T weight;
  };

 public:
  /// On chip, every thread of the warp makes its column at once, also those that get none.
  __device__ __forceinline__ column(const pair_record& pair, const space& memory, int thread,
                                    int split)
      : coupling_(pair),
        layout_(pair.problem.lane),
        t_(memory.t),
        split_(splits ? split : 1),
        part_(thread & (split_ - 1)),
        index_(thread / split_),
        first_vertex_(pair.lane().first_vertex),
        exists_(index_ < pair.lane().vertices) {
    if constexpr (splits) existing_lanes_ = __ballot_sync(all_lanes, exists_);
    if (!exists_) return;
    root_ = static_cast<T>(layout_.root_degrees[vertex()]);
    share_ = static_cast<T>(share_of(layout_, pair.problem.lane_start, vertex()));
    first_edge_ = layout_.edge_offsets[vertex()] + part_;
    degree_ = static_cast<int>(layout_.edge_offsets[vertex() + 1] - first_edge_);
#pragma unroll
    for (int number = 0; number < held; ++number) {
      slots_[number] = number * split_ < degree_ ? load(number * split_)
                                                 : slot{coupling_.padding_key(), t_ + index_, 0};
    }
  }

  [[nodiscard]] __device__ bool exists() const { return exists_; }
  /// Of the threads that share a column, this one reads and writes its entries.
  [[nodiscard]] __device__ bool is_owner() const { return !splits || part_ == 0; }
  [[nodiscard]] __device__ int index() const { return index_; }
  [[nodiscard]] __device__ int vertex() const { return first_vertex_ + index_; }
  [[nodiscard]] __device__ T root_degree() const { return root_; }
  [[nodiscard]] __device__ T share() const { return share_; }

  /// This column's entry of the product of some of a row's couplings with t.
  __device__ __forceinline__ T couple(const space& memory, offset first_bytes,
                                      offset last_bytes) const {
    T sum = 0;
#pragma unroll 1
    for (offset bytes = first_bytes; bytes != last_bytes; bytes += sizeof(*memory.edges)) {
      const auto edge = *advance(memory.edges, bytes);
      T across = term(edge, slots_[0]);
#pragma unroll
      for (int number = 1; number < held; ++number) across += term(edge, slots_[number]);
      sum += edge.weight * across;
    }
    if constexpr (overflows) {
      if (first_bytes == last_bytes) return 0;
#pragma unroll 1
      for (int number = held * split_; number < degree_; number += split_) {
        const slot extra = load(number);
#pragma unroll 1
        for (offset bytes = first_bytes; bytes != last_bytes; bytes += sizeof(*memory.edges)) {
          const auto edge = *advance(memory.edges, bytes);
          sum += edge.weight * term(edge, extra);
        }
      }
    }
    if constexpr (splits) {
#pragma unroll 1
      for (int distance = 1; distance < split_; distance *= 2) {
        sum += __shfl_xor_sync(existing_lanes_, sum, distance);
      }
    }
    return sum;
  }

 private:
  __device__ __forceinline__ slot load(int number) const {
    const std::int64_t edge = first_edge_ + number;
    return {coupling_.lane_key(edge), t_ + (layout_.targets[edge] - first_vertex_),
            static_cast<T>(layout_.scaled_weights[edge])};
  }

  __device__ __forceinline__ T term(const typename space::edge& edge, const slot& own) const {
    return own.weight * coupling_(edge, own) * *advance(own.target, edge.row_bytes);
  }

  Coupling coupling_;
  const walk_layout_view& layout_;
  const T* t_;
  int split_;
  int part_;
  int index_;
  int first_vertex_;
  bool exists_;
  unsigned existing_lanes_ = 0;
  T root_ = 0;
  T share_ = 0;
  /// This thread's first edge, and the column's edges from there on.
  std::int64_t first_edge_ = 0;
  int degree_ = 0;
  slot slots_[held]{};
};

}  // namespace sparsewalk::detail
