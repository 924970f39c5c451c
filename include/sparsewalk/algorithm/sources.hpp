#pragma once

#include <initializer_list>
#include <vector>

#include "sparsewalk/core/vector.hpp"
#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk {

/// Where a search starts: one vertex, several in braces, or a `viewable` vector of them in either
/// memory space. They may repeat.
class source_list {
 public:
  template <std::integral Vertex>
  source_list(Vertex vertex) : vertices_{detail::narrowed<std::int64_t>(vertex, "a source")} {}
  source_list(std::initializer_list<std::int64_t> vertices) : vertices_(vertices) {}
  template <viewable Vertices>
  source_list(const Vertices& vertices) {
    static_assert(
        std::is_integral_v<element_of<const Vertices>> && sizeof(element_of<const Vertices>) > 1,
        "sources are the numbers of vertices");
    for (const auto vertex : detail::copy_with(
             host_executor{}, detail::default_executor_of_vector(vertices), view_of(vertices)))
      vertices_.push_back(detail::narrowed<std::int64_t>(vertex, "a source"));
  }

  /// A copy in the executor's memory. Throws `invalid_input` for one that the graph does not have.
  template <class View>
  [[nodiscard]] array_on<View, std::int32_t> checked(const executor_of<View>& exec,
                                                     const View& graph) const {
    detail::check_searchable(graph);
    for (const std::int64_t vertex : vertices_) {
      if (vertex < 0 || std::cmp_greater_equal(vertex, graph.num_rows))
        detail::refuse_vertex("source", vertex, graph.num_rows);
    }
    return copy_to(exec, std::vector<std::int32_t>(vertices_.begin(), vertices_.end()));
  }

 private:
  std::vector<std::int64_t> vertices_;
};

}  // namespace sparsewalk
