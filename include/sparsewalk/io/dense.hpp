#pragma once

#include <filesystem>

#include "sparsewalk/core/matrix.hpp"

namespace sparsewalk {

/// Writes NumPy's `.npy` or a bare `.csv`, as the extension says; a vector becomes one value a
/// line. Numbers read back exactly. The file appears whole or not at all, and a failure keeps any
/// old one.
///
/// Throws `invalid_input` for another extension, and `io_error`.
void write_dense(const std::filesystem::path& path, matrix_view<const double> values);
void write_dense(const std::filesystem::path& path, span<const double> values);

/// Throws now what `write_dense` would throw for this path, and leaves no file.
void check_dense_output(const std::filesystem::path& path);

}  // namespace sparsewalk
