// Inputs on which single precision, or a careless stopping rule, would be silently wrong.

#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

reference_kernel by_label(double edge_value, double q, int lmin = 0) {
  return {[](const item_pair& v) { return v.delta("label", 0.5); },
          [=](const item_pair&) { return edge_value; }, q, lmin};
}

}  // namespace

BACKEND_TEST("unlabelled graphs keep their closed form as q shrinks", "[kernel]") {
  graph_maker maker(2);
  const std::vector<sw::labelled_graph> shapes{
      {2, path_pairs(2)},
      {30, path_pairs(30)},
      {7, cycle_edges(7)},
      {25, star_edges(25)},
      {13, complete_edges(13)},
      {3, {{0, 0}, {0, 1}, {1, 2}, {1, 2}}},
      {11, complete_edges(11), maker.decorate(11, complete_edges(11)).weights}};
  const auto batch = batch_on(exec, shapes);
  for (const double q : {0.999, 0.2, 0.05, 0.03, 0.02, 0.01, 1e-3, 1e-4, 1e-6}) {
    const auto gram = on_host(sw::gram_matrix(batch, {.q = q}));
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      for (std::size_t j = i; j < shapes.size(); ++j) {
        CAPTURE(q, i, j);
        const double expected = shapes[i].num_vertices * shapes[j].num_vertices / (q * (2 - q));
        CHECK(relative_error(gram(i, j), expected) < 1e-5);
      }
    }
  }
}

BACKEND_TEST("automatic precision takes double only for the pairs that need it", "[kernel]") {
  const auto batch =
      batch_on(exec, {labelled({1, 1, 1}, cycle_edges(3)), labelled({2, 2}, {{0, 1}})});
  const sw::marginalized_kernel kernel{.vertex = sw::kronecker_delta("label", 0.5), .q = 1e-5};
  const auto result = sw::gram_matrix(batch, kernel);
  CHECK(result.report.pairs == 3);
  CHECK(result.report.double_precision_pairs == 2);
  const double step = (1 - kernel.q) * (1 - kernel.q);
  CHECK(relative_error(on_host(result)(0, 0), 9 / (1 - step)) < 1e-8);
  CHECK(relative_error(on_host(result)(1, 0), 3 / (1 - step / 2)) < 1e-6);
}

BACKEND_TEST("a value that rounding would ruin is refused", "[kernel]") {
  const auto batch = batch_on(exec, {{5, path_pairs(5)}});
  CHECK_REFUSED(convergence_error, "single precision is not enough",
                sw::gram_matrix(batch, {.q = 1e-7}, {sw::precision::float32}));
  CHECK_REFUSED(convergence_error, "even double precision", sw::gram_matrix(batch, {.q = 1e-15}));
  const auto uneven = batch_on(exec, {{3, path_pairs(3), {1, 1e-100}}});
  CHECK_REFUSED(convergence_error, "single precision is not enough",
                sw::gram_matrix(uneven, {.q = 0.5}, {sw::precision::float32}));
}

BACKEND_TEST("light parts of a graph count as much as heavy ones", "[kernel]") {
  graph_maker maker(4);
  const auto other = maker.arbitrary(12, 16);
  for (const double light : {1e-3, 1e-6, 1e-12, 1e-30}) {
    auto graph = maker.decorate(20, path_pairs(20));
    for (std::size_t edge = 1; edge < graph.weights.size(); ++edge) graph.weights[edge] *= light;
    for (const auto& partner : {other, graph}) {
      CAPTURE(light);
      const double found =
          value_of(exec, graph, partner, {sw::kronecker_delta("label", 0.5), 1, 0.05});
      CHECK(relative_error(found, by_label(1, 0.05)(graph, partner)) < 2e-6);
    }
  }
}

BACKEND_TEST("a light component that matches perfectly is not lost among heavy ones", "[kernel]") {
  // The triangles share their label and the paths do not, so the value has a closed form.
  const auto with_triangle = [](std::int64_t path_label, double light) {
    sw::feature::integers labels(30, path_label);
    end_pairs edges = path_pairs(30);
    std::vector<double> weights(edges.size(), 1);
    for (int corner = 0; corner < 3; ++corner) {
      labels.push_back(0);
      edges.emplace_back(30 + corner, 30 + (corner + 1) % 3);
      weights.push_back(light);
    }
    return labelled(labels, edges, weights);
  };
  for (const double light : {1.0, 0.06, 1e-3}) {
    for (const double q : {0.01, 3e-3, 1e-3, 1e-4}) {
      CAPTURE(light, q);
      const double step = (1 - q) * (1 - q);
      const double expected = 9 / (1 - step) + (33 * 33 - 9) * 0.1 / (1 - 0.1 * step);
      const double found = value_of(exec, with_triangle(1, light), with_triangle(2, light),
                                    {sw::kronecker_delta("label", 0.1), 1, q});
      CHECK(relative_error(found, expected) < 1e-5);
    }
  }
}

