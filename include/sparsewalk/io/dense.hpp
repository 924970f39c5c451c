#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "sparsewalk/core/matrix.hpp"

namespace sparsewalk {

/// Writes NumPy's `.npy` or a bare `.csv`, as the extension says; a vector becomes one value a
/// line. Numbers read back exactly. The file appears whole or not at all, and a failure keeps any
/// old one.
///
/// Throws `invalid_input` for another extension, and `io_error`.
void write_dense(const std::filesystem::path& path, matrix_view<const double> values);

/// The same for a vector.
void write_dense(const std::filesystem::path& path, std::span<const double> values);

/// Throws now what `write_dense` would throw for this path, and leaves no file.
void check_dense_output(const std::filesystem::path& path);

/// Whether a path ends in `.libsvm` or `.svm`, which `dense_file` writes as a precomputed kernel.
bool is_libsvm_output(const std::filesystem::path& path);

/// An array that is filled in place and then becomes a file, as by `write_dense`. A `.npy` file is
/// mapped into memory, so it may be larger than memory, and its room on the disk is taken at once.
/// A `.csv` file has at most two axes. It is held in memory, and about its room is taken at once.
/// So is a matrix in LIBSVM's format for precomputed kernels, whose rows begin with their `labels`.
class dense_file {
 public:
  /// Throws `invalid_input`, `out_of_memory`, and `io_error`, which gives the size.
  dense_file(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
             std::vector<double> labels = {});
  dense_file(dense_file&&) noexcept;
  dense_file& operator=(dense_file&&) noexcept;
  /// Without a `commit` it leaves no file, and keeps any old one.
  ~dense_file();

  /// The elements, with the last axis along the rows; an array of one axis is one column. They are
  /// uninitialised, and last until `commit`.
  [[nodiscard]] matrix_view<double> view() const&;
  void view() const&& = delete;  // It would dangle: name the file first.

  /// Puts the file in place. Throws `io_error`.
  void commit();

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace sparsewalk
