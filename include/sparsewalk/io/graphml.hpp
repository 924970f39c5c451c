#pragma once

#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk {

/// Reads each graph of a GraphML file. Attributes become features of the same names, and an edge
/// attribute `weight` becomes the weights. `read_matrix` takes a file of one graph too, which may
/// be directed. Throws `io_error`.
inline graph_file read_graphml(const std::filesystem::path& path) {
  return read_graphs(path, {file_format::graphml});
}

}  // namespace sparsewalk
