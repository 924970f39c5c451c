#pragma once

#include <array>
#include <vector>

#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk {

/// A molecule in 3D, with positions in angstroms. Vertices have the atomic number as `element`.
///
/// Two atoms with van der Waals radii r and s are joined if the weight `1 - length / (3 sqrt(r
/// s))` is positive, and the edge has the feature `length`. Throws `invalid_input`, naming the
/// atom.
labelled_graph atom_graph(const std::vector<int>& atomic_numbers,
                          const std::vector<std::array<double, 3>>& positions);

/// Reads each frame of an XYZ file as an `atom_graph`. Periodic cells are refused. Throws
/// `io_error`.
inline graph_file read_xyz(const std::filesystem::path& path) {
  return read_graphs(path, {file_format::xyz});
}

}  // namespace sparsewalk
