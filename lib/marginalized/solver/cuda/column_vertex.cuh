#pragma once

// A *column* is a thread's vertex of the lane graph, with the way in which it multiplies. Each kind
// in `lane_kind` has a class with these members:
//
//   space, kind, slots, slot_registers
//   column(pair, memory, thread, split)   on chip, all threads of a warp make theirs at once
//   works()                               the thread takes part in products
//   is_owner()                            it also reads and writes the column's entries
//   couple(memory, first, last)           the column's entry of the product of some of a row's
//                                         couplings with t

#include "marginalized/solver/cuda/workspace.cuh"

namespace sparsewalk::detail {

template <class T>
class column_vertex {
 public:
  __device__ __forceinline__ column_vertex(const solver_pair& pair, int index)
      : exists_(index < pair.lane().vertices),
        index_(index),
        first_vertex_(pair.lane().first_vertex) {
    if (!exists_) return;
    root_ = static_cast<T>(pair.problem.lane.root_degrees[vertex()]);
    share_ = static_cast<T>(share_of(pair.problem.lane, pair.problem.lane_start, vertex()));
  }

  /// Threads beyond the graph have no vertex.
  [[nodiscard]] __device__ bool exists() const { return exists_; }
  [[nodiscard]] __device__ int index() const { return index_; }
  [[nodiscard]] __device__ int vertex() const { return first_vertex_ + index_; }
  [[nodiscard]] __device__ int index_of(std::int32_t vertex) const {
    return vertex - first_vertex_;
  }
  [[nodiscard]] __device__ T root_degree() const { return root_; }
  [[nodiscard]] __device__ T share() const { return share_; }

 private:
  bool exists_;
  int index_;
  int first_vertex_;
  T root_ = 0;
  T share_ = 0;
};

template <class Key>
inline constexpr std::size_t key_registers = std::is_empty_v<Key> ? 0 : sizeof(Key) / 4;

}  // namespace sparsewalk::detail
