#pragma once

// Batches from Boost graphs and their properties. The source of a property is a pointer to a member
// of the bundle, a function of the bundle, or a property tag. Integers and enumerations make
// integer features, floating-point numbers real ones, and a `std::array` a vector.

#include <array>
#include <ranges>
#include <string>

#include "sparsewalk/graph/graph_batch.hpp"
#include "sparsewalk/interop/boost_graph/from_boost.hpp"

namespace sparsewalk {
namespace detail {

enum class boost_role { vertex_feature, edge_feature, edge_weights };

/// One property of Boost graphs, and what it becomes in a batch.
template <boost_role Role, class Source>
struct boost_column {
  static constexpr boost_role role = Role;
  std::string name;
  Source source;
};

template <class Value>
struct feature_traits {
  static_assert(std::is_arithmetic_v<Value> || std::is_enum_v<Value>,
                "a feature must be a number, an enumeration, or a std::array of them");
  using values =
      std::conditional_t<std::is_floating_point_v<Value>, feature::reals, feature::integers>;
  static constexpr std::size_t width = 1;

  static void append(values& to, Value value) {
    to.push_back(static_cast<typename values::value_type>(value));
  }
};

template <class Element, std::size_t Size>
struct feature_traits<std::array<Element, Size>> {
  using values = typename feature_traits<Element>::values;
  static constexpr std::size_t width = Size * feature_traits<Element>::width;

  static void append(values& to, const std::array<Element, Size>& value) {
    for (const Element& element : value) feature_traits<Element>::append(to, element);
  }
};

template <class Graph, class Graphs, boost_role Role, class Source>
void add_boost_column(batch_arrays& arrays, const Graphs& graphs,
                      const boost_column<Role, Source>& column) {
  constexpr bool of_vertices = Role == boost_role::vertex_feature;
  using key =
      std::conditional_t<of_vertices, typename boost::graph_traits<Graph>::vertex_descriptor,
                         typename boost::graph_traits<Graph>::edge_descriptor>;
  using value = decltype(read_boost_property(std::declval<const Graph&>(), key{}, column.source));
  using traits =
      feature_traits<std::conditional_t<Role == boost_role::edge_weights, double, value>>;

  typename traits::values values;
  for (const Graph& graph : graphs) {
    const auto append = [&](const key& item) {
      traits::append(values, read_boost_property(graph, item, column.source));
    };
    for (const auto vertex : ordered_vertices(graph)) {
      if constexpr (of_vertices) {
        append(vertex);
      } else {
        for_each_out_edge(graph, vertex, append);
      }
    }
  }
  if constexpr (Role == boost_role::edge_weights) {
    arrays.weights = std::move(values);
  } else {
    auto& features = of_vertices ? arrays.vertex_features : arrays.edge_features;
    features.push_back({column.name, std::move(values), traits::width});
  }
}

}  // namespace detail

/// For `batch_from_boost`: a property that becomes a feature of the vertices.
template <class Source>
auto vertex_feature(std::string name, Source source) {
  return detail::boost_column<detail::boost_role::vertex_feature, Source>{std::move(name), source};
}

/// The same, of the edges.
template <class Source>
auto edge_feature(std::string name, Source source) {
  return detail::boost_column<detail::boost_role::edge_feature, Source>{std::move(name), source};
}

/// The same, as the weights of the edges.
template <class Source>
auto edge_weights(Source source) {
  return detail::boost_column<detail::boost_role::edge_weights, Source>{"", source};
}

/// Makes a batch of a range of Boost graphs and some of their properties, in the executor's memory
/// space. Waits.
///
/// Vertices are numbered as by `from_boost`. The graphs are directed if their type is.
/// Throws what `make_batch` throws.
template <executor Executor, std::ranges::forward_range Graphs, class... Columns>
graph_batch<typename Executor::space> batch_from_boost(const Executor& exec, const Graphs& graphs,
                                                       const Columns&... columns) {
  static_assert(((Columns::role == detail::boost_role::edge_weights) + ... + 0) <= 1,
                "a batch has one set of weights");
  using graph_type = std::ranges::range_value_t<Graphs>;
  batch_arrays arrays;
  arrays.directed = boost::is_directed_graph<graph_type>::value;
  for (const graph_type& graph : graphs) {
    const boost_numbering numbers(graph);
    const std::size_t first = arrays.vertex_offsets.back();
    arrays.vertex_offsets.push_back(
        detail::counted_as<std::int32_t>(first + numbers.size(), "vertices", "index"));
    for (const auto vertex : numbers.in_order()) {
      detail::for_each_out_edge(graph, vertex, [&](const auto& edge) {
        arrays.targets.push_back(static_cast<std::int32_t>(first + numbers[target(edge, graph)]));
      });
      arrays.edge_offsets.push_back(std::ssize(arrays.targets));
    }
  }
  (detail::add_boost_column<graph_type>(arrays, graphs, columns), ...);
  return copy_to(exec, make_batch(std::move(arrays)));
}

/// The same, in host memory.
template <std::ranges::forward_range Graphs, class... Columns>
graph_batch<host_space> batch_from_boost(const Graphs& graphs, const Columns&... columns) {
  return batch_from_boost(host_executor{}, graphs, columns...);
}

}  // namespace sparsewalk
