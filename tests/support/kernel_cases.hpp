#pragma once

#include "marginalized/solver/coupling.hpp"
#include "support/catch.hpp"
#include "support/graphs.hpp"
#include "support/reference_kernel.hpp"

namespace sparsewalk::test {

using detail::edge_form;

struct kernel_case {
  edge_form form;
  sw::marginalized_kernel ours;
  reference_kernel reference;
};

/// One kernel for each way in which solvers evaluate an edge kernel. The last needs a table for
/// each pair.
inline std::vector<kernel_case> kernel_cases(double q, int lmin) {
  const auto make = [&](edge_form form, const char* edge, auto edge_function) -> kernel_case {
    return {form,
            {sw::parse_microkernel("kronecker_delta(label, 0.4) * square_exponential(position, 3)"),
             sw::parse_microkernel(edge), q, lmin},
            {[](const item_pair& v) { return v.delta("label", 0.4) * v.gaussian("position", 3); },
             edge_function, q, lmin}};
  };
  return {
      make(edge_form::uniform, "constant(0.9)", [](const item_pair&) { return 0.9; }),
      make(edge_form::delta, "kronecker_delta(order, 0.3)",
           [](const item_pair& e) { return e.delta("order", 0.3); }),
      make(edge_form::radial, "0.9 * square_exponential(length, 0.3)",
           [](const item_pair& e) { return 0.9 * e.gaussian("length", 0.3); }),
      make(edge_form::radial_table,
           "square_exponential(length, 0.3) * (0.375 + 0.625 * kronecker_delta(order, 0.2))",
           [](const item_pair& e) { return e.gaussian("length", 0.3) * e.delta("order", 0.5); }),
      make(edge_form::table, "0.25 + 0.5 * kronecker_delta(order, 0.5)",
           [](const item_pair& e) { return 0.25 + 0.5 * e.delta("order", 0.5); }),
      make(edge_form::table,
           "0.5 * square_exponential(length, 0.3) + 0.5 * kronecker_delta(order, 0.1)",
           [](const item_pair& e) {
             return (e.gaussian("length", 0.3) + e.delta("order", 0.1)) / 2;
           })};
}

/// Sizes and degrees on both sides of each solver's limits. The last graph is never selected: it
/// gives the batch too many classes for tables.
inline std::vector<sw::labelled_graph> varied_graphs() {
  graph_maker maker(11);
  return {maker.decorate(1, {}),
          maker.arbitrary(5, 6),
          maker.decorate(32, cycle_edges(32)),
          maker.arbitrary(33, 60, 3),
          maker.arbitrary(70, 120, 4),
          maker.arbitrary(24, 70, 6),
          maker.arbitrary(20, 80, 8),
          maker.decorate(14, complete_edges(14)),
          maker.decorate(45, star_edges(45)),
          maker.arbitrary(32, 128),
          maker.arbitrary(26, 115),
          maker.arbitrary(18, 129),
          maker.decorate(20, star_edges(20)),
          maker.decorate(22, star_edges(22)),
          maker.arbitrary(2100, 2100)};
}

/// A few small graphs, with a loop, an isolated vertex, odd cycles and no vertices at all. Their
/// vertices and edges all have `label`, `charge`, `position`, and the lists `near` and `gaps`. The
/// last graph is there to give the batch too many classes for one table.
inline std::vector<labelled_graph> rich_graphs() {
  graph_maker maker(21);
  std::vector graphs{maker.decorate(3, {{0, 0}, {0, 1}}),
                     maker.arbitrary(7, 10),
                     maker.decorate(0, {}),
                     maker.decorate(4, complete_edges(4)),
                     maker.decorate(6, path_pairs(6)),
                     maker.arbitrary(80, 80)};
  const auto features = [&](std::size_t items) {
    feature::integers labels;
    feature::reals charges;
    feature::reals positions;
    std::vector<feature::integers> near(items);
    std::vector<feature::reals> gaps(items);
    for (std::size_t item = 0; item < items; ++item) {
      labels.push_back(maker.below(3));
      charges.push_back(maker.real(0.2, 1));
      positions.insert(positions.end(), {maker.real(0.1, 0.7), maker.real(0.1, 0.7)});
      for (int left = maker.below(4); left > 0; --left) {
        near[item].push_back(maker.below(3));
        gaps[item].push_back(maker.real(0.2, 1));
      }
    }
    return std::vector{integer_feature("label", labels), real_feature("charge", charges),
                       real_feature("position", positions, 2), integer_list_feature("near", near),
                       real_list_feature("gaps", gaps)};
  };
  for (labelled_graph& graph : graphs) {
    graph.vertex_features = features(graph.num_vertices);
    graph.edge_features = features(graph.edges.size());
  }
  return graphs;
}

/// All of `graphs` but the last.
template <class Executor>
auto batch_but_last(const Executor& exec, const std::vector<labelled_graph>& graphs) {
  return batch_on(exec, graphs).slice(0, graphs.size() - 1);
}

template <class T, class Space>
std::vector<T> elements_of(const matrix<T, Space>& values) {
  return to_vector(values.elements());
}

/// The largest error, relative to each expected value or to `floor` if that is larger. It is NaN if
/// a value is, or if the sizes differ.
inline double worst_error(const std::vector<double>& found, const std::vector<double>& expected,
                          double floor = 1e-300) {
  if (found.size() != expected.size()) return NAN;
  double worst = 0;
  for (std::size_t k = 0; k < found.size(); ++k) {
    const double error = std::abs(found[k] - expected[k]) / std::max(std::abs(expected[k]), floor);
    if (std::isnan(error)) return NAN;
    worst = std::max(worst, error);
  }
  return worst;
}

/// Central differences of `values(kernel)`, laid out as a gradient.
template <class Values>
std::vector<double> finite_differences(marginalized_kernel kernel, Values values) {
  const std::vector<double> centre = kernel.free_values();
  std::vector<double> gradient;
  for (std::size_t k = 0; k < centre.size(); ++k) {
    const double step = 1e-5 * std::abs(centre[k]);
    const auto at = [&](double shift) {
      std::vector<double> moved = centre;
      moved[k] += shift;
      kernel.set_free_values(moved);
      return values(kernel);
    };
    const std::vector<double> above = at(step);
    const std::vector<double> below = at(-step);
    gradient.resize(above.size() * centre.size());
    for (std::size_t entry = 0; entry < above.size(); ++entry) {
      gradient[entry * centre.size() + k] = (above[entry] - below[entry]) / (2 * step);
    }
  }
  return gradient;
}

/// The largest error of a derivative, relative to itself or to its value over its parameter.
inline double gradient_error(std::vector<double> found, std::vector<double> expected,
                             const std::vector<double>& values, const marginalized_kernel& kernel) {
  const std::vector<double> parameters = kernel.free_values();
  if (found.size() != values.size() * parameters.size() || found.size() != expected.size())
    return NAN;
  for (std::size_t k = 0; k < found.size(); ++k) {
    const double unit =
        std::abs(values[k / parameters.size()] / parameters[k % parameters.size()]) + 1e-30;
    found[k] /= unit;
    expected[k] /= unit;
  }
  return worst_error(found, expected, 1);
}

/// Checks a gradient in both precisions against finite differences of the values in double.
template <class Space>
void check_gradient(const graph_pairing<Space>& pairing, const marginalized_kernel& kernel,
                    kernel_level level = kernel_level::graph) {
  INFO(kernel.start << "; " << kernel.vertex << "; " << kernel.edge);
  CAPTURE(kernel.lmin, kernel.normalize, level, pairing.kind);
  const solver_options exact{.tolerance = 1e-14};
  const auto values_at = [&](const marginalized_kernel& moved) {
    return elements_of(evaluate_kernel(pairing, moved, level, exact).values);
  };
  const std::vector<double> values = values_at(kernel);
  const std::vector<double> expected = finite_differences(kernel, values_at);
  for (const auto& [options, bound] : {std::pair(solver_options{}, 1e-5), std::pair(exact, 1e-7)}) {
    const auto found = differentiate_kernel(pairing, kernel, level, options);
    CHECK(worst_error(elements_of(found.values), values) < bound);
    CHECK(gradient_error(elements_of(found.gradient), expected, values, kernel) < bound);
  }
}

}  // namespace sparsewalk::test
