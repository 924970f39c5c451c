#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

/// The third is the first renumbered, and the fourth is nearly the first.
std::vector<sw::labelled_graph> near_and_far() {
  graph_maker maker(41);
  const end_pairs edges{{0, 1}, {1, 2}, {2, 0}, {2, 3}};
  auto other = maker.arbitrary(40, 50, 4);
  other.vertex_features.resize(1);
  other.edge_features.clear();
  return {labelled({0, 1, 1, 2}, edges),
          other,
          labelled({2, 1, 1, 0}, {{3, 2}, {2, 1}, {1, 3}, {1, 0}}),
          labelled({0, 1, 1, 2}, edges, {1, 1, 1, 1.001}),
          labelled({}, {}),
          labelled({2}, {})};
}

reference_kernel label_reference() {
  return {[](const item_pair& v) { return v.delta("label", 0.5); },
          [](const item_pair&) { return 1.0; }, 0.1};
}

double root_of(double square) { return std::sqrt(std::max(square, 0.0)); }

/// A row for each vertex of `a`.
std::vector<std::vector<double>> vertex_distances(const sw::labelled_graph& a,
                                                  const sw::labelled_graph& b) {
  const std::size_t m = a.num_vertices;
  const std::size_t n = b.num_vertices;
  const auto across = label_reference().nodal(a, b);
  const auto of_a = label_reference().nodal(a, a);
  const auto of_b = label_reference().nodal(b, b);
  std::vector<std::vector<double>> distances(m);
  for (std::size_t k = 0; k < m * n; ++k) {
    distances[k / n].push_back(
        root_of(1 - across[k] / std::sqrt(of_a[k / n * (m + 1)] * of_b[k % n * (n + 1)])));
  }
  return distances;
}

double directed_distance(const sw::labelled_graph& a, const sw::labelled_graph& b) {
  double worst = 0;
  for (const auto& row : vertex_distances(a, b))
    worst = std::max(worst, row.empty() ? 1 : std::ranges::min(row));
  return worst;
}

}  // namespace

BACKEND_TEST("kernel distances match the reference, also between close graphs", "[kernel]") {
  const auto graphs = near_and_far();
  const auto batch = batch_on(exec, graphs);
  const reference_kernel k = label_reference();
  for (const bool normalize : {false, true}) {
    const sw::marginalized_kernel kernel{sw::kronecker_delta("label", 0.5), 1, 0.1, 0, normalize};
    std::vector<double> expected;
    for (const auto& a : graphs) {
      for (const auto& b : graphs) {
        const auto unit = [&](const auto& g) {
          return normalize && g.num_vertices > 0 ? 1 / std::sqrt(k(g, g)) : 1;
        };
        expected.push_back(root_of(k(a, a) * unit(a) * unit(a) + k(b, b) * unit(b) * unit(b) -
                                   2 * k(a, b) * unit(a) * unit(b)));
      }
    }
    for (const auto& pairing :
         {sw::all_pairs(batch), sw::all_pairs(batch, batch_on(exec, graphs))}) {
      CHECK(worst_error(elements_of(sw::kernel_distance(pairing, kernel).values), expected,
                        normalize ? 0.1 : 1) < 1e-5);
    }
    CHECK(elements_of(sw::kernel_distance(sw::self_pairs(batch), kernel).values) ==
          std::vector<double>(graphs.size()));
  }
}

BACKEND_TEST("maximin distances match the reference, and their witnesses attain them", "[kernel]") {
  const auto graphs = near_and_far();
  const auto batch = batch_on(exec, graphs);
  const sw::marginalized_kernel kernel{sw::kronecker_delta("label", 0.5), 1, 0.1};
  for (const auto& pairing : {sw::all_pairs(batch), sw::all_pairs(batch, batch_on(exec, graphs))}) {
    const auto result = sw::maximin_distance(pairing, kernel);
    const auto found = elements_of(result.values);
    const auto witnesses = elements_of(result.witnesses);
    for (std::size_t entry = 0; entry < found.size(); ++entry) {
      CAPTURE(entry);
      const auto& a = graphs[entry / graphs.size()];
      const auto& b = graphs[entry % graphs.size()];
      const double expected = std::max(directed_distance(a, b), directed_distance(b, a));
      CHECK(std::abs(found[entry] - expected) < 2e-6);
      const auto [u, v] = witnesses[entry];
      if (a.num_vertices == 0 || b.num_vertices == 0) {
        CHECK(witnesses[entry] == sw::vertex_pair{-1, -1});
      } else {
        CHECK(std::abs(vertex_distances(a, b).at(u).at(v) - expected) < 2e-6);
      }
    }
  }
  const auto listed = sw::maximin_distance(sw::listed_pairs(batch, batch, {{5, 0}}), kernel);
  CHECK(std::abs(elements_of(listed.values)[0] - directed_distance(graphs[0], graphs[5])) < 2e-6);
}
