#include <stdexcept>

#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

sw::marginalized_kernel by_label(double h = 0.5) { return {sw::kronecker_delta("label", h)}; }

std::vector<sw::labelled_graph> easy_and_hard() {
  graph_maker maker(9);
  return {maker.decorate(1, {}), maker.arbitrary(12, 20), maker.arbitrary(15, 22)};
}

}  // namespace

BACKEND_TEST("bad options are refused by name", "[kernel]") {
  const auto batch = batch_on(exec, easy_and_hard());
  for (const double q : {0.0, 1.0, -0.5, std::nan("")}) {
    CHECK_REFUSED(invalid_input, "q must lie strictly between 0 and 1",
                  sw::gram_matrix(batch, {.vertex = 1, .q = q}));
  }
  CHECK_REFUSED(invalid_input, "lmin", sw::gram_matrix(batch, {.vertex = 1, .lmin = 2}));
  CHECK_REFUSED(invalid_input, "tolerance", sw::gram_matrix(batch, by_label(), {.tolerance = 0}));
  CHECK_REFUSED(invalid_input, "iteration limit",
                sw::gram_matrix(batch, by_label(), {.max_iterations = 0}));
  CHECK_REFUSED(invalid_input, "pair 1, (0, 3), is out of range",
                sw::pair_values(batch, batch, {{2, 2}, {0, 3}}, by_label()));
  sw::matrix<double, typename Executor::space> small(exec, 3, 2);
  CHECK_REFUSED(invalid_input, "must be 3 x 3",
                sw::gram_matrix_into(exec, batch, by_label(), small.view()));
  CHECK_REFUSED(invalid_input, "must be 3 x 1, but is 2 x 1",
                sw::gram_diagonal_into(exec, batch, by_label(), small.view().row(0)));
  CHECK_REFUSED(out_of_memory, "32 TB",
                sw::gram_matrix(batch.select(std::vector<std::size_t>(2'000'000)), by_label()));
}

BACKEND_TEST("features must exist and agree", "[kernel]") {
  const auto batch = batch_on(exec, easy_and_hard());
  CHECK_REFUSED(
      invalid_input,
      "no vertex feature 'lable'; the graphs have 'label', 'position'; did you mean 'label'?",
      sw::gram_matrix(batch, {sw::kronecker_delta("lable", 0.5)}));
  CHECK_REFUSED(invalid_input, "no edge feature 'label'",
                sw::gram_matrix(batch, {.edge = sw::kronecker_delta("label", 0.5)}));
  const auto wide = batch_on(exec, {{1, {}, {}, {sw::real_feature("label", {1, 2}, 2)}}});
  CHECK_REFUSED(invalid_input, "integers in one batch and vectors of 2 reals in the other",
                sw::cross_matrix(batch, wide, by_label()));
}

BACKEND_TEST("a faulty feature is an error only where it is used", "[kernel]") {
  const sw::batch_arrays arrays{
      .vertex_offsets = {0, 2, 4},
      .edge_offsets = {0, 1, 2, 3, 4},
      .targets = {1, 0, 3, 2},
      .vertex_features = {sw::real_feature("charge", {0.0, -0.0, 1, std::nan("")})},
      .edge_features = {sw::integer_feature("stereo", {1, 1, 1, -1})}};
  const auto batch = sw::copy_to(exec, sw::make_batch(arrays));
  const sw::marginalized_kernel stereo{.edge = sw::kronecker_delta("stereo", 0), .q = 0.5};
  const sw::marginalized_kernel charge{.vertex = sw::kronecker_delta("charge", 0), .q = 0.5};
  CHECK_REFUSED(invalid_input, "graph 1, edge 0 -> 1: feature 'stereo' differs",
                sw::gram_matrix(batch, stereo));
  CHECK_REFUSED(invalid_input, "graph 0, vertex 1: feature 'charge' is not a finite",
                sw::gram_matrix(batch.select({1}), charge));
  for (const auto& kernel : {stereo, charge}) {
    CHECK(relative_error(on_host(sw::gram_matrix(batch.select({0}), kernel))(0, 0), 4 / 0.75) <
          1e-6);
  }
  CHECK(sw::gram_matrix(batch, {.vertex = 1}).report.converged());
}

