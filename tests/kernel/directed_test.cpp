#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

sw::labelled_graph one_way(sw::labelled_graph graph) {
  graph.directed = true;
  return graph;
}

std::vector<sw::labelled_graph> all_one_way(std::vector<sw::labelled_graph> graphs) {
  for (sw::labelled_graph& graph : graphs) graph.directed = true;
  return graphs;
}

std::vector<double> reference_matrix(const reference_kernel& reference,
                                     std::span<const sw::labelled_graph> rows,
                                     std::span<const sw::labelled_graph> columns) {
  std::vector<double> values;
  for (const auto& row : rows) {
    for (const auto& column : columns) values.push_back(reference(row, column));
  }
  return values;
}

}  // namespace

BACKEND_TEST("directed paths and stars have their closed forms", "[kernel]") {
  const sw::labelled_graph path = one_way({3, path_pairs(3)});
  CHECK(relative_error(value_of(exec, path, path, {.q = 0.05}), 13.42450625) < 2e-7);
  CHECK(relative_error(value_of(exec, path, one_way({3, star_edges(3)}), {.q = 0.05}), 10.805) <
        2e-7);
}

BACKEND_TEST("both directions of each edge give the undirected value", "[kernel]") {
  graph_maker maker(3);
  const std::vector graphs{maker.arbitrary(9, 14), maker.arbitrary(20, 25, 3)};
  const sw::marginalized_kernel kernel = kernel_cases(0.05, 0)[1].ours;
  const auto plain = batch_on(exec, graphs);
  // The one-way graph keeps the batch from being solved as undirected.
  const auto mixed = concatenate(plain, batch_on(exec, {one_way(maker.arbitrary(4, 5))}));
  CHECK((mixed.is_directed() && !plain.is_directed()));
  CHECK(worst_error(elements_of(gram_matrix(mixed.slice(0, 2), kernel).values),
                    elements_of(gram_matrix(plain, kernel).values)) < 2e-6);
}

BACKEND_TEST("directed graphs match the reference in every solver", "[kernel][heavy]") {
  const auto undirected = varied_graphs();
  const auto directed = all_one_way(undirected);
  const auto batch = batch_but_last(exec, directed);
  const std::span own = std::span(directed).first(batch.size());
  for (const int lmin : {0, 1}) {
    for (const kernel_case& each : kernel_cases(0.1, lmin)) {
      CAPTURE(each.form, lmin);
      const auto expected = reference_matrix(each.reference, own, own);
      CHECK(worst_error(elements_of(gram_matrix(batch, each.ours).values), expected) < 2e-6);
      CHECK(worst_error(elements_of(gram_matrix(batch, each.ours, {.tolerance = 1e-13}).values),
                        expected) < 1e-11);
      CHECK(worst_error(
                elements_of(
                    cross_matrix(batch, batch_on(exec, undirected).slice(0, 7), each.ours).values),
                reference_matrix(each.reference, own, std::span(undirected).first(7))) < 2e-6);
    }
  }
}

BACKEND_TEST("long walks on directed graphs converge in few sweeps", "[kernel][heavy]") {
  graph_maker maker(8);
  std::vector<sw::labelled_graph> graphs;
  for (const int size : {2, 3, 7, 30, 41}) {
    graphs.push_back(one_way(maker.decorate(size, cycle_edges(size))));
    graphs.push_back(one_way(maker.decorate(size, path_pairs(size))));
    graphs.push_back(one_way(maker.arbitrary(size, 3 * size)));
  }
  for (const double mismatch : {1.0, 0.97}) {
    for (const double q : {0.05, 0.002}) {
      CAPTURE(mismatch, q);
      const reference_kernel reference{
          [=](const item_pair& v) { return v.delta("label", mismatch); },
          [](const item_pair&) { return 1; }, q};
      const auto found =
          gram_matrix(batch_on(exec, graphs), {sw::kronecker_delta("label", mismatch), 1, q});
      CHECK(worst_error(elements_of(found.values), reference_matrix(reference, graphs, graphs)) <
            2e-6);
      // Plain steps would need 3,500 at the lower q.
      CHECK(found.report.total_iterations < 100 * found.report.pairs);
    }
  }
  CHECK_REFUSED(convergence_error, "iteration",
                gram_matrix(batch_on(exec, graphs), {sw::kronecker_delta("label", 0.9)},
                            {.max_iterations = 3}));
}

