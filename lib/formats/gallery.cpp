#pragma once

#include "sparsewalk/graph/gallery.hpp"
#include "formats/duplicates.hpp"
#include "runtime/hash.hpp"

namespace sparsewalk::detail {

struct grid_shape {
  std::int64_t extents[3];
  bool faces_only;

  /// Calls `visit` with each neighbour, in ascending order.
  template <class Visit>
  SPARSEWALK_HOST_DEVICE void for_each_neighbour(std::int64_t cell, Visit visit) const {
    const std::int64_t plane = extents[0] * extents[1];
    const std::int64_t at[3]{cell % extents[0], cell % plane / extents[0], cell / plane};
    const auto lowest = [&](int axis) { return at[axis] > 0 ? -1 : 0; };
    const auto highest = [&](int axis) { return at[axis] + 1 < extents[axis] ? 1 : 0; };
    for (int z = lowest(2); z <= highest(2); ++z) {
      for (int y = lowest(1); y <= highest(1); ++y) {
        for (int x = lowest(0); x <= highest(0); ++x) {
          const int moves = x * x + y * y + z * z;
          if (moves == 1 || (moves > 1 && !faces_only))
            visit(cell + x + y * extents[0] + z * plane);
        }
      }
    }
  }
};

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> generators<Index, Offset, Space>::grid(
    const executor_for<Space>& exec, const std::vector<std::size_t>& extents,
    gallery::stencil neighbours) {
  if (extents.empty() || extents.size() > 3)
    throw invalid_input(message("a grid has 1 to 3 extents, not ", extents.size()));
  grid_shape shape{{1, 1, 1}, neighbours == gallery::stencil::faces};
  std::size_t cells = 1;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    shape.extents[axis] = erased_count<Index>(extents[axis]);
    cells = erased_count<Index>(checked_product(cells, extents[axis]));
  }
  const auto degree = SPARSEWALK_LAMBDA(std::size_t cell) {
    std::size_t count = 0;
    if (cell < cells) shape.for_each_neighbour(cell, [&](std::int64_t /*neighbour*/) { ++count; });
    return count;
  };
  auto offsets = tabulate<Offset>(exec, cells + 1, degree);
  const Offset* starts = offsets.data();
  const std::size_t edges = reduce_over(
      exec, cells, std::size_t{0}, plus{},
      SPARSEWALK_LAMBDA(std::size_t cell) { return static_cast<std::size_t>(starts[cell]); });
  check_edge_count<Offset>(edges);
  exclusive_scan(exec, offsets.data(), offsets.size());

  array<Index, Space> targets(exec, edges);
  Index* out = targets.data();
  for_each_index(
      exec, cells, SPARSEWALK_LAMBDA(std::size_t cell) {
        Index* next = out + starts[cell];
        shape.for_each_neighbour(
            cell, [&](std::int64_t neighbour) { *next++ = static_cast<Index>(neighbour); });
      });
  exec.wait();
  return {static_cast<Index>(cells),
          static_cast<Index>(cells),
          std::move(offsets),
          std::move(targets),
          {exec, 0},
          row_order::sorted_unique};
}

struct vertex_pair {
  std::uint64_t first;
  std::uint64_t second;
};

/// The simple graph that joins each `draw(index)`.
template <class Index, class Offset, class Executor, class Draw>
raw_csr<Index, Offset, typename Executor::space> join_draws(const Executor& exec,
                                                            std::size_t vertices, std::size_t draws,
                                                            Draw draw) {
  using space = Executor::space;
  const Index size = erased_count<Index>(vertices);
  if (vertices == 0) draws = 0;
  const std::size_t count = checked_product(draws, 2);
  check_edge_count<Offset>(count);
  array<Index, space> sources(exec, count);
  array<Index, space> targets(exec, count);
  Index* from = sources.data();
  Index* to = targets.data();
  for_each_index(
      exec, draws, SPARSEWALK_LAMBDA(std::size_t index) {
        const vertex_pair ends = draw(index);
        from[index] = to[draws + index] = static_cast<Index>(ends.first);
        to[index] = from[draws + index] = static_cast<Index>(ends.second);
      });
  const auto with_loops =
      merged(exec, coo_pattern<Index, Offset, space>{size, size, sources.view(), targets.view()},
             {}, merge_rule::first);
  auto graph = transforms<Index, Offset, space>::remove_self_loops(exec, with_loops.pattern(), {});
  exec.wait();
  return graph;
}

/// Seeds that differ in a few low bits would draw the same pairs in another order.
inline std::uint64_t stream_of(std::uint64_t seed) { return seed * 0x9e3779b97f4a7c15; }

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> generators<Index, Offset, Space>::uniform(
    const executor_for<Space>& exec, std::size_t vertices, std::size_t draws, std::uint64_t seed) {
  const std::uint64_t stream = stream_of(seed);
  return join_draws<Index, Offset>(
      exec, vertices, draws, SPARSEWALK_LAMBDA(std::size_t index) {
        return vertex_pair{hash_step(stream, 2 * index) % vertices,
                           hash_step(stream, 2 * index + 1) % vertices};
      });
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> generators<Index, Offset, Space>::rmat(
    const executor_for<Space>& exec, int scale, std::size_t draws, std::uint64_t seed) {
  if (scale < 0 || scale > 62)
    throw invalid_input(message("the scale must be from 0 to 62, not ", scale));
  const std::uint64_t vertices = std::uint64_t{1} << scale;
  const std::uint64_t stream = stream_of(seed);
  return join_draws<Index, Offset>(
      exec, vertices, draws, SPARSEWALK_LAMBDA(std::size_t index) {
        vertex_pair ends{0, 0};
        for (int level = 0; level < scale; ++level) {
          const std::uint64_t percentile = hash_step(stream, 64 * index + level) % 100;
          const int quadrant = percentile < 57 ? 0 : percentile < 76 ? 1 : percentile < 95 ? 2 : 3;
          ends = {2 * ends.first + quadrant / 2, 2 * ends.second + quadrant % 2};
        }
        const auto scramble = [&](std::uint64_t vertex) {
          return (vertex * 2654435761 + 12345) % vertices;
        };
        return vertex_pair{scramble(ends.first), scramble(ends.second)};
      });
}

}  // namespace sparsewalk::detail
