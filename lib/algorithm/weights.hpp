#pragma once

#include "formats/assembly.hpp"
#include "sparsewalk/algorithm/weight_error.hpp"

namespace sparsewalk::detail {

/// Throws for the first weight that is negative or NaN.
template <class Graph, class Real>
void check_weights(const executor_of<Graph>& exec, const Graph& graph,
                   span<const Real, typename Graph::space> weights) {
  const std::size_t edge =
      find_if(exec, weights, [] SPARSEWALK_LAMBDA(Real weight) { return !(weight >= 0); });
  if (edge == weights.size()) return;
  const auto [source, target] = ends_of(exec, graph, static_cast<offset_of<Graph>>(edge));
  throw weight_error(source, target, fetch(exec, weights.data() + edge));
}

}  // namespace sparsewalk::detail
