#pragma once

// Distances between graphs under the marginalized kernel. Outputs have the shape of
// `layout_of(pairing)`, and evaluate.hpp says what these functions promise.
//
// A small distance is the difference of nearly equal values, so automatic precision solves close
// pairs in double precision.

#include <utility>

#include "sparsewalk/kernel/evaluate.hpp"

namespace sparsewalk {

/// Writes `kernel_distance` into `out`.
template <memory_space Space, output_space_for<Space> OutputSpace = Space>
solver_report kernel_distance_into(const executor_for<Space>& exec,
                                   const graph_pairing<Space>& pairing,
                                   const marginalized_kernel& kernel,
                                   matrix_view<double, OutputSpace> out,
                                   const solver_options& options = {}) {
  return detail::solve_into(exec, pairing, kernel, options, kernel_level::graph,
                            detail::comparison::distance, out);
}

/// `sqrt(K(G, G) + K(H, H) - 2 K(G, H))`, of the normalised kernel if `kernel.normalize` is set.
template <memory_space Space>
kernel_matrix<Space> kernel_distance(const executor_for<Space>& exec,
                                     const graph_pairing<Space>& pairing,
                                     const marginalized_kernel& kernel,
                                     const solver_options& options = {}) {
  auto values = detail::allocate_output(exec, pairing);
  auto report = kernel_distance_into(exec, pairing, kernel, values.view(), options);
  return {std::move(values), std::move(report)};
}

/// The same, on the first batch's executor.
template <memory_space Space>
kernel_matrix<Space> kernel_distance(const graph_pairing<Space>& pairing,
                                     const marginalized_kernel& kernel,
                                     const solver_options& options = {}) {
  return kernel_distance(pairing.first.executor(), pairing, kernel, options);
}

template <memory_space Space>
struct maximin_distances {
  matrix<double, Space> values;
  /// The two vertices that are that far apart, or (-1, -1) if there are none.
  matrix<vertex_pair, Space> witnesses;
  solver_report report;
};

/// The Hausdorff distance between two graphs' vertices, under `sqrt(1 - normalised nodal value)`:
/// how far the worst-matched vertex of either graph is from its best match in the other. A graph
/// with no vertices is at 1 from any other, and at 0 from its like.
template <memory_space Space>
maximin_distances<Space> maximin_distance(const executor_for<Space>& exec,
                                          const graph_pairing<Space>& pairing,
                                          const marginalized_kernel& kernel,
                                          const solver_options& options = {}) {
  auto values = detail::allocate_output(exec, pairing);
  matrix<vertex_pair, Space> witnesses(exec, values.rows(), values.columns());
  auto report =
      detail::solve_into(exec, pairing, kernel, options, kernel_level::graph,
                         detail::comparison::maximin, values.view(), {}, witnesses.view().data());
  return {std::move(values), std::move(witnesses), std::move(report)};
}

/// The same, on the first batch's executor.
template <memory_space Space>
maximin_distances<Space> maximin_distance(const graph_pairing<Space>& pairing,
                                          const marginalized_kernel& kernel,
                                          const solver_options& options = {}) {
  return maximin_distance(pairing.first.executor(), pairing, kernel, options);
}

}  // namespace sparsewalk
