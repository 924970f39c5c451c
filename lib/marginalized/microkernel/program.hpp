#pragma once

// A microkernel bound to the features of two batches, as a stack program that either backend runs
// on plain numbers or on dual ones.

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "marginalized/microkernel/syntax.hpp"
#include "sparsewalk/detail/graph/feature_view.hpp"
#include "sparsewalk/detail/kernel/table_request.hpp"
#include "sparsewalk/kernel/dual.hpp"

namespace sparsewalk::detail {

/// One run of a program gives this many derivatives, so that any number of them fit in registers.
inline constexpr std::int32_t slopes_per_run = 4;
using program_dual = dual<slopes_per_run>;

/// How an operand joins the stack. Adding and multiplying at once saves most of the pushes.
enum class stack_move : std::uint8_t { start, push, add, multiply };

struct lookup_side {
  /// Null if the table has an entry for each item.
  const std::int32_t* class_of;
  std::int64_t stride;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int64_t offset(std::int64_t item) const {
    return (class_of == nullptr ? item : class_of[item]) * stride;
  }
};

struct instruction {
  operation kind;
  stack_move move = stack_move::push;
  /// A convolution comes before its operand, which has this many instructions.
  std::int32_t body = 0;
  /// The parameters' columns. For a lookup, the range of those that it has planes for.
  std::int32_t columns[2]{-1, -1};
  /// The parameters, a bare number, a table's side or a vector's component.
  double numbers[2]{};
  feature_view x{};
  feature_view y{};
  const double* table = nullptr;
  std::int64_t plane = 0;
  lookup_side x_lookup{};
  lookup_side y_lookup{};
};

/// Runs instructions on one pair of items.
template <class Number>
struct interpreter {
  static constexpr bool has_slopes = !std::is_same_v<Number, double>;

  /// Vertices, edges or, within a convolution, elements of lists.
  std::int64_t x;
  std::int64_t y;
  std::int32_t first_column;
  /// A formula's x and y change places. All else is symmetric as it is.
  bool is_mirrored;

  template <bool InConvolution>
  SPARSEWALK_HOST_DEVICE Number run(const instruction* step, const instruction* end,
                                    Number* waiting) const {
    Number top = 0;
    for (; step < end; ++step) {
      const operation kind = step->kind;
      if (operand_count(kind) == 2) {
        top = binary(kind, *--waiting, top);
      } else if (operand_count(kind) == 1 && !is_convolution(kind)) {
        top = unary(kind, top);
      } else {
        const stack_move move = step->move;
        if (move == stack_move::push) *waiting++ = top;
        const Number found = operand<InConvolution>(step, waiting);
        if (move == stack_move::add) {
          top += found;
        } else if (move == stack_move::multiply) {
          top *= found;
        } else {
          top = found;
        }
      }
    }
    return top;
  }

 private:
  /// Moves `step` past a convolution's body.
  template <bool InConvolution>
  SPARSEWALK_HOST_DEVICE Number operand(const instruction*& step, Number* waiting) const {
    if (step->kind == operation::lookup) return look_up(*step);
    if constexpr (!InConvolution) {
      if (is_convolution(step->kind)) {
        const instruction& head = *step;
        step += head.body;
        return convolve(head, waiting);
      }
    }
    return leaf(*step);
  }

  SPARSEWALK_HOST_DEVICE Number convolve(const instruction& head, Number* waiting) const {
    const std::int64_t* xs = head.x.offsets + x;
    const std::int64_t* ys = head.y.offsets + y;
    Number sum = 0;
    for (interpreter inner{xs[0], 0, first_column, is_mirrored}; inner.x < xs[1]; ++inner.x) {
      for (inner.y = ys[0]; inner.y < ys[1]; ++inner.y) {
        sum += inner.template run<true>(&head + 1, &head + 1 + head.body, waiting);
      }
    }
    const auto pairs = static_cast<double>(xs[1] - xs[0]) * static_cast<double>(ys[1] - ys[0]);
    return head.kind == operation::convolution_mean && pairs > 0 ? sum / pairs : sum;
  }

  SPARSEWALK_HOST_DEVICE Number look_up(const instruction& step) const {
    const double* entry = step.table + step.x_lookup.offset(x) + step.y_lookup.offset(y);
    Number found = *entry;
    if constexpr (has_slopes) {
      for (std::int32_t k = 0; k < slopes_per_run; ++k) {
        const std::int32_t column = first_column + k;
        if (column < step.columns[0] || column >= step.columns[1]) continue;
        found.slopes[k] = entry[(1 + column - step.columns[0]) * step.plane];
      }
    }
    return found;
  }

  SPARSEWALK_HOST_DEVICE Number parameter(const instruction& step, int number) const {
    if constexpr (has_slopes) {
      const auto slope = static_cast<std::size_t>(step.columns[number] - first_column);
      return Number::parameter(step.numbers[number], slope);
    } else {
      return step.numbers[number];
    }
  }

