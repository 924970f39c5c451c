#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "marginalized/schedule/job_output.hpp"
#include "marginalized/solver/stages.hpp"

namespace sparsewalk::detail {

struct member {
  /// Its place on its side of the job.
  std::int64_t position;
  std::int32_t graph;
};

/// Below this share of the squared norms, a squared distance magnifies the errors of single
/// precision more than tenfold.
inline constexpr double close_distance = 0.05;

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
};

/// What one solve reads and writes in a record.
template <class T>
struct solve_vectors {
  source_kind source;
  const T* given = nullptr;
  /// Null if only the value is wanted.
  T* neighbour_sum = nullptr;
};

/// One pair of graphs, with all that a stage needs: its system, its place in the output, and its
/// record. The record's vectors have a row for each walked vertex.
struct solver_pair {
  const oriented_problem& problem;
  const stage_list& stages;
  const record_layout& layout;
  const job_output& output;
  member walked_member;
  member lane_member;
  bool walks_second;
  std::byte* memory;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE const graph_shape& walked() const {
    return problem.walked.shapes[walked_member.graph];
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE const graph_shape& lane() const {
    return problem.lane.shapes[lane_member.graph];
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE member first() const {
    return walks_second ? lane_member : walked_member;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE member second() const {
    return walks_second ? walked_member : lane_member;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_one_graph() const {
    return output.has_one_storage && walked_member.graph == lane_member.graph;
  }

  /// In a triangle a pair has a second place, across the diagonal.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE int copies() const {
    return output.shape == job_shape::triangle && walked_member.position != lane_member.position
               ? 2
               : 1;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE solver_pair copy(int number) const {
    return {
        problem, stages, layout, output, walked_member, lane_member, walks_second != (number == 1),
        memory};
  }

  /// If either graph is empty the value is 0, and no solver sees the pair.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool has_vertices() const {
    return walked().vertices > 0 && lane().vertices > 0;
  }

  /// An entry of the pair's block, whose rows have `width` entries.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE output_cell cell(std::int64_t row = 0,
                                                        std::int64_t column = 0,
                                                        std::int64_t width = 1) const {
    const std::int64_t first_row = output.first.line(first().position);
    if (output.shape == job_shape::list) return {first_row + row * width + column, 0};
    return {first_row + row, output.second.line(second().position) + column};
  }

  /// A pair that fails leaves NaN, which is how a later pass finds it without a list.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_due(const pass_settings& settings) const {
    return !settings.only_unresolved || (has_vertices() && std::isnan(output.value(cell())));
  }

  /// For the two graphs, or with nodal self-similarities for a vertex of each.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE entry_scale scale(std::int32_t first_vertex = 0,
                                                         std::int32_t second_vertex = 0) const {
    if (!output.needs_selves()) return {};
    const auto self = [&](const output_side& side, member graph, std::int32_t vertex) {
      const std::int64_t index = side.self_offsets[graph.position] + vertex;
      return self_similarity{side.selves[index], side.self_slopes + index * output.parameters};
    };
    return {output.normalizes, is_one_graph() && first_vertex == second_vertex,
            self(output.first, first(), first_vertex), self(output.second, second(), second_vertex),
            output.inverse_size_scale};
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double start_scale() const {
    return problem.walked_start.scale(walked_member.graph) *
           problem.lane_start.scale(lane_member.graph);
  }

  SPARSEWALK_HOST_DEVICE void store_value(double value) const {
    for (int number = 0; number < copies(); ++number) output.value(copy(number).cell()) = value;
  }

  /// Stores the value or the distance of the two graphs. Gives the pair's final status, since a
  /// converged pair can still prove too imprecise.
  SPARSEWALK_HOST_DEVICE pair_result store(const pass_settings& settings,
                                           pair_result result) const {
    const entry_scale by = scale();
    double value = by.value(result.value * start_scale());
    if (output.wanted == comparison::distance) {
      const double square = by.is_same ? 0 * value : by.squared_norms() - 2 * value;
      const bool is_close = square < close_distance * by.squared_norms();
      if (is_close && settings.refuses_close && !by.is_same && has_vertices()) result.give_up();
      value = square < 0 ? 0 : sqrt(square);
    }
    store_value(result.end == outcome::converged ? value : NAN);
    return result;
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
  /// The right-hand side or seed of one of the solves for nodal derivatives.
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

  [[nodiscard]] SPARSEWALK_HOST_DEVICE table_request vertex_request(bool is_double) const {
    return request(problem.vertex, layout.vertex_table, layout.vertex_shape, walked().first_vertex,
                   lane().first_vertex, is_double);
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE table_request edge_request(bool is_double) const {
    return request(problem.edge, layout.edge_table, layout.edge_shape,
                   problem.walked.edge_offsets[walked().first_vertex],
                   problem.lane.edge_offsets[lane().first_vertex], is_double);
  }

  /// Fills those of the pair's own tables whose microkernels are circuits.
  template <class Group>
  SPARSEWALK_HOST_DEVICE void fill_by_circuits(bool is_double, Group& group) const {
    if (problem.vertex.circuit.exists())
      fill_by_circuit(vertex_request(is_double), problem.vertex.circuit.value, group);
    if (problem.edge.circuit.exists())
      fill_by_circuit(edge_request(is_double), problem.edge.circuit.value, group);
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
    return {axis(view.walked, walked_member, first_walked_item),
            axis(view.lane, lane_member, first_lane_item),
            walks_second,
            is_double,
            shape.pitch,
            memory + own,
            shape.plane};
  }
};

}  // namespace sparsewalk::detail
