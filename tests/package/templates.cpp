// Calls the compiled templates that the command does not, so that linking it checks their symbols.

#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

template <class Executor>
void call_all(const Executor& exec) {
  const auto batch = sw::copy_to(exec, sw::make_batch(std::vector<sw::labelled_graph>{{1}}));
  const auto pairs = sw::all_pairs(sw::concatenate(batch, sw::with_start_weights(batch, {2})));
  const auto gram = sw::evaluate_kernel(pairs, {});
  sw::contract_gradient(pairs, {}, gram.values.view());
  sw::maximin_distance(pairs, {});
  static_cast<void>(sw::copy_to(sw::host_executor{}, batch).fingerprint());

  const auto graph = sw::to_padded(sw::symmetrize(sw::gallery::rmat(exec, 4, 9)));
  sw::greedy_coloring(sw::reverse_with_permutation(graph).graph);
  const auto x = sw::copy_to(exec, std::vector<double>(16, 1));
  sw::spmv(graph, x);
  sw::covariance(sw::normalize_rows(gram.values));
  sw::unique_labels(sw::out_degrees(graph));
}

int main() {
  call_all(sw::host_executor{});
  if (const auto gpu = sw::choose_gpu().gpu) call_all(*gpu);
}
