// Generates the graphs of the gallery.

#include "sparsewalk/graph/gallery.hpp"

#include "formats/duplicates.hpp"
#include "runtime/hash.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

struct grid_shape {
  std::int64_t extents[3];
  bool faces_only;
  bool has_self_loops;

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
          if (moves == 0 ? has_self_loops : moves == 1 || !faces_only)
            visit(cell + x + y * extents[0] + z * plane);
        }
      }
    }
  }
};

template <class Graph>
raw_csr_of<Graph> make_grid(const executor_of<Graph>& exec, const std::vector<std::size_t>& extents,
                            gallery::stencil neighbours, raw_payloads like) {
  using index = index_of<Graph>;
  if (extents.empty() || extents.size() > 3)
    throw invalid_input("a grid has 1 to 3 extents, not ", extents.size());
  grid_shape shape{{1, 1, 1}, neighbours == gallery::stencil::faces, like.size != 0};
  std::size_t cells = 1;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    shape.extents[axis] = erased_count<index>(extents[axis]);
    cells = erased_count<index>(checked_product(cells, extents[axis]));
  }
  const auto degree = [=] SPARSEWALK_LAMBDA(std::size_t cell) {
    std::size_t count = 0;
    if (cell < cells) shape.for_each_neighbour(cell, [&](std::int64_t /*neighbour*/) { ++count; });
    return count;
  };
  auto offsets = tabulate<offset_of<Graph>>(exec, cells + 1, degree);
  const auto* starts = offsets.data();
  const std::size_t edges =
      transform_reduce(exec, offsets, std::size_t{0}, plus{}, converted_to<std::size_t>{});
  check_edge_count<offset_of<Graph>>(edges);
  exclusive_scan(exec, offsets, offsets);

  array_on<Graph, index> targets(exec, edges);
  array_on<Graph, std::byte> payloads(exec, edges * like.size);
  index* out = targets.data();
  void* weights = payloads.data();
  const auto axes = static_cast<double>(extents.size());
  const double centre = shape.faces_only ? 2 * axes : std::pow(3, axes) - 1;
  for_each(exec, cells, [=] SPARSEWALK_LAMBDA(std::int64_t cell) {
    std::size_t edge = starts[cell];
    shape.for_each_neighbour(cell, [&](std::int64_t neighbour) {
      widened<double>::write(like, weights, edge, neighbour == cell ? centre : -1);
      out[edge++] = static_cast<index>(neighbour);
    });
  });
  return {static_cast<index>(cells), static_cast<index>(cells), std::move(offsets),
          std::move(targets),        std::move(payloads),       row_order::sorted_unique};
}

struct drawn_edge {
  std::uint64_t first;
  std::uint64_t second;
};

/// The simple graph that joins each `draw(number)`.
template <class Graph, class Draw>
raw_csr_of<Graph> join_draws(const executor_of<Graph>& exec, std::size_t vertices,
                             std::size_t draws, Draw draw) {
  using index = index_of<Graph>;
  const index size = erased_count<index>(vertices);
  if (vertices == 0) draws = 0;
  const std::size_t count = checked_product(draws, 2);
  check_edge_count<offset_of<Graph>>(count);
  array_on<Graph, index> sources(exec, count);
  array_on<Graph, index> targets(exec, count);
  index* from = sources.data();
  index* to = targets.data();
  for_each(exec, draws, [=] SPARSEWALK_LAMBDA(std::size_t number) {
    const drawn_edge ends = draw(number);
    from[number] = to[draws + number] = static_cast<index>(ends.first);
    to[number] = from[draws + number] = static_cast<index>(ends.second);
  });
  const with_types_of<coo_view, Graph> edges{size, size, sources.view(), targets.view()};
  return drop_self_loops(exec, merged(exec, edges, {}, merge_rule::first).pattern(), {});
}

/// Seeds that differ in a few low bits would draw the same pairs in another order.
inline std::uint64_t stream_of(std::uint64_t seed) { return seed * 0x9e3779b97f4a7c15; }

template <class Graph>
raw_csr_of<Graph> make_uniform(const executor_of<Graph>& exec, std::size_t vertices,
                               std::size_t draws, std::uint64_t seed) {
  const std::uint64_t stream = stream_of(seed);
  return join_draws<Graph>(exec, vertices, draws, [=] SPARSEWALK_LAMBDA(std::size_t number) {
    return drawn_edge{hash_step(stream, 2 * number) % vertices,
                      hash_step(stream, 2 * number + 1) % vertices};
  });
}

template <class Graph>
raw_csr_of<Graph> make_rmat(const executor_of<Graph>& exec, int scale, std::size_t draws,
                            std::uint64_t seed) {
  if (scale < 0 || scale > 62) throw invalid_input("the scale must be from 0 to 62, not ", scale);
  const std::uint64_t vertices = std::uint64_t{1} << scale;
  const std::uint64_t stream = stream_of(seed);
  return join_draws<Graph>(exec, vertices, draws, [=] SPARSEWALK_LAMBDA(std::size_t number) {
    drawn_edge ends{0, 0};
    for (int level = 0; level < scale; ++level) {
      const std::uint64_t percentile = hash_step(stream, 64 * number + level) % 100;
      const int quadrant = percentile < 57 ? 0 : percentile < 76 ? 1 : percentile < 95 ? 2 : 3;
      ends = {2 * ends.first + quadrant / 2, 2 * ends.second + quadrant % 2};
    }
    const auto scramble = [&](std::uint64_t vertex) {
      return (vertex * 2654435761 + 12345) % vertices;
    };
    return drawn_edge{scramble(ends.first), scramble(ends.second)};
  });
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(make_grid, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(make_uniform, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(make_rmat, csr_pattern)

}  // namespace sparsewalk::detail
