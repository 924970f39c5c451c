#pragma once

#include "sparsewalk/primitives/loops.hpp"

namespace sparsewalk::detail {

/// Finds an edge's row. `marks` has the row of every 128th edge, which leaves a short search.
template <class Index, class Offset>
struct row_finder {
  static constexpr std::size_t spacing = 128;

  const Offset* offsets;
  const Index* marks;

  [[nodiscard]] __device__ Index lowest_for(std::size_t edge) const {
    return marks[edge / spacing];
  }
  [[nodiscard]] __device__ Index highest_for(std::size_t edge) const {
    return marks[edge / spacing + 1];
  }

  __device__ Index operator[](std::size_t edge) const {
    return row_of_edge(offsets, lowest_for(edge), highest_for(edge), static_cast<Offset>(edge));
  }
};

/// A warp visits the edges between two marks. Each lane finds the ends of all of its edges first,
/// so that those loads overlap.
template <class Index, class Offset, class Body>
struct marked_edge_visitor {
  static constexpr std::size_t span = row_finder<Index, Offset>::spacing;

  row_finder<Index, Offset> rows;
  const Index* targets;
  std::size_t num_edges;
  Body body;

  __device__ void operator()(std::size_t thread) {
    constexpr unsigned steps = span / warp_size;
    const std::size_t first = thread / warp_size * span + thread % warp_size;
    Index ends[2][steps];
#pragma unroll
    for (unsigned step = 0; step < steps; ++step)
      ends[1][step] = targets[min(first + step * warp_size, num_edges - 1)];
#pragma unroll
    for (unsigned step = 0; step < steps; ++step)
      ends[0][step] = rows[min(first + step * warp_size, num_edges - 1)];
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      const std::size_t edge = first + step * warp_size;
      if (edge < num_edges) body(ends[0][step], ends[1][step], static_cast<Offset>(edge));
    }
  }
};

template <class Index, class Offset>
struct row_of_mark {
  const Offset* offsets;
  Index num_rows;
  std::size_t num_edges;

  __device__ Index operator()(std::size_t mark) const {
    const std::size_t edge = min(mark * row_finder<Index, Offset>::spacing, num_edges - 1);
    return row_of_edge(offsets, Index{0}, static_cast<Index>(num_rows - 1),
                       static_cast<Offset>(edge));
  }
};

template <class Index, class Offset>
array<Index, device_space> mark_rows(const cuda_executor& exec, const Offset* offsets,
                                     Index num_rows, std::size_t num_edges) {
  const std::size_t marks =
      num_edges > 0 ? divide_up(num_edges, row_finder<Index, Offset>::spacing) + 1 : 0;
  return tabulate<Index>(exec, marks, row_of_mark<Index, Offset>{offsets, num_rows, num_edges});
}

}  // namespace sparsewalk::detail
