#pragma once

#include "sparsewalk/graph/convert.hpp"
#include "formats/assembly.hpp"
#include "formats/padding.hpp"

namespace sparsewalk::detail {

template <class Space>
array<std::byte, Space> copy_payloads(const executor_for<Space>& exec, raw_payloads payloads,
                                      std::size_t count) {
  return copy_to(exec, span<const std::byte, Space>(static_cast<const std::byte*>(payloads.data),
                                                    count * payloads.size));
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> conversions<Index, Offset, Space>::to_csr(const executor_type& exec,
                                                                        const csr& graph,
                                                                        raw_payloads payloads) {
  return {graph.num_rows,
          graph.num_columns,
          copy_to(exec, graph.offsets),
          copy_to(exec, graph.targets),
          copy_payloads<Space>(exec, payloads, graph.num_edges()),
          graph.order};
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> conversions<Index, Offset, Space>::to_csr(const executor_type& exec,
                                                                        const coo& graph,
                                                                        raw_payloads payloads) {
  if (graph.order != row_order::unknown) {
    return {graph.num_rows,
            graph.num_columns,
            offsets_of_sorted(exec, graph),
            copy_to(exec, graph.targets),
            copy_payloads<Space>(exec, payloads, graph.num_edges()),
            graph.order};
  }
  const grouping<Index, Offset> by_source{.count = graph.num_edges(),
                                          .keys = graph.sources.data(),
                                          .num_keys = graph.num_rows,
                                          .values = graph.targets.data()};
  return grouped(exec, by_source, graph.num_columns, payloads, row_order::unknown);
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> conversions<Index, Offset, Space>::to_csr(const executor_type& exec,
                                                                        const padded& graph,
                                                                        raw_payloads payloads) {
  const std::size_t rows = graph.num_rows;
  const Index* slots = graph.targets.data();
  // Counted in 64 bits, since they may be more than `Offset` holds.
  auto starts = tabulate<std::int64_t>(
      exec, rows + 1, SPARSEWALK_LAMBDA(std::size_t row) {
        std::int64_t count = 0;
        for (std::size_t slot = 0; slot < graph.width && row < rows; ++slot)
          count += slots[slot * rows + row] != graph.hole ? 1 : 0;
        return count;
      });
  exclusive_scan(exec, starts.data(), starts.size());
  const std::int64_t* start = starts.data();
  const std::size_t edges = fetch(exec, start + rows);
  check_edge_count<Offset>(edges);

  array<Index, Space> targets(exec, edges);
  array<std::int64_t, Space> positions(exec, edges);
  Index* out_targets = targets.data();
  std::int64_t* out_positions = positions.data();
  for_each_index(
      exec, rows, SPARSEWALK_LAMBDA(std::size_t row) {
        std::int64_t edge = start[row];
        for (std::size_t at = row; at < graph.targets.size(); at += rows) {
          if (slots[at] == graph.hole) continue;
          out_targets[edge] = slots[at];
          out_positions[edge++] = static_cast<std::int64_t>(at);
        }
      });
  auto offsets = tabulate<Offset>(
      exec, rows + 1,
      SPARSEWALK_LAMBDA(std::size_t row) { return static_cast<Offset>(start[row]); });
  return {graph.num_rows,
          graph.num_columns,
          std::move(offsets),
          std::move(targets),
          gathered(exec, positions, payloads),
          row_order::unknown};
}

template <class Index, class Offset, class Space>
raw_padded<Index, Space> conversions<Index, Offset, Space>::to_padded(const executor_type& exec,
                                                                      const csr& graph,
                                                                      raw_payloads payloads,
                                                                      Index hole) {
  const std::size_t rows = graph.num_rows;
  const Offset* offsets = graph.offsets.data();
  const std::size_t width = padded_width(
      exec, rows, sizeof(Index) + payloads.size, SPARSEWALK_LAMBDA(std::size_t row) {
        return static_cast<std::size_t>(offsets[row + 1] - offsets[row]);
      });
  raw_padded<Index, Space> result{
      width, {exec, width * rows}, {exec, width * rows * payloads.size}};
  // A part at a time, so that the positions take little memory beside the result.
  constexpr std::size_t part_size = 1 << 24;
  const std::size_t count = result.targets.size();
  array<Offset, Space> positions(exec, min(count, part_size));
  for (std::size_t first = 0; first < count; first += part_size) {
    const std::size_t size = min(part_size, count - first);
    Index* targets = result.targets.data() + first;
    generate(
        exec, positions.data(), size, SPARSEWALK_LAMBDA(std::size_t at) {
          const std::size_t row = (first + at) % rows;
          const std::size_t edge = offsets[row] + (first + at) / rows;
          const bool is_hole = edge >= static_cast<std::size_t>(offsets[row + 1]);
          targets[at] = is_hole ? hole : graph.targets.data()[edge];
          return is_hole ? Offset{-1} : static_cast<Offset>(edge);
        });
    gather_payloads(exec, positions.data(), size, payloads,
                    result.payloads.data() + first * payloads.size);
  }
  return result;
}

template <class Index, class Offset, class Space>
array<Offset, Space> conversions<Index, Offset, Space>::offsets_of_sorted(const executor_type& exec,
                                                                          const coo& graph) {
  return tabulate<Offset>(
      exec, std::size_t{1} + graph.num_rows, SPARSEWALK_LAMBDA(std::size_t row) {
        return static_cast<Offset>(
            partition_point(std::size_t{0}, graph.num_edges(), [&](std::size_t edge) {
              return static_cast<std::size_t>(graph.sources.data()[edge]) < row;
            }));
      });
}

template <class Index, class Offset, class Space>
array<Index, Space> conversions<Index, Offset, Space>::sources_of(const executor_type& exec,
                                                                  const csr& graph) {
  return list_sources(exec, graph);
}

}  // namespace sparsewalk::detail
