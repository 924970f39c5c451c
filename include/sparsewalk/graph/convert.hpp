#pragma once

// Conversion between formats. Each keeps every edge, and the order of edges within a row. Each
// takes time and memory linear in the rows and edges, and waits.

#include <optional>

#include "sparsewalk/detail/numbers.hpp"
#include "sparsewalk/detail/staging.hpp"
#include "sparsewalk/graph/validate.hpp"

namespace sparsewalk {
namespace detail {

template <class Graph>
raw_csr_of<Graph> pattern_to_csr(const executor_of<Graph>& exec, const Graph& graph,
                                 raw_payloads payloads);
template <class Graph>
raw_padded_of<Graph> csr_to_padded(const executor_of<Graph>& exec, const Graph& graph,
                                   raw_payloads payloads, index_of<Graph> hole);
template <class Graph>
array_on<Graph, index_of<Graph>> csr_sources(const executor_of<Graph>& exec, const Graph& graph);
template <class Graph>
array_on<Graph, offset_of<Graph>> sorted_coo_offsets(const executor_of<Graph>& exec,
                                                     const Graph& graph);

/// A compiled result as the owner of a `View`. Only a `raw_padded` can become a padded one. Waits.
template <class View, class Raw, class Payloads = erased_payloads<no_payload, typename View::space>>
graph_owner<View> restore(const executor_of<View>& exec, Raw made,
                          const Payloads& payloads = Payloads({})) {
  auto rows = [&] {
    if constexpr (View::format == graph_format::csr) {
      return retype<offset_of<View>>(std::move(made.offsets));
    } else if constexpr (View::format == graph_format::coo) {
      return retype<index_of<View>>(csr_sources(exec, made.pattern()));
    } else {
      return nullptr;
    }
  }();
  exec.wait();
  return with_arrays<graph_owner<View>>(made, std::move(rows),
                                        retype<index_of<View>>(std::move(made.targets)),
                                        payloads.restore(std::move(made.payloads)));
}

/// What `build(pattern, payloads)` makes of a trusted view, in the format of the view `like`.
/// Waits.
template <class View, class Like, class Build>
graph_owner<Like> rebuilt(const executor_of<View>& exec, const View& graph, const Like& like,
                          Build build) {
  const erased_payloads payloads(graph.payloads);
  auto made = build(pattern_of(graph), payloads.get());
  if constexpr (Like::format == graph_format::padded && requires { made.offsets; }) {
    check_hole(like.hole, static_cast<index_of<Like>>(made.num_columns));
    return restore<Like>(
        exec, csr_to_padded(exec, made.pattern(), payloads.get().in(made.payloads), like.hole),
        payloads);
  } else {
    return restore<Like>(exec, std::move(made), payloads);
  }
}

/// A copy in the format of the view `like`.
template <class Like, class Graph>
auto reformatted(const executor_of<Graph>& exec, const Graph& graph, const Like& like = {}) {
  return rebuilt(exec, trusted_view(exec, graph), like,
                 [&](const auto& pattern, raw_payloads payloads) {
                   return pattern_to_csr(exec, pattern, payloads);
                 });
}

/// An empty view with the format and the hole of `like`.
template <class Payload, class Like>
view_like<Like, Payload> with_payload_type([[maybe_unused]] const Like& like) {
  view_like<Like, Payload> empty;
  if constexpr (Like::format == graph_format::padded) empty.hole = like.hole;
  return empty;
}

/// A new CSR owner in the format of the view `like`, and with its hole. It is not copied in vain.
template <class Like, class Csr>
auto in_format_of(const Like& like, Csr&& rows) {
  if constexpr (Like::format == graph_format::csr) {
    return std::forward<Csr>(rows);
  } else {
    return reformatted(rows.executor(), rows, with_payload_type<payload_of<Csr>>(like));
  }
}

/// A graph of any format as a trusted CSR view, with as little copied as may be.
template <sparse_graph Graph>
class as_csr {
 public:
  as_csr(const executor_of<Graph>& exec, const Graph& graph) {
    const auto given = trusted_view(exec, graph);
    if constexpr (Graph::format == graph_format::csr) {
      view = given;
    } else {
      if constexpr (Graph::format == graph_format::coo) {
        if (given.order != row_order::unknown) {
          offsets_ = retype<offset_of<Graph>>(sorted_coo_offsets(exec, pattern_of(given)));
          view =
              with_arrays<decltype(view)>(given, offsets_->view(), given.targets, given.payloads);
          return;
        }
      }
      view = copy_.emplace(reformatted<decltype(view)>(exec, given)).view();
    }
  }

