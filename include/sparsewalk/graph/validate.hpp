#pragma once

#include <optional>
#include <vector>

#include "sparsewalk/detail/erasure.hpp"

namespace sparsewalk {
namespace detail {

/// Each gives the order that it finds, or nothing if the graph is broken.
template <class Index, class Offset, class Space>
struct inspection {
  static std::optional<row_order> of(const executor_for<Space>& exec,
                                     const csr_pattern<Index, Offset, Space>& graph);
  static std::optional<row_order> of(const executor_for<Space>& exec,
                                     const coo_pattern<Index, Offset, Space>& graph);
  static std::optional<row_order> of(const executor_for<Space>& exec,
                                     const padded_pattern<Index, Offset, Space>& graph);
};

template <class Executor, class T, class Space>
std::vector<T> download(const Executor& exec, span<const T, Space> values) {
  std::vector<T> on_host(values.size());
  copy(exec, values, span<T>(on_host));
  return on_host;
}

/// The serial check words the error, so that both backends name the same fault.
template <class Executor, class View>
[[noreturn]] void name_fault(const Executor& exec, const View& graph) {
  using index = View::index_type;
  using offset = View::offset_type;
  const auto targets = download(exec, graph.targets);
  if constexpr (View::format == graph_format::csr) {
    const auto offsets = download(exec, graph.offsets);
    validate(csr_view<index, offset>{
        graph.num_rows, graph.num_columns, offsets, targets, {}, graph.order});
  } else if constexpr (View::format == graph_format::coo) {
    const auto sources = download(exec, graph.sources);
    validate(coo_view<index, offset>{
        graph.num_rows, graph.num_columns, sources, targets, {}, graph.order});
  } else {
    validate(padded_view<index, offset>{
        graph.num_rows, graph.num_columns, graph.width, targets, {}, graph.hole});
  }
  throw invalid_input("the graph changed while it was being validated");
}

}  // namespace detail

/// Checks a graph of any format where it lies, in parallel, and returns a view that is trusted and
/// knows its order. Throws `invalid_input` naming the row or edge at fault. Waits.
template <detail::not_a_temporary_owner Given, sparse_graph Graph = std::remove_cvref_t<Given>>
auto validated(const executor_of<std::remove_cvref_t<Given>>& exec, Given&& graph) {
  auto view = graph.view();
  detail::check_sizes(view);
  const std::optional<row_order> found =
      detail::compiled_for<detail::inspection, Graph>::of(exec, detail::pattern_of(view));
  if (!found) detail::name_fault(exec, view);
  if constexpr (Graph::format != graph_format::padded) {
    if (*found < view.order) detail::name_fault(exec, view);
    view.order = *found;
  }
  view.trusted = true;
  return view;
}

/// The same, on the graph's executor.
template <detail::not_a_temporary_owner Given, sparse_graph = std::remove_cvref_t<Given>>
auto validated(Given&& graph) {
  return validated(detail::default_executor(graph), graph);
}

namespace detail {
/// How every algorithm takes in a graph.
template <sparse_graph Graph>
auto trusted_view(const executor_of<Graph>& exec, const Graph& graph) {
  const auto view = graph.view();
  check_sizes(view);
  return view.trusted ? view : validated(exec, view);
}
}  // namespace detail

}  // namespace sparsewalk
