#pragma once

// One call of each family, from the upload to the result on the host.

#include <functional>
#include <string>

#include "support/kernel_cases.hpp"

namespace sparsewalk::test {

template <class Executor>
struct workload {
  std::string name;
  std::function<std::vector<double>(const Executor&)> run;
};

template <class Array>
std::vector<double> as_reals(const Array& values) {
  const auto on_host = to_vector(values);
  return {on_host.begin(), on_host.end()};
}

template <class Executor>
std::vector<workload<Executor>> every_family() {
  graph_maker maker(2);
  const auto batch = make_batch(
      {maker.arbitrary(6, 8), maker.decorate(9, complete_edges(9)), maker.arbitrary(12, 14, 3)});
  marginalized_kernel kernel = kernel_cases(0.1, 0)[3].ours;
  kernel.normalize = true;
  const auto weights = [](const auto& graph) {
    std::vector<double> values(graph.num_edges());
    for (std::size_t edge = 0; edge < values.size(); ++edge) values[edge] = 1 + edge % 7;
    return values;
  };
  const auto weighted = [=](const Executor& exec) {
    const auto pattern = gallery::uniform(exec, 300, 900);
    const auto values = copy_to(exec, weights(pattern));
    return to_csr(exec, with_payloads(pattern, values));
  };
  const auto codes = [](const Executor& exec) {
    std::vector<std::int32_t> values(300);
    for (std::int32_t row = 0; row < 300; ++row) values[row] = row % 3;
    return copy_to(exec, values);
  };
  return {
      {"Gram matrix",
       [=](const Executor& exec) {
         return elements_of(gram_matrix(exec, copy_to(exec, batch), kernel).values);
       }},
      {"nodal gradient",
       [=](const Executor& exec) {
         const auto pairs = self_pairs(copy_to(exec, batch));
         return elements_of(
             differentiate_kernel(exec, pairs, kernel, kernel_level::nodal).gradient);
       }},
      {"reversal",
       [=](const Executor& exec) { return as_reals(reverse(exec, weighted(exec)).payloads()); }},
      {"product",
       [=](const Executor& exec) {
         return as_reals(spmv(exec, weighted(exec), copy_to(exec, std::vector<double>(300, 2))));
       }},
      {"coarsening",
       [=](const Executor& exec) {
         const auto graph = weighted(exec);
         return as_reals(coarsen(exec, graph, aggregate(exec, graph)).payloads());
       }},
      {"naive Bayes", [=](const Executor& exec) {
         const auto features = weighted(exec);
         return elements_of(
             fit_naive_bayes(exec, features, codes(exec)).log_probabilities(features));
       }}};
}

}  // namespace sparsewalk::test
