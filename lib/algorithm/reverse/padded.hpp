#pragma once

// A stencil's reverse is narrow. Each edge links itself into a list of its target, in any order,
// and each vertex then sorts its list; so no write is scattered. A wide reverse goes through CSR.

#include <bit>
#include <optional>

#include "formats/assembly.hpp"
#include "formats/padding.hpp"
#include "primitives/atomics.hpp"
#include "sparsewalk/graph/convert.hpp"

namespace sparsewalk::detail {

/// A row of up to this many slots is sorted in registers.
inline constexpr unsigned narrow_width = 16;

template <class Index, class Space>
using wide_padded = padded_pattern<Index, std::int64_t, Space>;

/// For each vertex, a list of the edges that reach it. An edge is named by its source and slot, so
/// that the names sort in the edges' order.
template <class Index>
struct incoming_lists {
  using name = std::make_unsigned_t<Index>;
  static constexpr name end = ~name{0};

  int slot_bits;
  name sources;
  name* heads = nullptr;
  /// By an edge's position.
  name* links = nullptr;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE name name_of(name source, name slot) const {
    return source << slot_bits | slot;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE name source(name edge) const { return edge >> slot_bits; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE name position(name edge) const {
    return (edge & ((name{1} << slot_bits) - 1)) * sources + source(edge);
  }
};

template <class Index, class Space>
void link_edges(const executor_for<Space>& exec, const wide_padded<Index, Space>& graph,
                incoming_lists<Index> lists, Index* degrees) {
  using name = incoming_lists<Index>::name;
  const auto width = static_cast<name>(graph.width);
  for_each_index(
      exec, lists.sources, SPARSEWALK_LAMBDA(std::size_t vertex) {
        // A batch of slots goes through each step together, so that their waits for memory overlap.
        constexpr unsigned batch = 8;
        const auto source = static_cast<name>(vertex);
        for (name first = 0; first < width; first += batch) {
          Index targets[batch];
          name links[batch]{};
          SPARSEWALK_UNROLL
          for (unsigned at = 0; at < batch; ++at)
            targets[at] = first + at < width
                              ? graph.targets.data()[(first + at) * lists.sources + source]
                              : graph.hole;
          SPARSEWALK_UNROLL
          for (unsigned at = 0; at < batch; ++at) {
            if (targets[at] == graph.hole) continue;
            links[at] =
                atomic_exchange(lists.heads[targets[at]], lists.name_of(source, first + at));
            atomic_add(degrees[targets[at]], 1);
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

/// Turns each vertex's list into sources, payloads and padding. With `words` null, the payloads are
/// positions.
template <class Word, class Index, class Space>
void write_rows(const executor_for<Space>& exec, incoming_lists<Index> lists, std::size_t rows,
                Index hole, const void* words, raw_padded<Index, Space>& reversed) {
  using name = incoming_lists<Index>::name;
  const auto width = static_cast<unsigned>(reversed.width);
  Index* targets = reversed.targets.data();
  Word* payloads = reinterpret_cast<Word*>(reversed.payloads.data());
  for_each_index(
      exec, rows, SPARSEWALK_LAMBDA(std::size_t row) {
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
        for (unsigned slot = 0; slot < narrow_width; ++slot) {
          const name position = lists.position(edges[slot]);
          found[slot] = edges[slot] == end ? (words != nullptr ? 0 : ~Word{0})
                                           : (words != nullptr ? read_word<Word>(words, position)
                                                               : static_cast<Word>(position));
        }
        SPARSEWALK_UNROLL
        for (unsigned slot = 0; slot < narrow_width; ++slot) {
          if (slot < width) payloads[slot * rows + row] = found[slot];
        }
      });
}

template <class Index, class Space>
raw_padded<Index, Space> reverse_through_csr(const executor_for<Space>& exec,
                                             const wide_padded<Index, Space>& graph,
                                             raw_payloads payloads, bool positions) {
  using convert = conversions<Index, std::int64_t, Space>;
  // Padding is zero bytes, so positions are counted from 1 on the way.
  const auto numbers = tabulate<std::int64_t>(
      exec, positions ? graph.targets.size() : 0,
      SPARSEWALK_LAMBDA(std::size_t at) { return static_cast<std::int64_t>(at) + 1; });
  if (positions) payloads = raw(numbers.view());
  const auto rows = convert::to_csr(exec, graph, payloads);
  const auto columns = grouped(exec, by_target(rows.pattern()), graph.num_rows,
                               moved_to(payloads, rows.payloads), row_order::sorted);
  auto reversed =
      convert::to_padded(exec, columns.pattern(), moved_to(payloads, columns.payloads), graph.hole);
  auto* permutation = reinterpret_cast<std::int64_t*>(reversed.payloads.data());
  for_each_index(
      exec, positions ? reversed.targets.size() : 0,
      SPARSEWALK_LAMBDA(std::size_t at) { --permutation[at]; });
  return reversed;
}

/// Nothing if the reverse is wide, or the edges or their payloads do not fit in words.
template <class Index, class Space>
std::optional<raw_padded<Index, Space>> reverse_narrow(const executor_for<Space>& exec,
                                                       const wide_padded<Index, Space>& graph,
                                                       raw_payloads payloads, bool positions) {
  using name = incoming_lists<Index>::name;
  incoming_lists<Index> lists{
      static_cast<int>(std::bit_width(max<std::size_t>(graph.width, 1) - 1)),
      static_cast<name>(graph.num_rows)};
  const bool names_fit =
      std::cmp_less(std::bit_width(lists.sources) + lists.slot_bits, 8 * sizeof(name));
  const std::size_t word_size = positions ? sizeof(std::int64_t) : payloads.size;
  const bool is_word = word_size == 0 || ((word_size == 4 || word_size == 8) &&
                                          moves_in_words(payloads, nullptr, word_size));
  if (!names_fit || !is_word) return std::nullopt;

  const std::size_t rows = graph.num_columns;
  auto heads = filled(exec, rows, incoming_lists<Index>::end);
  array<name, Space> links(exec, graph.targets.size());
  auto in_degrees = filled(exec, rows, Index{0});
  lists.heads = heads.data();
  lists.links = links.data();
  Index* degrees = in_degrees.data();
  link_edges(exec, graph, lists, degrees);
  const std::size_t width = padded_width(
      exec, rows, sizeof(Index) + word_size,
      SPARSEWALK_LAMBDA(std::size_t row) { return static_cast<std::size_t>(degrees[row]); });
  if (width > narrow_width) return std::nullopt;

  raw_padded<Index, Space> reversed{width, {exec, width * rows}, {exec, width * rows * word_size}};
  if (word_size == 8) {
    write_rows<std::uint64_t>(exec, lists, rows, graph.hole, payloads.data, reversed);
  } else {
    write_rows<std::uint32_t>(exec, lists, rows, graph.hole, payloads.data, reversed);
  }
  return reversed;
}

}  // namespace sparsewalk::detail
