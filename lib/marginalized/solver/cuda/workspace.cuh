#pragma once

// What a block keeps for its walked graph: the graph's rows and edges, in the form that the inner
// loop reads fastest, and room for the vectors.

#include <type_traits>

#include "marginalized/solver/cuda/team.cuh"

namespace sparsewalk::detail {

/// The pointer `bytes` further on. Records hold offsets in bytes, which saves the inner loop a
/// shift.
template <class T, class Offset>
__device__ __forceinline__ T* offset_by(T* base, Offset bytes) {
  using byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T*>(reinterpret_cast<byte*>(base) + bytes);
}

template <class T, class Coupling, bool OnChip>
struct workspace {
  using value = T;
  static constexpr bool on_chip = OnChip;
  using offset = std::conditional_t<OnChip, std::int32_t, std::int64_t>;
  using key = typename Coupling::key;

  /// Aligned so that one instruction loads it.
  struct alignas(std::is_empty_v<key> && sizeof(T) + sizeof(offset) == 8 ? 8 : 16) edge : key {
    /// The offset of the target's row in t.
    offset row_bytes;
    T weight;
  };

  /// A row's edges to earlier rows, or those to later rows.
  struct alignas(16) half_row {
    /// Where its edges begin and end in `edges`.
    offset first_bytes;
    offset last_bytes;
    /// The offset of the row's class in `similarity`.
    offset similarity_bytes;
    /// In a lower half, the root of the degree; in an upper half, what the row's y counts for.
    T factor;
  };

  struct row {
    half_row lower;
    half_row upper;
  };

  struct alignas(2 * sizeof(T)) residual_and_search {
    T z;
    T s;
  };

  static constexpr record_sizes sizes{sizeof(T), sizeof(half_row), sizeof(edge)};

  __device__ __forceinline__ workspace(std::byte* memory, std::byte* own_warp_scratch,
                                       const graph_shape& walked, std::int32_t row_pitch,
                                       std::int32_t first_column, bool eliminates,
                                       int solution_vectors, bool goes_in_order)
      : warp_scratch(own_warp_scratch),
        pitch(row_pitch),
        eliminated(eliminates ? walked.first_colour_rows : 0),
        colours(goes_in_order ? min(walked.colours, 2) : walked.colours),
        has_joined_colours(colours < walked.colours) {
    const workspace_layout layout({sizeof(T), sizeof(half_row), sizeof(edge)}, walked.row_edges,
                                  walked.rows, walked.colours, 0);
    edges = reinterpret_cast<edge*>(memory);
    rows = reinterpret_cast<row*>(memory + layout.half_rows);
    colour_offsets = reinterpret_cast<std::int32_t*>(memory + layout.colours);
    kept = reinterpret_cast<residual_and_search*>(memory + layout.vectors);
    t = reinterpret_cast<T*>(kept + (walked.rows - eliminated) * pitch) + first_column;
    kept += first_column;
    solution = t + walked.rows * pitch;
    similarity = solution + solution_vectors * (walked.rows - eliminated) * pitch;
  }

  /// Copies the walked graph in. The caller puts barriers around it.
  template <class Team>
  __device__ __forceinline__ void stage(const solver_pair& pair, const Team& team) const {
    const oriented_problem& problem = pair.problem;
    const graph_shape& walked = pair.walked();
    const walk_layout_view& layout = problem.walked;
    const Coupling coupling(pair);
    const std::int64_t first_edge = layout.row_offsets[walked.first_row];
    const offset row_bytes = pitch * offset{sizeof(T)};
    for (int index = team.rank(); index < walked.row_edges; index += team.size()) {
      const std::int64_t stored = layout.row_edges[first_edge + index];
      edges[index] = {coupling.walked_key(stored),
                      layout.row_targets[first_edge + index] * row_bytes,
                      static_cast<T>(layout.scaled_weights[stored] * problem.step_weight)};
    }
    const auto edge_bytes = [&](std::int64_t index) {
      return static_cast<offset>(index - first_edge) * offset{sizeof(edge)};
    };
    for (int index = team.rank(); index < walked.rows; index += team.size()) {
      const std::int64_t row = walked.first_row + index;
      const std::int32_t vertex = layout.row_vertices[row];
      const offset middle = edge_bytes(layout.row_offsets[row] + layout.lower_degrees[row]);
      const offset class_bytes = problem.vertex.walked.local.class_of[vertex] * row_bytes;
      const auto root = static_cast<T>(layout.root_degrees[vertex]);
      rows[index].lower = {edge_bytes(layout.row_offsets[row]), middle, class_bytes, root};
      rows[index].upper = {middle, edge_bytes(layout.row_offsets[row + 1]), class_bytes,
                           layout.row_is_copy[row] != 0
                               ? 0
                               : static_cast<T>(share_of(layout, problem.walked_start, vertex))};
    }
    for (int index = team.rank(); index <= colours; index += team.size()) {
      colour_offsets[index] =
          index < colours ? layout.colour_offsets[walked.first_colour + index] : walked.rows;
    }
  }

  std::byte* warp_scratch;
  offset pitch;
  /// The rows of the first colour, which have no z or s; or none for directed graphs.
  std::int32_t eliminated;
  std::int32_t colours;
  /// A warp that takes all rows in order needs no colours, so those after the first count as one.
  bool has_joined_colours;
  edge* edges;
  row* rows;
  std::int32_t* colour_offsets;
  residual_and_search* kept;
  T* t;
  /// y, without the first colour.
  T* solution;
  /// V, with a row for each of the walked graph's vertex classes.
  T* similarity;
};

}  // namespace sparsewalk::detail
