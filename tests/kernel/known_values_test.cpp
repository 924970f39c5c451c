// Values that are known in closed form, or from a float64 solver outside this project.

#include "support/counting_memory.hpp"
#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

sw::labelled_graph c() { return labelled({6}, {}); }
sw::labelled_graph co() { return labelled({6, 8}, {{0, 1}}); }
sw::labelled_graph cco() { return labelled({6, 6, 8}, path_pairs(3)); }

sw::marginalized_kernel usual(double h = 0.5, int lmin = 0, bool normalize = false) {
  return {sw::kronecker_delta("label", h), 1, 0.05, lmin, normalize};
}

/// Labels repeat every five vertices, so walks cannot tell these cycles apart.
sw::labelled_graph periodic_cycle(int vertices) {
  sw::feature::integers labels(vertices);
  for (int v = 0; v < vertices; ++v) labels[v] = v % 5 / 2;
  return labelled(labels, cycle_edges(vertices));
}

}  // namespace

BACKEND_TEST("small molecules have their known values", "[kernel]") {
  for (const auto& [precision, bound] :
       {std::pair(sw::precision::automatic, 2e-6), std::pair(sw::precision::float64, 1e-10)}) {
    const auto check = [&, precision = precision, bound = bound](const auto& a, const auto& b,
                                                                 const auto& kernel, double value) {
      CAPTURE(value);
      CHECK(relative_error(value_of(exec, a, b, kernel, {precision}), value) < bound);
    };
    check(co(), co(), usual(), 22.3351439752);
    check(co(), cco(), usual(), 15.9845764247);
    check(cco(), cco(), usual(), 28.2614324770);
    check(co(), cco(), usual(0.5, 1), 11.4845764247);
    check(co(), cco(), usual(0), 6.6579800611);
    check(c(), c(), usual(), 1);
    check(c(), co(), usual(), 1.5);
    check(labelled({6}, {{0, 0}}), labelled({6}, {{0, 0}}), usual(), 10.2564102564);
  }
}

BACKEND_TEST("small molecules have their known gradients", "[kernel]") {
  const auto gradient = [&](const auto& a, const auto& b, const sw::marginalized_kernel& kernel) {
    const auto pairing = sw::all_pairs(batch_on(exec, {a}), batch_on(exec, {b}));
    return elements_of(sw::differentiate_kernel(pairing, kernel).gradient);
  };
  CHECK(worst_error(gradient(co(), cco(), usual()), {-99.065370, 30.103436}) < 2e-6);
  CHECK(worst_error(gradient(co(), cco(), usual(0.5, 1)), {-99.065370, 27.103436}) < 2e-6);
  CHECK(worst_error(gradient(c(), co(), usual(0)), {0, 1}) < 2e-6);

  // Where V is 0 its derivative still counts. The value is a smooth function of h from 0 up.
  const auto value_at = [&](double h) {
    return value_of(exec, co(), cco(), usual(h), {.tolerance = 1e-14});
  };
  const double slope = (4 * value_at(1e-5) - 3 * value_at(0) - value_at(2e-5)) / 2e-5;
  CHECK(relative_error(gradient(co(), cco(), usual(0))[1], slope) < 2e-6);

  // Unlabelled graphs have the value n n' / (q (2 - q)).
  for (const double q : {0.5, 0.01, 1e-4, 1e-6}) {
    const double expected = -6 * (2 - 2 * q) / std::pow(q * (2 - q), 2);
    CHECK(worst_error(gradient(co(), cco(), {.vertex = 1, .q = q}), {expected}) < 1e-5);
  }
}

BACKEND_TEST("the normalised diagonal has no gradient, and nor has nothing to compare",
             "[kernel]") {
  const auto graphs = batch_on(exec, {{}, c(), co(), cco()});
  for (const int lmin : {0, 1}) {
    for (const auto level : {sw::kernel_level::graph, sw::kernel_level::nodal_diagonal}) {
      const auto found =
          sw::differentiate_kernel(sw::self_pairs(graphs), usual(0.5, lmin, true), level);
      CHECK(elements_of(found.gradient) == std::vector<double>(2 * found.values.rows()));
    }
  }
  const auto nothing = sw::all_pairs(graphs.slice(0, 2), graphs);
  CHECK(elements_of(sw::differentiate_kernel(nothing, usual(0.5, 1, true)).gradient) ==
        std::vector<double>(16));
}