BACKEND_TEST("a microkernel outside [0, 1] is refused, with where", "[kernel]") {
  const auto batch = batch_on(exec, {labelled({1, 1}, {{0, 1}}), labelled({1, 2}, {{0, 1}})});
  CHECK_REFUSED(invalid_input,
                "vertex kernel must lie in [0, 1], but is 1.5 between graph 0, vertex 0 and graph "
                "1, vertex 1",
                sw::gram_matrix(batch, by_label(1.5)));
  CHECK_REFUSED(invalid_input, "is -0.5",
                sw::gram_matrix(batch, by_label(-0.5), {.allow_unconverged = true}));
  CHECK_REFUSED(invalid_input, "edge kernel must lie in [0, 1], but is 2",
                sw::gram_matrix(batch, {.edge = 2}));
  CHECK(sw::gram_matrix(batch.select({0}), by_label(1.5)).report.converged());
  CHECK(
      sw::gram_matrix(batch, {.vertex = sw::constant(0.1) * 3 + 0.7000000001}).report.converged());

  graph_maker maker(10);
  const auto rich =
      batch_on(exec, {maker.arbitrary(9, 90), maker.arbitrary(2100, 2100)}).select({0});
  for (const char* edge : {"kronecker_delta(order, 2)", "2 * square_exponential(length, 1)",
                           "kronecker_delta(order, 9) * square_exponential(length, 1)"}) {
    CHECK_REFUSED(invalid_input, "between graph 0, edge",
                  sw::gram_matrix(rich, {.edge = sw::parse_microkernel(edge)}));
  }
  CHECK_REFUSED(invalid_input, "between graph 0, vertex",
                sw::gram_matrix(rich, {0.5 + sw::square_exponential("position", 1)}));
}

BACKEND_TEST("pairs that do not converge are reported, never returned as numbers", "[kernel]") {
  const auto batch = batch_on(exec, easy_and_hard());
  CHECK_REFUSED(
      convergence_error,
      "3 pairs of graphs did not converge: (1, 1), (1, 2), (2, 2); the limit of 2 iterations",
      sw::gram_matrix(batch, by_label(), {.max_iterations = 2}));

  const sw::solver_options lenient{.max_iterations = 2, .allow_unconverged = true};
  const auto result = sw::gram_matrix(batch, by_label(), lenient);
  CHECK(result.report.unconverged == std::vector<sw::graph_pair>{{1, 1}, {1, 2}, {2, 2}});
  CHECK(result.report.most_iterations == 2);
  CHECK(std::isnan(on_host(result)(2, 1)));
  CHECK(on_host(result)(0, 1) > 0);

  // This pair is easy, but the self-similarity that normalises it is not.
  auto normalized = by_label();
  normalized.normalize = true;
  CHECK(sw::pair_values(batch, batch, {{0, 0}, {2, 0}}, normalized, lenient).report.unconverged ==
        std::vector<sw::graph_pair>{{2, 0}});
}

BACKEND_TEST("progress counts up to the total, and can stop the work", "[kernel]") {
  const auto batch = batch_on(exec, easy_and_hard());
  std::vector<std::uint64_t> seen;
  const auto record = [&](std::uint64_t done, std::uint64_t total) {
    CHECK(done <= total);
    seen.push_back(done);
  };
  sw::gram_matrix(batch, by_label(), {.precision = sw::precision::float64, .progress = record});
  REQUIRE(!seen.empty());
  CHECK(std::ranges::is_sorted(seen));
  CHECK(seen.back() == 6);

  const auto give_up = [](std::uint64_t, std::uint64_t) { throw std::range_error("enough"); };
  const auto many = batch.select(std::vector<std::size_t>(40, 2));
  CHECK_THROWS_AS(sw::gram_matrix(many, by_label(), {.progress = give_up}), std::range_error);
  CHECK_THROWS_AS(sw::differentiate_kernel(sw::all_pairs(many), by_label(), sw::kernel_level::nodal,
                                           {.progress = give_up, .scratch_bytes = 1 << 16}),
                  std::range_error);
  CHECK(sw::gram_matrix(batch, by_label()).report.converged());
}

