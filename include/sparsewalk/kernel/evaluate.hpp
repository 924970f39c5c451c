#pragma once

// The marginalized kernel for any pairing of graphs, at any level.
//
// Every function here, and in marginalized.hpp, gradient.hpp and distance.hpp,
// - takes batches in the executor's memory space, and on its GPU;
// - solves one linear system for a pair, at a cost of the product of the two graphs' sizes,
//   counting vertices and edges, for each iteration;
// - waits for its result, and gives the same bits each time it is called with the same arguments;
// - throws `invalid_input` for a bad option, an unknown feature, an edge feature that differs
//   between an edge's two directions, or a microkernel that is outside [0, 1] or not symmetric;
// - throws `convergence_error`, naming pairs, unless `solver_options::allow_unconverged` is set.
//
// The `_into` forms write to the caller's memory, whose content is unspecified after an exception.
// Given host memory, a GPU computes in tiles, so the output may be larger than the GPU's memory.

#include <utility>

#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/kernel/definition.hpp"
#include "sparsewalk/kernel/options.hpp"
#include "sparsewalk/kernel/pairing.hpp"

namespace sparsewalk {

namespace detail {
enum class comparison { similarity, distance, maximin };

/// Behind all the `_into` forms. `witnesses` is for the maximin distance.
template <class Space, class OutputSpace>
solver_report solve_into(const executor_for<Space>& exec, const graph_pairing<Space>& pairing,
                         const marginalized_kernel& kernel, const solver_options& options,
                         kernel_level level, comparison wanted,
                         matrix_view<double, OutputSpace> values,
                         const matrix_view<double, OutputSpace>* gradient = {},
                         vertex_pair* witnesses = {});

template <memory_space Space>
matrix<double, Space> allocate_output(const executor_for<Space>& exec,
                                      const graph_pairing<Space>& pairing,
                                      kernel_level level = kernel_level::graph) {
  const output_layout layout = layout_of(pairing, level);
  return {exec, layout.rows(), layout.columns()};
}
}  // namespace detail

/// Values in the shape of an `output_layout`.
template <memory_space Space>
struct kernel_matrix {
  matrix<double, Space> values;
  solver_report report;
};

/// Writes `evaluate_kernel` into `out`, which has the shape of `layout_of(pairing, level)`.
template <memory_space Space, output_space_for<Space> OutputSpace = Space>
solver_report evaluate_kernel_into(const executor_for<Space>& exec,
                                   const graph_pairing<Space>& pairing,
                                   const marginalized_kernel& kernel, kernel_level level,
                                   matrix_view<double, OutputSpace> out,
                                   const solver_options& options = {}) {
  return detail::solve_into(exec, pairing, kernel, options, level, detail::comparison::similarity,
                            out);
}

/// The values of each pair, where `layout_of(pairing, level)` says.
template <memory_space Space>
kernel_matrix<Space> evaluate_kernel(const executor_for<Space>& exec,
                                     const graph_pairing<Space>& pairing,
                                     const marginalized_kernel& kernel,
                                     kernel_level level = kernel_level::graph,
                                     const solver_options& options = {}) {
  auto values = detail::allocate_output(exec, pairing, level);
  auto report = evaluate_kernel_into(exec, pairing, kernel, level, values.view(), options);
  return {std::move(values), std::move(report)};
}

/// The same, on the first batch's executor.
template <memory_space Space>
kernel_matrix<Space> evaluate_kernel(const graph_pairing<Space>& pairing,
                                     const marginalized_kernel& kernel,
                                     kernel_level level = kernel_level::graph,
                                     const solver_options& options = {}) {
  return evaluate_kernel(pairing.first.executor(), pairing, kernel, level, options);
}

}  // namespace sparsewalk
