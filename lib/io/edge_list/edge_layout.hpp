#pragma once

#include "io/table/table_reader.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk::detail {

/// Which columns of an edge list hold what.
struct edge_layout {
  std::size_t width = 0;
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight{};
  bool has_header = false;
};

/// Whether a row has titles such as `source` and `target`.
bool names_ends(const table_row& row);

/// Leaves the table before its first edge. Where a role is ambiguous, the error names its flag.
edge_layout find_edge_layout(table_reader& table, text_reader& file,
                             const matrix_read_options& options);

}  // namespace sparsewalk::detail
