#pragma once

// Graphs as plain lists of edges: random ones, and the lists of the library's containers.

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <random>
#include <vector>

#include "sparsewalk/sparsewalk.hpp"

namespace sparsewalk::test {

struct edge {
  int source;
  int target;
  double weight = 1;

  bool operator==(const edge&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const edge& each) {
    return out << each.source << " -> " << each.target << " (" << each.weight << ')';
  }
};

struct edge_list {
  int rows = 0;
  int columns = 0;
  std::vector<edge> edges{};

  bool operator==(const edge_list&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const edge_list& list) {
    out << list.rows << " x " << list.columns << " with " << list.edges.size() << " edges";
    for (const edge& each : list.edges | std::views::take(12)) out << "; " << each;
    return out;
  }
};

inline edge_list by_source(edge_list list) {
  std::ranges::stable_sort(list.edges, {}, &edge::source);
  return list;
}

inline edge_list by_both_ends(edge_list list) {
  std::ranges::stable_sort(list.edges, {}, &edge::target);
  return by_source(std::move(list));
}

inline edge_list flipped(edge_list list) {
  std::swap(list.rows, list.columns);
  for (edge& each : list.edges) std::swap(each.source, each.target);
  return list;
}

inline edge_list both_ways(edge_list list) {
  for (const edge& each : flipped(list).edges) list.edges.push_back(each);
  return list;
}

/// In no order, with loops, parallel edges and small whole weights, zero among them. A `skew` above
/// 1 makes hubs, and leaves many vertices with no edge.
inline edge_list random_edges(int rows, int columns, int count, unsigned seed, double skew = 1) {
  std::mt19937 random(seed);
  const auto draw = [&](int size) {
    const auto rank = static_cast<std::int64_t>(size * std::pow(random() * 0x1p-32, skew));
    return static_cast<int>((rank * 1'000'003 + 5) % size);
  };
  edge_list list{rows, columns};
  for (int at = 0; at < count; ++at)
    list.edges.push_back({draw(rows), draw(columns), static_cast<double>(random() % 100)});
  return list;
}

inline edge_list path_edges(int vertices) {
  edge_list list{vertices, vertices};
  for (int vertex = 1; vertex < vertices; ++vertex) list.edges.push_back({vertex - 1, vertex});
  return both_ways(list);
}

template <class Index = int, class Offset = Index, class Payload = float, class Executor>
auto coo_of(const Executor& exec, const edge_list& list) {
  std::vector<Index> sources;
  std::vector<Index> targets;
  std::vector<Payload> payloads;
  for (const edge& each : list.edges) {
    sources.push_back(each.source);
    targets.push_back(each.target);
    if constexpr (detail::has_payload<Payload>)
      payloads.push_back(static_cast<Payload>(each.weight));
  }
  return make_coo<Offset>(exec, list.rows, list.columns, sources, targets, payloads);
}

/// Built without the library's conversions.
template <class Index = int, class Offset = Index, class Payload = float, class Executor>
auto csr_of(const Executor& exec, const edge_list& list) {
  const auto rows = coo_of<Index, Offset, Payload>(host_executor{}, by_source(list));
  std::vector<Offset> offsets(list.rows + 1);
  for (const edge& each : list.edges) ++offsets[each.source + 1];
  for (int row = 0; row < list.rows; ++row) offsets[row + 1] += offsets[row];
  return make_csr(exec, list.rows, list.columns, offsets, to_vector(rows.targets()),
                  to_vector(rows.payloads()));
}

/// An owner's edges in their order, after checking its structure and the order that it claims.
template <class Graph>
edge_list edges_of(const Graph& owner) {
  const auto on_host = copy_to(host_executor{}, owner);
  const auto graph = on_host.view();
  validate(graph);
  edge_list list{static_cast<int>(graph.num_rows), static_cast<int>(graph.num_columns)};
  const auto add = [&](std::size_t source, std::size_t at) {
    list.edges.push_back({static_cast<int>(source), static_cast<int>(graph.targets[at])});
    if constexpr (detail::has_payload<typename Graph::payload_type>)
      list.edges.back().weight = static_cast<double>(graph.payloads[at]);
  };
  if constexpr (Graph::format == graph_format::coo) {
    for (std::size_t at = 0; at < graph.num_edges(); ++at) add(graph.sources[at], at);
  } else if constexpr (Graph::format == graph_format::csr) {
    for (int row = 0; row < list.rows; ++row) {
      for (auto at = graph.offsets[row]; at < graph.offsets[row + 1]; ++at) add(row, at);
    }
  } else {
    for (int row = 0; row < list.rows; ++row) {
      for (std::size_t at = row; at < graph.targets.size(); at += list.rows) {
        if (graph.targets[at] != graph.hole) add(row, at);
      }
    }
  }
  return list;
}

}  // namespace sparsewalk::test
