// Kernels between whole graphs are solved on merged graphs, which nobody should be able to tell.

#include "marginalized/batch/batch_storage.hpp"
#include "marginalized/batch/feature_table.hpp"
#include "support/executors.hpp"
#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

/// All its vertices look alike, and so do all its edges.
sw::labelled_graph plain(int vertices, const end_pairs& edges) {
  sw::labelled_graph graph{vertices, edges, std::vector<double>(edges.size(), 1)};
  graph.vertex_features = {sw::integer_feature("label", sw::feature::integers(vertices)),
                           sw::real_feature("position", sw::feature::reals(2L * vertices), 2)};
  graph.edge_features = {sw::integer_feature("order", sw::feature::integers(edges.size())),
                         sw::real_feature("length", sw::feature::reals(edges.size(), 1))};
  return graph;
}

/// Each vertex of `base` becomes 1 to 3 alike, and each edge joins all those of its two ends.
sw::labelled_graph blown_up(const sw::labelled_graph& base, graph_maker& maker) {
  std::vector<std::size_t> vertices;
  for (int vertex = 0; vertex < base.num_vertices; ++vertex)
    vertices.insert(vertices.end(), 1 + maker.below(3), vertex);
  sw::labelled_graph graph{static_cast<int>(vertices.size())};
  std::vector<std::size_t> edges;
  for (std::size_t edge = 0; edge < base.edges.size(); ++edge) {
    const auto [low, high] = std::minmax(base.edges[edge].first, base.edges[edge].second);
    for (int u = 0; u < graph.num_vertices; ++u) {
      for (int v = u; v < graph.num_vertices; ++v) {
        if (std::cmp_not_equal(vertices[u], low) || std::cmp_not_equal(vertices[v], high)) continue;
        graph.edges.emplace_back(u, v);
        graph.weights.push_back(base.weights[edge]);
        edges.push_back(edge);
      }
    }
  }
  graph.vertex_features = sw::detail::gather_items(base.vertex_features, vertices);
  graph.edge_features = sw::detail::gather_items(base.edge_features, edges);
  return graph;
}

std::vector<sw::labelled_graph> symmetric_graphs() {
  graph_maker maker(5);
  std::vector graphs{plain(3, {}),
                     plain(0, {}),
                     plain(7, path_pairs(7)),
                     plain(8, cycle_edges(6)),
                     plain(5, complete_edges(5)),
                     plain(9, star_edges(9)),
                     plain(6, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}, {0, 5}})};
  for (int size = 2; size < 9; ++size)
    graphs.push_back(blown_up(maker.arbitrary(size, size), maker));
  graphs.push_back(plain(5, path_pairs(5)));
  graphs.back().start_weights = {2, -0.5, 1, -0.5, 2};
  return graphs;
}

int merged_size(const sw::labelled_graph& graph) {
  const auto batch = sw::make_batch({graph});
  return sw::detail::batch_storage::selection_of(batch).storage.merged().shape(0).vertices;
}

}  // namespace

TEST_CASE("vertices merge only if nothing tells them apart", "[kernel]") {
  const sw::labelled_graph path = plain(5, path_pairs(5));
  CHECK(merged_size(path) == 3);
  CHECK(merged_size(plain(6, cycle_edges(6))) == 1);
  CHECK(merged_size(plain(9, star_edges(9))) == 2);
  // Merging the far side of this ring would make a loop, and so cost more than it saves.
  CHECK(merged_size(plain(6, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}, {0, 5}})) == 6);
  // Its cells settle too slowly to be found.
  CHECK(merged_size(plain(201, path_pairs(201))) == 201);

  std::vector changed(4, path);
  changed[0].weights[0] = 2;
  changed[1].start_weights = {1, 1, 1, 1, 2};
  std::get<sw::feature::reals>(changed[2].vertex_features[1].values)[1] = 1;
  std::get<sw::feature::reals>(changed[3].edge_features[1].values)[3] = 2;
  for (const auto& graph : changed) CHECK(merged_size(graph) == 5);
}

BACKEND_TEST("merged graphs have the values of the reference", "[kernel]") {
  auto graphs = symmetric_graphs();
  for (auto& graph : graphs) graph.start_weights.resize(graph.num_vertices, 1);
  const auto batch = batch_on(exec, graphs);
  // In another order, its classes have other numbers.
  const std::vector backwards(graphs.rbegin(), graphs.rend());
  const auto other = batch_on(exec, backwards);
  for (const int lmin : {0, 1}) {
    for (const auto& [form, kernel, reference] : kernel_cases(0.1, lmin)) {
      INFO(kernel.edge << ", lmin " << lmin);
      std::vector<double> expected;
      for (const auto& a : graphs) {
        for (const auto& b : backwards) expected.push_back(reference(a, b));
      }
      const auto error_at = [&, &ours = kernel](const sw::solver_options& options) {
        return worst_error(elements_of(sw::cross_matrix(batch, other, ours, options).values),
                           expected, 1e-3);
      };
      CHECK(error_at({}) < 2e-6);
      CHECK(error_at({.tolerance = 1e-12}) < 1e-11);
    }
  }
}

BACKEND_TEST("merged graphs keep their sizes and their gradients", "[kernel]") {
  const auto batch = batch_on(exec, {plain(7, path_pairs(7)), plain(9, star_edges(9))});
  sw::marginalized_kernel kernel = kernel_cases(0.1, 0)[1].ours;
  const double unscaled = on_host(sw::gram_matrix(batch, kernel))(0, 1);
  kernel.start = sw::parse_microkernel("constant(1) / n");
  CHECK(relative_error(on_host(sw::gram_matrix(batch, kernel))(0, 1), unscaled / 63) < 1e-6);

  auto graphs = symmetric_graphs();
  graphs.pop_back();
  check_gradient(sw::all_pairs(batch_on(exec, graphs)), kernel);
}

BACKEND_TEST("errors name the items of the graph as it was given", "[kernel]") {
  sw::labelled_graph graph = plain(7, {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {4, 5}, {4, 6}});
  const auto gram = [&](const char* vertex, const char* edge) {
    sw::gram_matrix(batch_on(exec, {plain(4, star_edges(4)), graph}),
                    {sw::parse_microkernel(vertex), sw::parse_microkernel(edge)});
  };
  auto& lengths = std::get<sw::feature::reals>(graph.edge_features[1].values);
  lengths[4] = lengths[5] = NAN;
  graph.vertex_features[0].values = sw::feature::integers{0, 0, 0, 0, 0, 7, 7};
  REQUIRE(merged_size(graph) == 4);
  CHECK_REFUSED(invalid_input, "graph 1, edge 4 -> 5: feature 'length' is not a finite number",
                gram("1", "square_exponential(length, 1)"));
  CHECK_REFUSED(invalid_input, "graph 1, vertex 5: feature 'label' is 7",
                gram("table(label, [[1]])", "1"));
}
