#pragma once

#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk {

/// Reads each frame of an XYZ file, in angstroms, as a graph whose vertices have the atomic number
/// as their `element`.
///
/// Two atoms with van der Waals radii r and r' are joined if the weight `1 - length / (3 sqrt(r
/// r'))` is positive, and the edge has the feature `length`. Periodic cells are refused. Throws
/// `io_error`.
inline graph_file read_xyz(const std::filesystem::path& path) {
  return read_graphs(path, {file_format::xyz});
}

}  // namespace sparsewalk
