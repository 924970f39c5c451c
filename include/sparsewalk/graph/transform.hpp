#pragma once

// Each takes an owner or a view of any format, and gives a new graph in that format. Each takes
// time and memory linear in the rows, columns and edges, and waits.

#include "sparsewalk/graph/convert.hpp"

namespace sparsewalk {

/// The payload that several edges with the same ends leave. All but `first` and `last` need an
/// integer or real payload of 32 or 64 bits. Reals are summed in double precision, and an integer
/// sum that overflows is an error.
enum class merge_rule { sum, minimum, maximum, first, last };

/// A `merge_rule` that suits a payload. For one that is no such number, any rule but a constant
/// `first` or `last` is a compile error.
template <class Payload>
struct merge_rule_for {
  static constexpr bool takes_any =
      !detail::has_payload<Payload> || detail::kind_of<Payload> != detail::number_kind::none;

  // clang-format off
  merge_rule_for(merge_rule given) requires takes_any : rule(given) {}
  // clang-format on
  consteval merge_rule_for(merge_rule given)
    requires(!takes_any)
      : rule(given) {
    if (given != merge_rule::first && given != merge_rule::last)
      throw invalid_input("only numbers of 32 or 64 bits are summed or compared: pass a functor");
  }

  merge_rule rule;
};

/// In place of a rule, `merge(earlier, later)` may combine any payloads, in the edges' order. On
/// the GPU that needs nvcc.
template <class Merge, class Graph>
concept merge_functor =
    !std::is_enum_v<Merge> && !std::same_as<Merge, merge_rule_for<payload_of<Graph>>>;

namespace detail {

// With no rule, these two sort the rows and leave parallel edges apart.
template <class Graph>
raw_csr_of<Graph> merge_rows(const executor_of<Graph>& exec, const Graph& graph,
                             raw_payloads payloads, std::optional<merge_rule> rule);
template <class Graph>
raw_csr_of<Graph> add_reverses(const executor_of<Graph>& exec, const Graph& graph,
                               raw_payloads payloads, std::optional<merge_rule> rule);
template <class Graph>
raw_csr_of<Graph> drop_self_loops(const executor_of<Graph>& exec, const Graph& graph,
                                  raw_payloads payloads);
template <class Graph>
array_on<Graph, offset_of<Graph>> count_edges(const executor_of<Graph>& exec, const Graph& graph,
                                              bool by_column);

/// Combines the payloads from the head of one run of parallel edges up to that of the next.
template <class Payload, class Merge>
struct run_merger {
  const Payload* payloads;
  const std::size_t* heads;
  std::size_t runs;
  std::size_t edges;
  Merge merge;