BACKEND_TEST("lmin = 1 stays accurate when walks hardly match", "[kernel]") {
  graph_maker maker(6);
  const auto a = maker.arbitrary(10, 14);
  const auto b = maker.arbitrary(8, 12);
  for (const double edge : {1e-5, 1e-20, 1e-60}) {
    CAPTURE(edge);
    const double found = value_of(exec, a, b, {sw::kronecker_delta("label", 0.5), edge, 0.05, 1});
    CHECK(relative_error(found, by_label(edge, 0.05, 1)(a, b)) < 2e-6);
  }
}

BACKEND_TEST("a narrow square exponential stays accurate far from 0", "[kernel]") {
  graph_maker maker(8);
  const reference_kernel reference{[](const item_pair&) { return 1.0; },
                                   [](const item_pair& e) { return e.gaussian("length", 0.5); },
                                   0.05};
  for (const double origin : {1e5, 1e12}) {
    std::vector graphs{maker.arbitrary(30, 70), maker.arbitrary(30, 70)};
    for (auto& graph : graphs) {
      for (double& length : std::get<sw::feature::reals>(graph.edge_features[1].values))
        length += origin;
    }
    const double found = value_of(exec, graphs[0], graphs[1],
                                  {.edge = sw::square_exponential("length", 0.5), .q = 0.05});
    CHECK(relative_error(found, reference(graphs[0], graphs[1])) < 2e-6);
  }
}

BACKEND_TEST("a small part of a graph keeps its accuracy beside a large one", "[kernel]") {
  const reference_kernel reference{[](const item_pair& v) { return v.delta("label", 0.5); },
                                   [](const item_pair&) { return 1.0; }, 0.05};
  const sw::marginalized_kernel kernel{.vertex = sw::kronecker_delta("label", 0.5), .q = 0.05};
  graph_maker maker(5);
  const auto small = [&](int size) {
    sw::feature::integers labels(size);
    for (auto& label : labels) label = maker.below(3);
    return labelled(labels, maker.arbitrary(size, size + 2).edges);
  };
  // The pairs that are added converge at once, and make up nearly all of the first residual.
  const auto with_pairs = [](sw::labelled_graph graph, int added) {
    graph.start_weights.assign(graph.num_vertices, 1);
    for (int left = added; left > 0; left -= 2, graph.num_vertices += 2)
      graph.edges.emplace_back(graph.num_vertices, graph.num_vertices + 1);
    graph.start_weights.resize(graph.num_vertices);
    graph.weights.clear();
    std::get<sw::feature::integers>(graph.vertex_features[0].values).resize(graph.num_vertices, 7);
    graph.edge_features.clear();
    return graph;
  };
  const std::vector parts{small(12), small(19), small(24)};
  const auto batch = batch_on(exec, {with_pairs(parts[0], 300'000), with_pairs(parts[1], 300'000),
                                     with_pairs(parts[2], 0)});
  std::vector<double> expected;
  for (const auto& a : parts) {
    for (const auto& b : parts) expected.push_back(reference(a, b));
  }
  CHECK(worst_error(elements_of(sw::gram_matrix(batch, kernel).values), expected) < 1e-5);

  auto unweighted = with_pairs(parts[0], 300'000);
  unweighted.start_weights.clear();
  auto nodal = elements_of(
      sw::evaluate_kernel(sw::all_pairs(batch_on(exec, {unweighted}), batch_on(exec, {parts[2]})),
                          kernel, sw::kernel_level::nodal)
          .values);
  nodal.resize(std::size_t{12} * 24);
  CHECK(worst_error(nodal, reference.nodal(parts[0], parts[2])) < 2e-6);
}

BACKEND_TEST("a weight too light for a double to scale is reported, and not dropped", "[kernel]") {
  for (const double heavy : {1e300, 1e160, 1e155}) {
    auto graph = labelled({0, 1, 0, 0}, {{0, 1}, {2, 3}});
    graph.weights = {heavy, 1 / heavy};
    CHECK_REFUSED(convergence_error, "range of weights",
                  sw::gram_matrix(batch_on(exec, {graph}), {sw::kronecker_delta("label", 0.5)}));
  }
}
