#pragma once

// The one compiled entry point behind the kernel's public functions.

#include <cstdint>
#include <optional>
#include <type_traits>

#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/kernel/definition.hpp"
#include "sparsewalk/kernel/options.hpp"
#include "sparsewalk/kernel/pairing.hpp"

namespace sparsewalk {

namespace detail {

/// A matrix in either memory space.
struct any_matrix {
  template <class Space>
  any_matrix(matrix_view<double, Space> from)
      : view(from.data(), from.rows(), from.columns(), from.stride()),
        is_on_host(std::is_same_v<Space, host_space>) {}

  matrix_view<double> view;
  bool is_on_host;
};

enum class comparison { similarity, distance, maximin };

struct kernel_request {
  any_matrix values;
  kernel_level level = kernel_level::graph;
  comparison wanted = comparison::similarity;
  /// In the same space as the values.
  std::optional<any_matrix> gradient{};
  /// For the maximin distance, in the call's own space.
  vertex_pair* witnesses = nullptr;
};

template <class Space>
solver_report run_request(const executor_for<Space>& exec, const graph_pairing<Space>& pairing,
                          const marginalized_kernel& kernel, const kernel_request& request,
                          const solver_options& options);

template <memory_space Space>
matrix<double, Space> allocate_output(const executor_for<Space>& exec,
                                      const graph_pairing<Space>& pairing,
                                      kernel_level level = kernel_level::graph) {
  const output_layout layout = layout_of(pairing, level);
  return {exec, layout.rows(), layout.columns()};
}

}  // namespace detail
}  // namespace sparsewalk
