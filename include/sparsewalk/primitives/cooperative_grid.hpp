#pragma once

// A cooperative grid is all the threads of a backend, running one *job* in step: as one kernel on
// the GPU, or one parallel region on the CPU. So an algorithm of many small steps needs no launch
// and no trip to the host between them. `frontier` is the simpler way to use it.
//
// Every thread runs the job, and must make the same calls on its grid. Each call shares out its
// work, ends in a barrier, and gives every thread the same result:
//
//   grid.for_each(count, body)                 calls body(index)
//   grid.filter(count, out, pick, take)        lists in `out` each pick(index) that is not
//                                              `no_vertex`, and calls take(vertex) on it. `pick`
//                                              may see an index twice
//   grid.advance(from, out, visit, prepare)    calls visit(prepare(source), target, edge) for each
//                                              edge that leaves `from`, and lists in `out` the
//                                              targets for which that gives true
//
// `take` and `prepare` may be left out. `out` needs room for every vertex, and no vertex may be
// listed twice in one call. A GPU thread overlaps four picks, or N with `filter<N>`; 1 is quicker
// for a pick that needs many registers.

#include "sparsewalk/detail/host/grid.hpp"
#include "sparsewalk/graph/validate.hpp"
#include "sparsewalk/primitives/loops.hpp"
#ifdef __CUDACC__
#include "sparsewalk/detail/cuda/grid.cuh"
#endif

namespace sparsewalk {

/// Runs `job(grid)` over a square CSR graph of fewer than 2^31 vertices, and gives its result,
/// which is a small plain value. The job's call operator is a `const SPARSEWALK_HOST_DEVICE`
/// template over the grid. Waits.
template <graph_in_format<graph_format::csr> Graph, class Job>
auto run_on_grid(const executor_of<Graph>& exec, const Graph& graph, const Job& job) {
  using result =
      std::invoke_result_t<const Job&, detail::host_grid<index_of<Graph>, offset_of<Graph>>&>;
  static_assert(!std::is_void_v<result>, "a job gives a result, such as its last frontier");
  detail::operator_on(exec, job);  // It says so if this file needs nvcc.
  const auto view = detail::trusted_view(exec, graph);
  detail::check_searchable(view);
  return detail::run_grid<result>(detail::backend_of(exec), view, job);
}

/// A number of levels that no search reaches.
inline constexpr std::size_t until_empty = ~std::size_t{0};

/// Within a job, replaces the frontier by `step(grid, frontier, level)` for the levels from 1 to
/// `levels`, or until it is empty. While the frontier is small, `step` gets
/// a grid of one block or one CPU thread, so a long path costs no barrier across all threads. It
/// must therefore keep nothing between levels but in the backend's memory.
template <class Grid, class Step>
SPARSEWALK_HOST_DEVICE search_progress repeat_levels(Grid& grid, frontier_view from,
                                                     std::size_t levels, Step step) {
  search_progress at{from};
  const auto goes_on = [&] { return at.frontier.size > 0 && at.level < levels; };
  while (goes_on()) {
    if (at.frontier.size <= Grid::small_frontier) {
      at = grid.alone([&](Grid& few) {
        while (goes_on() && few.is_light(at.frontier))
          at.frontier = step(few, at.frontier, ++at.level);
        return at;
      });
    }
    if (goes_on()) at.frontier = step(grid, at.frontier, ++at.level);
  }
  return at;
}

}  // namespace sparsewalk
