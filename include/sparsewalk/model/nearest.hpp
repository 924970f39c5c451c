#pragma once

// Searching a library for the graphs that are most like some queries.

#include "sparsewalk/kernel/definition.hpp"
#include "sparsewalk/kernel/options.hpp"

namespace sparsewalk {

/// For each query in turn, `k` matches. The most similar is first, and of equals the earliest.
struct nearest_graphs {
  /// Takes in the matches of the same queries in a later block of the library, which begins at its
  /// graph `first`, and keeps up to `most`. Throws `invalid_input` if the queries differ.
  void add(const nearest_graphs& later, std::size_t first, std::size_t most);

  std::size_t queries = 0;
  /// What was asked for, or the size of the library if that is less.
  std::size_t k = 0;
  std::vector<std::size_t> matches{};
  std::vector<double> similarities{};
};

/// A normalised kernel that tells these graphs apart, chosen from the features of the first 1,000.
/// Throws `invalid_input` if they have none.
marginalized_kernel search_kernel(const graph_batch<host_space>& library);

namespace detail {
template <class Space>
nearest_graphs select_nearest(const executor_for<Space>& exec, const graph_batch<Space>& queries,
                              const graph_batch<Space>& library, std::size_t k,
                              const marginalized_kernel& kernel, const solver_options& options);
}

/// The kernel is solved in tiles, and only each tile's best leave the GPU. Waits, and throws what
/// `cross_matrix` throws.
template <class Space>
nearest_graphs nearest(const executor_for<Space>& exec, const graph_batch<Space>& queries,
                       const graph_batch<Space>& library, std::size_t k,
                       const marginalized_kernel& kernel, const solver_options& options = {}) {
  return detail::select_nearest<Space>(exec, queries, library, k, kernel, options);
}

/// The same, on the library's executor.
template <class Space>
nearest_graphs nearest(const graph_batch<Space>& queries, const graph_batch<Space>& library,
                       std::size_t k, const marginalized_kernel& kernel,
                       const solver_options& options = {}) {
  return nearest(library.executor(), queries, library, k, kernel, options);
}

}  // namespace sparsewalk
