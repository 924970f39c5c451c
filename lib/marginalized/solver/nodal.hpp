#pragma once

// Values and derivatives for single vertices, from a pair's record.

#include "marginalized/solver/pair_terms.hpp"

namespace sparsewalk::detail {

/// Stands for the value where a function takes a column of the gradient.
inline constexpr std::int32_t value_column = -1;

/// A pair's nodal values, by a vertex `a` of its first graph and a vertex `b` of its second.
template <class T>
class nodal_values {
 public:
  SPARSEWALK_HOST_DEVICE explicit nodal_values(const solver_pair& pair)
      : pair_(pair), terms_(pair), scale_(pair.start_scale()) {}

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int32_t rows() const {
    return pair_.walks_second ? terms_.columns : terms_.rows;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int32_t columns() const {
    return pair_.walks_second ? terms_.rows : terms_.columns;
  }

  /// Before normalisation. A graph's block with itself is exactly symmetric.
  SPARSEWALK_HOST_DEVICE double operator()(std::int32_t a, std::int32_t b,
                                           std::int32_t column = value_column) const {
    const int orders = pair_.is_one_graph() ? 2 : 1;
    const bool starts_turned = orders == 2 ? a > b : pair_.walks_second;
    double sum = 0;
    for (int order = 0; order < orders; ++order) {
      const bool is_turned = starts_turned != (order == 1);
      sum += entry(terms_.row(is_turned ? b : a), terms_.column(is_turned ? a : b), column);
    }
    return scale_ * sum / orders;
  }

 private:
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double entry(const pair_vertex& i, const pair_vertex& j,
                                                    std::int32_t column) const {
    const column_counts& counts = pair_.stages.columns;
    const double v = terms_.similarity(i, j);
    if (column == value_column) return terms_.share(i, j) * v * terms_.counted(i, j);
    if (column < counts.start) return terms_.share_slope(column, i, j) * v * terms_.counted(i, j);

    const std::int32_t solve = 1 + column - counts.start;
    const double own = is_seeded(pair_.stages.source(solve))
                           ? terms_.similarity(i, j, solve - counts.q) * terms_.counted(i, j)
                           : v * pair_.source<T>(solve)[terms_.index(i, j)];
    return terms_.share(i, j) * (own + v * pair_.neighbour_sum<T>(solve)[terms_.index(i, j)]);
  }

  const solver_pair& pair_;
  const pair_terms<T> terms_;
  double scale_;
};

/// Writes one entry of the output and its derivatives, from `raw(column)`.
template <class Raw>
SPARSEWALK_HOST_DEVICE void emit_entry(const job_output& output, output_cell cell,
                                       const entry_scale& scale, bool converged, Raw raw) {
  double value = 0;
  for (std::int32_t column = value_column; column < output.parameters; ++column) {
    const double found = converged ? raw(column) : NAN;
    if (column == value_column) {
      value = found;
      output.value(cell) = scale.value(found);
    } else {
      output.slopes(cell)[column] = scale.slope(column, value, found);
    }
  }
}

/// Writes a pair's block at any level but that of graphs.
template <class T, class Group>
SPARSEWALK_HOST_DEVICE void emit_nodal(const solver_pair& pair, bool converged, Group& group) {
  const job_output& output = pair.output;
  const bool is_full = output.level == kernel_level::nodal;
  const bool is_one_sided = output.level == kernel_level::one_sided;
  for (int copy = 0; copy < pair.copies(); ++copy) {
    const solver_pair place = pair.copy(copy);
    const nodal_values<T> nodal(place);
    const std::int32_t width = is_full ? nodal.columns() : 1;
    // An output of one column is walked as a row, so that all lanes of a warp have work.
    group.for_each(is_full ? nodal.rows() : 1, is_full ? width : nodal.rows(),
                   [&](std::int32_t row, std::int32_t lane) {
                     const std::int32_t a = is_full ? row : lane;
                     const std::int32_t first = is_one_sided ? 0 : lane;
                     const std::int32_t last = is_one_sided ? nodal.columns() : lane + 1;
                     entry_scale scale = place.scale(is_one_sided ? 0 : a, first);
                     scale.is_same = scale.is_same && !is_one_sided;
                     emit_entry(output, place.cell(a, is_full ? lane : 0, width), scale, converged,
                                [&](std::int32_t column) {
                                  double sum = 0;
                                  for (std::int32_t b = first; b < last; ++b)
                                    sum += nodal(a, b, column);
                                  return sum;
                                });
                   });
  }
}

}  // namespace sparsewalk::detail
