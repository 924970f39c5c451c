#pragma once

#include <cstddef>
#include <cstdint>

#include "marginalized/solver/pair_place.hpp"
#include "marginalized/solver/stages.hpp"

namespace sparsewalk::detail {

/// A microkernel's table, as one pair reads it.
template <class T>
struct pair_table {
  const T* entries;
  table_shape shape;
  const std::int32_t* walked_class_of;
  const std::int32_t* lane_class_of;

  /// The values, or from plane 1 on a derivative.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE const T* plane(std::int32_t number) const {
    return entries + number * shape.plane;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::uint32_t row_offset(std::int64_t walked_item) const {
    return walked_class_of[walked_item] * shape.pitch;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::uint32_t column_offset(std::int64_t lane_item) const {
    return 1 + lane_class_of[lane_item];
  }

  SPARSEWALK_HOST_DEVICE T operator()(std::int64_t walked_item, std::int64_t lane_item,
                                      std::int32_t number = 0) const {
    return (plane(number) + column_offset(lane_item))[row_offset(walked_item)];
  }
};

/// What one solve reads and writes in a record.
template <class T>
struct solve_vectors {
  source_kind source;
  const T* given = nullptr;
  /// Null if only the value is wanted.
  T* neighbour_sum = nullptr;
};

/// A pair with its record: all that a stage needs. Vectors have a row for each walked vertex.
struct pair_record {
  const oriented_problem& problem;
  const stage_list& stages;
  const record_layout& layout;
  pair_place place;
  std::byte* memory;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE const graph_shape& walked() const {
    return problem.walked.shapes[place.walked.graph];
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE const graph_shape& lane() const {
    return problem.lane.shapes[place.lane.graph];
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE record_header& header() const {
    return *reinterpret_cast<record_header*>(memory);
  }

  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE pair_table<T> vertex_table() const {
    return table<T>(problem.vertex, layout.vertex_table, layout.vertex_shape);
  }
  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE pair_table<T> edge_table() const {
    return table<T>(problem.edge, layout.edge_table, layout.edge_shape);
  }

  /// The vertex table's row for one of the walked graph's own classes, without its padding.
  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE const T* vertex_row(std::int32_t local_class) const {
    const similarity_view& view = problem.vertex;
    const std::int32_t row = view.table == nullptr
                                 ? local_class
                                 : view.walked.local.classes[walked().first_vertex + local_class];
    return vertex_table<T>().entries + row * layout.vertex_shape.pitch + 1;
  }

  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE T* neighbour_sum(std::int32_t solve) const {
    return reinterpret_cast<T*>(memory + layout.vectors + solve * layout.vector_bytes);
  }
  /// Of a tangent solve.
  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE T* source(std::int32_t solve) const {
    return neighbour_sum<T>(stages.tangent_solves() + solve);
  }
  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE solve_vectors<T> vectors(std::int32_t solve) const {
    if (!stages.keeps_sums()) return {stages.source(solve)};
    return {stages.source(solve), source<T>(solve), neighbour_sum<T>(solve)};
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE vertex_match* matches() const {
    return reinterpret_cast<vertex_match*>(memory + layout.matches);
  }

  // Each of these two writes a request to the header, and returns it.
  SPARSEWALK_HOST_DEVICE table_request& request_vertex_table(bool is_double) const {
    return header().vertex_table = request(problem.vertex, layout.vertex_table, layout.vertex_shape,
                                           walked().first_vertex, lane().first_vertex, is_double);
  }
  SPARSEWALK_HOST_DEVICE table_request& request_edge_table(bool is_double) const {
    return header().edge_table = request(problem.edge, layout.edge_table, layout.edge_shape,
                                         problem.walked.edge_offsets[walked().first_vertex],
                                         problem.lane.edge_offsets[lane().first_vertex], is_double);
  }

 private:
  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE pair_table<T> table(const similarity_view& view,
                                                           std::int64_t own,
                                                           table_shape shape) const {
    const void* entries = view.table == nullptr ? memory + own : view.table;
    return {static_cast<const T*>(entries), shape, view.walked.class_of, view.lane.class_of};
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE table_request request(const similarity_view& view,
                                                             std::int64_t own, table_shape shape,
                                                             std::int64_t first_walked_item,
                                                             std::int64_t first_lane_item,
                                                             bool is_double) const {
    const auto axis = [](const similarity_side& side, member of, std::int64_t first_item) {
      return table_axis{side.local.classes + first_item, side.items, side.local.counts[of.graph]};
    };
    return {axis(view.walked, place.walked, first_walked_item),
            axis(view.lane, place.lane, first_lane_item),
            place.walks_second,
            is_double,
            shape.pitch,
            memory + own,
            shape.plane};
  }
};

}  // namespace sparsewalk::detail
