// The near-far method (Davidson, Baxter, Garland and Owens, 2014). Vertices up to a threshold relax
// their edges until none improves, while those beyond it wait in a pile. Then the threshold rises.
// Rounded addition never lowers a sum, so every order of work ends with the same distances.

#include "sparsewalk/algorithm/shortest_paths.hpp"

#include <cmath>

#include "algorithm/weights.hpp"
#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/atomic.hpp"
#include "sparsewalk/primitives/cooperative_grid.hpp"

namespace sparsewalk::detail {

template <class Real>
struct far_pile {
  frontier_view waiting;
  Real threshold;
};

template <class Real>
struct near_far {
  std::size_t count;
  const Real* weights;
  /// How far the threshold rises.
  Real step;
  Real limit;
  Real* distances;
  /// The last level that listed each vertex.
  std::size_t* listed_at;
  /// Four lists of `count` each: two take turns as the frontier, and two as the pile.
  vertex_id* lists;
  far_pile<Real>* far;

  template <class Grid>
  SPARSEWALK_HOST_DEVICE search_progress operator()(Grid& whole) const {
    search_progress at{whole.filter(count, lists, [&](vertex_id vertex) {
      return distances[vertex] == 0 ? vertex : no_vertex;
    })};
    // The pile is read only while the frontier is empty, and so while no thread adds to it.
    while (at.frontier.size > 0 || far->waiting.size > 0) {
      const auto level_step = [&, done = at.level](Grid& grid, frontier_view from,
                                                   std::size_t level) {
        const frontier_view next = relax(grid, from, done + level);
        const bool is_due = next.size == 0 && far->waiting.size <= Grid::small_frontier;
        return is_due ? raise_threshold(grid) : next;
      };
      at.level += repeat_levels(whole, at.frontier, until_empty, level_step).level;
      // The level may have had only one block, so it left a large pile to the whole grid.
      at.frontier = raise_threshold(whole);
    }
    return at;
  }

  template <class Grid>
  SPARSEWALK_HOST_DEVICE frontier_view relax(Grid& grid, frontier_view from,
                                             std::size_t level) const {
    const auto improve = [*this, level, threshold = far->threshold](Real before, vertex_id target,
                                                                    std::size_t edge) {
      if (weights[edge] == INFINITY) return false;
      const Real offer = min(before + weights[edge], limit);
      const Real held = atomic_ref(distances[target]).fetch_min(offer);
      if (held <= offer) return false;
      if (offer <= threshold) return atomic_ref(listed_at[target]).exchange(level) != level;
      if (held == INFINITY)
        far->waiting.vertices[atomic_ref(far->waiting.size).fetch_add(1)] = target;
      return false;
    };
    return grid.advance(from, from.vertices == lists ? lists + count : lists, improve,
                        [&](vertex_id source) { return atomic_ref(distances[source]).peek(); });
  }

  /// Gives the vertices that become near. The threshold passes the nearest of a sample too, so the
  /// pile shrinks by a fair share, however uneven the weights.
  template <class Grid>
  SPARSEWALK_HOST_DEVICE frontier_view raise_threshold(Grid& grid) const {
    const far_pile<Real> old = *far;
    const frontier_view pile = old.waiting;
    if (pile.size == 0) return {lists, 0};
    const std::size_t samples = min(pile.size, 16U);
    Real nearest = limit;
    for (std::size_t sample = 0; sample < samples; ++sample)
      nearest = min(nearest, distances[pile.vertices[sample * pile.size / samples]]);
    const Real threshold = max(nearest, old.threshold) + step;
    const auto between = [&](Real low, Real high, vertex_id* out) {
      return grid.filter(pile.size, out, [=, cells = distances](std::size_t at) {
        const vertex_id vertex = pile.vertices[at];
        return cells[vertex] > low && cells[vertex] <= high ? vertex : no_vertex;
      });
    };
    const frontier_view near = between(old.threshold, threshold, lists);
    const frontier_view rest =
        between(threshold, limit, lists + count * (pile.vertices == lists + 2 * count ? 3 : 2));
    grid.for_each(1, [&](std::size_t /*only*/) { *far = {rest, threshold}; });
    return near;
  }
};

/// A multiple of a typical weight over the mean degree. The GPU trades some repeated work for fewer
/// barriers.
template <class Real, class Graph>
Real threshold_step(const executor_of<Graph>& exec, const Graph& graph,
                    span<const Real, typename Graph::space> weights) {
  const std::size_t samples = min<std::size_t>(weights.size(), 255);
  if (samples == 0) return 0;
  auto sampled = to_vector(tabulate<Real>(exec, samples, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return weights[at * weights.size() / samples];
  }));
  std::ranges::nth_element(sampled, sampled.begin() + samples / 2);
  const Real degree = 1 + static_cast<Real>(weights.size()) / static_cast<Real>(graph.num_rows);
  return sampled[samples / 2] / degree * (runs_on_gpu<executor_of<Graph>> ? 16 : 4);
}

template <class Real, class Graph>
array_on<Graph, Real> find_distances(const executor_of<Graph>& exec, const Graph& graph,
                                     span<const Real, typename Graph::space> weights,
                                     const array_on<Graph, std::int32_t>& sources, Real limit) {
  check_weights(exec, graph, weights);
  const std::size_t count = graph.num_rows;
  auto distances = filled(exec, count, Real{INFINITY});
  Real* distance = distances.data();
  for_each(exec, sources,
           [=] SPARSEWALK_LAMBDA(std::int32_t source) { atomic_ref(distance[source]).poke(0); });
  auto listed_at = filled(exec, count, std::size_t{0});
  array_on<Graph, vertex_id> lists(exec, 4 * count);
  const Real step = threshold_step(exec, graph, weights);
  auto far = filled(exec, 1, far_pile<Real>{{lists.data() + 2 * count, 0}, step});
  run_on_grid(exec, graph,
              near_far<Real>{count, weights.data(), step, limit, distance, listed_at.data(),
                             lists.data(), far.data()});
  if (find_if(exec, distances, [=] SPARSEWALK_LAMBDA(Real found) { return found == limit; }) <
      count)
    throw invalid_input("a distance reaches ", limit,
                        ", which is too large to hold; scale the weights down");
  return distances;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_distances, csr_pattern, float)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_distances, csr_pattern, double)

}  // namespace sparsewalk::detail
