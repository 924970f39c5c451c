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

#include "sparsewalk/graph/convert.hpp"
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

/// The same for a graph of any format, types and memory space, whose payloads are numbers or none.
/// They are written as what they are, unless `metadata.values` is `none`. Throws `invalid_input`
/// for an integer above 2^53, which would not read back.
template <sparse_graph Graph>
std::vector<std::string> write_matrix(const std::filesystem::path& path, const Graph& graph,
                                      matrix_metadata metadata = {}) {
  using payload = payload_of<Graph>;
  const auto on_host = copy_to(host_executor{}, graph);
  if constexpr (std::is_integral_v<payload>) {
    if (metadata.values != value_kind::none) metadata.values = value_kind::integer;
    for (const payload value : on_host.payloads()) {
      if (std::abs(static_cast<long double>(value)) > 0x1p53L)
        throw invalid_input("the payload ", +value, " is above 2^53, and would be rounded");
    }
  }
  if (!detail::has_payload<payload>) metadata.values = value_kind::none;
  using listed = coo_graph<std::int32_t, std::int64_t, double>;
  const auto edges = convert<listed>(on_host);
  return write_matrix(path, edges.view(), std::as_const(metadata));
}

/// A vertex's name on each line of a `.txt`, `.tsv` or `.csv` file, and after it its label if there
/// are any. Returns notices.
std::vector<std::string> write_vertices(const std::filesystem::path& path,
                                        const matrix_metadata& metadata,
                                        std::span<const std::int32_t> vertices,
                                        std::span<const std::int32_t> labels = {});

/// The same for every vertex in turn, with its value, and then the name of its partner if there
/// are any. A partner of -1 leaves its cell empty.
std::vector<std::string> write_vertex_values(const std::filesystem::path& path,
                                             const matrix_metadata& metadata,
                                             std::span<const double> values,
                                             std::span<const std::int32_t> partners = {});

/// Throws now what `write_matrix` would throw for this path, and leaves no file.
void check_matrix_output(const std::filesystem::path& path);

/// The same for `write_vertices` and `write_labels`.
void check_vertices_output(const std::filesystem::path& path);

}  // namespace sparsewalk