BACKEND_TEST("nothing to compare gives 0, never NaN", "[kernel]") {
  const auto graphs = batch_on(exec, {{}, c(), co(), labelled({7, 7}, {{0, 1}})});
  for (const bool normalize : {false, true}) {
    const auto gram = on_host(sw::gram_matrix(graphs, usual(0, 1, normalize)));
    for (std::size_t j = 0; j < 4; ++j) {
      CHECK(gram(0, j) == 0);
      CHECK(gram(1, j) == 0);
    }
    CHECK(gram(2, 3) == 0);
    CHECK(gram(2, 2) >= 1);
  }
  CHECK(sw::gram_matrix(graphs.slice(0, 0), usual(0, 0, true)).values.rows() == 0);
  CHECK(sw::cross_matrix(graphs, graphs.slice(0, 0), usual()).values.columns() == 0);
  CHECK(sw::pair_values(graphs, graphs, {}, usual()).values.empty());
}

BACKEND_TEST("large integers stay apart", "[kernel]") {
  constexpr std::int64_t big = std::int64_t{1} << 53;
  const auto a = labelled({big}, {});
  const auto b = labelled({big + 1}, {});
  CHECK(value_of(exec, a, b, usual()) == 0.5);
  CHECK(relative_error(value_of(exec, a, b, {sw::square_exponential("label", 1)}), std::exp(-0.5)) <
        1e-7);
}

BACKEND_TEST("scaling weights or renumbering vertices changes nothing", "[kernel]") {
  graph_maker maker(3);
  const auto other = maker.arbitrary(9, 14);
  const sw::feature::integers labels{0, 1, 2, 0, 1, 1, 2};
  const end_pairs edges{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 5}};  // Vertex 6 is isolated.
  const double expected = value_of(exec, labelled(labels, edges), other, usual());
  for (const double scale : {1e-300, 1e-6, 1e308}) {
    const auto scaled = labelled(labels, edges, std::vector(edges.size(), scale));
    CHECK(relative_error(value_of(exec, scaled, other, usual()), expected) < 2e-6);
  }
  end_pairs mirrored;
  for (const auto& [u, v] : edges) mirrored.emplace_back(6 - u, 6 - v);
  const auto renumbered = labelled({labels.rbegin(), labels.rend()}, mirrored);
  CHECK(relative_error(value_of(exec, renumbered, other, usual()), expected) < 2e-6);
}

BACKEND_TEST("one graph of 5,000 vertices among 1,000 small ones", "[kernel][large]") {
  std::vector<sw::labelled_graph> graphs;
  graphs.reserve(1001);
  for (int index = 0; index <= 1000; ++index) {
    graphs.push_back(periodic_cycle(index == 500 ? 5000 : 5 + index % 2 * 5));
  }
  const reference_kernel reference{[](const item_pair& v) { return v.delta("label", 0.5); },
                                   [](const item_pair&) { return 1.0; }, 0.05};
  const double per_vertex_pair = reference(graphs[0], graphs[0]) / 25;

  const auto solve = [&] {
    if constexpr (std::is_same_v<Executor, sw::cuda_executor>) {
      const auto memory = std::make_shared<counting_memory>();
      auto gram = on_host(sw::gram_matrix(batch_on(Executor({.memory = memory}), graphs), usual()));
      CHECK(memory->peak < 1'200'000'000);
      return gram;
    } else {
      return on_host(sw::gram_matrix(batch_on(exec, graphs), usual()));
    }
  };
  const auto gram = solve();
  int wrong = 0;
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    for (std::size_t j = 0; j < graphs.size(); ++j) {
      const double expected = per_vertex_pair * graphs[i].num_vertices * graphs[j].num_vertices;
      wrong += relative_error(gram(i, j), expected) < 2e-6 ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

BACKEND_TEST("a batch with no edges or no vertices needs none of their features", "[kernel]") {
  const sw::marginalized_kernel kernel{sw::kronecker_delta("label", 0.5),
                                       sw::kronecker_delta("order", 0.3), 0.05};
  sw::labelled_graph bonded = co();
  bonded.edge_features = {sw::integer_feature("order", {2})};
  sw::labelled_graph lone = c();
  lone.edge_features.clear();
  const auto others = batch_on(exec, {bonded});
  const auto found =
      sw::differentiate_kernel(sw::all_pairs(batch_on(exec, {lone}), others), kernel);
  CHECK(worst_error(elements_of(found.values), {1.5}) < 1e-6);
  CHECK(worst_error(elements_of(found.gradient), {0, 1, 0}, 1) < 1e-6);
  CHECK(elements_of(
            sw::cross_matrix(batch_on(exec, {sw::labelled_graph{}}), others, kernel).values) ==
        std::vector{0.0});
}
