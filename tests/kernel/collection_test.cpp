// Collections that are large enough for threads to prepare them, and small selections of those.

#include "support/catch.hpp"
#include "support/graphs.hpp"

using namespace sw::test;

namespace {

/// With loops, dense graphs, empty ones, and stars whose leaves merge.
std::vector<sw::labelled_graph> large_collection() {
  graph_maker maker(5);
  std::vector<sw::labelled_graph> graphs;
  for (int at = 0; at < 1500; ++at) {
    const int size = 1 + maker.below(16);
    sw::labelled_graph graph = maker.arbitrary(size, maker.below(4 * size));
    if (at % 3 == 0) {
      graph = labelled(sw::feature::integers(size, at % 2), star_edges(size));
      graph.vertex_features.push_back(
          sw::real_feature("position", sw::feature::reals(2L * size), 2));
    }
    graph.edge_features.clear();
    graphs.push_back(at % 100 == 99 ? sw::labelled_graph{0} : graph);
  }
  return graphs;
}

}  // namespace

BACKEND_TEST("a graph has the same values in a large collection as alone", "[kernel]") {
  const auto graphs = large_collection();
  const sw::marginalized_kernel kernel{
      .vertex = normalize(sw::constant(1) * sw::kronecker_delta("label", 0.5) +
                          sw::constant(2) * sw::square_exponential("position", 1)),
      .q = 0.1};
  const auto probe = batch_on(exec, {graphs[1]});
  const auto all = batch_on(exec, graphs);
  const auto whole = sw::differentiate_kernel(exec, all_pairs(probe, all), kernel);
  const auto values = copy_to(sw::host_executor{}, whole.values);
  const auto slopes = copy_to(sw::host_executor{}, whole.gradient);
  const auto by_vertex =
      on_host(evaluate_kernel(exec, all_pairs(probe, all), kernel, sw::kernel_level::one_sided));
  for (std::size_t at = 0; at < graphs.size(); at += 13) {
    CAPTURE(at);
    const auto alone =
        sw::differentiate_kernel(exec, all_pairs(probe, batch_on(exec, {graphs[at]})), kernel);
    const double value = copy_to(sw::host_executor{}, alone.values)(0, 0);
    CHECK(relative_error(values(0, at), value) < 4e-6);
    double sum = 0;
    for (std::size_t vertex = 0; vertex < by_vertex.rows(); ++vertex) sum += by_vertex(vertex, at);
    CHECK(relative_error(sum, value) < 4e-6);
    const auto expected = copy_to(sw::host_executor{}, alone.gradient);
    for (std::size_t column = 0; column < slopes.columns(); ++column)
      CHECK(std::abs(slopes(at, column) - expected(0, column)) <= 1e-4 * value);
  }
}

BACKEND_TEST("thousands of graphs with few labels have the values of their halves", "[kernel]") {
  const auto half = large_collection();
  auto graphs = half;
  graphs.insert(graphs.end(), half.begin(), half.end());
  const sw::marginalized_kernel kernel{.vertex = sw::kronecker_delta("label", 0.5), .q = 0.1};
  const auto probe = batch_on(exec, {half[1]});
  const auto against = [&](const auto& others) {
    return on_host(evaluate_kernel(exec, all_pairs(probe, batch_on(exec, others)), kernel));
  };
  const auto found = against(graphs);
  const auto expected = against(half);
  double worst = 0;
  for (std::size_t at = 0; at < graphs.size(); ++at)
    worst = sw::maximum{}(worst, relative_error(found(0, at), expected(0, at % half.size())));
  CHECK(worst < 4e-6);
}

TEST_CASE("the first faulty graph of a large collection is the one named", "[kernel]") {
  auto graphs = large_collection();
  for (std::size_t at = 700; at < graphs.size(); at += 7) {
    if (graphs[at].num_vertices == 0) continue;
    graphs[at].edges = {{0, 0}};
    graphs[at].weights = {-1};
  }
  CHECK_REFUSED(invalid_input, "graph 700: edge 0 -> 0", make_batch(graphs));
}

BACKEND_TEST("a small selection reads none of the other graphs", "[kernel]") {
  auto graphs = large_collection();
  for (std::int64_t next = 0; sw::labelled_graph& graph : graphs) {
    if (graph.num_vertices == 0) continue;
    for (auto& label : std::get<sw::feature::integers>(graph.vertex_features[0].values))
      label = next++;
  }
  const auto all = batch_on(exec, graphs);
  int calls = 0;
  const auto alike = [&](std::int64_t x, std::int64_t y) {
    ++calls;
    return x == y ? 1 : 0.5;
  };
  const auto left = all.select({800, 4, 800});
  const auto right = all.select({4, 1201});
  const auto found = on_host(cross_matrix(
      exec, left, right, {.vertex = sw::host_microkernel<std::int64_t>({"label"}, alike)}));
  CHECK(calls < 10'000);
  const sw::marginalized_kernel kernel{.vertex = sw::kronecker_delta("label", 0.5)};
  CHECK(relative_error(found(2, 1), value_of(exec, graphs[800], graphs[1201], kernel)) < 4e-6);
  CHECK(relative_error(found(1, 0), value_of(exec, graphs[4], graphs[4], kernel)) < 4e-6);
  CHECK_REFUSED(invalid_input, "graph 0, vertex 0",
                cross_matrix(exec, left, right, {.vertex = sw::product("label")}));

  calls = 0;
  const std::vector<sw::graph_pair> pairs{{800, 1201}, {4, 4}};
  const auto listed = pair_values(exec, all, all, pairs,
                                  {.vertex = sw::host_microkernel<std::int64_t>({"label"}, alike)});
  CHECK(calls < 10'000);
  CHECK(relative_error(to_vector(listed.values)[0], found(2, 1)) < 4e-6);
  CHECK_REFUSED(invalid_input, "graph 4, vertex 0",
                pair_values(exec, all, all, pairs, {.vertex = sw::product("label")}));
}
