#pragma once

// Filters, maps and renumbers the edges of a graph of any format. A new graph has that format, and
// lists its edges row by row. Time and memory are linear, and every call waits. A functor takes a
// source, a target and a payload, and on the GPU needs nvcc.

#include "sparsewalk/graph/transform.hpp"
#include "sparsewalk/primitives/edges.hpp"
#include "sparsewalk/primitives/select.hpp"

namespace sparsewalk {

template <class Graph>
struct subgraph {
  Graph graph;
  /// For each of its vertices, the number that it had.
  array_on<Graph, index_of<Graph>> vertices;
};

/// A vector of `bool`s or bytes, where all but 0 count as true.
template <class Values>
concept mask_vector = sized_vector<Values> && std::integral<element_of<const Values>> &&
                      sizeof(element_of<const Values>) == 1;

namespace detail {

template <class Graph>
raw_csr_of<Graph> keep_edges(const executor_of<Graph>& exec, const Graph& graph,
                             raw_payloads payloads, const std::uint8_t* mask);
template <class Graph>
array_on<Graph, index_of<Graph>> vertices_in_mask(const executor_of<Graph>& exec,
                                                  const Graph& graph, const std::uint8_t* mask);
template <class Graph>
raw_csr_of<Graph> keep_vertices(const executor_of<Graph>& exec, const Graph& graph,
                                raw_payloads payloads,
                                span<const index_of<Graph>, typename Graph::space> vertices);
template <class Graph>
array_on<Graph, std::byte> sum_self_loops(const executor_of<Graph>& exec, const Graph& graph,
                                          raw_payloads payloads);

template <class Result, class Payload, class Function>
struct edge_mapper {
  Result* out;
  const Payload* payloads;
  Function function;

