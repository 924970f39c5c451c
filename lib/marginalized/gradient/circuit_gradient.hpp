#pragma once

// The derivatives of a pair's value by the parameters of a vertex kernel that is a circuit. They
// are taken in reverse, so no derivative of V is ever formed: the value's derivative by V, times a
// group's cofactor, weighs the slopes in the tables of that group's terms.

#include "marginalized/solver/pair_terms.hpp"

namespace sparsewalk::detail {

/// Dividing by less could magnify what was lost to underflow.
inline constexpr double least_divisor = 1e-6;

template <class T, class Group>
class circuit_gradient {
 public:
  /// It writes `slopes`, which has the vertex kernel's columns.
  SPARSEWALK_HOST_DEVICE circuit_gradient(const solver_pair& pair, const pair_terms<T>& terms,
                                          Group& group, double* slopes)
      : circuit_(pair.problem.vertex.circuit),
        terms_(terms),
        group_(group),
        rows_(pair.walked().vertices),
        columns_(pair.lane().vertices),
        first_row_(pair.walked().first_vertex),
        first_column_(pair.lane().first_vertex),
        weights_(reinterpret_cast<double*>(pair.memory + pair.layout.circuit_weights)),
        slopes_(slopes) {}

  /// For a pair of vertices, `by_similarity` is the value's derivative by V.
  template <class BySimilarity>
  SPARSEWALK_HOST_DEVICE void write(BySimilarity by_similarity) {
    for (std::int32_t number = 0; number < circuit_.num_groups; ++number) {
      const term_group own = circuit_.groups[number];
      group_.for_each(strip::count(rows_), columns_, [&](std::int32_t at, std::int32_t j) {
        const strip_values found = cofactor(own, at, j);
        const pair_vertex across = terms_.column(j);
        for (std::int32_t k = 0; k < strip_rows; ++k) {
          const std::int32_t i = at * strip_rows + k;
          weight(i, j) = i < rows_ ? by_similarity(terms_.row(i), across) * found.at[k] : 0;
        }
      });
      group_.sync();
      own.are_roots ? add_roots(own.terms.first) : write_terms(own.terms);
      group_.sync();
    }
  }

 private:
  [[nodiscard]] SPARSEWALK_HOST_DEVICE strip strip_at(std::int32_t number, std::int32_t j) const {
    return {number, rows_, [&](std::int32_t i) { return first_row_ + i; }, first_column_ + j};
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double& weight(std::int32_t i, std::int32_t j) const {
    return weights_[std::int64_t{i} * columns_ + j];
  }

  /// V over a factor saves the lookups of all the others, unless that factor is nearly 0.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE strip_values cofactor(const term_group& own,
                                                             std::int32_t number,
                                                             std::int32_t j) const {
    const strip items = strip_at(number, j);
    bool divides = own.is_factor;
    strip_values found{};
    if (divides) {
      const circuit_step& term = *own.terms.first;
      if (!own.are_roots) found = term.look_up(items);
      for (std::int32_t k = 0; k < strip_rows; ++k) {
        const double value = terms_.similarity(
            terms_.row(static_cast<std::int32_t>(items.rows[k]) - first_row_), terms_.column(j));
        divides = divides && (own.are_roots || found.at[k] >= least_divisor);
        found.at[k] = own.are_roots ? value : value / found.at[k];
      }
    }
    return divides ? found : own.cofactor(items);
  }

  /// Where a row begins among the weights and among a term's slopes, or a column within rows.
  template <class Offset>
  struct line {
    Offset weights;
    Offset slopes;
  };

  /// Two columns at a time, since their slopes lie side by side.
  SPARSEWALK_HOST_DEVICE void write_terms(step_range terms) {
    for (const circuit_step* term = terms.first; term < terms.last; ++term) {
      const auto [first, last] = term->columns;
      const auto slopes_of = [&, width = last - first](int side, std::int32_t vertex) {
        return std::int64_t{term->class_of[side][vertex]} * term->strides[side] * width;
      };
      for (std::int32_t column = first; column < last; column += 2) {
        const int second = column + 1 < last ? 1 : 0;
        const slope_pair found = group_.sum(
            rows_, columns_,
            [&](std::int32_t i) {
              return line<std::int64_t>{std::int64_t{i} * columns_, slopes_of(0, first_row_ + i)};
            },
            [&](std::int32_t j) {
              return line<const double*>{
                  weights_ + j, term->slopes + (column - first) + slopes_of(1, first_column_ + j)};
            },
            [&](const line<std::int64_t>& row, const line<const double*>& across) {
              const double factor = across.weights[row.weights];
              return slope_pair{factor * across.slopes[row.slopes],
                                factor * across.slopes[row.slopes + second]};
            });
        if (!group_.leads()) continue;
        slopes_[column] = found.first;
        slopes_[column + second] = found.second;
      }
    }
  }

  /// A root belongs to one vertex, so all that it needs is the sum of the weights of its row or
  /// column.
  SPARSEWALK_HOST_DEVICE void add_roots(const circuit_step* roots) {
    double* margins = &weight(rows_, 0);
    const auto entry_of = [&](std::int32_t line, std::int32_t plane) {
      const int side = line < rows_ ? 0 : 1;
      const circuit_step& root = roots[side];
      const std::int32_t vertex = side == 0 ? first_row_ + line : first_column_ + line - rows_;
      return root.table[plane * root.plane + root.class_of[side][vertex]];
    };
    group_.for_each(1, rows_ + columns_, [&](std::int32_t /*only*/, std::int32_t line) {
      double sum = 0;
      for (std::int32_t other = 0; other < (line < rows_ ? columns_ : rows_); ++other)
        sum += line < rows_ ? weight(line, other) : weight(other, line - rows_);
      const double root = entry_of(line, 0);
      margins[line] = root == 0 ? 0 : sum / root;
    });
    group_.sync();
    const column_range range = roots->columns;
    group_.for_each(1, range.last - range.first, [&](std::int32_t /*only*/, std::int32_t plane) {
      double sum = 0;
      for (std::int32_t line = 0; line < rows_ + columns_; ++line)
        sum += margins[line] * entry_of(line, 1 + plane);
      slopes_[range.first + plane] += sum;
    });
  }

  const circuit_view& circuit_;
  const pair_terms<T>& terms_;
  Group& group_;
  std::int32_t rows_;
  std::int32_t columns_;
  std::int32_t first_row_;
  std::int32_t first_column_;
  /// A row for each walked vertex, and room after those for whole strips or for the margins.
  double* weights_;
  double* slopes_;
};

}  // namespace sparsewalk::detail
