#pragma once

#include "sparsewalk/algorithm/reverse.hpp"

namespace sparsewalk {

/// Owns a CSR graph and its reverse, neither of which can change. Every algorithm takes it as the
/// graph, and `breadth_first_search` and `page_rank` are quicker with it.
template <class Index, class Offset, class Payload, memory_space Space>
class bidirectional_graph {
  using rows = csr_graph<Index, Offset, Payload, Space>;

 public:
  static constexpr graph_format format = graph_format::csr;
  using index_type = Index;
  using offset_type = Offset;
  using payload_type = Payload;
  using space = Space;

  explicit bidirectional_graph(rows graph)
      : forward_(std::move(graph)), reverse_(reverse(forward_)) {}

  [[nodiscard]] const executor_for<Space>& executor() const { return forward_.executor(); }
  [[nodiscard]] auto view() const& { return forward_.view(); }
  [[nodiscard]] auto reverse_view() const& { return reverse_.view(); }
  // They would dangle: name the graph first.
  void view() const&& = delete;
  void reverse_view() const&& = delete;

 private:
  rows forward_;
  rows reverse_;
};

/// A `bidirectional_graph` with a copy of a graph of any format. Waits.
template <sparse_graph Graph>
auto with_reverse(const executor_of<Graph>& exec, const Graph& graph) {
  return with_types_of<bidirectional_graph, Graph>(to_csr(exec, graph));
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto with_reverse(const Graph& graph) {
  return with_reverse(detail::default_executor(graph), graph);
}

namespace detail {
template <class Graph>
concept has_reverse = requires(const Graph& graph) { graph.reverse_view(); };
}  // namespace detail

}  // namespace sparsewalk
