#pragma once

// Which graphs a call compares, and where their values go. A pairing shares its batches, and making
// one neither waits nor checks anything.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk {

enum class pairing_kind { symmetric, cross, diagonal, listed };

/// Which graphs a call compares. Make one with the functions below.
template <memory_space Space = host_space>
struct graph_pairing {
  pairing_kind kind;
  graph_batch<Space> first;
  graph_batch<Space> second;
  std::vector<graph_pair> pairs{};
};

/// Each graph with each. A pair is solved once, and stored on both sides of the diagonal.
template <memory_space Space>
graph_pairing<Space> all_pairs(const graph_batch<Space>& graphs) {
  return {pairing_kind::symmetric, graphs, graphs};
}

/// Each graph of `rows` with each graph of `columns`.
template <memory_space Space>
graph_pairing<Space> all_pairs(const graph_batch<Space>& rows, const graph_batch<Space>& columns) {
  return {pairing_kind::cross, rows, columns};
}

/// Each graph with itself.
template <memory_space Space>
graph_pairing<Space> self_pairs(const graph_batch<Space>& graphs) {
  return {pairing_kind::diagonal, graphs, graphs};
}

/// `first[pair.first]` with `second[pair.second]`, for each pair.
template <memory_space Space>
graph_pairing<Space> listed_pairs(const graph_batch<Space>& first, const graph_batch<Space>& second,
                                  std::vector<graph_pair> pairs) {
  return {pairing_kind::listed, first, second, std::move(pairs)};
}

/// A vertex of each of two graphs, numbered within its graph.
struct vertex_pair {
  std::int32_t first = 0;
  std::int32_t second = 0;

  bool operator==(const vertex_pair&) const = default;
};

/// What a pair of graphs gives values for.
enum class kernel_level {
  /// The two graphs.
  graph,
  /// Each vertex of the first graph with each vertex of the second.
  nodal,
  /// Each vertex with itself. It needs `self_pairs`.
  nodal_diagonal,
  /// Each vertex of the first graph with the whole second graph. They sum to the graphs' value.
  one_sided,
};

/// A call may write to its own memory space, or to the host.
template <class OutputSpace, class Space>
concept output_space_for =
    std::is_same_v<OutputSpace, Space> || std::is_same_v<OutputSpace, host_space>;

/// Where each pair's values lie in an output.
///
/// For `all_pairs`, graph `i` of the first batch has the rows from `row_offsets[i]` up to
/// `row_offsets[i + 1]`, and likewise the second batch has the columns. Any other pairing has one
/// column, in which pair `i` has those rows, and its block lies there row after row.
struct output_layout {
  std::vector<std::int64_t> row_offsets;
  std::vector<std::int64_t> column_offsets;

  [[nodiscard]] std::size_t rows() const { return row_offsets.back(); }
  [[nodiscard]] std::size_t columns() const { return column_offsets.back(); }
};

/// The layout of a call's output, in time linear in the graphs or listed pairs. Throws
/// `invalid_input` for a pair out of range, or a level that does not suit the pairing.
template <class Space>
output_layout layout_of(const graph_pairing<Space>& pairing,
                        kernel_level level = kernel_level::graph);

}  // namespace sparsewalk
