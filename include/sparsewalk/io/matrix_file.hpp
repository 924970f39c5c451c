#pragma once

// Single graphs and sparse matrices in files: Matrix Market, and edge lists.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sparsewalk/graph/coo.hpp"

namespace sparsewalk {

enum class value_kind { none, integer, real };

/// What a file says of a graph, besides its edges.
struct matrix_metadata {
  /// With `none`, every weight that is read is 1, and no weight is written.
  value_kind values = value_kind::real;
  /// Each vertex's id as an edge list spells it, or none if the vertices are numbered.
  std::vector<std::string> names{};
  /// The number of vertex 0 when there are no names: 1 for Matrix Market.
  std::int64_t first_number = 0;

  [[nodiscard]] std::string name_of(std::size_t vertex) const {
    return names.empty() ? std::to_string(first_number + static_cast<std::int64_t>(vertex))
                         : names.at(vertex);
  }
};

struct matrix_file {
  /// In the file's order, with parallel edges and stored zeros.
  coo_graph<std::int32_t, std::int64_t, double> graph;
  matrix_metadata metadata;
  /// "Matrix Market" or "edge list".
  std::string format;
  /// Everything that was guessed, rounded or left out. Show these to the user.
  std::vector<std::string> notices;
};

struct matrix_read_options {
  /// Check the values but keep none, which lets a complex matrix be read.
  bool structure_only = false;
};

// Readers take files compressed with gzip too. They throw `io_error`, naming the file, the line and
// the cause.

/// A symmetric, skew-symmetric or Hermitian matrix is expanded to both triangles.
matrix_file read_matrix_market(const std::filesystem::path& path,
                               const matrix_read_options& options = {});

/// A source, a target and perhaps a weight on each line. Ids are numbered in ascending order if all
/// are integers, and otherwise as they first appear.
matrix_file read_edge_list(const std::filesystem::path& path,
                           const matrix_read_options& options = {});

/// Matrix Market if the file begins with its banner or is named `.mtx`, and otherwise an edge list.
matrix_file read_matrix(const std::filesystem::path& path, const matrix_read_options& options = {});

// Writers put the file in place only when it is whole, and throw `io_error` if they cannot. They
// throw `invalid_input` for an extension that they do not know.

/// Matrix Market for `.mtx`, and an edge list for `.txt`, `.tsv` or `.csv`. Values read back
/// exactly. Returns notices of what that format cannot hold.
std::vector<std::string> write_matrix(const std::filesystem::path& path,
                                      const coo_view<std::int32_t, std::int64_t, double>& graph,
                                      const matrix_metadata& metadata = {});

/// A vertex's name on each line of a `.txt`, `.tsv` or `.csv` file, and after it its label if there
/// are any.
void write_vertices(const std::filesystem::path& path, const matrix_metadata& metadata,
                    span<const std::int32_t> vertices, span<const std::int32_t> labels = {});

/// Each throws now what its writer would throw for this path, and leaves no file.
void check_matrix_output(const std::filesystem::path& path);
void check_vertices_output(const std::filesystem::path& path);

}  // namespace sparsewalk