BACKEND_TEST("many small directed graphs and two large ones match the reference",
             "[kernel][heavy]") {
  graph_maker maker(2);
  std::vector<sw::labelled_graph> graphs(300);
  for (auto& graph : graphs)
    graph = one_way(maker.arbitrary(1 + maker.below(12), maker.below(16), 4));
  const kernel_case each = kernel_cases(0.05, 0)[1];
  const auto batch = batch_on(exec, graphs);
  const auto expected = reference_matrix(each.reference, std::span(graphs).first(8), graphs);
  auto [values, gradient, report] = differentiate_kernel(all_pairs(batch), each.ours);
  for (auto found : {elements_of(gram_matrix(batch, each.ours).values), elements_of(values)}) {
    found.resize(expected.size());
    CHECK(worst_error(found, expected) < 2e-6);
  }
  const auto few = differentiate_kernel(all_pairs(batch.slice(0, 8), batch), each.ours);
  auto slopes = elements_of(gradient);
  slopes.resize(few.gradient.elements().size());
  CHECK(gradient_error(slopes, elements_of(few.gradient), expected, each.ours) < 1e-5);

  const std::vector large{one_way(maker.arbitrary(700, 1100)),
                          one_way(maker.decorate(400, cycle_edges(400)))};
  CHECK(worst_error(elements_of(gram_matrix(batch_on(exec, large), each.ours).values),
                    reference_matrix(each.reference, large, large)) < 2e-6);
}

BACKEND_TEST("nodal values of directed graphs match the reference", "[kernel]") {
  graph_maker maker(4);
  const auto a = one_way(maker.arbitrary(12, 25));
  const auto b = one_way(maker.arbitrary(9, 14));
  const kernel_case each = kernel_cases(0.05, 0)[4];
  const auto found = evaluate_kernel(all_pairs(batch_on(exec, {a}), batch_on(exec, {b})), each.ours,
                                     sw::kernel_level::nodal);
  CHECK(worst_error(elements_of(found.values), each.reference.nodal(a, b)) < 2e-6);
}

BACKEND_TEST("gradients of directed graphs match finite differences", "[kernel]") {
  const auto directed = batch_but_last(exec, all_one_way(rich_graphs()));
  const auto undirected = batch_but_last(exec, rich_graphs());
  using enum sw::kernel_level;
  for (const int lmin : {0, 1}) {
    const sw::marginalized_kernel kernel{
        sw::parse_microkernel("kronecker_delta(label, 0.4) * square_exponential(position, 0.9)"),
        sw::parse_microkernel("kronecker_delta(label, 0.6) * square_exponential(charge, 0.7)"),
        0.15,
        lmin,
        lmin == 1,
        sw::parse_microkernel("x.charge ^ parameter(power, 1.5)")};
    for (const auto level : {graph, nodal, one_sided}) {
      check_gradient(all_pairs(directed), kernel, level);
      check_gradient(all_pairs(directed, undirected), kernel, level);
      check_gradient(all_pairs(undirected, directed), kernel, level);
    }
  }
}

BACKEND_TEST("merging keeps the values of directed graphs", "[kernel]") {
  // Leaves that lead in merge with each other, but not with those that are led to.
  const std::vector graphs{
      one_way(labelled({1, 2, 2, 2, 2, 2}, {{0, 1}, {0, 2}, {3, 0}, {4, 0}, {5, 0}})),
      one_way(labelled({1, 2, 1, 2, 1, 2}, cycle_edges(6))),
      one_way(labelled({1, 1, 1, 1}, cycle_edges(4)))};
  const reference_kernel reference{[](const item_pair& v) { return v.delta("label", 0.5); },
                                   [](const item_pair&) { return 1; }, 0.05};
  const sw::marginalized_kernel kernel{sw::kronecker_delta("label", 0.5), 1, 0.05};
  CHECK(worst_error(elements_of(gram_matrix(batch_on(exec, graphs), kernel).values),
                    reference_matrix(reference, graphs, graphs)) < 2e-6);
  check_gradient(all_pairs(batch_on(exec, graphs)), kernel);
}
