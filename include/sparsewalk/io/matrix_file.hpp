#pragma once

// Single graphs and sparse matrices in files: Matrix Market, edge lists, METIS, DIMACS and
// GraphML.
//
// Writers put the file in place only when it is whole, and throw `io_error` if they cannot. They
// throw `invalid_input` for an extension that they do not know. In a `.csv` file, a name that a
// spreadsheet would run as a formula gets a leading apostrophe, which the readers take off.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "sparsewalk/graph/coo.hpp"
#include "sparsewalk/io/format.hpp"

namespace sparsewalk {

enum class value_kind { none, integer, real };

/// What a file says of a graph, besides its edges.
struct matrix_metadata {
  /// With `none`, every weight that is read is 1, and no weight is written.
  value_kind values = value_kind::real;
  /// Each vertex's id as the file spells it, or none if the vertices are numbered.
  std::vector<std::string> names{};
  /// The number of vertex 0 when there are no names: 1 for Matrix Market.
  std::int64_t first_number = 0;
  /// Whether rows and columns are two sets of vertices, as in KONECT's `bip`.
  bool is_bipartite = false;

  [[nodiscard]] std::string name_of(std::size_t vertex) const {
    return names.empty() ? std::to_string(first_number + static_cast<std::int64_t>(vertex))
                         : names.at(vertex);
  }
};

struct matrix_file {
  /// In the file's order, with parallel edges and stored zeros.
  coo_graph<std::int32_t, std::int64_t, double> graph;
  matrix_metadata metadata;
  file_format format;
  /// Everything that was guessed, rounded or left out. Show these to the user.
  std::vector<std::string> notices;
};

struct matrix_read_options {
  file_format format = file_format::automatic;
  /// Keep no values, which lets a complex matrix be read.
  bool structure_only = false;
  /// For a large Matrix Market file; 0 takes every core.
  int threads = 0;
  /// The values will be computed with, so none may be NaN, and a column with a title must say that
  /// it holds weights. Otherwise an edge list's one further column of numbers is carried along.
  bool uses_weights = false;
  /// Give a bipartite graph as one square matrix, with each edge in both directions.
  bool as_one_graph = false;
  /// An edge list's columns, by title or by number from 0.
  std::string source_column{};
  std::string target_column{};
  /// Or an attribute of NetworkX's or GraphML's edges, or "none".
  std::string weight_column{};
  table_options table{};
};

/// A symmetric, skew-symmetric or Hermitian Matrix Market file is expanded to both triangles, and
/// an undirected edge to both directions. An edge list has a source, a target and perhaps a
/// weight on each line; its ids are numbered in ascending order if all are integers, and otherwise
/// as they first appear. Throws `io_error`.
matrix_file read_matrix(const std::filesystem::path& path, const matrix_read_options& options = {});

/// Matrix Market for `.mtx`, and an edge list for `.txt`, `.tsv` or `.csv`. Values read back
/// exactly. Returns notices of what that format cannot hold.
std::vector<std::string> write_matrix(const std::filesystem::path& path,
                                      const coo_view<std::int32_t, std::int64_t, double>& graph,
                                      const matrix_metadata& metadata = {});

/// A vertex's name on each line of a `.txt`, `.tsv` or `.csv` file, and after it its label if there
/// are any. Returns notices.
std::vector<std::string> write_vertices(const std::filesystem::path& path,
                                        const matrix_metadata& metadata,
                                        std::span<const std::int32_t> vertices,
                                        std::span<const std::int32_t> labels = {});

/// Throws now what `write_matrix` would throw for this path, and leaves no file.
void check_matrix_output(const std::filesystem::path& path);

/// The same for `write_vertices` and `write_labels`.
void check_vertices_output(const std::filesystem::path& path);

}  // namespace sparsewalk