  SPARSEWALK_UNCHECKED_CALLS
  template <class Index, class Offset>
  SPARSEWALK_HOST_DEVICE void operator()(Index source, Index target, Offset edge) {
    if constexpr (has_payload<Payload>) {
      out[edge] = function(source, target, payloads[edge]);
    } else {
      out[edge] = function(source, target, Payload{});
    }
  }
};

/// What `function` gives for each edge of a CSR view.
template <class Result, class View, class Function>
array_on<View, Result> map_edges(const executor_of<View>& exec, const View& graph,
                                 const Function& function) {
  array_on<View, Result> results(exec, graph.num_edges());
  auto call = callable_on<Result>(exec, function);
  using mapper = edge_mapper<Result, payload_of<View>, decltype(call)>;
  for_each_edge(exec, graph, mapper{results.data(), graph.payloads.data(), call});
  return results;
}

template <class T, class Space>
const std::uint8_t* as_mask(span<T, Space> flags) {
  return reinterpret_cast<const std::uint8_t*>(flags.data());
}

template <class Graph, class Vertices>
auto listed_vertices(const executor_of<Graph>& exec, const Graph& graph, const Vertices& vertices) {
  static_assert(std::is_integral_v<element_of<const Vertices>>, "vertices are integers");
  const staged_input given(exec, vertices);
  if constexpr (mask_vector<Vertices>) {
    check_length("the mask", given.view.size(), graph.num_rows);
    return retype<index_of<Graph>>(vertices_in_mask(exec, pattern_of(graph), as_mask(given.view)));
  } else {
    return converted<index_of<Graph>>(exec, given.view, given.view.size(), "a vertex");
  }
}

}  // namespace detail

/// The edges for which `keep(source, target, payload)` holds, in their order. `keep` may also be a
/// `mask_vector` with a flag for each of the graph's targets, which needs no nvcc.
template <sparse_graph Graph, class Keep>
auto filter_edges(const executor_of<Graph>& exec, const Graph& graph, const Keep& keep) {
  const detail::as_csr rows(exec, graph);
  const auto keep_flagged = [&](auto flags) {
    return detail::rebuilt(
        exec, rows.view, graph.view(), [&](const auto& pattern, detail::raw_payloads payloads) {
          return detail::keep_edges(exec, pattern, payloads, detail::as_mask(flags));
        });
  };
  if constexpr (sized_vector<Keep>) {
    static_assert(mask_vector<Keep>, "a mask holds bools or bytes");
    const detail::staged_input mask(exec, keep);
    detail::check_length("the mask", mask.view.size(), graph.view().targets.size());
    return keep_flagged(detail::as_csr(exec, with_payloads(graph, mask.view)).view.payloads);
  } else {
    const auto flags = detail::map_edges<bool>(exec, rows.view, keep);
    return keep_flagged(flags.view());
  }
}

/// The same, on the graph's executor.
template <sparse_graph Graph, class Keep>
auto filter_edges(const Graph& graph, const Keep& keep) {
  return filter_edges(detail::default_executor(graph), graph, keep);
}

/// The same edges, with the payloads `transform(source, target, payload)`, of any type.
template <sparse_graph Graph, class Transform>
auto transform_edges(const executor_of<Graph>& exec, const Graph& graph, Transform transform) {
  using index = index_of<Graph>;
  using result = std::decay_t<std::invoke_result_t<Transform&, index, index, payload_of<Graph>>>;
  const detail::as_csr rows(exec, graph);
  auto payloads = detail::map_edges<result>(exec, rows.view, transform);
  return detail::in_format_of(graph.view(),
                              detail::with_arrays<with_types_of<csr_graph, Graph, result>>(
                                  rows.view, copy_to(exec, rows.view.offsets),
                                  copy_to(exec, rows.view.targets), std::move(payloads)));
}

/// The same, on the graph's executor.
template <sparse_graph Graph, class Transform>
auto transform_edges(const Graph& graph, Transform transform) {
  return transform_edges(detail::default_executor(graph), graph, transform);
}

/// A `subgraph` of a square graph: some vertices, and all edges between them, in sorted rows.
/// `vertices` is a `mask_vector`, or lists them in their new order. Throws `invalid_input` for one
/// that is out of range or listed twice.
template <sparse_graph Graph, sized_vector Vertices>
auto induced_subgraph(const executor_of<Graph>& exec, const Graph& graph,
                      const Vertices& vertices) {
  const detail::as_csr rows(exec, graph);
  auto listed = detail::listed_vertices(exec, rows.view, vertices);
  auto kept = detail::rebuilt(
      exec, rows.view, graph.view(), [&](const auto& pattern, detail::raw_payloads payloads) {
        return detail::keep_vertices(exec, pattern, payloads,
                                     detail::erased(std::as_const(listed).view()));
      });
  return subgraph<decltype(kept)>{std::move(kept), std::move(listed)};
}

/// The same, on the graph's executor.
template <sparse_graph Graph, sized_vector Vertices>
auto induced_subgraph(const Graph& graph, const Vertices& vertices) {
  return induced_subgraph(detail::default_executor(graph), graph, vertices);
}

/// A square graph whose vertex `i` is the old vertex `order[i]`, with sorted rows. Throws
/// `invalid_input` unless `order` has every vertex once.
template <sparse_graph Graph, sized_vector Order>
auto permute(const executor_of<Graph>& exec, const Graph& graph, const Order& order) {
  static_assert(!mask_vector<Order>, "an order holds vertices");
  detail::check_length("the order", detail::size_of(order), graph.view().num_rows);
  return induced_subgraph(exec, graph, order).graph;
}

/// The same, on the graph's executor.
template <sparse_graph Graph, sized_vector Order>
auto permute(const Graph& graph, const Order& order) {
  return permute(detail::default_executor(graph), graph, order);
}

/// The matrix's diagonal: the sum of each vertex's self loops, and 0 where it has none.
template <sparse_graph Graph>
array_on<Graph, payload_of<Graph>> diagonal(const executor_of<Graph>& exec, const Graph& graph) {
  static_assert(detail::kind_of<payload_of<Graph>> != detail::number_kind::none,
                "a diagonal needs payloads that are numbers of 32 or 64 bits");
  const detail::as_csr rows(exec, graph);
  return detail::retype<payload_of<Graph>>(
      detail::sum_self_loops(exec, rows.pattern(), detail::raw(rows.view.payloads)));
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto diagonal(const Graph& graph) {
  return diagonal(detail::default_executor(graph), graph);
}

}  // namespace sparsewalk
