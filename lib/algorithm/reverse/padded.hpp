#pragma once

// Reverses a padded graph. In a stencil few edges reach any one vertex. So each edge adds itself to
// a linked list at its target, in any order, and each vertex then sorts its list in registers and
// writes its own row. If some vertex has more edges than that allows, the graph goes through CSR.

#include <bit>
#include <optional>

#include "formats/assembly.hpp"
#include "formats/padding.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

/// A row of up to this many slots is sorted in registers.
inline constexpr unsigned narrow_width = 16;

/// For each vertex, a list of the edges that reach it. An edge is named by its source and slot, so
/// that the names sort in the edges' order.
template <class Index>
struct incoming_lists {
  using name = std::make_unsigned_t<Index>;
  static constexpr name end = ~name{0};

  int slot_bits;
  name sources;
  name* heads = nullptr;
  /// For each edge, by its position, the next edge in its list.
  name* links = nullptr;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE name name_of(name source, name slot) const {
    return source << slot_bits | slot;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE name source(name edge) const { return edge >> slot_bits; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE name position(name edge) const {
    return (edge & ((name{1} << slot_bits) - 1)) * sources + source(edge);
  }
};

template <class Graph, class Index>
void link_edges(const executor_of<Graph>& exec, const Graph& graph, incoming_lists<Index> lists,
                Index* degrees) {
  using name = incoming_lists<Index>::name;
  const auto width = static_cast<name>(graph.width);
  for_each(exec, lists.sources, [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
    // A batch of slots goes through each step together, so that their waits for memory overlap.
    constexpr unsigned batch = 8;
    const auto source = static_cast<name>(vertex);
    for (name first = 0; first < width; first += batch) {
      Index targets[batch];
      name links[batch]{};
      SPARSEWALK_UNROLL
      for (unsigned at = 0; at < batch; ++at)
        targets[at] =
            first + at < width ? graph.targets[(first + at) * lists.sources + source] : graph.hole;
      SPARSEWALK_UNROLL
      for (unsigned at = 0; at < batch; ++at) {
        if (targets[at] == graph.hole) continue;
        links[at] =
            atomic_ref(lists.heads[targets[at]]).exchange(lists.name_of(source, first + at));
        atomic_ref(degrees[targets[at]]).fetch_add(1);
      }
      SPARSEWALK_UNROLL
      for (unsigned at = 0; at < batch; ++at) {
        if (first + at < width) lists.links[(first + at) * lists.sources + source] = links[at];
      }
    }
  });
}

/// A bitonic network, which needs no branch and no index that is unknown at compile time.
template <class Name>
SPARSEWALK_HOST_DEVICE void sort_in_registers(Name (&names)[narrow_width]) {
  SPARSEWALK_UNROLL
  for (unsigned run = 2; run <= narrow_width; run *= 2) {
    SPARSEWALK_UNROLL
    for (unsigned distance = run / 2; distance > 0; distance /= 2) {
      SPARSEWALK_UNROLL
      for (unsigned low = 0; low < narrow_width; ++low) {
        if ((low & distance) != 0) continue;
        const Name least = min(names[low], names[low + distance]);
        const Name most = max(names[low], names[low + distance]);
        names[low] = (low & run) == 0 ? least : most;
        names[low + distance] = (low & run) == 0 ? most : least;
      }
    }
  }
}

/// Turns each vertex's list into a row of sources, payloads and holes.
template <class Word, class Index, class Space>
void write_rows(const executor_for<Space>& exec, incoming_lists<Index> lists, const void* words,
                raw_padded<Index, Space>& reversed) {
  const std::size_t rows = reversed.num_rows;
  const Index hole = reversed.hole;
  using name = incoming_lists<Index>::name;
  const auto width = static_cast<unsigned>(reversed.width);
  Index* targets = reversed.targets.data();
  Word* payloads = reinterpret_cast<Word*>(reversed.payloads.data());
  for_each(exec, rows, [=] SPARSEWALK_LAMBDA(std::size_t row) {
    constexpr name end = incoming_lists<Index>::end;
    name edges[narrow_width];
    edges[0] = lists.heads[row];
    SPARSEWALK_UNROLL
    for (unsigned at = 1; at < narrow_width; ++at)
      edges[at] = edges[at - 1] != end ? lists.links[lists.position(edges[at - 1])] : end;
    sort_in_registers(edges);
    SPARSEWALK_UNROLL
    for (unsigned slot = 0; slot < narrow_width; ++slot) {
      if (slot < width)
        targets[slot * rows + row] =
            edges[slot] != end ? static_cast<Index>(lists.source(edges[slot])) : hole;
    }
    if (payloads == nullptr) return;
    Word found[narrow_width];
    SPARSEWALK_UNROLL
    for (unsigned slot = 0; slot < narrow_width; ++slot)
      found[slot] = edges[slot] == end ? 0 : read_word<Word>(words, lists.position(edges[slot]));
    SPARSEWALK_UNROLL
    for (unsigned slot = 0; slot < narrow_width; ++slot) {
      if (slot < width) payloads[slot * rows + row] = found[slot];
    }
  });
}

/// Nothing if the reverse is wide, or the edges or their payloads do not fit in words.
template <class Graph>
std::optional<raw_padded_of<Graph>> reverse_narrow(const executor_of<Graph>& exec,
                                                   const Graph& graph, raw_payloads payloads) {
  using index = index_of<Graph>;
  using name = incoming_lists<index>::name;
  incoming_lists<index> lists{
      static_cast<int>(std::bit_width(max<std::size_t>(graph.width, 1) - 1)),
      static_cast<name>(graph.num_rows)};
  const bool names_fit =
      std::cmp_less(std::bit_width(lists.sources) + lists.slot_bits, 8 * sizeof(name));
  if (!names_fit || !is_one_word(payloads, nullptr)) return std::nullopt;

  const std::size_t rows = graph.num_columns;
  auto heads = filled(exec, rows, incoming_lists<index>::end);
  array_on<Graph, name> links(exec, graph.targets.size());
  auto in_degrees = filled(exec, rows, index{0});
  lists.heads = heads.data();
  lists.links = links.data();
  index* degrees = in_degrees.data();
  link_edges(exec, graph, lists, degrees);
  const std::size_t width = padded_width(
      exec, rows, sizeof(index) + payloads.size,
      [=] SPARSEWALK_LAMBDA(std::size_t row) { return static_cast<std::size_t>(degrees[row]); });
  if (width > narrow_width) return std::nullopt;

  raw_padded_of<Graph> reversed{graph.num_columns,
                                graph.num_rows,
                                width,
                                {exec, width * rows},
                                {exec, width * rows * payloads.size},
                                graph.hole};
  payloads.size == 8 ? write_rows<std::uint64_t>(exec, lists, payloads.data, reversed)
                     : write_rows<std::uint32_t>(exec, lists, payloads.data, reversed);
  return reversed;
}

template <class Graph>
raw_padded_of<Graph> reverse_slots(const executor_of<Graph>& exec, const Graph& graph,
                                   raw_payloads payloads) {
  if (auto narrow = reverse_narrow(exec, graph, payloads)) return std::move(*narrow);
  const auto rows = pattern_to_csr(exec, graph, payloads);
  const auto columns = grouped(exec, by_target(rows.pattern()), graph.num_rows,
                               payloads.in(rows.payloads), row_order::sorted);
  return csr_to_padded(exec, columns.pattern(), payloads.in(columns.payloads), graph.hole);
}

}  // namespace sparsewalk::detail
