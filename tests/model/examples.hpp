#pragma once

#include "support/catch.hpp"
#include "support/graphs.hpp"

namespace sparsewalk::test {

/// Random graphs and a temperature, with a noisy measurement that depends on both.
struct measured_graphs {
  explicit measured_graphs(int count, std::uint64_t seed = 1) {
    graph_maker maker(seed);
    for (int row = 0; row < count; ++row) {
      const int size = 3 + maker.below(6);
      const labelled_graph& graph = graphs.emplace_back(maker.arbitrary(size, size + 1, 4));
      const auto& labels = std::get<feature::integers>(graph.vertex_features[0].values);
      values.push_back(static_cast<double>(std::ranges::count(labels, 0)) +
                       std::sin(temperatures.emplace_back(maker.real(0, 3))) +
                       maker.real(-0.1, 0.1));
    }
  }

  [[nodiscard]] std::vector<model_input> inputs() const {
    return {{"g", make_batch(graphs)}, {"t", {}, temperatures}};
  }
  [[nodiscard]] model_target target() const { return {"y", values}; }
  [[nodiscard]] model_target classes() const {
    model_target kinds{"kind", values, {"low", "middle", "high"}};
    for (double& value : kinds.values) value = std::clamp(std::floor(value - 1), 0.0, 2.0);
    return kinds;
  }

  std::vector<labelled_graph> graphs;
  std::vector<double> temperatures;
  std::vector<double> values;
};

inline void check_close(const std::vector<double>& found, const std::vector<double>& expected,
                        double tolerance) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t at = 0; at < found.size(); ++at) {
    CAPTURE(at, found[at], expected[at]);
    CHECK((std::isnan(expected[at]) ? std::isnan(found[at])
                                    : std::abs(found[at] - expected[at]) <= tolerance));
  }
}

inline void check_close(const prediction& found, const prediction& expected, double tolerance) {
  check_close(found.values, expected.values, tolerance);
  check_close(found.deviations, expected.deviations, tolerance);
  check_close(found.probabilities, expected.probabilities, tolerance);
}

}  // namespace sparsewalk::test
