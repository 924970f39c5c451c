#pragma once

// Chooses a solver and a block shape for each segment. It calls nothing of CUDA's.

#include <vector>

#include "marginalized/solver/cuda/launch.hpp"

namespace sparsewalk::detail {

struct planned_launch {
  compiled_solver solver;
  unsigned block_width;
  unsigned block_height;
  std::int32_t packs;
  /// Whether all blocks solve one pair at a time.
  bool is_one_team;
  unsigned blocks = 0;
  /// The warps that each work item gets in the stages before and after the solver.
  unsigned stage_warps = 1;
  std::size_t shared_bytes = 0;
  std::size_t scratch_per_team = 0;
  std::int64_t first_segment = 0;
  std::int64_t num_segments = 0;
  std::int64_t num_items = 0;

  [[nodiscard]] unsigned teams() const { return is_one_team ? 1 : blocks; }
};

struct planned_chunk : item_chunk {
  std::size_t launch;
  std::size_t stream;
};

/// Each stream has an area for the records of its present chunk.
struct record_area {
  std::size_t bytes = 0;
  std::size_t items = 0;
};

struct launch_plan {
  std::vector<member> members;
  std::vector<gpu_segment> segments;
  /// Those with the largest pairs first.
  std::vector<planned_launch> launches;
  /// Launches that spill take turns with one scratch area of this size.
  std::size_t scratch_bytes = 0;
  /// In the order in which they are queued.
  std::vector<planned_chunk> chunks{};
  std::vector<record_area> areas{};
};

launch_plan plan_launches(const pass& work, const device_properties& device,
                          const std::vector<compiled_solver>& solvers);

}  // namespace sparsewalk::detail
