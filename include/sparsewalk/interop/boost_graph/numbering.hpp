#pragma once

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sparsewalk/core/vector.hpp"
#include "sparsewalk/detail/narrowing.hpp"

namespace sparsewalk {
namespace detail {

/// Whether the vertices of a graph, or of the one under an adaptor, store a `vertex_index`.
template <class Graph>
constexpr bool stores_vertex_index() {
  if constexpr (requires(const Graph& adaptor) { adaptor.m_g; }) {
    return stores_vertex_index<std::remove_cvref_t<decltype(Graph::m_g)>>();
  } else if constexpr (requires(const Graph& wrapper) { wrapper.impl(); }) {
    return stores_vertex_index<std::remove_cvref_t<decltype(std::declval<Graph>().impl())>>();
  } else if constexpr (requires { typename Graph::vertex_property_type; }) {
    return boost::lookup_one_property<typename Graph::vertex_property_type,
                                      boost::vertex_index_t>::found;
  } else {
    return false;
  }
}

/// A graph's vertices in the order of its `vertex_index`, or of `vertices(graph)` if it has none or
/// has not filled it in. An integer descriptor is its own index.
template <class Graph, class Vertex = typename boost::graph_traits<Graph>::vertex_descriptor>
std::vector<Vertex> ordered_vertices(const Graph& graph) {
  const auto [first, last] = vertices(graph);
  std::vector<Vertex> all(first, last);
  if constexpr (!std::is_integral_v<Vertex> && stores_vertex_index<Graph>()) {
    const auto index = [&](const Vertex& each) { return get(boost::vertex_index, graph, each); };
    if (std::ranges::adjacent_find(all, std::not_equal_to{}, index) == all.end()) return all;
    std::ranges::sort(all, {}, index);
    if (const auto twin = std::ranges::adjacent_find(all, {}, index); twin != all.end())
      throw invalid_input("two vertices have the vertex_index ", +index(*twin));
  }
  return all;
}

/// A value as a property holds it. A number is not changed, except that a real may be rounded.
template <class Field, class Value>
Field as_field(const Value& value, const char* what) {
  if constexpr (std::is_arithmetic_v<Field> && std::is_arithmetic_v<Value>) {
    return narrowed<Field>(value, what);
  } else {
    return value;
  }
}

}  // namespace detail

/// The numbers that `from_boost` gives a graph's vertices, to take sources there and results back.
/// It holds until the graph gains or loses a vertex, and its copies share their memory.
template <class Graph>
class boost_numbering {
 public:
  using vertex = typename boost::graph_traits<Graph>::vertex_descriptor;

  explicit boost_numbering(const Graph& graph) {
    tables made{detail::ordered_vertices(graph), {}};
    for (std::size_t number = 0; number < made.in_order.size(); ++number) {
      const vertex each = made.in_order[number];
      // An index may have gaps, as that of a `filtered_graph` does.
      if constexpr (is_dense)
        made.numbers.resize(std::max(made.numbers.size(), std::size_t{1} + each), absent);
      made.numbers[each] = number;
    }
    tables_ = std::make_shared<const tables>(std::move(made));
  }

  /// The vertex of each number.
  [[nodiscard]] const std::vector<vertex>& in_order() const { return tables_->in_order; }
  [[nodiscard]] std::size_t size() const { return in_order().size(); }

  /// Throws `invalid_input` for a vertex that is not the graph's.
  std::size_t operator[](const vertex& each) const {
    const auto& numbers = tables_->numbers;
    if constexpr (is_dense) {
      if (static_cast<std::size_t>(each) < numbers.size() && numbers[each] != absent)
        return numbers[each];
    } else {
      if (const auto found = numbers.find(each); found != numbers.end()) return found->second;
    }
    throw invalid_input("a vertex is not one of the graph's");
  }

  /// A readable property map over the graph's own descriptors. It has a copy of `values`, which are
  /// one for each vertex, in either memory space. Waits.
  template <viewable Values>
  [[nodiscard]] auto property_map(const Values& values) const {
    const auto held = std::make_shared<const array<element_of<const Values>>>(on_host(values));
    return boost::make_function_property_map<vertex>(
        [*this, held](const vertex& each) { return (*held)[(*this)[each]]; });
  }

  /// Stores such values in a writable property map, such as `get(&city::rank, graph)`. If one is a
  /// number that the map's type cannot hold, it throws `invalid_input` and stores none. Waits.
  template <viewable Values, class Map>
  void write(const Values& values, Map map) const {
    using field = typename boost::property_traits<Map>::value_type;
    std::vector<field> fields;
    for (const auto& value : on_host(values))
      fields.push_back(detail::as_field<field>(value, "a vertex's value"));
    for (std::size_t number = 0; number < size(); ++number)
      put(map, in_order()[number], field(fields[number]));
  }

 private:
  static constexpr bool is_dense = std::is_integral_v<vertex>;
  static constexpr std::size_t absent = ~std::size_t{0};

  struct tables {
    std::vector<vertex> in_order;
    std::conditional_t<is_dense, std::vector<std::size_t>,
                       std::unordered_map<vertex, std::size_t, boost::hash<vertex>>>
        numbers;
  };

  template <class Values>
  [[nodiscard]] array<element_of<const Values>> on_host(const Values& values) const {
    detail::check_length("the values", view_of(values).size(), size());
    return detail::copy_with(host_executor{}, detail::default_executor_of_vector(values),
                             view_of(values));
  }

  std::shared_ptr<const tables> tables_;
};

}  // namespace sparsewalk
