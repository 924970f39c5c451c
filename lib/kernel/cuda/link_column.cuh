#pragma once

#include "kernel/cuda/column_vertex.cuh"

namespace sparsewalk::detail {

/// A column for dense graphs under couplings that are costly to evaluate. The warp deals out the
/// lane graph's links evenly, whatever the degrees, and one evaluation serves both directions of a
/// link. At the end of a row, each link sends a *message* to either end, through shared memory.
template <class T, class Coupling, int Slots>
class link_column : public column_vertex<T> {
  using key = typename Coupling::key;

  /// Holds the place of the end's message, above the five bits of its column, which are all that a
  /// shuffle reads.
  using link_end = unsigned;
  static constexpr int place_shift = 5;

  struct link : key {
    link_end ends[2];
    T weight;
  };

  struct alignas(16) message_group {
    T values[messages_per_group];
  };

 public:
  using space = workspace<T, Coupling, true>;
  static constexpr lane_kind kind = lane_kind::links;
  static constexpr int slots = Slots;
  static constexpr std::size_t slot_registers = 5 + key_registers<key>;

  __device__ __forceinline__ link_column(const pair_record& pair, const space& memory, int thread,
                                         int /*split*/)
      : column_vertex<T>(pair, thread),
        coupling_(pair),
        own_t_(memory.t + (this->exists() ? thread : 0)),
        messages_(reinterpret_cast<T*>(memory.warp_scratch)),
        vertices_(pair.lane().vertices),
        places_(static_cast<int>(message_places(vertices_, pair.lane().max_degree))) {
    const walk_layout_view& layout = pair.problem.lane;
    messages_[thread] = 0;
    __syncwarp();
#pragma unroll
    for (int number = 0; number < Slots; ++number) {
      const int index = number * warp_size + thread;
      const bool exists = index < pair.lane().links;
      const edge_link found = exists ? layout.links[pair.lane().first_link + index] : edge_link{};
      links_[number] = {exists ? coupling_.lane_key(found.stored_edge) : coupling_.padding_key(),
                        {claim_end(found.source, exists, thread),
                         claim_end(found.target, found.source != found.target, thread)},
                        exists ? static_cast<T>(layout.scaled_weights[found.stored_edge]) : 0};
    }
    for (int place = thread; place < places_; place += warp_size) messages_[place] = 0;
  }

  [[nodiscard]] __device__ static constexpr bool works() { return true; }
  [[nodiscard]] __device__ bool is_owner() const { return this->exists(); }

  __device__ __forceinline__ T couple(const space& memory, int first_bytes, int last_bytes) const {
    if (first_bytes == last_bytes) return 0;
    T sums[Slots][2]{};
    const auto add = [&](const typename space::edge edge) {
      const T entry = edge.weight * *advance(own_t_, edge.row_bytes);
#pragma unroll
      for (int number = 0; number < Slots; ++number) {
        const link& own = links_[number];
        const T value = coupling_(edge, own);
        sums[number][0] += value * __shfl_sync(all_lanes, entry, own.ends[1]);
        sums[number][1] += value * __shfl_sync(all_lanes, entry, own.ends[0]);
      }
    };
    constexpr int step = sizeof(*memory.edges);
    int bytes = first_bytes;
    // Two edges at once hide the latency of the shuffles.
#pragma unroll 1
    for (; bytes + step < last_bytes; bytes += 2 * step) {
      const auto* edges = advance(memory.edges, bytes);
      add(edges[0]);
      add(edges[1]);
    }
    if (bytes != last_bytes) add(*advance(memory.edges, bytes));
    __syncwarp();
#pragma unroll
    for (int number = 0; number < Slots; ++number) {
      const link& own = links_[number];
      messages_[own.ends[0] >> place_shift] = own.weight * sums[number][0];
      messages_[own.ends[1] >> place_shift] = own.weight * sums[number][1];
    }
    __syncwarp();
    return this->is_owner() ? received() : 0;
  }

 private:
  /// Gives an end the next place among its column's messages, in a fixed order. Meanwhile the first
  /// messages count those places. An end that gets nothing has a spare place, which nobody reads.
  __device__ __forceinline__ link_end claim_end(int column, bool receives, int thread) const {
    const unsigned rivals = __match_any_sync(all_lanes, receives ? column : -1);
    const int rank = static_cast<int>(messages_[column]) + __popc(rivals & ((1U << thread) - 1));
    __syncwarp();
    if (receives && rivals >> thread == 1) messages_[column] = static_cast<T>(rank + 1);
    __syncwarp();
    const int group = rank / messages_per_group * vertices_ + column;
    const int place = receives ? group * messages_per_group + rank % messages_per_group
                               : max_message_places + thread;
    return place << place_shift | column;
  }

  __device__ __forceinline__ T received() const {
    T sum = 0;
#pragma unroll 1
    for (int place = this->index() * messages_per_group; place < places_;
         place += vertices_ * messages_per_group) {
      const auto group = *reinterpret_cast<const message_group*>(messages_ + place);
#pragma unroll
      for (const T value : group.values) sum += value;
    }
    return sum;
  }

  Coupling coupling_;
  const T* own_t_;
  T* messages_;
  int vertices_;
  int places_;
  link links_[Slots];
};

}  // namespace sparsewalk::detail