  [[nodiscard]] auto pattern() const { return pattern_of(view); }

  with_types_of<csr_view, Graph> view;

 private:
  std::optional<array_on<Graph, offset_of<Graph>>> offsets_;
  std::optional<with_types_of<csr_graph, Graph>> copy_;
};

/// The same for an algorithm that reads no payloads.
template <sparse_graph Graph>
auto structure_as_csr(const executor_of<Graph>& exec, const Graph& graph) {
  check_sizes(graph.view());
  return as_csr(exec, without_payloads(graph.view()));
}

}  // namespace detail

/// A copy as CSR.
template <sparse_graph Graph>
auto to_csr(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::reformatted<with_types_of<csr_view, Graph>>(exec, graph);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto to_csr(const Graph& graph) {
  return to_csr(detail::default_executor(graph), graph);
}

/// A copy as COO. The edges are listed row by row.
template <sparse_graph Graph>
auto to_coo(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::reformatted<with_types_of<coo_view, Graph>>(exec, graph);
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
auto to_padded(const executor_of<Graph>& exec, const Graph& graph,
               index_of<Graph> hole = std::numeric_limits<index_of<Graph>>::max()) {
  const detail::as_csr rows(exec, graph);
  detail::check_hole(hole, rows.view.num_columns);
  return detail::rebuilt(exec, rows.view, with_types_of<padded_view, Graph>{},
                         [&](const auto& pattern, detail::raw_payloads payloads) {
                           return detail::csr_to_padded(exec, pattern, payloads, hole);
                         });
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto to_padded(const Graph& graph,
               index_of<Graph> hole = std::numeric_limits<index_of<Graph>>::max()) {
  return to_padded(detail::default_executor(graph), graph, hole);
}

/// A copy as the owner `To`, which may differ in its format, its index, offset and payload types,
/// and its memory space, which is the executor's. The edges are listed row by row. A real may be
/// rounded, and so may an integer that becomes one; any other number that its new type cannot hold
/// throws `invalid_input`. `no_payload` drops the payloads, and itself becomes 1.
template <sparse_graph To, sparse_graph Graph>
To convert(const executor_of<To>& exec, const Graph& graph) {
  if constexpr (!std::is_same_v<typename Graph::space, typename To::space>) {
    return convert<To>(exec, copy_to(exec, graph));
  } else {
    const detail::as_csr rows(exec, graph);
    const auto& from = rows.view;
    const std::size_t edges = from.num_edges();
    const auto height = detail::narrowed<index_of<To>>(from.num_rows, "the number of rows");
    const auto width = detail::narrowed<index_of<To>>(from.num_columns, "the number of columns");
    detail::check_edge_count<offset_of<To>>(edges);
    with_types_of<csr_graph, To> copy(
        height, width,
        detail::converted<offset_of<To>>(exec, from.offsets, from.offsets.size(), "an offset"),
        detail::converted<index_of<To>>(exec, from.targets, edges, "a target"),
        detail::converted<payload_of<To>>(exec, from.payloads, edges, "a payload"), from.order,
        true);
    return detail::in_format_of(typename To::view_type{}, std::move(copy));
  }
}

/// The same, on the graph's executor, or on a new one if `To` is in the other memory space.
template <sparse_graph To, sparse_graph Graph>
To convert(const Graph& graph) {
  if constexpr (std::is_same_v<typename Graph::space, typename To::space>) {
    return convert<To>(detail::default_executor(graph), graph);
  } else {
    return convert<To>(executor_of<To>{}, graph);
  }
}

/// A view of a graph's structure with other payloads, one for each of its targets. Nothing is
/// copied, so both must outlive it.
template <not_a_temporary_owner Given, viewable Payloads,
          sparse_graph Graph = std::remove_cvref_t<Given>>
  requires not_a_temporary_owner<Payloads>
auto with_payloads(Given&& graph, Payloads&& payloads) {
  using payload = element_of<Payloads>;
  const auto from = graph.view();
  const span<const payload, typename Graph::space> values = view_of(payloads);
  detail::check_length("the payloads", values.size(), from.targets.size());
  return detail::with_arrays<detail::view_like<Graph, payload>>(from, detail::row_array(from),
                                                                from.targets, values);
}

}  // namespace sparsewalk