  /// Integers are subtracted before they are rounded, so that large ones stay apart.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double gap(const instruction& step, int part) const {
    if (!step.x.is_integer) return step.x.reals(x)[part] - step.y.reals(y)[part];
    const std::int64_t a = step.x.integers(x)[part];
    const std::int64_t b = step.y.integers(y)[part];
    return static_cast<double>(static_cast<std::uint64_t>(a < b ? b : a) -
                               static_cast<std::uint64_t>(a < b ? a : b));
  }

  /// r^2 / (2 l^2).
  SPARSEWALK_HOST_DEVICE Number half_square(const instruction& step) const {
    double sum = 0;
    for (int part = 0; part < step.x.width; ++part) {
      const double scaled = gap(step, part) / step.numbers[0];
      sum += scaled * scaled / 2;
    }
    if constexpr (has_slopes) {
      return parameter(step, 0).chain(sum, -2 * sum / step.numbers[0]);
    } else {
      return sum;
    }
  }

  SPARSEWALK_HOST_DEVICE Number leaf(const instruction& step) const {
    switch (step.kind) {
      case operation::kronecker_delta:
        for (int part = 0; part < step.x.width; ++part) {
          if (gap(step, part) != 0) return parameter(step, 0);
        }
        return 1;
      case operation::square_exponential:
        return exp(-half_square(step));
      case operation::rational_quadratic: {
        const Number alpha = parameter(step, 1);
        return exp(-alpha * log1p(half_square(step) / alpha));
      }
      case operation::product:
      case operation::dot_product: {
        double sum = 0;
        for (int part = 0; part < step.x.width; ++part) {
          sum += step.x.number(x, part) * step.y.number(y, part);
        }
        return sum;
      }
      case operation::table: {
        const auto side = static_cast<std::uint64_t>(step.numbers[0]);
        const auto row = static_cast<std::uint64_t>(*step.x.integers(x));
        const auto column = static_cast<std::uint64_t>(*step.y.integers(y));
        return row < side && column < side ? step.table[row * side + column] : NAN;
      }
      case operation::x_feature:
      case operation::y_feature: {
        const auto part = static_cast<std::int32_t>(step.numbers[0]);
        const bool reads_x = (step.kind == operation::x_feature) != is_mirrored;
        return reads_x ? step.x.number(x, part) : step.y.number(y, part);
      }
      default:
        return parameter(step, 0);
    }
  }

  SPARSEWALK_HOST_DEVICE static Number unary(operation kind, const Number& a) {
    switch (kind) {
      case operation::negate:
        return -a;
      case operation::exp:
        return exp(a);
      case operation::log:
        return log(a);
      case operation::sqrt:
        return sqrt(a);
      case operation::abs:
        return fabs(a);
      case operation::inverse_root:
        return a == 0 ? Number(0) : 1 / sqrt(a);
      default:  // `normalize`, of an item with itself.
        return a > 0 ? 1 : (a == 0 ? 0 : NAN);
    }
  }

  SPARSEWALK_HOST_DEVICE static Number binary(operation kind, const Number& a, const Number& b) {
    if (!(a <= b || a > b)) return NAN;  // Or pow, min and max would lose it.
    switch (kind) {
      case operation::add:
        return a + b;
      case operation::subtract:
        return a - b;
      case operation::multiply:
        return a * b;
      case operation::divide:
        return a / b;
      case operation::power:
        return pow(a, b);
      case operation::min:
        return fmin(a, b);
      default:
        return fmax(a, b);
    }
  }
};

struct program_view {
  const instruction* steps;
  std::int32_t length;
  /// The gradient's columns to work out. The first goes to plane 1 of a table.
  column_range columns;
  bool may_be_asymmetric;

  [[nodiscard]] bool has_slopes() const { return columns.last > columns.first; }
};

/// The evaluators with and without derivatives are separate types, since dual numbers take far more
/// registers and stack.
template <bool HasSlopes>
struct program_evaluator : program_view {
  SPARSEWALK_HOST_DEVICE measurement measure(std::int64_t x, std::int64_t y,
                                             const table_entry& entry) const {
    using number = std::conditional_t<HasSlopes, program_dual, double>;
    number waiting[max_expression_depth];
    measurement found{};
    // One loop over all the runs, so that the interpreter is inlined only once.
    const std::int32_t runs =
        HasSlopes ? (columns.last - columns.first - 1) / slopes_per_run + 1 : 1;
    for (std::int32_t run = 0; run < runs + (may_be_asymmetric ? 1 : 0); ++run) {
      const std::int32_t first = columns.first + run * slopes_per_run;
      const number result = interpreter<number>{x, y, first, run == runs}.template run<false>(
          steps, steps + length, waiting);
      if constexpr (HasSlopes) {
        found.mirrored = result.value;
        for (std::int32_t k = 0; k < slopes_per_run; ++k) {
          if (first + k >= columns.last) continue;
          found.has_finite_slopes &= entry.set(1 + first + k - columns.first, result.slopes[k]);
        }
      } else {
        found.mirrored = result;
      }
      if (run == 0) found.value = found.mirrored;
    }
    return found;
  }
};

template <class Visit>
auto visit_evaluator(const program_view& program, Visit visit) {
  return program.has_slopes() ? visit(program_evaluator<true>{program})
                              : visit(program_evaluator<false>{program});
}

}  // namespace sparsewalk::detail
