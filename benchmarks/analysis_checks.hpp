#pragma once

// Exact checks of searches, ranks, colours and products on a symmetric graph with `weight_of`.

#include "graph_checks.hpp"

namespace sparsewalk::bench {

template <class Graph>
auto neighbours_of(const Graph& graph, std::size_t row) {
  return graph.targets().view().subspan(graph.offsets()[row],
                                        graph.offsets()[row + 1] - graph.offsets()[row]);
}

/// Each distance is the least that a neighbour offers. No length is 0, so only one answer is so.
template <class Graph, class Distance, class Length>
void check_distances(const Graph& graph, std::size_t source, const std::vector<Distance>& found,
                     Length length) {
  const auto distance = [&](std::size_t vertex) {
    return found[vertex] < 0 ? INFINITY : static_cast<float>(found[vertex]);
  };
  require_all(found.size(), "a distance is wrong", [&](std::size_t vertex) {
    float least = vertex == source ? 0 : INFINITY;
    for (const int other : neighbours_of(graph, vertex))
      least = std::min(least, distance(other) + length(other, vertex));
    return distance(vertex) == least;
  });
}

template <class Graph>
void check_components(const Graph& graph, const std::vector<int>& labels) {
  std::vector<int> expected(labels.size(), -1);
  std::vector<int> stack;
  for (int root = 0, count = 0; root < graph.num_rows(); ++root) {
    if (expected[root] >= 0) continue;
    expected[root] = count++;
    for (stack = {root}; !stack.empty();) {
      const auto others = neighbours_of(graph, stack.back());
      stack.pop_back();
      for (const int other : others) {
        if (std::exchange(expected[other], expected[root]) < 0) stack.push_back(other);
      }
    }
  }
  if (labels != expected) throw std::runtime_error("the components are wrong");
}

/// The summed error of unweighted ranks after some steps.
template <class Graph, class Real>
double check_ranks(const Graph& graph, std::size_t steps, const std::vector<Real>& found) {
  const auto count = static_cast<double>(found.size());
  std::vector<double> ranks(found.size(), 1 / count);
  for (std::vector<double> shares(found.size()); steps > 0; --steps) {
    double dangling = 0;
#pragma omp parallel for reduction(+ : dangling)
    for (std::size_t row = 0; row < ranks.size(); ++row) {
      const auto degree = static_cast<double>(neighbours_of(graph, row).size());
      (degree > 0 ? shares[row] = ranks[row] / degree : dangling += ranks[row]);
    }
#pragma omp parallel for schedule(dynamic, 4096)
    for (std::size_t row = 0; row < ranks.size(); ++row) {
      ranks[row] = (0.15 + 0.85 * dangling) / count;
      for (const int other : neighbours_of(graph, row)) ranks[row] += 0.85 * shares[other];
    }
  }
  double error = 0;
  for (std::size_t row = 0; row < ranks.size(); ++row) error += std::abs(found[row] - ranks[row]);
  if (!(error < 1e-5)) throw std::runtime_error("the ranks are wrong");
  return error;
}

/// The bandwidth, after checking that each vertex has one place.
template <class Graph>
int check_order(const Graph& graph, const std::vector<int>& order) {
  std::vector<int> places(graph.num_rows(), -1);
  for (std::size_t at = 0; at < order.size(); ++at) places.at(order[at]) = static_cast<int>(at);
  if (std::ranges::min(places) < 0) throw std::runtime_error("a vertex has no place");
  int width = 0;
#pragma omp parallel for schedule(dynamic, 4096) reduction(max : width)
  for (std::size_t row = 0; row < places.size(); ++row) {
    for (const int other : neighbours_of(graph, row))
      width = std::max(width, places[other] - places[row]);
  }
  return width;
}

template <class Graph>
void check_colors(const Graph& graph, const std::vector<int>& colors) {
  const auto keys = priority_keys(graph, vertex_order::random);
  require_all(colors.size(), "a colour is not the greedy one", [&](std::size_t vertex) {
    thread_local std::vector<bool> is_used;
    is_used.assign(colors[vertex] + 2, false);
    for (const int other : neighbours_of(graph, vertex)) {
      if (keys[other] > keys[vertex] && colors[other] <= colors[vertex])
        is_used.at(colors[other]) = true;
    }
    return std::ranges::find(is_used, false) - is_used.begin() == colors[vertex];
  });
}

template <class Graph>
std::vector<double> times_vector(const Graph& graph, const std::vector<double>& x) {
  std::vector<double> y(graph.num_rows());
#pragma omp parallel for schedule(dynamic, 4096)
  for (std::size_t row = 0; row < y.size(); ++row) {
    for (auto edge = graph.offsets()[row]; edge < graph.offsets()[row + 1]; ++edge)
      y[row] += graph.payloads()[edge] * x[graph.targets()[edge]];
  }
  return y;
}

/// A matrix with sorted rows must do to a random vector what `expected` does.
template <class Graph, class Expected>
void check_matrix(const Graph& graph, Expected expected) {
  if (validate(graph.view()) != row_order::sorted_unique)
    throw std::runtime_error("a row is not sorted");
  std::vector<double> x(graph.num_columns());
  for (std::size_t at = 0; at < x.size(); ++at) x[at] = weight_of(at, at);
  const std::vector<double> found = times_vector(graph, x);
  const std::vector<double> wanted = expected(x);
  require_all(found.size(), "the matrix is wrong", [&](std::size_t row) {
    return std::abs(found[row] - wanted[row]) <= 1e-6 * wanted[row];
  });
}

}  // namespace sparsewalk::bench
