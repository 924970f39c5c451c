// Reverses a graph by a stable sort of its edges by target, as in Gustavson's transposition (1978).
// That is a counting sort on the CPU, and on the GPU a radix sort from the highest digit; both are
// in primitives/. padded.hpp has a method of its own for stencils.

#include "sparsewalk/algorithm/reverse.hpp"

#include "algorithm/reverse/padded.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

template <class Graph>
void reverse_edges(const executor_of<Graph>& exec, const Graph& graph, raw_payloads payloads,
                   offset_of<Graph>* out_offsets, index_of<Graph>* out_targets, void* out_payloads,
                   offset_of<Graph>* permutation) {
  auto job = by_target(graph);
  job.out_offsets = out_offsets;
  job.out_values = out_targets;
  group_with_payloads(exec, job, payloads, out_payloads, permutation);
}

template <class Graph>
raw_padded_of<Graph> reverse_padded(const executor_of<Graph>& exec, const Graph& graph,
                                    raw_payloads payloads,
                                    array_on<Graph, std::int64_t>* permutation) {
  // A padded graph has no offsets, so its type for them must not limit its edges.
  const auto wide =
      with_arrays<padded_pattern<index_of<Graph>, std::int64_t, typename Graph::space>>(
          graph, nullptr, graph.targets, graph.payloads);
  if (permutation == nullptr) return reverse_slots(exec, wide, payloads);
  // A hole's payload is 0, so positions count from 1 on the way.
  const auto numbers = tabulate<std::int64_t>(
      exec, graph.targets.size(), [] SPARSEWALK_LAMBDA(std::size_t at) { return at + 1; });
  auto reversed = reverse_slots(exec, wide, raw(numbers.view()));
  *permutation = retype<std::int64_t>(std::move(reversed.payloads));
  for_each(exec, *permutation, [] SPARSEWALK_LAMBDA(std::int64_t& position) { --position; });
  reversed.payloads = gathered(exec, *permutation, payloads);
  return reversed;
}

template <class Position, class Space>
void gather_checked(const executor_for<Space>& exec, span<const Position, Space> positions,
                    raw_payloads from, std::size_t from_count, void* to) {
  const std::size_t fault = find_if(exec, positions, [=] SPARSEWALK_LAMBDA(Position position) {
    return position != -1 && static_cast<std::size_t>(position) >= from_count;
  });
  if (fault < positions.size()) {
    throw invalid_input("element ", fault, " of the permutation is ",
                        fetch(exec, positions.data() + fault), ", but there are ", from_count,
                        " values");
  }
  gather_payloads(exec, positions.data(), positions.size(), from, to);
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(reverse_edges, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(reverse_edges, coo_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(reverse_padded, padded_pattern)
SPARSEWALK_INSTANTIATE(gather_checked, std::int32_t)
SPARSEWALK_INSTANTIATE(gather_checked, std::int64_t)

}  // namespace sparsewalk::detail
