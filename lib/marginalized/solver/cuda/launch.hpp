#pragma once

// What the host's launch plan and the device's solver agree on.

#include <cstddef>
#include <cstdint>

#include "marginalized/schedule/schedule.hpp"
#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {

struct gpu_segment : segment {
  /// Elements from one row of a vector to the next.
  std::int32_t pitch;
  std::int32_t split;
  /// A spilled team divides itself into groups of this many threads, so that pairs of any shape
  /// can share a launch. On chip it is the block's width.
  std::int32_t column_threads;
  /// The records of a launch's items follow one another, in an address space of which one chunk at
  /// a time has memory.
  std::int64_t first_record_byte = 0;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int64_t item_bytes() const {
    return lanes_per_item * record.bytes;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int64_t record_byte(std::int64_t item) const {
    return first_record_byte + (item - first_item) * item_bytes();
  }
};

/// Items of one launch whose records are in memory at once.
struct item_chunk {
  std::int64_t first_item;
  std::int64_t last_item;
  std::int64_t first_record_byte;
};

struct pass_state {
  /// Atomics on one cache line take turns, and would bound the rate of small pairs.
  struct alignas(128) part : pass_totals {};
  static constexpr unsigned num_parts = 16;

  [[nodiscard]] pass_totals totals() const {
    pass_totals all;
    for (const part& each : parts) all.add(each);
    return all;
  }

  part parts[num_parts];
  /// Set by the host to abandon the pass.
  std::int32_t stop = 0;
};

struct launch_arguments {
  /// With the first batch walked, and with the second.
  oriented_problem problems[2];
  pass_settings settings;
  stage_list stages;
  job_output output;
  const member* members;
  const gpu_segment* segments;
  std::int64_t num_segments = 0;
  item_chunk chunk{};
  std::byte* records = nullptr;
  /// The solves that a solver does for each pair.
  std::int32_t first_solve = 0;
  std::int32_t last_solve = 0;
  std::byte* scratch;
  std::size_t scratch_per_team = 0;
  pass_state* state = nullptr;
  /// The pairs that a warp of a `packed` solver takes at once.
  std::int32_t packs = 1;
  /// Null unless all blocks solve one pair. It has two numbers for each.
  double* block_sums = nullptr;
};

/// The sizes of a solver's types.
struct record_sizes {
  std::size_t value;
  std::size_t half_row;
  std::size_t edge;
};

/// A block's workspace: its walked graph's edges, rows and colours, and then its vectors.
struct workspace_layout {
  std::size_t half_rows;
  std::size_t colours;
  std::size_t vectors;
  std::size_t bytes;

  SPARSEWALK_HOST_DEVICE workspace_layout(const record_sizes& sizes, std::size_t row_edges,
                                          std::size_t rows, std::size_t num_colours,
                                          std::size_t vector_elements)
      : half_rows(aligned(row_edges * sizes.edge)),
        colours(half_rows + 2 * rows * sizes.half_row),
        vectors(aligned(colours + (num_colours + 1) * sizeof(std::int32_t))),
        bytes(aligned(vectors + vector_elements * sizes.value)) {}

  SPARSEWALK_HOST_DEVICE static std::size_t aligned(std::size_t offset) {
    return (offset + 15) / 16 * 16;
  }
};

/// How a solver's threads hold the lane graph's edges, in *slots* of registers.
enum class lane_kind {
  /// Any pair at all, with the workspace in global memory.
  spilled,
  /// A slot for each edge of a thread's vertex.
  exact,
  /// One warp, and a slot for each link of a thread's star.
  stars,
  /// Any degrees. Neighbouring threads may deal a vertex's edges among them.
  split,
  /// As `exact`, with several small graphs side by side in one warp.
  packed,
  /// As `exact`, in one warp and for an edge kernel that reads no feature.
  kronecker,
};

/// Whether a thread touches only its own column of the vectors, so that rows need no barrier.
SPARSEWALK_HOST_DEVICE constexpr bool keeps_to_its_column(lane_kind kind) {
  return kind == lane_kind::stars || kind == lane_kind::kronecker;
}

/// The shared memory that `block_sum` needs for each warp.
inline constexpr unsigned warp_sum_bytes = 2 * sizeof(double);

SPARSEWALK_HOST_DEVICE constexpr unsigned warp_scratch_bytes(lane_kind kind, unsigned value_bytes) {
  return kind == lane_kind::stars ? (max_message_places + warp_size) * value_bytes : 0;
}

struct compiled_solver {
  lane_kind kind;
  int slots;
  const void* kernel;
  int max_threads;
  record_sizes sizes;

  [[nodiscard]] bool spills() const { return kind == lane_kind::spilled; }
  /// The shared memory that a block needs beside its workspace.
  [[nodiscard]] std::size_t overhead_bytes(std::size_t threads) const {
    return threads / warp_size * (warp_sum_bytes + warp_scratch_bytes(kind, sizes.value));
  }
};

/// The solvers for an edge form. The one that spills is the first, and then come those that hold a
/// whole graph, the fastest first.
template <class T, bool KeepsSums>
std::vector<compiled_solver> compile_solvers(edge_form form);
template <class T>
std::vector<compiled_solver> compile_directed_solvers(edge_form form);

}  // namespace sparsewalk::detail
