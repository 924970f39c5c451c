#pragma once

// Independent sets, aggregates and colours straight from their definitions, by whole searches.

#include <map>
#include <numeric>
#include <set>

#include "algorithm/mis/priority.hpp"
#include "support/edge_lists.hpp"

namespace sparsewalk::test {

struct set_problem {
  edge_list graph;
  int k = 1;
  vertex_order order = vertex_order::random;
  std::uint64_t seed = 0;
  std::vector<double> priorities{};
  std::vector<std::uint8_t> mask{};
};

class reference_sets {
 public:
  explicit reference_sets(const set_problem& problem)
      : k_(problem.k), neighbours_(problem.graph.rows) {
    const auto exists = [&](int vertex) {
      return problem.mask.empty() || problem.mask[vertex] != 0;
    };
    for (const edge& each : problem.graph.edges) {
      if (each.source != each.target && exists(each.source) && exists(each.target))
        neighbours_[each.source].insert(each.target);
    }
    std::vector<std::pair<double, int>> keys;
    for (int vertex = 0; vertex < problem.graph.rows; ++vertex) {
      double priority = -vertex;
      if (problem.order == vertex_order::random)
        priority = detail::random_priority(problem.seed, vertex);
      if (problem.order == vertex_order::degree)
        priority = -static_cast<double>(neighbours_[vertex].size());
      if (problem.order == vertex_order::degree_then_random)
        priority = (detail::random_priority(problem.seed, vertex / 2) >> 24) -
                   256.0 * static_cast<double>(neighbours_[vertex].size());
      if (problem.order == vertex_order::given) priority = problem.priorities[vertex];
      if (exists(vertex)) keys.emplace_back(priority, vertex);
    }
    std::ranges::sort(keys, std::greater{});
    for (const auto& key : keys) order_.push_back(key.second);
  }

  [[nodiscard]] std::vector<int> members() const {
    std::vector<int> found = members_in_order();
    std::ranges::sort(found);
    return found;
  }

  /// Each vertex's root, or -1.
  [[nodiscard]] std::vector<int> roots(join_rule join, bool keep_isolated) const {
    std::vector<int> root_of(neighbours_.size(), -1);
    std::vector<int> nearest(neighbours_.size());
    for (const int member : members_in_order()) {
      if (!keep_isolated && neighbours_[member].empty()) continue;
      for (const auto& [vertex, distance] : ball(member)) {
        if (root_of[vertex] >= 0 && (join != join_rule::nearest || distance >= nearest[vertex]))
          continue;
        root_of[vertex] = member;
        nearest[vertex] = distance;
      }
    }
    return root_of;
  }

  [[nodiscard]] std::vector<int> colors() const {
    std::vector<int> color_of(neighbours_.size(), -1);
    for (const int vertex : order_) {
      std::set<int> used;
      for (const auto& near : ball(vertex)) used.insert(color_of[near.first]);
      for (color_of[vertex] = 0; used.contains(color_of[vertex]);) ++color_of[vertex];
    }
    return color_of;
  }

  /// The vertices within k edges, with their distances.
  [[nodiscard]] std::map<int, int> ball(int centre) const {
    std::map<int, int> distances{{centre, 0}};
    std::vector<int> queue{centre};
    for (std::size_t at = 0; at < queue.size() && distances[queue[at]] < k_; ++at) {
      const int next = distances[queue[at]] + 1;
      for (const int neighbour : neighbours_[queue[at]]) {
        if (distances.emplace(neighbour, next).second) queue.push_back(neighbour);
      }
    }
    return distances;
  }

 private:
  [[nodiscard]] std::vector<int> members_in_order() const {
    std::vector<int> found;
    std::vector<bool> is_covered(neighbours_.size());
    for (const int vertex : order_) {
      if (is_covered[vertex]) continue;
      found.push_back(vertex);
      for (const auto& near : ball(vertex)) is_covered[near.first] = true;
    }
    return found;
  }

  int k_;
  std::vector<std::set<int>> neighbours_;
  std::vector<int> order_;
};

/// Sizes, densities, hubs, k, orders and masks all vary with the seed. Priorities have many ties.
inline set_problem random_problem(unsigned seed, int most_vertices) {
  std::mt19937 random(seed);
  const int vertices = 1 + static_cast<int>(random() % most_vertices);
  const int edges = static_cast<int>(random() % (3 * vertices));
  set_problem problem{both_ways(random_edges(vertices, vertices, edges, seed, 1 + random() % 3)),
                      static_cast<int>(seed % 7), static_cast<vertex_order>(seed % 5),
                      std::mt19937_64(seed)()};
  for (int vertex = 0; vertex < vertices; ++vertex) {
    if (problem.order == vertex_order::given)
      problem.priorities.push_back((static_cast<int>(random() % 41) - 20) / 3.0);
    if (seed % 3 == 0) problem.mask.push_back(random() % 5);
  }
  return problem;
}

/// A problem's arrays in an executor's memory.
template <class Executor>
struct loaded_problem {
  using space = Executor::space;

  loaded_problem(const Executor& exec, const set_problem& problem)
      : graph(csr_of(exec, problem.graph)),
        priorities(copy_to(exec, problem.priorities)),
        mask(copy_to(exec, problem.mask)),
        options{problem.order, problem.seed, priorities.view(), mask.view()} {}

  csr_graph<int, int, float, space> graph;
  array<double, space> priorities;
  array<std::uint8_t, space> mask;
  independent_set_options<space> options;
};

}  // namespace sparsewalk::test
