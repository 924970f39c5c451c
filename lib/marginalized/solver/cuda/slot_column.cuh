#pragma once

#include "marginalized/solver/cuda/column_vertex.cuh"

namespace sparsewalk::detail {

template <class Coupling, class T>
__device__ __forceinline__ T scaled(const Coupling& coupling, typename Coupling::key walked,
                                    typename Coupling::key lane, T entry) {
  return coupling(walked, lane) * entry;
}

/// A predicated multiplication. The compiler's own code selects a factor and then multiplies, which
/// is one instruction more.
__device__ __forceinline__ float scaled(const delta_coupling<float>& coupling,
                                        delta_coupling<float>::key walked,
                                        delta_coupling<float>::key lane, float entry) {
  asm("{ .reg .pred differ; setp.ne.s32 differ, %1, %2; @differ mul.f32 %0, %0, %3; }"
      : "+f"(entry)
      : "r"(walked.index), "r"(lane.index), "f"(coupling.mismatch));
  return entry;
}

/// A column for any graph, with its edges in registers and its neighbours' entries read from t.
///
/// If it is `split` or `spilled`, edges that do not fit are read from global memory.
template <class T, class Coupling, lane_kind Kind, int Slots, bool IsDirected = false>
class slot_column : public column_vertex<T> {
  static constexpr bool splits = Kind == lane_kind::split;
  static constexpr bool overflows = splits || Kind == lane_kind::spilled;

  struct slot : Coupling::key {
    /// The neighbour's entry in row 0 of t.
    const T* target;
    T weight;
  };

 public:
  using space = workspace<T, Coupling, Kind != lane_kind::spilled>;
  using offset = typename space::offset;
  static constexpr lane_kind kind = Kind;
  static constexpr int slots = Slots;
  static constexpr std::size_t slot_registers = 2 + key_registers<typename Coupling::key>;

  __device__ __forceinline__ slot_column(const solver_pair& pair, const space& memory, int thread,
                                         int split)
      : column_vertex<T>(pair, splits ? thread / split : thread),
        coupling_(pair),
        layout_(pair.problem.lane),
        t_(memory.t),
        split_(splits ? split : 1),
        part_(thread & (split_ - 1)) {
    if constexpr (splits) existing_lanes_ = __ballot_sync(all_lanes, works());
    if (!works()) return;
    first_edge_ = layout_.edge_offsets[this->vertex()] + part_;
    degree_ = static_cast<int>(layout_.edge_offsets[this->vertex() + 1] - first_edge_);
#pragma unroll
    for (int number = 0; number < Slots; ++number) {
      slots_[number] = number * split_ < degree_
                           ? load(number * split_)
                           : slot{coupling_.padding_key(), t_ + this->index(), 0};
    }
  }

  [[nodiscard]] __device__ bool works() const { return this->exists(); }
  [[nodiscard]] __device__ bool is_owner() const { return !splits || part_ == 0; }

  __device__ __forceinline__ T couple(const space& memory, offset first_bytes,
                                      offset last_bytes) const {
    T sum = 0;
#pragma unroll 1
    for (offset bytes = first_bytes; bytes != last_bytes; bytes += sizeof(*memory.edges)) {
      const auto edge = *offset_by(memory.edges, bytes);
      T across = term(edge, slots_[0]);
#pragma unroll
      for (int number = 1; number < Slots; ++number) across += term(edge, slots_[number]);
      sum += edge.weight * across;
    }
    if constexpr (overflows) {
      if (first_bytes == last_bytes) return 0;
#pragma unroll 1
      for (int number = Slots * split_; number < degree_; number += split_) {
        const slot extra = load(number);
#pragma unroll 1
        for (offset bytes = first_bytes; bytes != last_bytes; bytes += sizeof(*memory.edges)) {
          const auto edge = *offset_by(memory.edges, bytes);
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
    const std::int64_t stored = IsDirected ? layout_.stored_edge(edge) : edge;
    return {coupling_.lane_key(stored), t_ + this->index_of(layout_.targets[edge]),
            static_cast<T>(layout_.scaled_weights[stored])};
  }

  __device__ __forceinline__ T term(const typename space::edge& edge, const slot& own) const {
    return own.weight * scaled(coupling_, edge, own, *offset_by(own.target, edge.row_bytes));
  }

  Coupling coupling_;
  const walk_layout_view& layout_;
  const T* t_;
  int split_;
  int part_;
  unsigned existing_lanes_ = 0;
  /// This thread's first edge, and the column's edges from there on.
  std::int64_t first_edge_ = 0;
  int degree_ = 0;
  slot slots_[Slots]{};
};

}  // namespace sparsewalk::detail
