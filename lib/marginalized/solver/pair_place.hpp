#pragma once

#include <cmath>
#include <cstdint>

#include "marginalized/schedule/job_output.hpp"
#include "marginalized/solver/conjugate_gradient.hpp"
#include "marginalized/solver/problem.hpp"

namespace sparsewalk::detail {

struct member {
  /// Its place on its side of the job.
  std::int64_t position;
  std::int32_t graph;
};

/// Below this share of the squared norms, a squared distance magnifies the errors of single
/// precision more than tenfold.
inline constexpr double close_distance = 0.05;

/// One pair of a work item, and its place in the output.
struct pair_place {
  const job_output& output;
  member walked;
  member lane;
  bool walks_second;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE member first() const { return walks_second ? lane : walked; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE member second() const {
    return walks_second ? walked : lane;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_one_graph() const {
    return output.has_one_storage && walked.graph == lane.graph;
  }

  /// In a triangle a pair has a second place, across the diagonal.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE int copies() const {
    return output.shape == job_shape::triangle && walked.position != lane.position ? 2 : 1;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE pair_place copy(int number) const {
    return {output, walked, lane, walks_second != (number == 1)};
  }

  /// A pair that has none has the value 0, and solvers need not handle it.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool has_vertices(const oriented_problem& problem) const {
    return problem.walked.shapes[walked.graph].vertices > 0 &&
           problem.lane.shapes[lane.graph].vertices > 0;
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
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_due(const oriented_problem& problem,
                                                   const pass_settings& settings) const {
    return !settings.only_unresolved || (has_vertices(problem) && std::isnan(output.value(cell())));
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
            self(output.first, first(), first_vertex),
            self(output.second, second(), second_vertex)};
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double start_scale(const oriented_problem& problem) const {
    return problem.walked_start.scale(walked.graph) * problem.lane_start.scale(lane.graph);
  }

  SPARSEWALK_HOST_DEVICE void store_value(double value) const {
    for (int number = 0; number < copies(); ++number) output.value(copy(number).cell()) = value;
  }

  /// Stores the value or the distance of the two graphs, and returns how the pair ended after all.
  SPARSEWALK_HOST_DEVICE pair_result store(const oriented_problem& problem,
                                           const pass_settings& settings,
                                           pair_result result) const {
    const entry_scale by = scale();
    double value = by.value(result.value * start_scale(problem));
    if (output.wanted == comparison::distance) {
      const double square = by.is_same ? 0 * value : by.squared_norms() - 2 * value;
      const bool is_close = square < close_distance * by.squared_norms();
      if (is_close && settings.refuses_close && !by.is_same && has_vertices(problem))
        result.give_up();
      value = square < 0 ? 0 : sqrt(square);
    }
    store_value(result.end == outcome::converged ? value : NAN);
    return result;
  }
};

}  // namespace sparsewalk::detail
