#pragma once

// A covariance is a sum of *terms*, each a weight times a product of *factors*. A factor compares
// two rows by one input, through a table of all pairs of that input's distinct values.

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {

enum class factor_kind { graph, similarity, subtrees, matern, gaussian, linear };

struct covariance_factor {
  factor_kind kind;
  int input;
  /// The position of its power or scale among the parameters, or -1 if it has none.
  int parameter = -1;
};

/// Its parameters are each term's weight, then those of the factors, and last the noise.
struct covariance_form {
  covariance_form() = default;
  /// Throws `invalid_input`, with the column at fault.
  covariance_form(const std::string& written, const std::vector<std::string>& inputs);

  [[nodiscard]] int terms() const { return static_cast<int>(term_starts.size()) - 1; }
  [[nodiscard]] bool uses(factor_kind kind, std::size_t input) const;

  std::string text;
  std::vector<covariance_factor> factors;
  std::vector<int> term_starts{0};
  std::vector<std::string> parameter_names;
};

/// An input's name as a covariance must spell it.
std::string quoted_input(const std::string& name);

/// A factor between some rows and some columns, in a backend's memory.
struct factor_view : covariance_factor {
  /// Of the similarity, it has the logarithms. Of the two radial factors, it has distances.
  const double* table;
  double table_scale;
  std::size_t stride;
  /// Each row's and column's place in the table.
  const std::int32_t* rows;
  const std::int32_t* columns;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t place(std::size_t row,
                                                         std::size_t column) const {
    return rows[row] * stride + columns[column];
  }
};

/// A factor is `multiplier * exp(exponent)`, so that a product needs only one exponential.
struct factor_value {
  double multiplier;
  double exponent;
  /// The derivative of its logarithm by that of its parameter.
  double log_slope;
};

struct covariance_view {
  const factor_view* factors;
  const int* term_starts;
  int terms;
  const double* parameters;
  std::size_t rows;
  std::size_t columns;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE factor_value factor(int number, std::size_t row,
                                                           std::size_t column) const {
    const factor_view& own = factors[number];
    const double entry = own.table[own.place(row, column)] * own.table_scale;
    if (own.parameter < 0) return {entry, 0, 0};
    const double scaled = entry * parameters[own.parameter];
    if (own.kind == factor_kind::similarity) return {1, entry + scaled, scaled};
    if (own.kind == factor_kind::gaussian) return {1, -scaled * scaled / 2, -scaled * scaled};
    const double reach = 1.5 * scaled;
    return {1 + reach, -reach, -reach * reach / (1 + reach)};
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double term(int number, std::size_t row,
                                                   std::size_t column) const {
    double multiplier = parameters[number];
    double exponent = 0;
    for (int at = term_starts[number]; at < term_starts[number + 1]; ++at) {
      const factor_value value = factor(at, row, column);
      multiplier *= value.multiplier;
      exponent += value.exponent;
    }
    return exponent == 0 ? multiplier : multiplier * exp(exponent);
  }
};

}  // namespace sparsewalk::detail
