#pragma once

// The kernel straight from its definition, serially and in double precision. It shares no code with
// the library: its microkernels are plain functions, and it sums the walks one length after
// another.

#include <functional>
#include <string>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::test {

/// Two vertices, or two edges.
struct item_pair {
  const std::vector<feature>& left_features;
  std::size_t left;
  const std::vector<feature>& right_features;
  std::size_t right;

  /// All that each of the two has of a feature.
  [[nodiscard]] std::vector<double> x(const std::string& name) const;
  [[nodiscard]] std::vector<double> y(const std::string& name) const;

  [[nodiscard]] double delta(const std::string& name, double mismatch) const;
  [[nodiscard]] double gaussian(const std::string& name, double length_scale) const;
};

struct reference_kernel {
  std::function<double(const item_pair&)> vertex;
  std::function<double(const item_pair&)> edge;
  double q;
  int lmin = 0;

  /// For each vertex of `a` and each of `b`, under the graphs' own starting weights.
  [[nodiscard]] std::vector<double> nodal(const labelled_graph& a, const labelled_graph& b) const;
  double operator()(const labelled_graph& a, const labelled_graph& b) const;
};

}  // namespace sparsewalk::test
