#pragma once

// A *job* says which pairs of graphs to solve, and where their results go. An output that must pass
// through scratch memory is cut into *tiles*, each of which is a job too.

#include <cstddef>
#include <cstdint>
#include <span>

#include "marginalized/batch/batch_storage.hpp"
#include "marginalized/schedule/job_output.hpp"

namespace sparsewalk::detail {

/// The graphs of a job's rows, or those of its columns.
struct job_side {
  /// The batch that the caller passed. Errors number graphs as it does.
  batch_selection batch;
  /// The graphs to solve, by their numbers in the storage.
  std::span<const std::int32_t> graphs = batch.members;
  /// Where they begin among the call's graphs, and the rows or columns of its output that they
  /// fill.
  std::size_t first_graph = 0;
  std::size_t first_line = 0;
  std::size_t lines = 0;
};

/// Pairs of graphs to solve: all those of a call, or a tile of them.
struct pair_job {
  job_side first;
  job_side second;
  job_output output;
  /// Whether it is a tile that also stands for its mirror image across the diagonal.
  bool is_mirrored = false;

  [[nodiscard]] std::size_t entries() const { return first.lines * second.lines; }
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

/// Tiles have at most `max_entries`, unless one pair has more.
std::vector<pair_job> cut_into_tiles(const pair_job& whole, const output_layout& layout,
                                     std::size_t max_entries);

/// Copies some numbers of a tile, from its number `first` on, into a host array whose rows are
/// `stride` entries apart. Each entry has `depth` numbers.
void place_piece(const pair_job& tile, std::size_t first, span<const double> piece,
                 std::size_t depth, double* to, std::size_t stride);

}  // namespace sparsewalk::detail
