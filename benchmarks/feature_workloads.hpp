#pragma once

// The matrices that time_features runs on, with exact checks in plain loops. A name that ends in
// "-x17" has 17 times the rows, and so more than 2^31 entries.

#include <algorithm>
#include <cmath>
#include <sparsewalk/sparsewalk.hpp>
#include <string>
#include <vector>

#include "runtime/hash.hpp"

namespace sparsewalk::bench {

struct feature_shape {
  int rows;
  int columns;
  int row_length;
  int classes;
};

inline feature_shape shape_named(const std::string& name) {
  const int factor = name.ends_with("-x17") ? 17 : 1;
  if (name.starts_with("text")) return {factor << 20, 1 << 17, 128, 20};
  if (name.starts_with("cells")) return {factor << 17, 1 << 15, 1024, 32};
  if (name.starts_with("onehot")) return {factor << 23, 128, 16, 2};
  if (name.starts_with("dense")) return {factor << 20, 256, 256, 10};
  throw invalid_input("there is no workload " + name);
}

struct feature_workload : feature_shape {
  explicit feature_workload(const std::string& name)
      : feature_shape(shape_named(name)),
        entries(std::size_t{1} * rows * row_length),
        is_dense(columns == row_length),
        offsets(host_executor{}, rows + 1),
        indices(host_executor{}, is_dense ? 0 : entries),
        values(host_executor{}, entries),
        codes(host_executor{}, rows) {
    const bool is_text = name.starts_with("text");
    offsets[rows] = static_cast<std::int64_t>(entries);
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) {
      offsets[row] = std::int64_t{row} * row_length;
      codes[row] = static_cast<int>(detail::hash_step(std::uint64_t{1} << 63, row) % classes);
      fill_row(offsets[row], is_text);
    }
  }

  [[nodiscard]] int column_at(std::size_t at) const {
    return is_dense ? static_cast<int>(at % columns) : indices[at];
  }

  /// The largest relative error of sums by class, against doubles.
  [[nodiscard]] double error_of_sums(const std::vector<double>& found) const {
    double largest = 0;
#pragma omp parallel for schedule(dynamic) reduction(max : largest)
    for (int code = 0; code < classes; ++code) {
      std::vector<double> sums(columns);
      for (int row = 0; row < rows; ++row) {
        for (auto at = offsets[row]; codes[row] == code && at < offsets[row + 1]; ++at)
          sums[column_at(at)] += values[at];
      }
      for (int column = 0; column < columns; ++column)
        largest = std::max(largest, error_of(found.at(code * columns + column), sums[column]));
    }
    return largest;
  }

  [[nodiscard]] double error_of_unit_rows(const array<float>& found) const {
    double largest = 0;
#pragma omp parallel for reduction(max : largest)
    for (int row = 0; row < rows; ++row) {
      double squares = 0;
      for (auto at = offsets[row]; at < offsets[row + 1]; ++at)
        squares += double{values[at]} * values[at];
      for (auto at = offsets[row]; at < offsets[row + 1]; ++at)
        largest = std::max(largest, error_of(found[at], values[at] / std::sqrt(squares)));
    }
    return largest;
  }

  std::size_t entries;
  bool is_dense;
  array<std::int64_t> offsets;
  array<int> indices;
  array<float> values;
  array<int> codes;

 private:
  static double error_of(double found, double expected) {
    if (found == expected) return 0;
    return std::isnan(found) ? INFINITY : std::abs(found / expected - 1);
  }

  /// Text has log-uniform columns, sorted, plus their position. Others have one in each equal band.
  void fill_row(std::size_t first, bool is_text) {
    const int band = columns / row_length;
    const double log_range = std::log(columns - row_length + 1);
    for (int at = 0; at < row_length; ++at) {
      const std::uint64_t bits = detail::hash_step(0, first + at);
      values[first + at] = 1 + static_cast<float>(bits >> 41) * 0x1p-23F;
      const double uniform = static_cast<std::uint32_t>(bits) * 0x1p-32;
      if (!is_dense)
        indices[first + at] = is_text ? static_cast<int>(std::exp(uniform * log_range)) - 1
                                      : at * band + static_cast<int>(uniform * band);
    }
    if (!is_text) return;
    std::sort(&indices[first], &indices[first] + row_length);
    for (int at = 0; at < row_length; ++at) indices[first + at] += at;
  }
};

}  // namespace sparsewalk::bench
