#pragma once

// What the three graph formats have in common.

#include <concepts>
#include <cstddef>
#include <cstdint>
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

template <class Graph>
using index_of = typename Graph::index_type;
template <class Graph>
using offset_of = typename Graph::offset_type;
template <class Graph>
using payload_of = typename Graph::payload_type;

/// A view or an owner of some format, with the types and the memory space of `Graph`.
template <template <class, class, class, class> class Container, class Graph,
          class Payload = payload_of<Graph>>
using with_types_of = Container<index_of<Graph>, offset_of<Graph>, Payload, typename Graph::space>;

/// A number of rows or columns, given as any integer that `Index` holds.
template <class Index>
struct checked_extent {
  template <std::integral Integer>
  checked_extent(Integer count)
      : value(detail::narrowed<Index>(count, "the number of rows or columns")) {}
  operator Index() const { return value; }

  Index value;
};
template <class Index>
using extent = std::type_identity_t<checked_extent<Index>>;

template <std::integral Index, std::integral Offset, class Payload, memory_space Space>
struct csr_view;
template <std::integral Index, std::integral Offset, class Payload, memory_space Space>
struct coo_view;
template <std::integral Index, std::integral Offset, class Payload, memory_space Space>
struct padded_view;

namespace detail {

template <class Payload>
inline constexpr bool has_payload = !std::is_same_v<Payload, no_payload>;

/// The view of `Graph`'s format, with other types or in another space.
template <class Graph, class Payload = payload_of<Graph>, class Space = typename Graph::space,
          class Index = index_of<Graph>, class Offset = offset_of<Graph>>
using view_like = std::conditional_t<
    Graph::format == graph_format::csr, csr_view<Index, Offset, Payload, Space>,
    std::conditional_t<Graph::format == graph_format::coo, coo_view<Index, Offset, Payload, Space>,
                       padded_view<Index, Offset, Payload, Space>>>;

/// The array that says which row each edge is in: offsets, sources, or for a padded graph none.
template <class View>
auto row_array(const View& graph) {
  if constexpr (View::format == graph_format::csr) {
    return graph.offsets;
  } else if constexpr (View::format == graph_format::coo) {
    return graph.sources;
  } else {
    return decltype(graph.targets){};
  }
}

/// A view or an owner with the shape of `like`, and these arrays.
template <class To, class Like, class Rows, class Targets, class Payloads>
To with_arrays(const Like& like, Rows&& rows, Targets targets, Payloads payloads) {
  const auto index = [](auto number) { return static_cast<index_of<To>>(number); };
  if constexpr (To::format == graph_format::padded) {
    return {index(like.num_rows), index(like.num_columns), like.width,  std::move(targets),
            std::move(payloads),  index(like.hole),        like.trusted};
  } else {
    return {index(like.num_rows), index(like.num_columns), std::forward<Rows>(rows),
            std::move(targets),   std::move(payloads),     like.order,
            like.trusted};
  }
}

template <class View>
auto without_payloads(const View& graph) {
  return with_arrays<view_like<View, no_payload>>(graph, row_array(graph), graph.targets,
                                                  span<no_payload, typename View::space>{});
}

template <class Offset>
void check_edge_count(std::size_t edges) {
  if (std::cmp_greater(edges, std::numeric_limits<Offset>::max())) {
    throw invalid_input(edges, " edges are more than the offset type holds");
  }
}

template <class Index>
void check_hole(Index hole, Index num_columns) {
  if (std::cmp_greater_equal(hole, 0) && hole < num_columns) {
    throw invalid_input(+hole, " cannot mark holes: it is also a vertex");
  }
}

template <class View>
void check_sizes(const View& graph) {
  const auto require = [](bool holds, const auto&... cause) {
    if (!holds) throw invalid_input(cause...);
  };
  const std::size_t edges = graph.targets.size();
  require(std::cmp_greater_equal(graph.num_rows, 0) && std::cmp_greater_equal(graph.num_columns, 0),
          "a graph cannot have the shape ", +graph.num_rows, " x ", +graph.num_columns);
  require(!has_payload<payload_of<View>> || graph.payloads.size() == edges, edges,
          " edges need as many payloads, not ", graph.payloads.size());
  if constexpr (View::format == graph_format::padded) {
    check_hole(graph.hole, graph.num_columns);
    require(edges == checked_product(graph.width, graph.num_rows), +graph.num_rows, " rows of ",
            graph.width, " slots cannot have ", edges, " targets");
  } else if constexpr (View::format == graph_format::csr) {
    require(graph.offsets.size() == graph.num_rows + std::size_t{1}, +graph.num_rows,
            " rows need one offset more than that, not ", graph.offsets.size());
  } else {
    require(graph.sources.size() == edges, graph.sources.size(),
            " sources need as many targets, not ", edges);
  }
  if (View::format != graph_format::padded) check_edge_count<offset_of<View>>(edges);
}

template <class Source, class Index>
void check_target(Source source, Index target, Index num_columns) {
  if (std::cmp_less(target, 0) || target >= num_columns) {
    throw invalid_input("edge ", +source, " -> ", +target, " is out of range: there are ",
                        +num_columns, " columns");
  }
}

template <class Vertex>
[[noreturn]] void refuse_vertex(const char* role, Vertex vertex, std::size_t count) {
  throw invalid_input(role, ' ', +vertex, " is out of range: there are ", count, " vertices");
}

template <class Index>
void check_square(Index num_rows, Index num_columns) {
  if (num_rows != num_columns) {
    throw invalid_input("the graph must be square, but is ", num_rows, " x ", num_columns);
  }
}

/// Searches name vertices in 32 bits.
template <class View>
void check_searchable(const View& graph) {
  check_square(graph.num_rows, graph.num_columns);
  if (!std::in_range<std::int32_t>(graph.num_rows))
    throw invalid_input("a search needs fewer than 2^31 vertices, not ", graph.num_rows);
}

/// The order that is left after an edge that does not come strictly after the one before it.
inline row_order weaker_order(row_order found, bool only_repeats) {
  return only_repeats && found != row_order::unknown ? row_order::sorted : row_order::unknown;
}

}  // namespace detail
}  // namespace sparsewalk
