#pragma once

// Makes runs of parallel edges one. Both backends add in the same order, and so give the same
// bytes.

#include "formats/assembly.hpp"
#include "formats/numbers.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

template <class Wide>
SPARSEWALK_HOST_DEVICE Wide merge_pair(merge_rule rule, Wide a, Wide b) {
  if (rule == merge_rule::sum) return a + b;
  return rule == merge_rule::minimum ? minimum{}(a, b) : maximum{}(a, b);
}

/// Payloads are read several at a time, so that the GPU's loads overlap.
template <class Wide>
SPARSEWALK_HOST_DEVICE Wide fold_payloads(Wide total, raw_payloads payloads, std::size_t at,
                                          std::size_t end, merge_rule rule) {
  constexpr std::size_t batch = 8;
  for (; at + batch <= end; at += batch) {
    Wide values[batch];
    SPARSEWALK_UNROLL
    for (std::size_t step = 0; step < batch; ++step)
      values[step] = widened<Wide>::read(payloads, at + step);
    SPARSEWALK_UNROLL
    for (const Wide value : values) total = merge_pair(rule, total, value);
  }
  for (; at < end; ++at) total = merge_pair(rule, total, widened<Wide>::read(payloads, at));
  return total;
}

/// Reduces each run into `out`, and gives the first one whose sum overflows, or their number.
template <class Wide, class Executor, class Offset>
std::size_t reduce_runs(const Executor& exec, const array_on<Executor, Offset>& heads,
                        std::size_t count, raw_payloads payloads, merge_rule rule, void* out) {
  // A long run goes by whole chunks, which are reduced ahead, so that it does not stall its thread.
  constexpr std::size_t chunk = 1024;
  const auto chunks = tabulate<Wide>(exec, count / chunk, [=] SPARSEWALK_LAMBDA(std::size_t index) {
    const std::size_t first = index * chunk;
    return fold_payloads(widened<Wide>::read(payloads, first), payloads, first + 1, first + chunk,
                         rule);
  });
  const Wide* chunk_totals = chunks.data();
  const Offset* head = heads.data();
  const std::size_t runs = heads.size();
  auto first_overflow = filled(exec, 1, runs);
  std::size_t* overflow = first_overflow.data();
  for_each(exec, runs, [=] SPARSEWALK_LAMBDA(std::size_t run) {
    const std::size_t end = run + 1 < runs ? head[run + 1] : count;
    Wide total = widened<Wide>::read(payloads, head[run]);
    for (std::size_t at = head[run] + std::size_t{1}; at < end;) {
      if (at % chunk == 0 && at + chunk <= end) {
        total = merge_pair(rule, total, chunk_totals[at / chunk]);
        at += chunk;
      } else {
        const std::size_t stop = min(end, (at / chunk + 1) * chunk);
        total = fold_payloads(total, payloads, at, stop, rule);
        at = stop;
      }
    }
    widened<Wide>::write(payloads, out, run, total);
    if (payloads.kind != number_kind::real &&
        widened<Wide>::read({out, payloads.size, payloads.kind}, run) != total)
      atomic_ref(*overflow).fetch_min(run);
  });
  return fetch(exec, overflow);
}

/// The edges that begin a row, or differ from the one before.
template <class Graph>
array_on<Graph, offset_of<Graph>> heads_of_runs(const executor_of<Graph>& exec,
                                                const Graph& graph) {
  auto flags =
      tabulate<std::uint8_t>(exec, graph.num_edges(), [=] SPARSEWALK_LAMBDA(std::size_t edge) {
        return edge > 0 && graph.targets[edge] != graph.targets[edge - 1];
      });
  std::uint8_t* is_head = flags.data();
  for_each(exec, graph.num_rows, [=] SPARSEWALK_LAMBDA(std::size_t row) {
    if (graph.offsets[row] < graph.offsets[row + 1]) is_head[graph.offsets[row]] = 1;
  });
  return positions_of<offset_of<Graph>>(exec, is_head, flags.size());
}

/// Merges the parallel edges of a graph whose rows are sorted. If it `is_reversed`, an error names
/// an edge the other way round.
template <class Graph>
raw_csr_of<Graph> merge_sorted(const executor_of<Graph>& exec, const Graph& graph,
                               raw_payloads payloads, merge_rule rule, bool is_reversed = false) {
  using offset = offset_of<Graph>;
  const auto heads = heads_of_runs(exec, graph);
  const std::size_t runs = heads.size();
  const std::size_t count = graph.num_edges();
  auto merged =
      with_edges(exec, graph, heads, rule == merge_rule::first ? payloads : raw_payloads{});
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
    auto [source, target] = ends_of(exec, merged.pattern(), overflow);
    if (is_reversed) std::swap(source, target);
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
