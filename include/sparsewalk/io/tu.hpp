#pragma once

#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk {

/// Reads a TU data set from its folder, the folder above its `raw`, or its `_A.txt` file.
///
/// Vertices, edges and graphs get the integer feature `label` (`label0`, `label1` and so on for
/// several columns) and the real feature `attribute`, where the data set has them. Exact repeats of
/// an edge are merged, and graph numbers with no vertices stay as empty graphs. Throws `io_error`.
inline graph_file read_tu(const std::filesystem::path& path) {
  return read_graphs(path, {file_format::tu});
}

}  // namespace sparsewalk
