#pragma once

// Graphs for tests and benchmarks. Each is symmetric CSR with sorted rows and no parallel edges,
// and is the same on both backends. Only `poisson` has payloads and self loops. Each call waits,
// and throws `invalid_input` for a graph that `Index` or `Offset` cannot number.

#include <cstdint>
#include <vector>

#include "sparsewalk/graph/convert.hpp"

namespace sparsewalk {

namespace gallery {
/// Which cells of a grid are neighbours: 2, 4 or 6 that share a face, or all 2, 8 or 26 that touch.
enum class stencil { faces, touching };
}  // namespace gallery

namespace detail {
template <class Graph>
raw_csr_of<Graph> make_grid(const executor_of<Graph>& exec, const std::vector<std::size_t>& extents,
                            gallery::stencil neighbours, raw_payloads like = {});
template <class Graph>
raw_csr_of<Graph> make_uniform(const executor_of<Graph>& exec, std::size_t vertices,
                               std::size_t draws, std::uint64_t seed);
template <class Graph>
raw_csr_of<Graph> make_rmat(const executor_of<Graph>& exec, int scale, std::size_t draws,
                            std::uint64_t seed);
}  // namespace detail

namespace gallery {

/// A path, or a grid of two or three extents. The first coordinate runs fastest.
template <std::integral Index = std::int32_t, std::integral Offset = Index, executor Executor>
auto grid(const Executor& exec, const std::vector<std::size_t>& extents,
          stencil neighbours = stencil::faces) {
  using view = csr_view<Index, Offset, no_payload, typename Executor::space>;
  return detail::restore<view>(
      exec, detail::make_grid<typename detail::pattern_for<view>::type>(exec, extents, neighbours));
}

/// The Laplacian of that grid with fixed boundaries: -1 for each neighbour, and on the diagonal the
/// number of neighbours that an inner cell has. `faces` gives the 3-, 5- and 7-point stencils, and
/// `touching` those of 9 and 27 points.
template <std::floating_point Real = double, std::integral Index = std::int32_t,
          std::integral Offset = Index, executor Executor>
auto poisson(const Executor& exec, const std::vector<std::size_t>& extents,
             stencil neighbours = stencil::faces) {
  static_assert(detail::kind_of<Real> == detail::number_kind::real, "use float or double");
  using view = csr_view<Index, Offset, Real, typename Executor::space>;
  const detail::erased_payloads reals(view{}.payloads);
  return detail::restore<view>(exec,
                               detail::make_grid<typename detail::pattern_for<view>::type>(
                                   exec, extents, neighbours, reals.get()),
                               reals);
}

/// Joins `draws` pairs of vertices, each drawn uniformly by SplitMix64.
template <std::integral Index = std::int32_t, std::integral Offset = Index, executor Executor>
auto uniform(const Executor& exec, std::size_t vertices, std::size_t draws,
             std::uint64_t seed = 0) {
  using view = csr_view<Index, Offset, no_payload, typename Executor::space>;
  return detail::restore<view>(exec, detail::make_uniform<typename detail::pattern_for<view>::type>(
                                         exec, vertices, draws, seed));
}

/// Joins `draws` pairs of `2^scale` vertices by R-MAT, with the quadrant probabilities 0.57, 0.19,
/// 0.19 and 0.05, and scrambles the numbering. Its degrees are very uneven.
template <std::integral Index = std::int32_t, std::integral Offset = Index, executor Executor>
auto rmat(const Executor& exec, int scale, std::size_t draws, std::uint64_t seed = 0) {
  using view = csr_view<Index, Offset, no_payload, typename Executor::space>;
  return detail::restore<view>(
      exec, detail::make_rmat<typename detail::pattern_for<view>::type>(exec, scale, draws, seed));
}

}  // namespace gallery
}  // namespace sparsewalk
