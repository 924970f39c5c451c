#include "sparsewalk/kernel/device_microkernel.cuh"
#include "support/kernel_cases.hpp"

using namespace sw::test;
using sw::hyperparameter;

namespace {

/// It has padding, and does not fill whole words.
struct site {
  std::int8_t label;
  float charge;
  std::int16_t unused;
};

struct compare_sites {
  double lopsided = 0;

  template <class Number>
  __host__ __device__ Number operator()(const site& x, const site& y, Number h,
                                        Number scale) const {
    const Number gap = (double{x.charge} - y.charge) / scale;
    return (x.label == y.label ? 1 : h) * exp(-gap * gap / 2) * (1 - lopsided * x.charge);
  }
};

struct multiply {
  __host__ __device__ double operator()(double x, double y) const { return x * y; }
};

/// Repeats `label` and `charge` as the record `site`.
void add_sites(std::vector<sw::feature>& features) {
  const auto labels = std::get<sw::feature::integers>(features[0].values);
  auto& charges = std::get<sw::feature::reals>(features[1].values);
  std::vector<site> sites;
  for (std::size_t item = 0; item < labels.size(); ++item) {
    sites.push_back({static_cast<std::int8_t>(labels[item]), static_cast<float>(charges[item]), 0});
    charges[item] = sites.back().charge;
  }
  features.push_back(sw::record_feature("site", sites));
}

std::vector<sw::labelled_graph> graphs_with_sites() {
  auto graphs = rich_graphs();
  graphs.push_back(graphs.back());
  for (double& charge : std::get<sw::feature::reals>(graphs.back().vertex_features[1].values))
    charge *= 0.9;
  for (double& charge : std::get<sw::feature::reals>(graphs.back().edge_features[1].values))
    charge *= 0.9;
  for (sw::labelled_graph& graph : graphs) {
    add_sites(graph.vertex_features);
    add_sites(graph.edge_features);
  }
  return graphs;
}

sw::microkernel by_site(compare_sites functor = {}) {
  return sw::device_microkernel<site>("site", functor, hyperparameter{"h", 0.4},
                                      hyperparameter{"scale", 0.5});
}

}  // namespace

BACKEND_TEST("device functors match the expressions that they spell out", "[kernel]") {
  const auto graphs = graphs_with_sites();
  const auto written = sw::kronecker_delta("label", 0.4) * sw::square_exponential("charge", 0.5);
  const auto own_product = sw::device_microkernel<double>("charge", multiply{});
  // The first batch has a table for each pair, and the second has one for all.
  for (const auto& batch : {batch_on(exec, graphs), batch_on(exec, {graphs[0], graphs[1]})}) {
    const auto pairing = sw::all_pairs(batch.slice(0, 2), batch);
    for (const auto& [own, same] :
         {std::pair(by_site(), written),
          {own_product, sw::product("charge")},
          {0.5 * by_site() + 0.5 * own_product, 0.5 * written + 0.5 * sw::product("charge")}}) {
      for (const auto level : {sw::kernel_level::graph, sw::kernel_level::nodal}) {
        const sw::marginalized_kernel kernel{own, own, 0.2, 0, true};
        const auto expected = sw::differentiate_kernel(pairing, {same, same, 0.2, 0, true}, level,
                                                       {.tolerance = 1e-13});
        const auto values = elements_of(expected.values);
        CHECK(worst_error(elements_of(sw::evaluate_kernel(pairing, kernel, level).values), values) <
              1e-5);
        const auto found = sw::differentiate_kernel(pairing, kernel, level);
        CHECK(gradient_error(elements_of(found.gradient), elements_of(expected.gradient), values,
                             kernel) < 1e-5);
      }
    }
  }
}

BACKEND_TEST("a device functor's faults are named", "[kernel]") {
  const auto batch = batch_on(exec, graphs_with_sites());
  CHECK_REFUSED(invalid_input, "edge kernel must be symmetric",
                sw::gram_matrix(batch, {.edge = by_site({0.5})}));
  CHECK_REFUSED(invalid_input, "needs records of 12 bytes",
                sw::gram_matrix(batch, {sw::device_microkernel<site>("position", compare_sites{},
                                                                     hyperparameter{"h"},
                                                                     hyperparameter{"l"})}));
  CHECK_REFUSED(invalid_input, "only a user's own microkernel reads records",
                sw::gram_matrix(batch, {sw::kronecker_delta("site", 0.5)}));
  // nvcc must take a callable that only the host can run.
  const auto on_host_only = [](std::int64_t x, std::int64_t y) {
    return std::to_string(x) == std::to_string(y) ? 1.0 : 1.5;
  };
  CHECK_REFUSED(
      invalid_input, "is 1.5",
      sw::gram_matrix(batch, {sw::host_microkernel<std::int64_t>({"label"}, on_host_only)}));
}
