#pragma once

#include "sparsewalk/algorithm/reverse.hpp"
#include "algorithm/reverse/padded.hpp"
#include "formats/assembly.hpp"

namespace sparsewalk::detail {

template <class Executor, class Index, class Offset>
void group_into(const Executor& exec, grouping<Index, Offset> job, raw_payloads payloads,
                raw_output<Index, Offset> out) {
  job.out_offsets = out.offsets;
  job.out_values = out.targets;
  group_with_payloads(exec, job, payloads, out.payloads, out.permutation);
}

template <class Index, class Offset, class Space>
void reversals<Index, Offset, Space>::into(const executor_type& exec,
                                           const csr_pattern<Index, Offset, Space>& graph,
                                           raw_payloads payloads, raw_output<Index, Offset> out) {
  group_into(exec, by_target(graph), payloads, out);
}

template <class Index, class Offset, class Space>
void reversals<Index, Offset, Space>::into(const executor_type& exec,
                                           const coo_pattern<Index, Offset, Space>& graph,
                                           raw_payloads payloads, raw_output<Index, Offset> out) {
  group_into(exec, by_target(graph), payloads, out);
}

template <class Index, class Offset, class Space>
raw_padded<Index, Space> reversals<Index, Offset, Space>::padded(
    const executor_type& exec, const padded_pattern<Index, Offset, Space>& graph,
    raw_payloads payloads, bool positions) {
  // A padded graph has no offsets, so its type for them does not limit its edges.
  const padded_pattern<Index, std::int64_t, Space> wide{
      graph.num_rows, graph.num_columns, graph.width, graph.targets, {}, graph.hole};
  auto narrow = reverse_narrow(exec, wide, payloads, positions);
  auto reversed =
      narrow ? std::move(*narrow) : reverse_through_csr(exec, wide, payloads, positions);
  exec.wait();
  return reversed;
}

template <class Index, class Offset, class Space>
void reversals<Index, Offset, Space>::gather(const executor_type& exec,
                                             span<const Offset, Space> positions, raw_payloads from,
                                             std::size_t from_count, void* to) {
  const Offset* position = positions.data();
  const std::size_t fault = find_index(
      exec, positions.size(), SPARSEWALK_LAMBDA(std::size_t at) {
        return position[at] != -1 && static_cast<std::size_t>(position[at]) >= from_count;
      });
  if (fault < positions.size()) {
    throw invalid_input(message("element ", fault, " of the permutation is ",
                                fetch(exec, position + fault), ", but there are ", from_count,
                                " values"));
  }
  gather_payloads(exec, position, positions.size(), from, to);
  exec.wait();
}

}  // namespace sparsewalk::detail
