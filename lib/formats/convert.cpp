// Conversions between CSR, COO and padded graphs.

#include "formats/assembly.hpp"
#include "formats/padding.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

template <class Graph>
raw_csr_of<Graph> padded_to_csr(const executor_of<Graph>& exec, const Graph& graph,
                                raw_payloads payloads) {
  const std::size_t rows = graph.num_rows;
  const auto slots = graph.targets;
  // Edges are counted in 64 bits, since they may be more than the offset type holds.
  auto starts = tabulate<std::int64_t>(exec, rows + 1, [=] SPARSEWALK_LAMBDA(std::size_t row) {
    std::int64_t count = 0;
    for (std::size_t slot = 0; slot < graph.width && row < rows; ++slot)
      count += slots[slot * rows + row] != graph.hole ? 1 : 0;
    return count;
  });
  exclusive_scan(exec, starts, starts);
  const std::int64_t* start = starts.data();
  const std::size_t edges = fetch(exec, start + rows);
  check_edge_count<offset_of<Graph>>(edges);

  array_on<Graph, std::int64_t> positions(exec, edges);
  std::int64_t* position = positions.data();
  for_each(exec, rows, [=] SPARSEWALK_LAMBDA(std::size_t row) {
    std::int64_t edge = start[row];
    for (std::size_t at = row; at < slots.size(); at += rows) {
      if (slots[at] != graph.hole) position[edge++] = static_cast<std::int64_t>(at);
    }
  });
  auto offsets = tabulate<offset_of<Graph>>(
      exec, rows + 1, [=] SPARSEWALK_LAMBDA(std::size_t row) { return start[row]; });
  return {graph.num_rows,
          graph.num_columns,
          std::move(offsets),
          retype<index_of<Graph>>(gathered(exec, positions, raw(slots))),
          gathered(exec, positions, payloads),
          row_order::unknown};
}

template <class Graph>
raw_csr_of<Graph> pattern_to_csr(const executor_of<Graph>& exec, const Graph& graph,
                                 raw_payloads payloads) {
  if constexpr (Graph::format == graph_format::padded) {
    return padded_to_csr(exec, graph, payloads);
  } else {
    const auto with_offsets = [&](array_on<Graph, offset_of<Graph>> offsets) -> raw_csr_of<Graph> {
      const span<const std::byte, typename Graph::space> bytes(
          static_cast<const std::byte*>(payloads.data), graph.num_edges() * payloads.size);
      return {graph.num_rows,       graph.num_columns,
              std::move(offsets),   copy_to(exec, graph.targets),
              copy_to(exec, bytes), graph.order};
    };
    if constexpr (Graph::format == graph_format::csr) {
      return with_offsets(copy_to(exec, graph.offsets));
    } else {
      if (graph.order != row_order::unknown) return with_offsets(sorted_coo_offsets(exec, graph));
      const Graph flipped{graph.num_columns, graph.num_rows, graph.targets, graph.sources};
      return grouped(exec, by_target(flipped), graph.num_columns, payloads, row_order::unknown);
    }
  }
}

template <class Graph>
raw_padded_of<Graph> csr_to_padded(const executor_of<Graph>& exec, const Graph& graph,
                                   raw_payloads payloads, index_of<Graph> hole) {
  const std::size_t rows = graph.num_rows;
  const std::size_t width =
      padded_width(exec, rows, sizeof hole + payloads.size, [=] SPARSEWALK_LAMBDA(std::size_t row) {
        return static_cast<std::size_t>(graph.offsets[row + 1] - graph.offsets[row]);
      });
  const std::size_t count = width * rows;
  raw_padded_of<Graph> result{
      graph.num_rows, graph.num_columns, width, {exec, count}, {exec, count * payloads.size}, hole};
  // A part at a time, so that the positions take little memory beside the result.
  constexpr std::size_t part_size = 1 << 24;
  array_on<Graph, offset_of<Graph>> positions(exec, min(count, part_size));
  for (std::size_t first = 0; first < count; first += part_size) {
    const auto part = positions.view().subspan(0, min(part_size, count - first));
    index_of<Graph>* targets = result.targets.data() + first;
    for_each(exec, part.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) {
      const std::size_t row = (first + at) % rows;
      const std::int64_t edge = graph.offsets[row] + (first + at) / rows;
      const bool is_hole = edge >= graph.offsets[row + 1];
      targets[at] = is_hole ? hole : graph.targets[edge];
      part[at] = is_hole ? -1 : edge;
    });
    gather_payloads(exec, part.data(), part.size(), payloads,
                    result.payloads.data() + first * payloads.size);
  }
  return result;
}

template <class Graph>
array_on<Graph, offset_of<Graph>> sorted_coo_offsets(const executor_of<Graph>& exec,
                                                     const Graph& graph) {
  return tabulate<offset_of<Graph>>(
      exec, std::size_t{1} + graph.num_rows, [=] SPARSEWALK_LAMBDA(std::int64_t row) {
        return partition_point(std::size_t{0}, graph.num_edges(),
                               [&](std::size_t edge) { return graph.sources[edge] < row; });
      });
}

template <class Graph>
array_on<Graph, index_of<Graph>> csr_sources(const executor_of<Graph>& exec, const Graph& graph) {
  using index = index_of<Graph>;
  array_on<Graph, index> sources(exec, graph.num_edges());
  index* out = sources.data();
  for_each_edge(exec, graph,
                [=] SPARSEWALK_LAMBDA(index source, index /*target*/, std::size_t edge) {
                  out[edge] = source;
                });
  return sources;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(pattern_to_csr, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(pattern_to_csr, coo_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(pattern_to_csr, padded_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(csr_to_padded, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(sorted_coo_offsets, coo_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(csr_sources, csr_pattern)

}  // namespace sparsewalk::detail
