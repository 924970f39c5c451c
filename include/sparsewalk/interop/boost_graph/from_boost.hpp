#pragma once

#include <boost/range/iterator_range_core.hpp>
#include <utility>
#include <vector>

#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/interop/boost_graph/numbering.hpp"

namespace sparsewalk {
namespace detail {

/// Visits the edges that leave a vertex, and a self loop once: most undirected Boost graphs list it
/// twice.
template <class Graph, class Visit>
void for_each_out_edge(const Graph& graph,
                       const typename boost::graph_traits<Graph>::vertex_descriptor& vertex,
                       Visit visit) {
  std::vector<typename boost::graph_traits<Graph>::edge_descriptor> loops_seen_once;
  for (const auto edge : boost::make_iterator_range(out_edges(vertex, graph))) {
    if (boost::is_undirected_graph<Graph>::value && target(edge, graph) == vertex) {
      if (std::erase(loops_seen_once, edge) > 0) continue;
      loops_seen_once.push_back(edge);
    }
    visit(edge);
  }
}

/// The value for a vertex or an edge, from any of the kinds of source that `from_boost` lists.
template <class Graph, class Key, class Source>
auto read_boost_property(const Graph& graph, const Key& key, const Source& source) {
  if constexpr (std::is_same_v<Source, no_payload>) {
    return no_payload{};
  } else if constexpr (std::is_enum_v<Source> || requires { typename Source::kind; }) {
    return get(source, graph, key);
  } else if constexpr (requires { typename Source::key_type; }) {
    return get(source, key);
  } else {
    return std::invoke(source, graph[key]);
  }
}

/// `count` as a `Number`, or an error that says what there are too many of.
template <class Number>
Number counted_as(std::size_t count, const char* items, const char* type) {
  if (!std::in_range<Number>(count)) {
    throw invalid_input("the graph has more ", items, " than its ", type, " type holds");
  }
  return static_cast<Number>(count);
}

}  // namespace detail

/// Copies a Boost graph into a `csr_graph` in the executor's memory space, in linear time. Waits.
///
/// It takes any graph with `vertices` and `out_edges`. Vertices are numbered in the order of the
/// graph's `vertex_index`, or of `vertices(graph)` if it has none, and rows keep the order of
/// `out_edges`. An undirected edge is stored in both directions, and a self loop once. Throws
/// `invalid_input` if `Index` or `Offset` is too narrow, or two vertices have one index.
///
/// `payload` may be a property tag such as `boost::edge_weight`, a property map, a pointer to a
/// member of the edge bundle, or a function of the bundle.
template <std::integral Index = std::int32_t, std::integral Offset = Index, executor Executor,
          class Graph, class Source = no_payload>
auto from_boost(const Executor& exec, const Graph& graph, const Source& payload = {}) {
  using edge_type = typename boost::graph_traits<Graph>::edge_descriptor;
  using payload_type = decltype(detail::read_boost_property(graph, edge_type{}, payload));

  const boost_numbering numbers(graph);
  const auto size = detail::counted_as<Index>(numbers.size(), "vertices", "index");
  std::vector<Offset> offsets{0};
  std::vector<Index> targets;
  // A vector of bool has no array to copy from.
  std::vector<std::conditional_t<std::is_same_v<payload_type, bool>, std::uint8_t, payload_type>>
      payloads;
  for (const auto vertex : numbers.in_order()) {
    detail::for_each_out_edge(graph, vertex, [&](const edge_type& edge) {
      targets.push_back(static_cast<Index>(numbers[target(edge, graph)]));
      if constexpr (!std::is_same_v<payload_type, no_payload>) {
        payloads.push_back(detail::read_boost_property(graph, edge, payload));
      }
    });
    offsets.push_back(detail::counted_as<Offset>(targets.size(), "edges", "offset"));
  }
  return make_csr(exec, size, size, offsets, targets, payloads);
}

/// The same, in host memory.
template <std::integral Index = std::int32_t, std::integral Offset = Index, class Graph,
          class Source = no_payload>
  requires(!executor<Graph>)
auto from_boost(const Graph& graph, const Source& payload = {}) {
  return from_boost<Index, Offset>(host_executor{}, graph, payload);
}

}  // namespace sparsewalk
