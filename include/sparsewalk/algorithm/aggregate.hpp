#pragma once

// Aggregates around the members of an independent set, and the graph between them, for multigrid
// and graph pooling. Both backends give the same bytes. All calls wait. They need and throw what
// independent_set.hpp says.

#include "sparsewalk/algorithm/independent_set.hpp"
#include "sparsewalk/graph/transform.hpp"

namespace sparsewalk {

/// Which member a vertex joins.
enum class join_rule {
  /// The nearest, and of those the one of highest priority.
  nearest,
  /// The one of highest priority within k edges.
  highest_priority
};

template <memory_space Space = host_space>
struct aggregate_options {
  /// How the roots are chosen.
  independent_set_options<Space> set{};
  join_rule join = join_rule::nearest;
  /// A vertex with no neighbour is an aggregate of its own, or else is in none.
  bool keep_isolated = true;
};

template <class Index, memory_space Space>
struct aggregation {
  /// For each vertex; -1 for one that is in none.
  array<std::make_signed_t<Index>, Space> aggregate_of;
  /// For each aggregate, ascending. So none is empty.
  array<Index, Space> roots;

  [[nodiscard]] std::size_t size() const { return roots.size(); }
};

struct coarsen_options {
  /// Whether the edges inside an aggregate become its self loop.
  bool keep_self_loops = true;
};

template <class Graph>
using aggregation_of = aggregation<index_of<Graph>, typename Graph::space>;

namespace detail {
template <class Graph>
aggregation_of<Graph> find_aggregates(const executor_of<Graph>& exec, const Graph& graph,
                                      std::uint64_t k,
                                      const aggregate_options<typename Graph::space>& options);
template <class Graph>
raw_csr_of<Graph> contract_aggregates(
    const executor_of<Graph>& exec, const Graph& graph, raw_payloads payloads,
    std::optional<merge_rule> rule, span<const index_of<Graph>, typename Graph::space> aggregate_of,
    std::size_t count, const coarsen_options& options);
}  // namespace detail

/// Takes a distance-k maximal independent set as roots, and joins every vertex to one. That costs
/// the set, and a search of k steps from all roots at once.
template <sparse_graph Graph>
aggregation_of<Graph> aggregate(const executor_of<Graph>& exec, const Graph& graph, hop_count k = 2,
                                const aggregate_options<typename Graph::space>& options = {}) {
  using index = Graph::index_type;
  auto found = detail::find_aggregates(exec, detail::structure_as_csr(exec, graph).pattern(),
                                       k.value, options);
  return {detail::retype<std::make_signed_t<index>>(std::move(found.aggregate_of)),
          detail::retype<index>(std::move(found.roots))};
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto aggregate(const Graph& graph, hop_count k = 2,
               const aggregate_options<typename Graph::space>& options = {}) {
  return aggregate(detail::default_executor(graph), graph, k, options);
}

/// The graph of the aggregates, in the same format, with sorted rows and no parallel edges. Each
/// payload is the sum over the edges that it stands for, as `merge_rule::sum` gives it, or else
/// what a `merge_functor` makes of them. Time and memory are linear. Throws `invalid_input` for
/// aggregates that are not of this graph's size, or out of range.
template <sparse_graph Graph, class Merge = merge_rule>
auto coarsen(const executor_of<Graph>& exec, const Graph& graph,
             const aggregation_of<Graph>& aggregates, const coarsen_options& options = {},
             Merge merge = merge_rule::sum) {
  static_assert(
      merge_functor<Merge, Graph> || merge_rule_for<payload_of<Graph>>::takes_any,
      "coarsen adds payloads up, so they must be numbers of 32 or 64 bits; or pass a functor");
  return detail::merged_by(exec, graph, merge, [&](const auto&... arguments) {
    return detail::contract_aggregates(arguments..., detail::erased(aggregates.aggregate_of.view()),
                                       aggregates.size(), options);
  });
}

/// The same, on the graph's executor.
template <sparse_graph Graph, class Merge = merge_rule>
auto coarsen(const Graph& graph, const aggregation_of<Graph>& aggregates,
             const coarsen_options& options = {}, Merge merge = merge_rule::sum) {
  return coarsen(detail::default_executor(graph), graph, aggregates, options, merge);
}

}  // namespace sparsewalk
