#pragma once

#include <filesystem>
#include <variant>

#include "sparsewalk/io/feature_file.hpp"
#include "sparsewalk/io/graph_file.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk {

using any_file = std::variant<graph_file, matrix_file, feature_file>;

/// Reads a file of any format, once. A table of two or three columns is taken as an edge list, and
/// a GraphML file of one directed graph as a matrix. Throws `io_error`.
any_file read_any_file(const std::filesystem::path& path, const graph_read_options& options = {},
                       const feature_read_options& of_features = {});

/// The files that reading `path` may open: a TU data set's tables, or else that one. It is for
/// keeping an output from replacing an input, and leaves errors to the reader.
std::vector<std::filesystem::path> files_of_input(const std::filesystem::path& path);

}  // namespace sparsewalk
