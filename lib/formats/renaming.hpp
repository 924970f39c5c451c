#pragma once

// Gives a graph's vertices new numbers, which several may share. The rows are copied in their new
// order, so one stable sort by target brings parallel edges together, in the order that they had.
// They are merged there, in the reverse graph, and only what is left is turned back.

#include "formats/duplicates.hpp"

namespace sparsewalk::detail {

template <class Index, class Space>
struct renaming {
  /// For each old vertex; -1 drops it.
  span<const Index, Space> new_numbers;
  /// A row for each new vertex, which lists its old ones.
  csr_pattern<Index, Index, Space> members;
  bool keeps_self_loops = true;
};

/// Waits.
template <class Graph>
Graph first_rows(const executor_of<Graph>& exec, Graph graph, index_of<Graph> count) {
  graph.num_rows = count;
  graph.offsets = graph.offsets.subspan(0, count + std::size_t{1});
  graph.targets = graph.targets.subspan(0, fetch(exec, graph.offsets.data() + count));
  return graph;
}

/// The renamed edges, in rows that are not sorted. Dropped edges go to one further column.
template <class Graph, class Index, class Space>
raw_csr_of<Graph> rename_rows(const executor_of<Graph>& exec, const Graph& graph,
                              raw_payloads payloads, const renaming<Index, Space>& names) {
  using offset = offset_of<Graph>;
  const Index size = names.members.num_rows;
  const auto old_rows = names.members.targets;
  auto starts = tabulate<offset>(exec, old_rows.size() + 1, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return at < old_rows.size() ? graph.offsets[old_rows[at] + 1] - graph.offsets[old_rows[at]] : 0;
  });
  exclusive_scan(exec, starts, starts);
  const offset* start = starts.data();
  const std::size_t edges = fetch(exec, start + old_rows.size());
  const auto first_edge = [=] SPARSEWALK_LAMBDA(std::size_t row) {
    return start[names.members.offsets[row]];
  };
  raw_csr_of<Graph> renamed{size,
                            erased_count<Index>(size + std::size_t{1}),
                            tabulate<offset>(exec, size + std::size_t{1}, first_edge),
                            {exec, edges},
                            {exec, edges * payloads.size},
                            row_order::unknown};
  Index* targets = renamed.targets.data();
  void* words = renamed.payloads.data();
  const std::size_t word_size = is_one_word(payloads, words) ? payloads.size : 0;
  array<offset, Space> positions(exec, word_size == payloads.size ? 0 : edges);
  offset* position = positions.data();
  // How far each row has moved.
  const auto shifts = tabulate<offset>(
      exec, old_rows.size(),
      [=] SPARSEWALK_LAMBDA(std::size_t at) { return graph.offsets[old_rows[at]] - start[at]; });
  const offset* shift = shifts.data();
  const auto copy_edge = [=] SPARSEWALK_LAMBDA(Index at, Index /*unwritten*/, offset edge) {
    const offset old = edge + shift[at];
    const Index given = graph.targets[old];
    // The loads come before the stores, which they could not pass.
    std::uint64_t word = 0;
    if (word_size == 4) word = read_word<std::uint32_t>(payloads.data, old);
    if (word_size == 8) word = read_word<std::uint64_t>(payloads.data, old);
    const Index target = names.new_numbers[given];
    const bool is_kept =
        target >= 0 && (names.keeps_self_loops || target != names.new_numbers[old_rows[at]]);
    targets[edge] = is_kept ? target : size;
    if (word_size == 4) static_cast<std::uint32_t*>(words)[edge] = static_cast<std::uint32_t>(word);
    if (word_size == 8) static_cast<std::uint64_t*>(words)[edge] = word;
    if (position != nullptr) position[edge] = old;
  };
  Graph copied = renamed.pattern();
  copied.num_rows = static_cast<Index>(old_rows.size());
  copied.offsets = starts.view();
  for_each_edge(exec, copied, copy_edge);
  gather_payloads(exec, position, positions.size(), payloads, words);
  return renamed;
}

/// A square graph under new names, with sorted rows. With a rule, it has no parallel edges.
template <class Graph, class Index, class Space>
raw_csr_of<Graph> renamed(const executor_of<Graph>& exec, const Graph& graph, raw_payloads payloads,
                          const renaming<Index, Space>& names, std::optional<merge_rule> rule) {
  const Index size = names.members.num_rows;
  const auto turned = [&](const Graph& rows, const array<std::byte, Space>& bytes) {
    return grouped(exec, by_target(rows), size, payloads.in(bytes),
                   std::max(rows.order, row_order::sorted));
  };
  auto made = rename_rows(exec, graph, payloads, names);
  made = turned(made.pattern(), made.payloads);
  const Graph kept = first_rows(exec, made.pattern(), size);
  if (!rule) return turned(kept, made.payloads);
  made = merge_sorted(exec, kept, payloads.in(made.payloads), *rule, true);
  return turned(made.pattern(), made.payloads);
}

}  // namespace sparsewalk::detail