BACKEND_TEST("a node must suit its feature and its place", "[kernel]") {
  auto graphs = rich_graphs();
  graphs.resize(2);
  for (auto& graph : graphs) {
    graph.vertex_features.push_back(sw::integer_list_feature(
        "ones", std::vector<sw::feature::integers>(graph.num_vertices, {1})));
  }
  const auto batch = batch_on(exec, graphs);
  const auto check = [&](const char* vertex, const char* cause) {
    CHECK_REFUSED(invalid_input, cause, sw::gram_matrix(batch, {sw::parse_microkernel(vertex)}));
  };
  check("kronecker_delta(near, 0.5)",
        "lists of integers, but kronecker_delta needs to be inside a convolution");
  check("convolution(kronecker_delta(label, 0.5))", "needs lists");
  check("convolution(0.5)", "must read a feature");
  check("convolution(convolution(product(gaps)))", "inside another");
  check("convolution(product(gaps) * product(ones))", "'gaps' and 'ones', whose lists differ");
  check("product(position)", "there is dot_product");
  check("table(charge, [[1]])", "holds reals, but table needs integers");
  check("table(label, [[1, 0], [0, 1]])", "feature 'label' is 2, but its table has 2 rows");
  check("x.position * y.position", "needs a component");
  check("x.position[2]", "a component below 2");
  check("1 / n", "only starting weights");
  check("x.charge * y.charge ^ 2", "vertex kernel must be symmetric, but is");
  check("min(1, log(-product(charge)))", "must lie in [0, 1], but is");
  CHECK_REFUSED(invalid_input, "edge kernel must be symmetric",
                sw::gram_matrix(batch, {.edge = sw::x_feature("charge")}));

  const sw::marginalized_kernel steep{sqrt(sw::kronecker_delta("label", 0))};
  CHECK(sw::gram_matrix(batch, steep).report.converged());
  CHECK_REFUSED(invalid_input, "finite derivatives",
                sw::differentiate_kernel(sw::all_pairs(batch), steep));
}

BACKEND_TEST("bad starting weights are refused, with where", "[kernel]") {
  const auto batch = batch_on(exec, {labelled({1, 2}, {{0, 1}}), labelled({1, 0}, {{0, 1}})});
  const auto with_start = [](const char* start) {
    return sw::marginalized_kernel{.vertex = 1, .start = sw::parse_microkernel(start)};
  };
  CHECK_REFUSED(invalid_input, "graph 1, vertex 1: the starting weight is inf",
                sw::gram_matrix(batch, with_start("1 / x.label")));
  CHECK(sw::gram_matrix(batch.select({0}), with_start("1 / x.label")).report.converged());
  CHECK_REFUSED(invalid_input, "below 1e-100", sw::gram_matrix(batch, with_start("1e-200")));
  CHECK_REFUSED(invalid_input, "cannot hold y.label",
                sw::gram_matrix(batch, with_start("y.label")));
  CHECK_REFUSED(invalid_input, "cannot hold kronecker_delta",
                sw::gram_matrix(batch, with_start("kronecker_delta(label, 1)")));
  CHECK_REFUSED(invalid_input, "4 vertices but 3 starting weights",
                sw::with_start_weights(batch, {1, 2, 3}));
  CHECK_REFUSED(invalid_input, "nan at vertex 2", sw::with_start_weights(batch, {1, 2, NAN, 4}));
}

BACKEND_TEST("gradients and nodal values that do not converge are NaN, and listed", "[kernel]") {
  const auto pairing = sw::all_pairs(batch_on(exec, easy_and_hard()));
  const std::vector<sw::graph_pair> hard{{1, 1}, {1, 2}, {2, 2}};
  const sw::solver_options lenient{.max_iterations = 2, .allow_unconverged = true};
  const auto count_nan = [](const auto& values) {
    return std::ranges::count_if(elements_of(values),
                                 [](double value) { return std::isnan(value); });
  };
  using enum sw::kernel_level;
  for (const auto& [level, entries] :
       {std::pair(graph, 4), {nodal, 27 * 27}, {one_sided, 27 * 2}}) {
    const auto result = sw::differentiate_kernel(pairing, by_label(), level, lenient);
    CHECK(result.report.unconverged == hard);
    CHECK(count_nan(result.values) == entries);
    CHECK(count_nan(result.gradient) == 2 * entries);
    CHECK_REFUSED(convergence_error, "(1, 1), (1, 2), (2, 2)",
                  sw::differentiate_kernel(pairing, by_label(), level, {.max_iterations = 2}));
  }
  CHECK(count_nan(sw::kernel_distance(pairing, by_label(), lenient).values) == 8);
  CHECK(sw::maximin_distance(pairing, by_label(), lenient).report.unconverged.size() == 5);
}
