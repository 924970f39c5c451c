#pragma once

// Graphs for tests. Vertices have a `label` and a `position`; edges have an `order` and a `length`.

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "sparsewalk/sparsewalk.hpp"

namespace sparsewalk::test {

using end_pairs = std::vector<std::pair<std::int32_t, std::int32_t>>;

/// With only the vertices' `label`.
inline labelled_graph labelled(const feature::integers& labels, const end_pairs& edges,
                               const std::vector<double>& weights = {}) {
  return {
      static_cast<std::int32_t>(labels.size()), edges, weights, {integer_feature("label", labels)}};
}

inline end_pairs path_pairs(int vertices) {
  end_pairs edges;
  for (int v = 1; v < vertices; ++v) edges.emplace_back(v - 1, v);
  return edges;
}

inline end_pairs cycle_edges(int vertices) {
  end_pairs edges = path_pairs(vertices);
  edges.emplace_back(vertices - 1, 0);
  return edges;
}

inline end_pairs star_edges(int vertices) {
  end_pairs edges;
  for (int v = 1; v < vertices; ++v) edges.emplace_back(0, v);
  return edges;
}

inline end_pairs complete_edges(int vertices) {
  end_pairs edges;
  for (int v = 1; v < vertices; ++v) {
    for (int u = 0; u < v; ++u) edges.emplace_back(u, v);
  }
  return edges;
}

class graph_maker {
 public:
  explicit graph_maker(std::uint64_t seed) : random_(seed) {}

  int below(int bound) { return static_cast<int>(random_() % bound); }
  double real(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }

  /// Gives the edges random weights, and everything random features.
  labelled_graph decorate(int vertices, const end_pairs& edges) {
    labelled_graph graph{vertices, edges, reals(edges.size(), 0.2, 2)};
    graph.vertex_features = {integer_feature("label", integers(vertices, 3)),
                             real_feature("position", reals(2L * vertices, 0, 2), 2)};
    graph.edge_features = {integer_feature("order", integers(edges.size(), 3)),
                           real_feature("length", reals(edges.size(), 1, 2))};
    return graph;
  }

  /// Loops, parallel edges and isolated vertices all occur.
  labelled_graph arbitrary(int vertices, int edges, int max_degree = 1000) {
    end_pairs chosen;
    std::vector<int> degrees(vertices);
    for (int tries = 0; tries < edges; ++tries) {
      const int u = below(vertices);
      const int v = below(vertices);
      if (std::max(degrees[u], degrees[v]) == max_degree) continue;
      chosen.emplace_back(u, v);
      ++degrees[u];
      degrees[v] += u == v ? 0 : 1;
    }
    return decorate(vertices, chosen);
  }

 private:
  feature::integers integers(std::size_t count, int bound) {
    feature::integers values(count);
    for (auto& value : values) value = below(bound);
    return values;
  }
  feature::reals reals(std::size_t count, double low, double high) {
    feature::reals values(count);
    for (auto& value : values) value = real(low, high);
    return values;
  }

  std::mt19937_64 random_;
};

template <class Executor>
auto batch_on(const Executor& exec, const std::vector<labelled_graph>& graphs) {
  return copy_to(exec, make_batch(graphs));
}

template <class Space>
matrix<double> on_host(const kernel_matrix<Space>& result) {
  return copy_to(host_executor{}, result.values);
}

template <class Executor>
double value_of(const Executor& exec, const labelled_graph& a, const labelled_graph& b,
                const marginalized_kernel& kernel, const solver_options& options = {}) {
  return on_host(cross_matrix(exec, batch_on(exec, {a}), batch_on(exec, {b}), kernel, options))(0,
                                                                                                0);
}

}  // namespace sparsewalk::test
