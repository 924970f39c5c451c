#pragma once

// Most rich microkernels are sums, products and normalisations of *terms*. The whole has too many
// classes for one table, but each term reads few features, and so has a small one. Such an
// *arithmetic circuit* costs a lookup and an addition or multiplication for each term.

#include <cstddef>
#include <cstdint>

#include "marginalized/microkernel/program.hpp"

namespace sparsewalk::detail {

/// The most values that may wait at once while a circuit is evaluated.
inline constexpr int max_circuit_depth = 6;

/// A circuit takes this many rows of one column at once. They share the cost of reading its steps,
/// and their loads overlap.
inline constexpr std::int32_t strip_rows = 4;

/// Some items of the walked graph, against one of the lane graph.
struct strip {
  std::int64_t rows[strip_rows];
  std::int64_t column;

  SPARSEWALK_HOST_DEVICE static std::int32_t count(std::int32_t height) {
    return (height - 1) / strip_rows + 1;
  }

  /// `item(row)` is a row's item. The last of `height` rows fills what is left of the last strip.
  template <class Item>
  SPARSEWALK_HOST_DEVICE strip(std::int32_t number, std::int32_t height, Item item,
                               std::int64_t column_item)
      : column(column_item) {
    for (std::int32_t k = 0; k < strip_rows; ++k) {
      const std::int32_t row = number * strip_rows + k;
      rows[k] = item(row < height ? row : height - 1);
    }
  }
};

struct strip_values {
  double at[strip_rows];
};

struct alignas(16) circuit_step {
  const double* table;
  /// Element 0 is for rows, and 1 for columns. A normalising root has a stride of 0 on one side.
  const std::int32_t* class_of[2];
  std::uint32_t strides[2];
  stack_move move;
  /// Its operand is the value that waits. It still has a table, so that no load needs a branch.
  bool joins;
  /// The gradient's columns that it has slopes for.
  column_range columns;
  /// A term's slopes lie side by side for each entry of the table, so that one read of memory
  /// brings several. A root's are planes, `plane` apart, after that of the values.
  const double* slopes;
  std::int64_t plane;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE strip_values look_up(const strip& items) const {
    const std::uint32_t column = class_of[1][items.column] * strides[1];
    strip_values found;
    for (std::int32_t k = 0; k < strip_rows; ++k)
      found.at[k] = table[class_of[0][items.rows[k]] * strides[0] + column];
    return found;
  }
};

struct step_range {
  const circuit_step* first = nullptr;
  const circuit_step* last = nullptr;

  /// With no steps it gives 1.
  SPARSEWALK_HOST_DEVICE strip_values operator()(const strip& items) const {
    strip_values waiting[max_circuit_depth];
    strip_values* room = waiting;
    strip_values top;
    for (double& value : top.at) value = 1;
    const auto apply = [&](const circuit_step& step, strip_values operand) {
      if (step.joins) operand = *--room;
      if (step.move == stack_move::add) {
        for (std::int32_t k = 0; k < strip_rows; ++k) top.at[k] += operand.at[k];
      } else if (step.move == stack_move::multiply) {
        for (std::int32_t k = 0; k < strip_rows; ++k) top.at[k] *= operand.at[k];
      } else {
        if (step.move == stack_move::push) *room++ = top;
        top = operand;
      }
    };
    // Two steps at a time, so that their loads overlap too.
    for (std::ptrdiff_t at = 0; at < last - first; at += 2) {
      const circuit_step& one = first[at];
      const circuit_step& other = at + 1 < last - first ? first[at + 1] : one;
      const strip_values found[]{one.look_up(items), other.look_up(items)};
      apply(one, found[0]);
      if (&other != &one) apply(other, found[1]);
    }
    return top;
  }
};

/// Terms by each of which the whole circuit has the same derivative, their *cofactor*. The terms of
/// one sum are such a group.
struct term_group {
  step_range cofactor;
  step_range terms;
  /// The terms are the two roots of a normalisation, first that of rows. The cofactor is then by
  /// their logarithms.
  bool are_roots;
  /// The whole is a product of the cofactor and the one term, or for roots it is the cofactor.
  bool is_factor;
};

/// With one batch walked. It has groups only if derivatives are wanted.
struct circuit_view {
  step_range value{};
  const term_group* groups = nullptr;
  std::int32_t num_groups = 0;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool exists() const { return value.first != nullptr; }
};

/// Fills the plane of values, by a group of threads as in solver/pair_terms.hpp.
template <class Group>
SPARSEWALK_HOST_DEVICE void fill_by_circuit(const table_request& table, step_range circuit,
                                            Group& group) {
  const std::int32_t height = table.rows.count;
  if (height == 0) return;
  group.for_each(
      strip::count(height), table.columns.count, [&](std::int32_t number, std::int32_t column) {
        const auto item = [&](std::int32_t row) { return table.rows.item(row); };
        const strip_values found = circuit({number, height, item, table.columns.item(column)});
        for (std::int32_t k = 0; k < strip_rows; ++k) {
          const std::int32_t row = number * strip_rows + k;
          if (row < height)
            table.at(row, column).set(0, measurement{found.at[k], found.at[k]}.similarity());
        }
      });
  group.for_each(1, height,
                 [&](std::int32_t /*only*/, std::int32_t row) { table.at(row, -1).set(0, 0); });
}

}  // namespace sparsewalk::detail
