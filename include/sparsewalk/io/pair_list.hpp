#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"
#include "sparsewalk/io/format.hpp"

namespace sparsewalk {

struct pair_file {
  std::vector<graph_pair> pairs;
  std::vector<std::string> notices;
};

/// Reads a table with two indices in each row, counted from 0, and perhaps a header. Throws
/// `io_error`.
pair_file read_pairs(const std::filesystem::path& path, const table_options& options = {});

}  // namespace sparsewalk
