#pragma once

// Distance-k maximal independent sets: any two members are more than k edges apart, and every
// vertex is within k edges of one. The set is the one that a serial pass would take, going through
// the vertices by descending priority, and then by descending number. So it depends only on the
// graph, k and the order: not on the backend, the format or the threads.
//
// Self loops and payloads are ignored. Graphs are square, and have fewer than 2^31 vertices. All
// calls wait. They throw `one_way_edge_error` as the options say, and `invalid_input` for a
// negative k or an option that does not fit the graph.

#include <cstdint>
#include <string>

#include "sparsewalk/graph/convert.hpp"

namespace sparsewalk {

enum class vertex_order {
  /// Vertex `v` has the priority that cuRAND's Philox gives first after `curand_init(seed, v, 0)`.
  random,
  /// Fewest distinct neighbours first, which gives larger sets.
  degree,
  /// Vertex 0 first.
  index,
  /// The caller's `priorities`.
  given,
  /// As `degree`, with ties broken by the top byte of the `random` priority of vertex `v / 2`. On a
  /// mesh its sets are between those two in size, and are found much faster than by `degree`.
  degree_then_random
};

/// What to do about edges that have no reverse.
enum class one_way_edges {
  /// Throw an error that names the first. Looking for them takes one pass over the edges.
  refuse,
  /// Take them in both directions.
  symmetrize,
  /// Trust that there are none. If there are, the result means nothing.
  assume_none
};

/// What `one_way_edges::refuse` throws.
class one_way_edge_error : public invalid_input {
 public:
  one_way_edge_error(std::size_t from, std::size_t to)
      : invalid_input(text::message("the graph is not symmetric: it has the edge ", from, " -> ",
                                    to, ", but not ", to, " -> ", from)),
        source(from),
        target(to) {}

  std::size_t source;
  std::size_t target;
};

template <memory_space Space = host_space>
struct independent_set_options {
  vertex_order order = vertex_order::random;
  std::uint64_t seed = 0;
  /// For `vertex_order::given`, and only then: one for each vertex. NaN is refused.
  span<const double, Space> priorities{};
  /// If it is not empty, a vertex whose value is 0 is removed, and carries no paths.
  span<const std::uint8_t, Space> mask{};
  one_way_edges one_way = one_way_edges::refuse;
};

template <class Index, memory_space Space>
struct independent_set {
  /// Ascending.
  array<Index, Space> members;
  /// The order or a large k made long chains of dependent choices, so one CPU thread found the set.
  bool found_serially = false;

  [[nodiscard]] std::size_t size() const { return members.size(); }
};

struct set_verdict {
  bool is_independent = true;
  bool is_maximal = true;
  /// Names two members that are too close, or else a vertex that is too far from all.
  std::string fault;

  explicit operator bool() const { return is_independent && is_maximal; }
};

template <class Index, memory_space Space>
struct coloring {
  /// For each vertex; -1 for one that the mask removed.
  array<std::make_signed_t<Index>, Space> colors;
  std::size_t num_colors = 0;
};

/// A number of edges, given as any integer that is not negative.
struct hop_count {
  template <std::integral Integer>
  hop_count(Integer k) : value(static_cast<std::uint64_t>(k)) {
    if (std::cmp_less(k, 0)) throw invalid_input("k cannot be negative, but is ", k);
  }
  std::uint64_t value;
};

template <class Graph>
using set_options_for = independent_set_options<typename Graph::space>;

namespace detail {
template <class Graph>
independent_set<index_of<Graph>, typename Graph::space> find_independent_set(
    const executor_of<Graph>& exec, const Graph& graph, std::uint64_t k,
    const set_options_for<Graph>& options);
template <class Graph>
set_verdict judge_set(const executor_of<Graph>& exec, const Graph& graph, std::uint64_t k,
                      span<const index_of<Graph>, typename Graph::space> members,
                      const set_options_for<Graph>& options);
template <class Graph>
coloring<index_of<Graph>, typename Graph::space> find_coloring(
    const executor_of<Graph>& exec, const Graph& graph, std::uint64_t k,
    const set_options_for<Graph>& options);
}  // namespace detail

/// The greedy set. `k = 0` takes every vertex. Each round of choices takes at most k passes over
/// the edges, and a random order needs few rounds. Memory is linear in the graph, whatever k.
template <sparse_graph Graph>
independent_set<index_of<Graph>, typename Graph::space> maximal_independent_set(
    const executor_of<Graph>& exec, const Graph& graph, hop_count k = 1,
    const set_options_for<Graph>& options = {}) {
  auto set = detail::find_independent_set(exec, detail::structure_as_csr(exec, graph).pattern(),
                                          k.value, options);
  return {detail::retype<index_of<Graph>>(std::move(set.members)), set.found_serially};
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto maximal_independent_set(const Graph& graph, hop_count k = 1,
                             const set_options_for<Graph>& options = {}) {
  return maximal_independent_set(detail::default_executor(graph), graph, k, options);
}

/// Whether any list of vertices is a distance-k maximal independent set. Of the options it reads
/// `mask` and `one_way`. Throws `invalid_input` for a member that is out of range, removed or
/// listed twice. It searches k steps from all members at once.
template <sparse_graph Graph, sized_vector Members>
set_verdict verify_independent_set(const executor_of<Graph>& exec, const Graph& graph, hop_count k,
                                   const Members& members,
                                   const set_options_for<Graph>& options = {}) {
  static_assert(std::is_same_v<element_of<Members>, index_of<Graph>>,
                "members have the graph's index type");
  const detail::staged_input listed(exec, members);
  return detail::judge_set(exec, detail::structure_as_csr(exec, graph).pattern(), k.value,
                           detail::erased(listed.view), options);
}

/// The same, on the graph's executor.
template <sparse_graph Graph, sized_vector Members>
set_verdict verify_independent_set(const Graph& graph, hop_count k, const Members& members,
                                   const set_options_for<Graph>& options = {}) {
  return verify_independent_set(detail::default_executor(graph), graph, k, members, options);
}

/// Gives each vertex in turn the smallest colour that is not used within k edges, so colour 0 is
/// the independent set. At worst it searches k edges around every vertex.
template <sparse_graph Graph>
coloring<index_of<Graph>, typename Graph::space> greedy_coloring(
    const executor_of<Graph>& exec, const Graph& graph, hop_count k = 1,
    const set_options_for<Graph>& options = {}) {
  auto found = detail::find_coloring(exec, detail::structure_as_csr(exec, graph).pattern(), k.value,
                                     options);
  return {detail::retype<std::make_signed_t<index_of<Graph>>>(std::move(found.colors)),
          found.num_colors};
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto greedy_coloring(const Graph& graph, hop_count k = 1,
                     const set_options_for<Graph>& options = {}) {
  return greedy_coloring(detail::default_executor(graph), graph, k, options);
}

}  // namespace sparsewalk
