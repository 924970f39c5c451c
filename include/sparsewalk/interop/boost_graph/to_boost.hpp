#pragma once

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/graph_traits.hpp>
#include <map>
#include <utility>
#include <vector>

#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/interop/boost_graph/numbering.hpp"

// Boost's CSR header declares a `get` here that hides the one for pointers. Without this, those of
// Boost's algorithms that are included later would refuse a pointer as a property map.
namespace boost::detail {
using ::get;  // NOLINT(misc-unused-using-decls)
}

namespace sparsewalk {
namespace detail {

template <class Graph>
inline constexpr bool is_boost_csr = false;
template <class... Options>
inline constexpr bool is_boost_csr<boost::compressed_sparse_row_graph<Options...>> = true;

template <class Graph>
auto edge_property_of() {
  if constexpr (is_boost_csr<Graph>) {
    return std::type_identity<typename Graph::edge_bundled>{};
  } else {
    return std::type_identity<typename Graph::edge_property_type>{};
  }
}

/// Throws unless the edges pair up with reverses of equal payload.
template <class Index, class Offset, class Payload>
void check_pairs_up(const csr_view<Index, Offset, Payload>& graph) {
  const auto carry_the_same = [&](Offset a, Offset b) {
    if constexpr (std::is_same_v<Payload, no_payload>) {
      return true;
    } else {
      return graph.payloads[a] == graph.payloads[b];
    }
  };
  const auto refuse = [](Index from, Index to) {
    throw invalid_input("edge ", +from, " -> ", +to,
                        " has no equal reverse, so the graph is not undirected");
  };
  // Rows come in ascending order, so an upward edge waits here for the downward one.
  std::multimap<std::pair<Index, Index>, Offset> waiting;
  for (Index row = 0; row < graph.num_rows; ++row) {
    for (Offset edge = graph.offsets[row]; edge < graph.offsets[row + 1]; ++edge) {
      const Index target = graph.targets[edge];
      if (target > row) waiting.emplace(std::pair(row, target), edge);
      if (target >= row) continue;
      const auto [first, last] = waiting.equal_range({target, row});
      const auto match = std::find_if(
          first, last, [&](const auto& upward) { return carry_the_same(upward.second, edge); });
      if (match == last) refuse(row, target);
      waiting.erase(match);
    }
  }
  if (!waiting.empty()) refuse(waiting.begin()->first.first, waiting.begin()->first.second);
}

/// A payload that becomes whichever number a property holds, unless that would change it.
template <class Payload>
struct checked_payload {
  Payload value;

  template <class Number>
    requires std::is_arithmetic_v<Number> && std::is_arithmetic_v<Payload>
  operator Number() const {
    return narrowed<Number>(value, "a payload");
  }
};

template <class Property, class Payload, class Member>
Property make_edge_property(const Payload& payload, Member member) {
  if constexpr (std::is_member_object_pointer_v<Member>) {
    Property bundle{};
    using field = std::remove_reference_t<decltype(bundle.*member)>;
    bundle.*member = as_field<field>(payload, "a payload");
    return bundle;
  } else if constexpr (std::is_constructible_v<Property, checked_payload<Payload>>) {
    return Property(checked_payload<Payload>{payload});
  } else {
    static_assert(std::is_constructible_v<Property, const Payload&>,
                  "the Boost graph's edges cannot hold the payload: name a member of its bundle");
    return Property(payload);
  }
}

}  // namespace detail

/// Copies a host view into a new `adjacency_list` or `compressed_sparse_row_graph`.
///
/// Each payload goes into `member` of the edge bundle or, without one, makes the whole edge
/// property. Nothing is dropped: it throws `invalid_input` for a graph that is not square, for an
/// undirected `Graph` if an edge lacks an equal reverse, and for parallel edges or a payload that
/// `Graph` cannot hold. A real may be rounded to a narrower one.
template <class Graph, class Index, class Offset, class Payload, class Member = std::nullptr_t>
Graph to_boost(const csr_view<Index, Offset, Payload, host_space>& graph, Member member = {}) {
  using property = typename decltype(detail::edge_property_of<Graph>())::type;
  constexpr bool is_undirected = boost::is_undirected_graph<Graph>::value;
  validate(graph);
  if (graph.num_rows != graph.num_columns) {
    throw invalid_input("a Boost graph is square, but this one is ", +graph.num_rows, " x ",
                        +graph.num_columns);
  }
  if constexpr (is_undirected) detail::check_pairs_up(graph);

  std::vector<std::pair<std::size_t, std::size_t>> ends;
  std::vector<property> properties;
  for (Index row = 0; row < graph.num_rows; ++row) {
    for (Offset edge = graph.offsets[row]; edge < graph.offsets[row + 1]; ++edge) {
      if (is_undirected && graph.targets[edge] < row) continue;
      ends.emplace_back(row, graph.targets[edge]);
      if constexpr (std::is_same_v<Payload, no_payload>) {
        properties.emplace_back();
      } else {
        properties.push_back(detail::make_edge_property<property>(graph.payloads[edge], member));
      }
    }
  }

  const auto size = static_cast<std::size_t>(graph.num_rows);
  if constexpr (detail::is_boost_csr<Graph>) {
    if (!std::in_range<typename Graph::vertices_size_type>(size) ||
        !std::in_range<typename Graph::edges_size_type>(ends.size())) {
      throw invalid_input("the graph is too large for the Boost graph's index types");
    }
    return Graph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), properties.begin(),
                 size);
  } else {
    Graph copy(ends.begin(), ends.end(), properties.begin(), size);
    if (num_edges(copy) != ends.size()) {
      throw invalid_input("the Boost graph's type cannot hold ", ends.size() - num_edges(copy),
                          " parallel edges");
    }
    return copy;
  }
}

/// The same for an owner in either memory space. Waits.
template <class Graph, class Index, class Offset, class Payload, class Space,
          class Member = std::nullptr_t>
Graph to_boost(const csr_graph<Index, Offset, Payload, Space>& graph, Member member = {}) {
  if constexpr (std::is_same_v<Space, host_space>) {
    return to_boost<Graph>(graph.view(), member);
  } else {
    return to_boost<Graph>(copy_to(host_executor{}, graph), member);
  }
}

/// A value for each vertex, and the property that takes it: a member of the bundle, or a tag.
template <viewable Values, class Property>
struct vertex_values {
  vertex_values(const Values& given, Property into) : values(given), property(into) {}

  const Values& values;
  Property property;
};

/// The same, with `vertex_values` in either memory space. `member` may be `nullptr`.
template <class Graph, graph_in_format<graph_format::csr> Csr, class Member, class First,
          class... Rest>
Graph to_boost(const Csr& graph, Member member, const First& first, const Rest&... rest) {
  auto copy = to_boost<Graph>(graph, member);
  const boost_numbering numbering(copy);
  numbering.write(first.values, get(first.property, copy));
  (numbering.write(rest.values, get(rest.property, copy)), ...);
  return copy;
}

}  // namespace sparsewalk
