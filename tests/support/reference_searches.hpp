#pragma once

// Searches straight from their definitions, on lists of edges.

#include <cmath>
#include <numeric>
#include <queue>

#include "support/edge_lists.hpp"

namespace sparsewalk::test {

inline std::vector<std::vector<edge>> rows_of(const edge_list& list) {
  std::vector<std::vector<edge>> rows(list.rows);
  for (const edge& each : list.edges) rows[each.source].push_back(each);
  return rows;
}

/// Dijkstra's algorithm.
template <class Real>
std::vector<Real> reference_distances(const edge_list& list, const std::vector<int>& sources) {
  const auto rows = rows_of(list);
  std::vector<Real> distances(list.rows, INFINITY);
  std::priority_queue<std::pair<Real, int>, std::vector<std::pair<Real, int>>, std::greater<>>
      queue;
  for (const int source : sources) queue.emplace(0, source);
  while (!queue.empty()) {
    const auto [distance, vertex] = queue.top();
    queue.pop();
    if (distance >= distances[vertex]) continue;
    distances[vertex] = distance;
    for (const edge& each : rows[vertex])
      queue.emplace(distance + static_cast<Real>(each.weight), each.target);
  }
  return distances;
}

inline std::vector<int> reference_levels(edge_list list, const std::vector<int>& sources) {
  for (edge& each : list.edges) each.weight = 1;
  std::vector<int> levels;
  for (const double each : reference_distances<double>(list, sources))
    levels.push_back(std::isinf(each) ? -1 : static_cast<int>(each));
  return levels;
}

/// Directed, with sizes, densities and hubs that vary with the seed.
inline edge_list random_graph(unsigned seed, int most_vertices) {
  std::mt19937 random(seed);
  const int vertices = 1 + static_cast<int>(random() % most_vertices);
  const int edges = static_cast<int>(random() % (vertices << seed % 5));
  return random_edges(vertices, vertices, edges, seed, 1 + random() % 4);
}

inline edge_list star_edges(int vertices, int hub) {
  edge_list list{vertices, vertices};
  for (int vertex = 0; vertex < vertices; ++vertex) list.edges.push_back({hub, vertex});
  return both_ways(list);
}

inline std::vector<int> numbers_below(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// The largest distance of an edge from the diagonal, with the vertices in this order.
template <class Vertex>
int bandwidth_of(const edge_list& list, const std::vector<Vertex>& order) {
  std::vector<int> places(list.rows);
  for (int at = 0; at < list.rows; ++at) places[order[at]] = at;
  int width = 0;
  for (const edge& each : list.edges)
    width = std::max(width, std::abs(places[each.source] - places[each.target]));
  return width;
}

}  // namespace sparsewalk::test
