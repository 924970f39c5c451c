#pragma once

#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk {

/// Reads each record of an SDF or MOL file, V2000 or V3000, as the graph that its SMILES gives. It
/// needs a build with RDKit. Throws `io_error`.
inline graph_file read_sdf(const std::filesystem::path& path) {
  return read_graphs(path, {file_format::sdf});
}

}  // namespace sparsewalk
