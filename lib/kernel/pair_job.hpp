#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/batch_storage.hpp"
#include "sparsewalk/kernel/options.hpp"

namespace sparsewalk::detail {

enum class job_shape : std::int32_t {
  /// All pairs of `first`, which equals `second`. Each is solved once and stored twice.
  triangle,
  rectangle,
  /// `first[i]` with `second[i]`.
  list,
};

/// Optional vectors for the pairs of a list, in the backend's memory. Pair `i` has a row-major
/// matrix of its first graph's vertices by its second graph's, from `offsets[i]` on.
struct pair_vectors {
  const std::int64_t* offsets = nullptr;
  /// Solve x = V (f + D^-1 W x) for this f, whatever `lmin` is. Without it f is 1.
  const double* sources = nullptr;
  /// Receives x, whose sum is the pair's value.
  double* solutions = nullptr;
};

/// Where results go, in the backend's memory.
struct job_output {
  job_shape shape;
  /// Entry (i, j) is at `i * stride + j`; entry `i` of a list is at `i`.
  double* values;
  std::size_t stride = 1;
  pair_vectors vectors{};
};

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
  /// The pairs of a list as the caller gave them; null when entry `i` is the pair (i, i).
  const std::vector<graph_pair>* pairs = nullptr;

  [[nodiscard]] graph_pair listed_pair(std::size_t entry) const {
    return pairs == nullptr ? graph_pair{entry, entry} : (*pairs)[entry];
  }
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

}  // namespace sparsewalk::detail
