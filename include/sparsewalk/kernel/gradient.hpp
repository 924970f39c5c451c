#pragma once

// Derivatives of the marginalized kernel by the raw values of its `free_hyperparameters()`.
// evaluate.hpp says what these functions promise.

#include <utility>
#include <vector>

#include "sparsewalk/kernel/evaluate.hpp"

namespace sparsewalk {

template <memory_space Space>
struct kernel_gradient {
  matrix<double, Space> values;
  /// A column for each hyperparameter. Row `i * values.columns() + j` belongs to `values(i, j)`.
  matrix<double, Space> gradient;
  solver_report report;
};

/// Writes `differentiate_kernel` into two outputs. They have the shapes of `kernel_gradient`'s, and
/// the gradient has no gaps.
template <memory_space Space, output_space_for<Space> OutputSpace = Space>
solver_report differentiate_kernel_into(const executor_for<Space>& exec,
                                        const graph_pairing<Space>& pairing,
                                        const marginalized_kernel& kernel, kernel_level level,
                                        matrix_view<double, OutputSpace> values,
                                        matrix_view<double, OutputSpace> gradient,
                                        const solver_options& options = {}) {
  return detail::solve_into(exec, pairing, kernel, options, level, detail::comparison::similarity,
                            values, &gradient);
}

/// The values of `evaluate_kernel`, and their derivatives. A pair of graphs costs one more solve at
/// the level of graphs, and at the other levels one more for each hyperparameter.
template <memory_space Space>
kernel_gradient<Space> differentiate_kernel(const executor_for<Space>& exec,
                                            const graph_pairing<Space>& pairing,
                                            const marginalized_kernel& kernel,
                                            kernel_level level = kernel_level::graph,
                                            const solver_options& options = {}) {
  auto values = detail::allocate_output(exec, pairing, level);
  matrix<double, Space> gradient(exec, values.elements().size(), kernel.free_values().size());
  auto report = differentiate_kernel_into(exec, pairing, kernel, level, values.view(),
                                          gradient.view(), options);
  return {std::move(values), std::move(gradient), std::move(report)};
}

/// The same, on the first batch's executor.
template <memory_space Space>
kernel_gradient<Space> differentiate_kernel(const graph_pairing<Space>& pairing,
                                            const marginalized_kernel& kernel,
                                            kernel_level level = kernel_level::graph,
                                            const solver_options& options = {}) {
  return differentiate_kernel(pairing.first.executor(), pairing, kernel, level, options);
}

struct contracted_gradient {
  /// One for each hyperparameter, on the host.
  std::vector<double> gradient;
  solver_report report;
};

/// The sum of `coefficients(i, j)` times the gradient of entry (i, j), which is what training
/// needs. The gradients are never all stored: it works within `solver_options::scratch_bytes`.
/// `coefficients` has the shape of `layout_of(pairing)`, and need not be symmetric.
template <class Space>
contracted_gradient contract_gradient(
    const executor_for<Space>& exec, const graph_pairing<Space>& pairing,
    const marginalized_kernel& kernel,
    std::type_identity_t<matrix_view<const double, Space>> coefficients,
    const solver_options& options = {});

/// The same, on the first batch's executor.
template <memory_space Space>
contracted_gradient contract_gradient(
    const graph_pairing<Space>& pairing, const marginalized_kernel& kernel,
    std::type_identity_t<matrix_view<const double, Space>> coefficients,
    const solver_options& options = {}) {
  return contract_gradient(pairing.first.executor(), pairing, kernel, coefficients, options);
}

}  // namespace sparsewalk
