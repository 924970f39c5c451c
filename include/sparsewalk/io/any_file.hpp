#pragma once

#include <filesystem>
#include <variant>

#include "sparsewalk/io/feature_file.hpp"
#include "sparsewalk/io/graph_file.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk {

using any_file = std::variant<graph_file, matrix_file, feature_file>;

namespace detail {
any_file read_any_file_with(const molecule_toolkit& toolkit, const std::filesystem::path& path,
                            const graph_read_options& options, feature_read_options of_features,
                            matrix_read_options of_matrix);
}

/// Reads a file of any format, once. A table is taken as molecules if it has a column of SMILES, as
/// an edge list if it names the ends or has two or three columns, and otherwise as features. A
/// GraphML file of one directed graph is a matrix. The format and the table options are those of
/// `options`. Throws `io_error`.
inline any_file read_any_file(const std::filesystem::path& path,
                              const graph_read_options& options = {},
                              const feature_read_options& of_features = {},
                              const matrix_read_options& of_matrix = {}) {
  return detail::read_any_file_with(parse_with_rdkit, path, options, of_features, of_matrix);
}

/// The files that reading `path` may open: those of a folder or a TU data set, or else that one. It
/// is for keeping an output from replacing an input, and leaves errors to the reader.
std::vector<std::filesystem::path> files_of_input(const std::filesystem::path& path);

}  // namespace sparsewalk
