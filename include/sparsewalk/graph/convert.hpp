#pragma once

// Conversion between formats. Each keeps every edge, and the order of edges within a row. Each
// takes time and memory linear in the rows and edges, and waits.

#include <optional>

#include "sparsewalk/core/view_of.hpp"
#include "sparsewalk/graph/validate.hpp"

namespace sparsewalk {
namespace detail {

template <class Index, class Offset, class Space>
struct conversions {
  using executor_type = executor_for<Space>;
  using csr = csr_pattern<Index, Offset, Space>;
  using coo = coo_pattern<Index, Offset, Space>;
  using padded = padded_pattern<Index, Offset, Space>;

  static raw_csr<Index, Offset, Space> to_csr(const executor_type& exec, const csr& graph,
                                              raw_payloads payloads);
  static raw_csr<Index, Offset, Space> to_csr(const executor_type& exec, const coo& graph,
                                              raw_payloads payloads);
  static raw_csr<Index, Offset, Space> to_csr(const executor_type& exec, const padded& graph,
                                              raw_payloads payloads);
  static raw_padded<Index, Space> to_padded(const executor_type& exec, const csr& graph,
                                            raw_payloads payloads, Index hole);
  static array<Offset, Space> offsets_of_sorted(const executor_type& exec, const coo& graph);
  static array<Index, Space> sources_of(const executor_type& exec, const csr& graph);
};

/// A graph of any format as a trusted CSR view, with as little copied as may be.
template <sparse_graph Graph>
class as_csr {
 public:
  as_csr(const executor_of<Graph>& exec, const Graph& graph) {
    using compiled = compiled_for<conversions, Graph>;
    const auto given = trusted_view(exec, graph);
    if constexpr (Graph::format == graph_format::csr) {
      view = given;
    } else {
      if constexpr (Graph::format == graph_format::coo) {
        if (given.order != row_order::unknown) {
          offsets_ = retype<offset>(compiled::offsets_of_sorted(exec, pattern_of(given)));
          view = {given.num_rows,
                  given.num_columns,
                  offsets_->view(),
                  given.targets,
                  given.payloads,
                  given.order,
                  true};
          return;
        }
      }
      copy_ = restore<owner>(compiled::to_csr(exec, pattern_of(given), raw(given.payloads)));
      view = copy_->view();
    }
  }

  [[nodiscard]] auto pattern() const { return pattern_of(view); }
  [[nodiscard]] raw_payloads payloads() const { return raw(view.payloads); }

  with_types_of<csr_view, Graph> view;

 private:
  using offset = Graph::offset_type;
  using owner = with_types_of<csr_graph, Graph>;

  std::optional<array<offset, typename Graph::space>> offsets_;
  std::optional<owner> copy_;
};

/// A compiled result in the format and types of `like`. Waits.
template <class Payload, sparse_graph Graph, class Index, class Offset, class Space>
auto restore_like(const executor_of<Graph>& exec, const Graph& like,
                  raw_csr<Index, Offset, Space>&& graph) {
  using compiled = conversions<Index, Offset, Space>;
  using index = Graph::index_type;
  const auto rows = static_cast<index>(graph.num_rows);
  const auto columns = static_cast<index>(graph.num_columns);
  auto restored = [&] {
    if constexpr (Graph::format == graph_format::csr) {
      return restore<with_types_of<csr_graph, Graph, Payload>>(std::move(graph));
    } else if constexpr (Graph::format == graph_format::coo) {
      auto sources = retype<index>(compiled::sources_of(exec, graph.pattern()));
      return with_types_of<coo_graph, Graph, Payload>(
          rows, columns, std::move(sources), retype<index>(std::move(graph.targets)),
          retype<Payload>(std::move(graph.payloads)), graph.order, true);
    } else {
      const index hole = like.view().hole;
      check_hole(hole, columns);
      const raw_payloads payloads{graph.payloads.data(),
                                  has_payload<Payload> ? sizeof(Payload) : 0};
      return restore<with_types_of<padded_graph, Graph, Payload>>(
          compiled::to_padded(exec, graph.pattern(), payloads, static_cast<Index>(hole)), rows,
          columns, hole);
    }
  }();
  exec.wait();
  return restored;
}

template <class Like, sparse_graph Graph>
auto convert(const executor_of<Graph>& exec, const Graph& graph) {
  const auto view = trusted_view(exec, graph);
  return restore_like<typename Graph::payload_type>(
      exec, Like{},
      compiled_for<conversions, Graph>::to_csr(exec, pattern_of(view), raw(view.payloads)));
}

}  // namespace detail

/// A copy as CSR.
template <sparse_graph Graph>
auto to_csr(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::convert<detail::with_types_of<csr_view, Graph>>(exec, graph);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto to_csr(const Graph& graph) {
  return to_csr(detail::default_executor(graph), graph);
}

/// A copy as COO. The edges are listed row by row.
template <sparse_graph Graph>
auto to_coo(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::convert<detail::with_types_of<coo_view, Graph>>(exec, graph);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto to_coo(const Graph& graph) {
  return to_coo(detail::default_executor(graph), graph);
}

/// A padded copy. Rows are packed from slot 0, as wide as the longest, and padded with `hole` and
/// payloads of zero bytes. Throws `out_of_memory`, before allocating, if one long row makes that
/// too large.
template <sparse_graph Graph>
auto to_padded(
    const executor_of<Graph>& exec, const Graph& graph,
    typename Graph::index_type hole = std::numeric_limits<typename Graph::index_type>::max()) {
  const detail::as_csr rows(exec, graph);
  const auto pattern = rows.pattern();
  detail::check_hole(hole, rows.view.num_columns);
  auto padded = detail::compiled_for<detail::conversions, Graph>::to_padded(
      exec, pattern, rows.payloads(), static_cast<decltype(pattern.num_rows)>(hole));
  exec.wait();
  return detail::restore<detail::with_types_of<padded_graph, Graph>>(
      std::move(padded), rows.view.num_rows, rows.view.num_columns, hole);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto to_padded(const Graph& graph, typename Graph::index_type hole =
                                       std::numeric_limits<typename Graph::index_type>::max()) {
  return to_padded(detail::default_executor(graph), graph, hole);
}

/// A view of a graph's structure with other payloads, one for each of its targets. Nothing is
/// copied, so both must outlive it.
template <detail::not_a_temporary_owner Given, viewable Payloads,
          sparse_graph Graph = std::remove_cvref_t<Given>>
  requires detail::not_a_temporary_owner<Payloads>
auto with_payloads(Given&& graph, Payloads&& payloads) {
  using payload = detail::element_of<Payloads>;
  const auto from = graph.view();
  const span<const payload, typename Graph::space> values = view_of(payloads);
  detail::check_length("the payloads", values.size(), from.targets.size());
  if constexpr (Graph::format == graph_format::csr) {
    return detail::with_types_of<csr_view, Graph, payload>{
        from.num_rows, from.num_columns, from.offsets, from.targets,
        values,        from.order,       from.trusted};
  } else if constexpr (Graph::format == graph_format::coo) {
    return detail::with_types_of<coo_view, Graph, payload>{
        from.num_rows, from.num_columns, from.sources, from.targets,
        values,        from.order,       from.trusted};
  } else {
    return detail::with_types_of<padded_view, Graph, payload>{
        from.num_rows, from.num_columns, from.width, from.targets, values, from.hole, from.trusted};
  }
}

}  // namespace sparsewalk
