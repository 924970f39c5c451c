#pragma once

// The model's loops over matrices, for both backends. All pointers are into the backend's memory,
// and matrices are row-major. Of a symmetric one, only the lower triangle counts.

#include "model/covariance.hpp"
#include "runtime/arena.hpp"

namespace sparsewalk::detail {

/// A table of all pairs of two sets of items, and what it is made from.
struct table_fill {
  factor_kind kind;
  std::size_t rows;
  std::size_t columns;
  double* out;
  /// Each side's standardised numbers, `width` an item; or for a similarity, its self-similarities.
  const double* numbers[2]{};
  std::size_t width = 0;
  /// For a similarity, the kernel's values.
  const double* values = nullptr;
  /// For subtrees, each side's `subtree_lists`.
  const std::int64_t* offsets[2]{};
  const std::uint64_t* colours[2]{};
};

/// Some terms of a covariance, as a matrix.
struct covariance_fill {
  covariance_view view;
  int first_term;
  int last_term;
  double* out;
  /// If it is set, the matrix is symmetric, and this is added to its diagonal.
  std::optional<double> noise{};
};

template <class Space>
void fill_pair_table(const executor_for<Space>& exec, const table_fill& job);
template <class Space>
void fill_covariance(const executor_for<Space>& exec, const covariance_fill& job);
/// All else becomes 0.
template <class Space>
void fill_diagonal(const executor_for<Space>& exec, double* out, std::size_t size, double value);

/// A lower triangle with no gaps, row after row, on the host. Waits.
template <class Space>
std::vector<double> packed_triangle(const executor_for<Space>& exec, const double* square,
                                    std::size_t size);
/// The reverse, with `ridge` added to the diagonal. Above that it writes zeros, unless it
/// `mirrors`.
template <class Space>
void unpack_triangle(const executor_for<Space>& exec, const double* triangle, std::size_t size,
                     double ridge, bool mirrors, double* square);

/// Multiplies each row by its scale, and adds each of `count` combinations of the new rows to a row
/// of `sums`. `shares` has `count` numbers for each row.
template <class Space>
void scale_and_add_rows(const executor_for<Space>& exec, double* matrix, std::size_t rows,
                        std::size_t width, const double* scales, const double* shares,
                        std::size_t count, double* sums);

/// On the host. Waits.
template <class Space>
std::vector<double> diagonal_of(const executor_for<Space>& exec, const double* square,
                                std::size_t size);

/// For each row of `left`, its dot product with each of the `count` rows of `right`, or if that is
/// null with itself. On the host. Waits.
template <class Space>
std::vector<double> row_products(const executor_for<Space>& exec, const double* left,
                                 std::size_t rows, std::size_t width, const double* right,
                                 std::size_t count);

/// Turns the inverse of a covariance into the derivatives of the loss by its entries. `weights` is
/// that inverse times each of `count` targets.
template <class Space>
void turn_to_slopes(const executor_for<Space>& exec, double* inverse, std::size_t size,
                    const double* weights, std::size_t count);

/// The derivative of the loss by the logarithm of a term's weight, or of a factor's parameter if
/// `factor` is not negative. Waits.
template <class Space>
double parameter_slope(const executor_for<Space>& exec, const covariance_view& view,
                       const double* slopes, int term, int factor);

/// Adds the derivatives of the loss by the values of one input's kernel to `out`, which has their
/// shape. No two rows may have one item.
template <class Space>
void add_kernel_slopes(const executor_for<Space>& exec, const covariance_view& view,
                       const double* slopes, int input, const double* values, double* out);

SPARSEWALK_HOST_DEVICE constexpr std::size_t triangle_size(std::size_t rows) {
  return rows * (rows + 1) / 2;
}

/// Calls `function<Space>(exec, arguments...)` on whichever backend.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define SPARSEWALK_ON(backend, function, ...)                        \
  (backend).visit([&]<class Executor>(const Executor& visited) {     \
    return function<typename Executor::space>(visited, __VA_ARGS__); \
  })

}  // namespace sparsewalk::detail
