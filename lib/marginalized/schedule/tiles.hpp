#pragma once

// Cuts a job into parts whose outputs are small, and puts those together on the host.

#include <cstddef>
#include <vector>

#include "marginalized/schedule/job.hpp"

namespace sparsewalk::detail {

/// Graphs of one side, and the rows or columns that they have in the whole output.
struct tile_side {
  std::size_t first_graph;
  std::size_t last_graph;
  std::size_t first_line;
  std::size_t lines;
};

struct output_tile {
  job_shape shape;
  tile_side rows;
  /// In a list, the same graphs as the rows, and one line.
  tile_side columns;
  /// It stands for its mirror image across the diagonal too.
  bool is_mirrored = false;

  [[nodiscard]] std::size_t entries() const { return rows.lines * columns.lines; }
};

output_tile whole_tile(job_shape shape, const output_layout& layout);

/// Tiles have at most `max_entries`, unless one pair has more.
std::vector<output_tile> cut_into_tiles(const job_output& output, const output_layout& layout,
                                        std::size_t max_entries);

/// The tile's part of the job, with no memory for its output yet.
pair_job job_of(const output_tile& tile, const pair_job& whole);

/// Copies a tile, each of whose entries has `depth` numbers, into a host array whose rows are
/// `stride` entries apart.
void place_tile(const output_tile& tile, const double* from, std::size_t depth, double* to,
                std::size_t stride, const host_executor& exec);

}  // namespace sparsewalk::detail
