// Keeps some of a graph's edges or vertices.

#include "sparsewalk/graph/edit.hpp"

#include "formats/renaming.hpp"
#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

template <class Graph>
raw_csr_of<Graph> keep_edges(const executor_of<Graph>& exec, const Graph& graph,
                             raw_payloads payloads, const std::uint8_t* mask) {
  return with_edges(exec, graph, positions_of<offset_of<Graph>>(exec, mask, graph.num_edges()),
                    payloads);
}

template <class Graph>
array_on<Graph, index_of<Graph>> vertices_in_mask(const executor_of<Graph>& exec,
                                                  const Graph& graph, const std::uint8_t* mask) {
  return positions_of<index_of<Graph>>(exec, mask, graph.num_rows);
}

template <class Graph>
raw_csr_of<Graph> keep_vertices(const executor_of<Graph>& exec, const Graph& graph,
                                raw_payloads payloads,
                                span<const index_of<Graph>, typename Graph::space> vertices) {
  using index = index_of<Graph>;
  check_square(graph.num_rows, graph.num_columns);
  const index size = erased_count<index>(vertices.size());
  auto new_numbers = filled(exec, graph.num_rows, index{-1});
  index* number = new_numbers.data();
  const std::size_t stranger = find_if(exec, size, [=] SPARSEWALK_LAMBDA(index at) {
    if (vertices[at] < 0 || vertices[at] >= graph.num_rows) return true;
    atomic_ref(number[vertices[at]]).fetch_max(at);
    return false;
  });
  if (stranger < vertices.size())
    refuse_vertex("vertex", fetch(exec, vertices.data() + stranger), graph.num_rows);
  const std::size_t repeated =
      find_if(exec, size, [=] SPARSEWALK_LAMBDA(index at) { return number[vertices[at]] != at; });
  if (repeated < vertices.size())
    throw invalid_input("vertex ", fetch(exec, vertices.data() + repeated),
                        " is listed more than once");

  const auto one_each = tabulate<index>(exec, vertices.size() + 1, converted_to<index>{});
  const renaming<index, typename Graph::space> names{
      new_numbers.view(), {size, graph.num_rows, one_each.view(), vertices}};
  auto kept = renamed(exec, graph, payloads, names, std::nullopt);
  kept.order = std::max(kept.order, graph.order);
  return kept;
}

template <class Graph>
array_on<Graph, std::byte> sum_self_loops(const executor_of<Graph>& exec, const Graph& graph,
                                          raw_payloads payloads) {
  using offset = offset_of<Graph>;
  const auto is_loop = [] SPARSEWALK_LAMBDA(std::size_t source, std::size_t target,
                                            offset /*edge*/) { return source == target; };
  const auto loops = with_edges(exec, graph, select_edges(exec, graph, is_loop), payloads);
  const auto sums =
      merge_sorted(exec, loops.pattern(), payloads.in(loops.payloads), merge_rule::sum);
  const offset* starts = sums.offsets.data();
  const auto loop_of = [=] SPARSEWALK_LAMBDA(std::size_t row) {
    return starts[row] < starts[row + 1] ? starts[row] : -1;
  };
  auto values =
      gathered(exec, tabulate<offset>(exec, min(graph.num_rows, graph.num_columns), loop_of),
               payloads.in(sums.payloads));
  exec.wait();
  return values;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(keep_edges, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(vertices_in_mask, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(keep_vertices, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(sum_self_loops, csr_pattern)

}  // namespace sparsewalk::detail
