#pragma once

#include <optional>

#include "sparsewalk/detail/erasure.hpp"

namespace sparsewalk {
namespace detail {

/// The order of a pattern's rows, or nothing if it is broken.
template <class Graph>
std::optional<row_order> inspect(const executor_of<Graph>& exec, const Graph& graph);

/// The serial check words the error, so that both backends name the same fault.
template <class Executor, class View>
[[noreturn]] void name_fault(const Executor& exec, const View& graph) {
  const auto on_host = copy_with(host_executor{}, exec, without_payloads(graph));
  validate(on_host.view());
  throw invalid_input("the graph changed while it was being validated");
}

}  // namespace detail

/// Checks a graph of any format where it lies, in parallel, and returns a view that is trusted and
/// knows its order. Throws `invalid_input` naming the row or edge at fault. Waits.
template <not_a_temporary_owner Given, sparse_graph Graph = std::remove_cvref_t<Given>>
auto validated(const executor_of<std::remove_cvref_t<Given>>& exec, Given&& graph) {
  auto view = graph.view();
  detail::check_sizes(view);
  const std::optional<row_order> found = detail::inspect(exec, detail::pattern_of(view));
  if (!found) detail::name_fault(exec, view);
  if constexpr (Graph::format != graph_format::padded) {
    if (*found < view.order) detail::name_fault(exec, view);
    view.order = *found;
  }
  view.trusted = true;
  return view;
}

/// The same, on the graph's executor.
template <not_a_temporary_owner Given, sparse_graph = std::remove_cvref_t<Given>>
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
