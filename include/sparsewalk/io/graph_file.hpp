#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk {

/// What a reader found.
struct graph_file {
  graph_batch<host_space> graphs;
  /// Such as "TU" or "XYZ".
  std::string format;
  /// Everything that was merged, reordered or left out. Show these to the user.
  std::vector<std::string> notices;
};

/// Reads a folder, or a `_A.txt` file in one, as a TU data set, and a `.xyz` file as molecules.
/// Files may be compressed with gzip. Throws `io_error`, naming the file, the line and the cause.
graph_file read_graphs(const std::filesystem::path& path);

/// Whether a path is of a kind that `read_graphs` takes.
bool is_graph_collection(const std::filesystem::path& path);

}  // namespace sparsewalk
