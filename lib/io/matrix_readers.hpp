#pragma once

#include "io/text/text_reader.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk::detail {

/// Edges as a reader meets them.
struct edge_columns {
  std::vector<std::int32_t> sources;
  std::vector<std::int32_t> targets;
  std::vector<double> weights;

  void add(std::int32_t source, std::int32_t target, double weight) {
    sources.push_back(source);
    targets.push_back(target);
    weights.push_back(weight);
  }

  /// Makes undirected edges of those so far.
  void add_reverses() {
    for (std::size_t edge = 0, count = sources.size(); edge < count; ++edge) {
      if (sources[edge] != targets[edge]) add(targets[edge], sources[edge], weights[edge]);
    }
  }

  [[nodiscard]] coo_graph<std::int32_t, std::int64_t, double> to_graph(std::int32_t rows,
                                                                       std::int32_t columns) const {
    return make_coo<std::int64_t>(host_executor{}, rows, columns, sources, targets, weights);
  }
};

bool looks_like_dimacs(text_reader file);

matrix_file parse_matrix_market(text_reader& file, const matrix_read_options& options);
matrix_file parse_edge_list(text_reader& file, const matrix_read_options& options);
matrix_file parse_metis(text_reader& file, const matrix_read_options& options);
matrix_file parse_dimacs(text_reader& file, const matrix_read_options& options);

}  // namespace sparsewalk::detail
