#pragma once

// Random labelled features as plain entries, in every form that the library takes.

#include "support/edge_lists.hpp"

namespace sparsewalk::test {

struct labelled_data {
  /// An edge is an entry. Entries may repeat, and are in no order.
  edge_list entries;
  std::vector<int> codes;
  int classes;
  std::vector<double> weights{};
  std::vector<std::uint8_t> mask{};

  [[nodiscard]] std::vector<double> dense() const {
    std::vector<double> cells(std::size_t{1} * entries.rows * entries.columns);
    for (const edge& each : entries.edges)
      cells[std::size_t{1} * each.source * entries.columns + each.target] += each.weight;
    return cells;
  }
};

/// Odd seeds have weights and a mask. Values are small whole numbers.
inline labelled_data random_features(int rows, int columns, int entries, int classes, unsigned seed,
                                     double skew = 1) {
  std::mt19937 random(seed);
  labelled_data data{random_edges(columns, rows, entries, seed, skew), {}, classes};
  data.entries = flipped(data.entries);
  for (edge& each : data.entries.edges)
    each = {static_cast<int>(random() % rows), each.target, std::fmod(each.weight, 4)};
  for (int row = 0; row < rows; ++row) {
    data.codes.push_back(static_cast<int>(classes * std::pow(random() * 0x1p-32, skew)));
    if (seed % 2 == 0) continue;
    data.weights.push_back(random() % 7 / 3.0);
    data.mask.push_back(random() % 5);
  }
  return data;
}

template <class Real, class Executor>
auto dense_of(const Executor& exec, const std::vector<double>& cells, std::size_t rows) {
  return matrix<Real, typename Executor::space>(
      copy_to(exec, std::vector<Real>(cells.begin(), cells.end())), rows,
      rows > 0 ? cells.size() / rows : 0);
}

/// Calls `check(features)` with each sparse form, and with each dense one if `dense_too`.
template <class Executor, class Check>
void for_each_form(const Executor& exec, const labelled_data& data, bool dense_too, Check check) {
  check(merge_duplicates(csr_of(exec, data.entries)));
  check(coo_of<std::int64_t, std::int64_t, double>(exec, data.entries));
  const auto csc = csr_of<int, std::int64_t>(exec, flipped(data.entries));
  check(transposed(csc));
  if (!dense_too) return;
  check(dense_of<float>(exec, data.dense(), data.entries.rows));
  const auto by_column = dense_of<double>(exec, labelled_data{flipped(data.entries), {}, 0}.dense(),
                                          data.entries.columns);
  check(transposed(by_column));
}

/// The largest error relative to the expected value, or to `least` if that is larger. NaN must
/// match.
template <class Found>
double largest_error(const Found& found, const std::vector<double>& expected, double least = 1e-6) {
  if (found.size() != expected.size()) return INFINITY;
  double largest = 0;
  for (std::size_t at = 0; at < found.size(); ++at) {
    const auto value = static_cast<double>(found[at]);
    if (value == expected[at] || (std::isnan(value) && std::isnan(expected[at]))) continue;
    const double error = std::abs(value - expected[at]) / std::max(std::abs(expected[at]), least);
    if (std::isnan(error)) return INFINITY;
    largest = std::max(largest, error);
  }
  return largest;
}

template <class T, class Space>
std::vector<T> cells_of(const matrix<T, Space>& values) {
  return to_vector(values.elements());
}

}  // namespace sparsewalk::test
