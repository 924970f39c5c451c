#pragma once

#include "marginalized/solver/cuda/column_vertex.cuh"

namespace sparsewalk::detail {

/// A column for dense graphs under couplings that are costly to evaluate. The lanes hold the stars
/// of star_layout.hpp, so all have equal work whatever the degrees, and one evaluation serves both
/// directions of a link.
template <class T, class Coupling, int Slots>
class star_column : public column_vertex<T> {
  using key = typename Coupling::key;

  struct link : key {
    unsigned leaf;
    T weight;
  };

  struct alignas(16) message_group {
    T values[messages_per_group];
  };

 public:
  using space = workspace<T, Coupling, true>;
  using edge = typename space::edge;
  static constexpr lane_kind kind = lane_kind::stars;
  static constexpr int slots = Slots;
  static constexpr std::size_t slot_registers = 5 + key_registers<key>;

  __device__ __forceinline__ star_column(const solver_pair& pair, const space& memory, int thread,
                                         int /*split*/)
      : column_vertex<T>(pair, thread),
        coupling_(pair),
        own_t_(memory.t + (this->exists() ? thread : 0)),
        messages_(reinterpret_cast<T*>(memory.warp_scratch)),
        vertices_(pair.lane().vertices),
        places_(pair.lane().stars.message_places) {
    const walk_layout_view& layout = pair.problem.lane;
    const link_star star = layout.stars[pair.lane().stars.first_star + thread];
    hub_ = star.hub;
#pragma unroll
    for (int number = 0; number < Slots; ++number) {
      links_[number] = {coupling_.padding_key(), star.leaves[number], 0};
      if (star.links[number] < 0) continue;
      const auto edge = layout.links[pair.lane().first_link + star.links[number]].stored_edge;
      links_[number] = {coupling_.lane_key(edge), star.leaves[number],
                        static_cast<T>(layout.scaled_weights[edge])};
    }
    for (int place = thread; place < places_; place += warp_size) messages_[place] = 0;
  }

  [[nodiscard]] __device__ static constexpr bool works() { return true; }
  [[nodiscard]] __device__ bool is_owner() const { return this->exists(); }

  __device__ __forceinline__ T couple(const space& memory, int first_bytes, int last_bytes) const {
    if (first_bytes == last_bytes) return 0;
    T for_hub[Slots]{};
    T for_leaf[Slots]{};
    const auto add = [&](const edge& walked, T entry) {
      const T at_hub = __shfl_sync(all_lanes, entry, hub_);
#pragma unroll
      for (int number = 0; number < Slots; ++number) {
        const T value = coupling_(walked, links_[number]);
        for_hub[number] += value * __shfl_sync(all_lanes, entry, links_[number].leaf);
        for_leaf[number] += value * at_hub;
      }
    };
    const auto entry_of = [&](const edge& walked) {
      return walked.weight * *offset_by(own_t_, walked.row_bytes);
    };
    constexpr int step = sizeof(edge);
    const auto add_one = [&](int bytes) {
      const edge single = *offset_by(memory.edges, bytes);
      add(single, entry_of(single));
      return bytes + step;
    };
    __syncwarp();
    // Two edges at once hide the latency of the loads and shuffles, where registers allow.
    if constexpr (std::is_same_v<T, float>) {
      if ((last_bytes - first_bytes) % (2U * step) != 0) first_bytes = add_one(first_bytes);
#pragma unroll 1
      for (; first_bytes != last_bytes; first_bytes += 2 * step) {
        const edge* next = offset_by(memory.edges, first_bytes);
        const edge both[]{next[0], next[1]};
        const T entries[]{entry_of(both[0]), entry_of(both[1])};
        add(both[0], entries[0]);
        add(both[1], entries[1]);
      }
    } else {
#pragma unroll 1
      while (first_bytes != last_bytes) first_bytes = add_one(first_bytes);
    }

    __syncwarp();
    T hub_message = 0;
#pragma unroll
    for (int number = 0; number < Slots; ++number) {
      const link& own = links_[number];
      hub_message += own.weight * for_hub[number];
      messages_[own.leaf >> link_star::place_shift] = own.weight * for_leaf[number];
    }
    messages_[hub_ >> link_star::place_shift] = hub_message;
    __syncwarp();
    return this->is_owner() ? received() : 0;
  }

 private:
  __device__ __forceinline__ T received() const {
    const auto group_at = [&](int place) {
      const auto [values] = *reinterpret_cast<const message_group*>(messages_ + place);
      return (values[0] + values[1]) + (values[2] + values[3]);
    };
    static_assert(messages_per_group == 4);
    const int stride = vertices_ * messages_per_group;
    int place = this->index() * messages_per_group;
    T sum = 0;
#pragma unroll
    for (int group = 0; group < least_message_groups; ++group, place += stride) {
      sum += group_at(place);
    }
#pragma unroll 1
    for (; place < places_; place += stride) sum += group_at(place);
    return sum;
  }

  Coupling coupling_;
  const T* own_t_;
  T* messages_;
  int vertices_;
  int places_;
  unsigned hub_;
  link links_[Slots];
};

}  // namespace sparsewalk::detail
