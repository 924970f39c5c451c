#pragma once

// Queues the stages around the solver for one chunk, with a block for each item.

#include "marginalized/solver/cuda/launch.hpp"

namespace sparsewalk::detail {

struct stage_launch {
  launch_arguments arguments;
  bool is_double;
  unsigned warps;
  /// Scratch for each work item's list of tables to fill.
  const table_request** table_lists;
  cuda_stream stream;

  [[nodiscard]] unsigned items() const {
    return static_cast<unsigned>(arguments.chunk.last_item - arguments.chunk.first_item);
  }
};

void queue_pair_tables(const stage_launch& stage, item_kind kind, const table_source& source);
void queue_circuits(const stage_launch& stage);
void queue_tangent_sources(const stage_launch& stage);
void queue_emission(const stage_launch& stage);

}  // namespace sparsewalk::detail
