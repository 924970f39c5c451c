// Every GPU solver, in few enough steps for a race checker: walks are short, and the CPU gives the
// expected results. The tests that hold the solvers to independent references are too heavy for it.

#include "marginalized/solver/cuda/tuning.hpp"
#include "support/executors.hpp"
#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

/// Values alone have solvers of their own, so they are asked for apart from the gradient.
void check_against_cpu(const sw::graph_pairing<sw::device_space>& on_gpu,
                       const sw::graph_pairing<sw::host_space>& on_cpu,
                       const sw::marginalized_kernel& kernel, sw::kernel_level level,
                       std::initializer_list<sw::precision> precisions) {
  const auto expected = sw::differentiate_kernel(on_cpu, kernel, level, {.tolerance = 1e-12});
  const auto values = elements_of(expected.values);
  for (const auto precision : precisions) {
    CAPTURE(kernel.edge, level, precision);
    const auto found = sw::differentiate_kernel(on_gpu, kernel, level, {precision});
    CHECK(gradient_error(elements_of(found.gradient), elements_of(expected.gradient), values,
                         kernel) < 1e-5);
    if (level != sw::kernel_level::graph) continue;
    const auto alone = sw::evaluate_kernel(on_gpu, kernel, level, {precision});
    CHECK(worst_error(elements_of(alone.values), values) < 2e-6);
  }
}

}  // namespace

TEST_CASE("every GPU solver gives the CPU's values and gradient", "[kernel][gpu]") {
  graph_maker maker(5);
  auto graphs = varied_graphs();
  graphs.insert(graphs.begin(), {maker.arbitrary(170, 200, 4), maker.arbitrary(190, 250)});
  std::vector<sw::graph_pair> pairs{{0, 1}};
  for (std::size_t k = 2; k + 1 < graphs.size(); ++k) pairs.push_back({k, k});
  const auto pairing_on = [&](const auto& exec) {
    const auto batch = batch_on(exec, graphs);
    return sw::listed_pairs(batch, batch, pairs);
  };
  const auto on_cpu = pairing_on(sw::host_executor{});
  const auto on_gpu = pairing_on(sw::cuda_executor{});
  for (const kernel_case& each : kernel_cases(0.9, 0)) {
    // Sections let a race checker, which is slow, take one kernel at a time.
    DYNAMIC_SECTION(each.ours.edge) {
      for (const auto level : {sw::kernel_level::graph, sw::kernel_level::one_sided})
        check_against_cpu(on_gpu, on_cpu, each.ours, level,
                          {sw::precision::float32, sw::precision::float64});
    }
  }
}

TEST_CASE("graphs that share a warp give the CPU's values and gradient", "[kernel][gpu]") {
  const sw::cuda_executor gpu;
  // The fewest graphs whose pairs are packed.
  const auto pairs =
      sw::detail::tuning::items_per_multiprocessor * gpu.properties().multiprocessors;
  std::vector<sw::labelled_graph> graphs(static_cast<std::size_t>(std::sqrt(2 * pairs)) + 1);
  graph_maker maker(7);
  for (const bool directed : {false, true}) {
    CAPTURE(directed);
    for (auto& graph : graphs) {
      graph = maker.arbitrary(1 + maker.below(5), maker.below(5), 4);
      graph.directed = directed;
    }
    check_against_cpu(
        sw::all_pairs(batch_on(gpu, graphs)), sw::all_pairs(batch_on(sw::host_executor{}, graphs)),
        kernel_cases(0.9, 0)[1].ours, sw::kernel_level::graph, {sw::precision::float32});
  }
}
