#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "marginalized/batch/batch_storage.hpp"
#include "marginalized/schedule/job_output.hpp"

namespace sparsewalk::detail {

/// One side of a job.
struct job_side {
  /// The batch that the caller passed. Errors number graphs as it does.
  batch_selection batch;
  /// The graphs to solve, by their numbers in the storage.
  std::vector<std::int32_t> graphs = batch.members;
};

/// Pairs of graphs to solve.
struct pair_job {
  job_side first;
  job_side second;
  job_output output;

  [[nodiscard]] bool is_list() const { return output.shape == job_shape::list; }
  [[nodiscard]] bool has_one_storage() const {
    return &first.batch.storage == &second.batch.storage;
  }

  [[nodiscard]] std::uint64_t num_pairs() const {
    const std::uint64_t rows = first.graphs.size();
    if (output.shape == job_shape::triangle) return rows * (rows + 1) / 2;
    return is_list() ? rows : rows * second.graphs.size();
  }
};

/// The layout of the job's output, at its level.
output_layout layout_of(const pair_job& job);

}  // namespace sparsewalk::detail