  SPARSEWALK_UNCHECKED_CALLS
  SPARSEWALK_HOST_DEVICE Payload operator()(std::size_t run) {
    Payload total = payloads[heads[run]];
    for (std::size_t edge = heads[run] + 1; edge < (run + 1 < runs ? heads[run + 1] : edges);
         ++edge)
      total = static_cast<Payload>(merge(total, payloads[edge]));
    return total;
  }
};

/// What `build(exec, pattern, payloads, rule)` makes of a graph, with its parallel edges merged by
/// a rule or a functor.
template <class Graph, class Merge, class Build>
auto merged_by(const executor_of<Graph>& exec, const Graph& graph, Merge merge, Build build) {
  const auto run = [&](const auto& view, const auto& like, std::optional<merge_rule> rule) {
    return rebuilt(exec, view, like, [&](const auto& pattern, raw_payloads payloads) {
      return build(exec, pattern, payloads, rule);
    });
  };
  const as_csr rows(exec, graph);
  if constexpr (std::is_convertible_v<Merge, std::optional<merge_rule>>) {
    return run(rows.view, graph.view(), merge);
  } else {
    using payload = payload_of<Graph>;
    const auto sorted = run(rows.view, rows.view, std::nullopt);
    const auto positions =
        tabulate<std::size_t>(exec, sorted.num_edges(), converted_to<std::size_t>{});
    const auto heads = merge_duplicates(exec, with_payloads(sorted, positions), merge_rule::first);
    auto call = callable_on<payload>(exec, merge);
    const auto totals = tabulate<payload>(
        exec, heads.num_edges(),
        run_merger<payload, decltype(call)>{sorted.payloads().data(), heads.payloads().data(),
                                            heads.num_edges(), sorted.num_edges(), call});
    return reformatted(exec, with_payloads(heads, totals), graph.view());
  }
}

template <class Graph>
using csr_pattern_for = typename pattern_for<with_types_of<csr_view, Graph>>::type;

template <class Graph>
auto degrees(const executor_of<Graph>& exec, const Graph& graph, bool by_column) {
  return retype<offset_of<Graph>>(
      count_edges(exec, structure_as_csr(exec, graph).pattern(), by_column));
}

}  // namespace detail

/// Sorts each row by target. Parallel edges keep their order.
template <sparse_graph Graph>
auto sort_rows(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::merged_by(exec, graph, std::nullopt,
                           detail::merge_rows<detail::csr_pattern_for<Graph>>);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto sort_rows(const Graph& graph) {
  return sort_rows(detail::default_executor(graph), graph);
}

/// Sorts each row, and makes parallel edges one.
template <sparse_graph Graph>
auto merge_duplicates(const executor_of<Graph>& exec, const Graph& graph,
                      merge_rule_for<payload_of<Graph>> rule = merge_rule::sum) {
  return detail::merged_by(exec, graph, rule.rule,
                           detail::merge_rows<detail::csr_pattern_for<Graph>>);
}
template <sparse_graph Graph, merge_functor<Graph> Merge>
auto merge_duplicates(const executor_of<Graph>& exec, const Graph& graph, Merge merge) {
  return detail::merged_by(exec, graph, merge, detail::merge_rows<detail::csr_pattern_for<Graph>>);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto merge_duplicates(const Graph& graph,
                      merge_rule_for<payload_of<Graph>> rule = merge_rule::sum) {
  return merge_duplicates(detail::default_executor(graph), graph, rule);
}
template <sparse_graph Graph, merge_functor<Graph> Merge>
auto merge_duplicates(const Graph& graph, Merge merge) {
  return merge_duplicates(detail::default_executor(graph), graph, merge);
}

/// Appends the reverse of every edge but the self loops, and merges duplicates. So `first` leaves
/// an edge its own payload, and `sum` gives both directions their total. The graph must be square.
template <sparse_graph Graph>
auto symmetrize(const executor_of<Graph>& exec, const Graph& graph,
                merge_rule_for<payload_of<Graph>> rule = merge_rule::first) {
  return detail::merged_by(exec, graph, rule.rule,
                           detail::add_reverses<detail::csr_pattern_for<Graph>>);
}
template <sparse_graph Graph, merge_functor<Graph> Merge>
auto symmetrize(const executor_of<Graph>& exec, const Graph& graph, Merge merge) {
  return detail::merged_by(exec, graph, merge,
                           detail::add_reverses<detail::csr_pattern_for<Graph>>);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto symmetrize(const Graph& graph, merge_rule_for<payload_of<Graph>> rule = merge_rule::first) {
  return symmetrize(detail::default_executor(graph), graph, rule);
}
template <sparse_graph Graph, merge_functor<Graph> Merge>
auto symmetrize(const Graph& graph, Merge merge) {
  return symmetrize(detail::default_executor(graph), graph, merge);
}

/// Keeps all other edges, in their order.
template <sparse_graph Graph>
auto remove_self_loops(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::rebuilt(exec, detail::as_csr(exec, graph).view, graph.view(),
                         [&](const auto& pattern, detail::raw_payloads payloads) {
                           return detail::drop_self_loops(exec, pattern, payloads);
                         });
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto remove_self_loops(const Graph& graph) {
  return remove_self_loops(detail::default_executor(graph), graph);
}

/// An array of the number of stored edges in each row.
template <sparse_graph Graph>
auto out_degrees(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::degrees(exec, graph, false);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto out_degrees(const Graph& graph) {
  return out_degrees(detail::default_executor(graph), graph);
}

/// An array of the number of stored edges in each column.
template <sparse_graph Graph>
auto in_degrees(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::degrees(exec, graph, true);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto in_degrees(const Graph& graph) {
  return in_degrees(detail::default_executor(graph), graph);
}

}  // namespace sparsewalk
