#pragma once

#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk {

/// Reads each frame of an XYZ file, or of a folder of them, as an `atom_graph`. Throws `io_error`.
inline graph_file read_xyz(const std::filesystem::path& path) {
  return read_graphs(path, {file_format::xyz});
}

}  // namespace sparsewalk
