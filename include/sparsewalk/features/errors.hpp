#pragma once

// The errors that point at a place in the data. Rows and columns count from 0.

#include <cstddef>
#include <string>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk {

/// Why a value of a feature is refused.
enum class entry_fault { not_finite, negative, above_one, not_a_category, unseen_category };

/// One value of a feature matrix is not acceptable.
class invalid_entry : public invalid_row {
 public:
  invalid_entry(const std::string& text, std::size_t row, std::size_t column, double value,
                entry_fault fault)
      : invalid_row(text, row), column_(column), value_(value), fault_(fault) {}

  [[nodiscard]] std::size_t column() const { return column_; }
  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] entry_fault fault() const { return fault_; }

 private:
  std::size_t column_;
  double value_;
  entry_fault fault_;
};

}  // namespace sparsewalk
