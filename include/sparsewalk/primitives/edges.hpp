#pragma once

#include "sparsewalk/graph/validate.hpp"
#include "sparsewalk/primitives/loops.hpp"
#ifdef __CUDACC__
#include "sparsewalk/detail/cuda/row_finder.cuh"
#endif

namespace sparsewalk {
namespace detail {

template <class SourceOf, class Index, class Offset, class Body>
struct edge_visitor {
  SourceOf sources;
  const Index* targets;
  Body body;

  SPARSEWALK_UNCHECKED_CALLS
  SPARSEWALK_HOST_DEVICE void operator()(Offset edge) { body(sources[edge], targets[edge], edge); }
};

}  // namespace detail

/// Calls `body(source, target, edge)` for each edge of a CSR or COO graph, where `edge` is its
/// position in the graph's arrays. Threads share out edges and not rows, so a hub stalls none. It
/// waits only to validate the graph.
template <sparse_graph Graph, class Body>
  requires(Graph::format != graph_format::padded)
void for_each_edge(const executor_of<Graph>& exec, const Graph& graph, Body body) {
  using index = index_of<Graph>;
  using offset = offset_of<Graph>;
  const auto view = detail::trusted_view(exec, graph);
  const index* targets = view.targets.data();
  auto call = detail::callable_on<void>(exec, body);
  const auto visit_with = [&]<class Sources>(Sources sources) {
    for_each(exec, static_cast<offset>(view.num_edges()),
             detail::edge_visitor<Sources, index, offset, decltype(call)>{sources, targets, call});
  };
  if constexpr (Graph::format == graph_format::coo) {
    visit_with(view.sources.data());
  } else if constexpr (detail::runs_on_gpu<executor_of<Graph>>) {
#ifdef __CUDACC__
    const auto marks =
        detail::mark_rows(exec, view.offsets.data(), view.num_rows, view.num_edges());
    visit_with(detail::row_finder<index, offset>{view.offsets.data(), marks.data()});
#endif
  } else {
    detail::for_each_chunk(
        detail::backend_of(exec), view.num_edges(), [&](std::size_t first, std::size_t last) {
          detail::walk_edges(view.offsets.data(), view.num_rows, first, last,
                             [=](index row, std::size_t edge) mutable {
                               call(row, targets[edge], static_cast<offset>(edge));
                             });
        });
  }
}

}  // namespace sparsewalk
