#pragma once

// Exact checks of the timed results, in plain loops that share no algorithm with the library.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "algorithm/mis/priority.hpp"
#include "graph_workloads.hpp"

namespace sparsewalk::bench {

template <class Holds>
void require_all(std::size_t count, const char* failure, Holds holds) {
  bool all_hold = true;
#pragma omp parallel for schedule(dynamic, 4096) reduction(&& : all_hold)
  for (std::size_t index = 0; index < count; ++index) all_hold = holds(index) && all_hold;
  if (!all_hold) throw std::runtime_error(failure);
}

/// The structure is symmetric and sorted, so the reverse has the same one, with the other weights.
template <class Graph, class Reversed>
void check_reversal(const Graph& graph, const Reversed& reversed) {
  require_all(graph.num_rows(), "the reverse is wrong", [&](std::size_t row) {
    bool holds = reversed.offsets()[row] == graph.offsets()[row] &&
                 reversed.offsets()[row + 1] == graph.offsets()[row + 1];
    for (auto edge = graph.offsets()[row]; edge < graph.offsets()[row + 1]; ++edge) {
      const auto target = graph.targets()[edge];
      holds = holds && reversed.targets()[edge] == target &&
              reversed.payloads()[edge] == weight_of(target, row);
    }
    return holds;
  });
}

template <class Padded>
void check_padded_reversal(const Padded& graph, const Padded& reversed) {
  const std::size_t rows = graph.num_rows();
  const auto count_edges = [](const Padded& each) {
    return each.targets().size() - std::ranges::count(each.targets(), each.hole());
  };
  if (count_edges(graph) != count_edges(reversed)) throw std::runtime_error("edges were lost");
  require_all(reversed.targets().size(), "the padded reverse is wrong", [&](std::size_t at) {
    const int source = reversed.targets()[at];
    if (source == reversed.hole()) return reversed.payloads()[at] == 0;
    bool exists = false;
    for (std::size_t slot = 0; slot < graph.width(); ++slot)
      exists = exists || std::cmp_equal(graph.targets()[slot * rows + source], at % rows);
    return exists && reversed.payloads()[at] == weight_of(source, at % rows) &&
           (at < rows || reversed.targets()[at - rows] < source);
  });
}

/// The largest relative error, which must be 0 for a min-plus product.
template <class Graph>
double check_products(const Graph& graph, const std::vector<float>& x, const std::vector<float>& y,
                      bool is_min_plus) {
  std::vector<double> errors(y.size());
  require_all(y.size(), "the product is wrong", [&](std::size_t row) {
    double expected = is_min_plus ? INFINITY : 0;
    for (auto edge = graph.offsets()[row]; edge < graph.offsets()[row + 1]; ++edge) {
      const auto target = graph.targets()[edge];
      const float weight = weight_of(row, target);
      expected = is_min_plus ? std::min<double>(expected, weight + x[target])
                             : expected + double{weight} * x[target];
    }
    errors[row] = y[row] == expected ? 0 : std::abs(y[row] / expected - 1);
    return errors[row] <= (is_min_plus ? 0 : 1e-5);
  });
  return std::ranges::max(errors);
}

/// The highest goes first. The graph has no self loops or parallel edges.
template <class Graph>
std::vector<std::uint64_t> priority_keys(const Graph& graph, vertex_order order) {
  std::vector<std::uint64_t> keys(graph.num_rows());
#pragma omp parallel for
  for (std::uint32_t vertex = 0; vertex < keys.size(); ++vertex) {
    const std::uint32_t degree = graph.offsets()[vertex + 1] - graph.offsets()[vertex];
    std::uint32_t priority = detail::random_priority(0, vertex);
    if (order == vertex_order::index) priority = ~vertex;
    if (order == vertex_order::degree) priority = ~degree;
    if (order == vertex_order::degree_then_random)
      priority = ~degree << 8 | detail::random_priority(0, vertex / 2) >> 24;
    keys[vertex] = std::uint64_t{priority} << 32 | (vertex + 1);
  }
  return keys;
}

/// A set is the greedy one if each member is the first member within k edges of itself, and every
/// other vertex has a member within k edges that comes before it.
template <class Graph>
void check_greedy(const Graph& graph, int k, vertex_order order, const std::vector<int>& members) {
  const auto keys = priority_keys(graph, order);
  std::vector<std::uint64_t> first(graph.num_rows());
  std::vector<bool> is_member(first.size());
  for (const int member : members) {
    first[member] = keys[member];
    is_member[member] = true;
  }
  for (std::vector<std::uint64_t> next(first.size()); k > 0; --k, first.swap(next)) {
#pragma omp parallel for schedule(dynamic, 4096)
    for (std::size_t row = 0; row < first.size(); ++row) {
      next[row] = first[row];
      for (auto edge = graph.offsets()[row]; edge < graph.offsets()[row + 1]; ++edge)
        next[row] = std::max(next[row], first[graph.targets()[edge]]);
    }
  }
  require_all(first.size(), "the set is not the greedy one", [&](std::size_t vertex) {
    return is_member[vertex] ? first[vertex] == keys[vertex] : first[vertex] > keys[vertex];
  });
}

}  // namespace sparsewalk::bench
