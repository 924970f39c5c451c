// Merges the sorted rows of two graphs. Each edge finds its place by a search of the other's row.

#include "sparsewalk/algorithm/add.hpp"

#include "formats/assembly.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

template <class Graph>
raw_csr_of<Graph> interleave_edges(const executor_of<Graph>& exec, const Graph& a,
                                   raw_payloads of_a, const Graph& b, raw_payloads of_b) {
  using index = index_of<Graph>;
  using offset = offset_of<Graph>;
  if (a.num_rows != b.num_rows || a.num_columns != b.num_columns)
    throw invalid_input("cannot add a ", a.num_rows, " x ", a.num_columns, " matrix and a ",
                        b.num_rows, " x ", b.num_columns, " one");
  if (a.order == row_order::unknown) {
    const auto rows = merge_rows(exec, a, of_a, std::nullopt);
    return interleave_edges(exec, rows.pattern(), of_a.in(rows.payloads), b, of_b);
  }
  if (b.order == row_order::unknown) {
    const auto rows = merge_rows(exec, b, of_b, std::nullopt);
    return interleave_edges(exec, a, of_a, rows.pattern(), of_b.in(rows.payloads));
  }
  const std::size_t edges = a.num_edges() + b.num_edges();
  check_edge_count<offset>(edges);
  const auto start = [=] SPARSEWALK_LAMBDA(std::size_t row) {
    return a.offsets[row] + b.offsets[row];
  };
  raw_csr_of<Graph> both{a.num_rows,
                         a.num_columns,
                         tabulate<offset>(exec, a.offsets.size(), start),
                         {exec, edges},
                         {exec, edges * of_a.size},
                         row_order::sorted};
  index* targets = both.targets.data();
  std::byte* payloads = both.payloads.data();
  for (const bool is_b : {false, true}) {
    const Graph other = is_b ? a : b;
    const raw_payloads own = is_b ? of_b : of_a;
    for_each_edge(exec, is_b ? b : a, [=] SPARSEWALK_LAMBDA(index row, index target, offset edge) {
      const std::size_t place =
          edge + partition_point(other.offsets[row], other.offsets[row + 1], [&](offset at) {
            return other.targets[at] < target + (is_b ? 1 : 0);
          });
      targets[place] = target;
      for (std::size_t at = 0; at < own.size; ++at)
        payloads[place * own.size + at] = read_word<std::byte>(own.data, edge * own.size + at);
    });
  }
  return both;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(interleave_edges, csr_pattern)

}  // namespace sparsewalk::detail
