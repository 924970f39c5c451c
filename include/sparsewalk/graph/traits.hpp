#pragma once

// What the three graph formats have in common.

#include <concepts>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

#include "sparsewalk/core/array.hpp"
#include "sparsewalk/detail/narrowing.hpp"

namespace sparsewalk {

/// The payload of a graph whose edges carry nothing. Its array is empty.
struct no_payload {};

/// What is known about the targets within each row.
enum class row_order { unknown, sorted, sorted_unique };

enum class graph_format { csr, coo, padded };

/// An owner or a view, in any format.
template <class Graph>
concept sparse_graph = requires(const Graph& graph) {
  { Graph::format } -> std::convertible_to<graph_format>;
  graph.view();
};

template <class Graph, graph_format Format>
concept graph_in_format = sparse_graph<Graph> && Graph::format == Format;

namespace detail {

template <graph_format Format, class Index, class Offset, class Payload, class Space>
struct graph_types {
  static constexpr graph_format format = Format;
  using index_type = Index;
  using offset_type = Offset;
  using payload_type = Payload;
  using space = Space;
};

/// A number of rows or columns, given as any integer that `Index` holds.
template <class Index>
struct checked_extent {
  template <std::integral Integer>
  checked_extent(Integer count) : value(narrowed<Index>(count, "the number of rows or columns")) {}
  operator Index() const { return value; }

  Index value;
};
template <class Index>
using extent = std::type_identity_t<checked_extent<Index>>;

template <class Payload>
inline constexpr bool has_payload = !std::is_same_v<Payload, no_payload>;

template <class Offset>
void check_edge_count(std::size_t edges) {
  if (std::cmp_greater(edges, std::numeric_limits<Offset>::max())) {
    throw invalid_input(message(edges, " edges are more than the offset type holds"));
  }
}

template <class View>
void check_shape_and_payloads(const View& graph) {
  if (std::cmp_less(graph.num_rows, 0) || std::cmp_less(graph.num_columns, 0)) {
    throw invalid_input(
        message("a graph cannot have the shape ", +graph.num_rows, " x ", +graph.num_columns));
  }
  if (has_payload<typename View::payload_type> && graph.payloads.size() != graph.targets.size()) {
    throw invalid_input(
        message(graph.targets.size(), " edges need as many payloads, not ", graph.payloads.size()));
  }
}

template <class Source, class Index>
void check_target(Source source, Index target, Index num_columns) {
  if (std::cmp_less(target, 0) || target >= num_columns) {
    throw invalid_input(message("edge ", +source, " -> ", +target, " is out of range: there are ",
                                +num_columns, " columns"));
  }
}

template <class Index>
void check_square(Index num_rows, Index num_columns) {
  if (num_rows != num_columns) {
    throw invalid_input(message("the graph must be square, but is ", num_rows, " x ", num_columns));
  }
}

/// The order that is left after an edge that does not come strictly after the one before it.
inline row_order weaker_order(row_order found, bool only_repeats) {
  return only_repeats && found != row_order::unknown ? row_order::sorted : row_order::unknown;
}

}  // namespace detail
}  // namespace sparsewalk
