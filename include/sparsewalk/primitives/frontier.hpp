#pragma once

#include "sparsewalk/primitives/atomic.hpp"
#include "sparsewalk/primitives/cooperative_grid.hpp"
#include "sparsewalk/primitives/select.hpp"

namespace sparsewalk {
namespace detail {

/// Two lists that take turns as the frontier, and for each vertex the last level that listed it.
struct frontier_memory {
  std::size_t num_vertices;
  vertex_id* lists;
  std::size_t* listed_at;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE vertex_id* other_list(frontier_view used) const {
    return used.vertices == lists ? lists + num_vertices : lists;
  }
};

/// Gives a list with no memory if one of the vertices is out of range.
template <class Iterator>
struct start_job : frontier_memory {
  Iterator vertices;
  std::size_t count;

  SPARSEWALK_UNCHECKED_CALLS
  template <class Grid>
  SPARSEWALK_HOST_DEVICE frontier_view operator()(Grid& grid) const {
    grid.for_each(count, [&](std::size_t at) {
      atomic_ref(listed_at[min(static_cast<std::size_t>(vertices[at]), num_vertices)]).poke(1);
    });
    if (listed_at[num_vertices] != 0) return {};
    return grid.filter(num_vertices, lists, [&](std::size_t vertex) {
      return listed_at[vertex] != 0 ? static_cast<vertex_id>(vertex) : no_vertex;
    });
  }
};

template <class Index, class Visit>
struct advance_job : frontier_memory {
  search_progress from;
  std::size_t levels;
  Visit visit;

  template <class Grid>
  SPARSEWALK_HOST_DEVICE search_progress operator()(Grid& whole) const {
    return repeat_levels(
        whole, from.frontier, levels, [&](Grid& grid, frontier_view frontier, std::size_t level) {
          return grid.advance(
              frontier, other_list(frontier),
              [&, stamp = from.level + level](vertex_id source, vertex_id target, auto edge) {
                return visit(static_cast<Index>(source), static_cast<Index>(target), edge) &&
                       atomic_ref(listed_at[target]).exchange(stamp) != stamp;
              });
        });
  }
};

}  // namespace detail

/// A set of vertices that moves along the edges of a square CSR graph, which must outlive it. The
/// graph has fewer than 2^31 vertices, and a frontier takes 16 bytes for each. Every call waits.
template <graph_in_format<graph_format::csr> Graph>
class frontier {
  using space = Graph::space;

 public:
  /// Starts from a vector of vertices, which may repeat, or from one. Throws `invalid_input` for
  /// one that is out of range.
  template <sized_vector Vertices>
  frontier(const executor_of<Graph>& exec, const Graph& graph, const Vertices& vertices)
      : graph_(detail::trusted_view(exec, graph)),
        lists_(exec, 2 * static_cast<std::size_t>(graph_.num_rows) + 1),
        listed_at_(filled(exec, graph_.num_rows + std::size_t{1}, std::size_t{0})) {
    static_assert(std::is_integral_v<element_of<Vertices>>, "vertices are integers");
    using job = detail::start_job<detail::iterator_of<const Vertices>>;
    now_ = run_on_grid(exec, graph_,
                       job{memory(), detail::begin_on(exec, vertices), detail::size_of(vertices)});
    if (now_.vertices == nullptr)
      throw invalid_input("a frontier's vertices must be from 0 up to ", +graph_.num_rows);
  }
  frontier(const executor_of<Graph>& exec, const Graph& graph, std::int64_t vertex)
      : frontier(exec, graph, filled(exec, 1, vertex)) {}
  template <class Start>
    requires(!std::is_trivially_copyable_v<Graph>)
  frontier(const executor_of<Graph>&, const Graph&&, const Start&) = delete;  // It would dangle.

  /// In no order, and each once. The view lasts until the next call that changes the frontier.
  [[nodiscard]] span<const vertex_id, space> vertices() const& {
    return {now_.vertices, now_.size};
  }
  [[nodiscard]] std::size_t size() const { return now_.size; }
  [[nodiscard]] bool empty() const { return now_.size == 0; }

  /// Calls `visit(source, target, edge)` for each edge that leaves the frontier, which then becomes
  /// the targets for which any call gave true. It does so `levels` times, or `until_empty`, all in
  /// one kernel. A level sees all that the levels before it wrote.
  template <class Visit>
  void advance(Visit visit, std::size_t levels = 1) {
    auto call = detail::callable_on<bool>(lists_.executor(), visit);
    using job = detail::advance_job<index_of<Graph>, decltype(call)>;
    // If `visit` throws, the frontier stays empty.
    const search_progress from{std::exchange(now_, {lists_.data(), 0}), level_};
    const auto reached = run_on_grid(lists_.executor(), graph_, job{memory(), from, levels, call});
    now_ = reached.frontier;
    level_ += reached.level;
  }

  /// Keeps the vertices for which `keep(vertex)` holds. It may see a vertex twice.
  template <class Keep>
  void filter(Keep keep) {
    const auto kept = copy_if(lists_.executor(), vertices(), keep);
    now_.size = static_cast<std::uint32_t>(kept.size());
    copy(lists_.executor(), kept.view(), span<vertex_id, space>(now_.vertices, now_.size));
  }

 private:
  detail::frontier_memory memory() {
    return {listed_at_.size() - 1, lists_.data(), listed_at_.data()};
  }

  with_types_of<csr_view, Graph> graph_;
  array<vertex_id, space> lists_;
  array<std::size_t, space> listed_at_;
  frontier_view now_;
  std::size_t level_ = 1;
};

// nvcc 12.0 does not deduce this from the constructors.
template <class Executor, class Graph, class Start>
frontier(const Executor&, const Graph&, const Start&) -> frontier<Graph>;

}  // namespace sparsewalk
