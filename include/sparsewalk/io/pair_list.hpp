#pragma once

#include <filesystem>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk {

/// Reads two indices a line, counted from 0 and separated by blanks or a comma. Lines that start
/// with
/// `#` are comments. Throws `io_error`.
std::vector<graph_pair> read_pairs(const std::filesystem::path& path);

}  // namespace sparsewalk
