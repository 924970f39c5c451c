#pragma once

// Makes runs of parallel edges one. Both backends add in the same order, and so give the same
// bytes.

#include "formats/assembly.hpp"

namespace sparsewalk::detail {

__extension__ using wide_integer = __int128;

/// Reads and writes numbers of 4 or 8 bytes through a type that holds their sums.
template <class Wide>
struct widened;

template <>
struct widened<double> {
  SPARSEWALK_HOST_DEVICE static double read(raw_payloads from, std::size_t at) {
    return from.size == 4 ? read_word<float>(from.data, at) : read_word<double>(from.data, at);
  }
  SPARSEWALK_HOST_DEVICE static void write(raw_payloads like, void* to, std::size_t at,
                                           double value) {
    if (like.size == 4) static_cast<float*>(to)[at] = static_cast<float>(value);
    if (like.size == 8) static_cast<double*>(to)[at] = value;
  }
};

template <>
struct widened<wide_integer> {
  SPARSEWALK_HOST_DEVICE static wide_integer read(raw_payloads from, std::size_t at) {
    if (from.kind == number_kind::signed_integer) {
      return from.size == 4 ? read_word<std::int32_t>(from.data, at)
                            : read_word<std::int64_t>(from.data, at);
    }
    return from.size == 4 ? read_word<std::uint32_t>(from.data, at)
                          : read_word<std::uint64_t>(from.data, at);
  }
  SPARSEWALK_HOST_DEVICE static void write(raw_payloads like, void* to, std::size_t at,
                                           wide_integer value) {
    if (like.size == 4) static_cast<std::uint32_t*>(to)[at] = static_cast<std::uint32_t>(value);
    if (like.size == 8) static_cast<std::uint64_t*>(to)[at] = static_cast<std::uint64_t>(value);
  }
};

template <class Wide>
SPARSEWALK_HOST_DEVICE Wide merge_pair(merge_rule rule, Wide a, Wide b) {
  if (rule == merge_rule::sum) return a + b;
  return rule == merge_rule::minimum ? minimum{}(a, b) : maximum{}(a, b);
}

/// Reduces each run into `out`, and gives the first one whose sum overflows, or their number.
template <class Wide, class Executor, class Offset>
std::size_t reduce_runs(const Executor& exec, const array_on<Executor, Offset>& heads,
                        std::size_t count, raw_payloads payloads, merge_rule rule, void* out) {
  // A long run goes by whole chunks, which are reduced ahead, so that it does not stall its thread.
  constexpr std::size_t chunk = 1024;
  const auto chunks = tabulate<Wide>(exec, count / chunk, [=] SPARSEWALK_LAMBDA(std::size_t index) {
    Wide total = widened<Wide>::read(payloads, index * chunk);
    for (std::size_t at = 1; at < chunk; ++at)
      total = merge_pair(rule, total, widened<Wide>::read(payloads, index * chunk + at));
    return total;
  });
  const Wide* chunk_totals = chunks.data();
  const Offset* head = heads.data();
  const std::size_t runs = heads.size();
  return find_if(exec, runs, [=] SPARSEWALK_LAMBDA(std::size_t run) {
    const std::size_t end = run + 1 < runs ? head[run + 1] : count;
    Wide total = widened<Wide>::read(payloads, head[run]);
    for (std::size_t at = head[run] + std::size_t{1}; at < end;) {
      const bool is_chunk = at % chunk == 0 && at + chunk <= end;
      total = merge_pair(rule, total,
                         is_chunk ? chunk_totals[at / chunk] : widened<Wide>::read(payloads, at));
      at += is_chunk ? chunk : 1;
    }
    widened<Wide>::write(payloads, out, run, total);
    return payloads.kind != number_kind::real &&
           widened<Wide>::read({out, payloads.size, payloads.kind}, run) != total;
  });
}

/// Merges the parallel edges of a graph whose rows are sorted.
template <class Graph>
raw_csr_of<Graph> merge_sorted(const executor_of<Graph>& exec, const Graph& graph,
                               raw_payloads payloads, merge_rule rule) {
  using index = index_of<Graph>;
  using offset = offset_of<Graph>;
  const auto heads =
      select_edges(exec, graph, [=] SPARSEWALK_LAMBDA(index source, index target, offset edge) {
        return edge == graph.offsets[source] || target != graph.targets[edge - 1];
      });
  const std::size_t runs = heads.size();
  const std::size_t count = graph.num_edges();
  auto merged = subgraph(exec, graph, heads, rule == merge_rule::first ? payloads : raw_payloads{});
  merged.order = row_order::sorted_unique;
  if (payloads.size == 0 || rule == merge_rule::first) return merged;

  if (rule == merge_rule::last) {
    const offset* head = heads.data();
    const auto tails = tabulate<offset>(exec, runs, [=] SPARSEWALK_LAMBDA(std::size_t run) {
      return (run + 1 < runs ? head[run + 1] : static_cast<offset>(count)) - 1;
    });
    merged.payloads = gathered(exec, tails, payloads);
    return merged;
  }
  merged.payloads = {exec, runs * payloads.size};
  const std::size_t overflow =
      payloads.kind == number_kind::real
          ? reduce_runs<double>(exec, heads, count, payloads, rule, merged.payloads.data())
          : reduce_runs<wide_integer>(exec, heads, count, payloads, rule, merged.payloads.data());
  if (overflow < runs) {
    const auto [source, target] = ends_of(exec, merged.pattern(), overflow);
    throw invalid_input("the sum for edge ", source, " -> ", target, " overflows the payload type");
  }
  return merged;
}

/// CSR with sorted rows, from CSR or COO in any order. With a rule, it has no parallel edges.
template <class Graph>
raw_csr_of<Graph> merged(const executor_of<Graph>& exec, const Graph& graph, raw_payloads payloads,
                         std::optional<merge_rule> rule) {
  if constexpr (Graph::format == graph_format::csr) {
    if (graph.order != row_order::unknown)
      return rule ? merge_sorted(exec, graph, payloads, *rule)
                  : pattern_to_csr(exec, graph, payloads);
  }
  auto in_order = sorted(exec, graph, payloads);
  if (!rule) return in_order;
  return merge_sorted(exec, in_order.pattern(), payloads.in(in_order.payloads), *rule);
}

}  // namespace sparsewalk::detail
