#pragma once

// Each gives a row-major `matrix` for dense input, and CSR with sorted, unique columns for sparse
// input. The `_into` forms write just the values, in that same order. They take dense input, or CSR
// that is `sorted_unique`, and `out` may be the input's own values. All calls take linear time, and
// wait. They throw `invalid_input` for a value that is not finite, or an `out` that has another
// length or overlaps the input otherwise.

#include "sparsewalk/features/feature_matrix.hpp"

namespace sparsewalk {

enum class row_norm { l1, l2, max };

/// A vector that can be written, of a matrix's own value type and memory space.
template <class Output, class Matrix>
concept values_for = any_vector<Output> && readable_in<Output, typename Matrix::space> &&
                     std::same_as<stored_as<Output, feature_type<Matrix>>, feature_type<Matrix>> &&
                     requires(detail::iterator_of<Output> out) { *out = feature_type<Matrix>{}; };

namespace detail {

template <class Real, class Space>
void write_binarized(const executor_for<Space>& exec, const feature_rows<Real>& x, Real threshold,
                     span<Real, Space> out);
template <class Real, class Space>
void write_normalized(const executor_for<Space>& exec, const feature_rows<Real>& x, row_norm norm,
                      span<Real, Space> out);

template <class Matrix, class Output, class Write>
void transform_into(const executor_of<Matrix>& exec, const Matrix& features, Output&& out,
                    Write write) {
  using real = feature_type<Matrix>;
  using space = Matrix::space;
  const as_feature_rows rows(exec, features);
  const feature_rows<real>& x = rows.view;
  if constexpr (traits_of<Matrix>::is_sparse) {
    static_assert(graph_in_format<Matrix, graph_format::csr>, "only CSR keeps its order of values");
    if (x.values != features.view().payloads.data())
      throw invalid_input("the columns must be sorted and unique; merge_duplicates makes them so");
  }
  const bool is_packed = x.is_sparse() || (x.column_stride == 1 && x.row_stride == x.columns);
  const std::size_t extent =
      is_packed || x.entries == 0
          ? x.entries
          : (x.rows - 1) * x.row_stride + (x.columns - 1) * x.column_stride + 1;
  write_output<real>(exec, "the output", out, x.entries, [&](span<real, space> to) {
    if (!(is_packed && to.data() == x.values) &&
        overlap(span<const real, space>(x.values, extent), to))
      throw invalid_input("the output overlaps the input, and is not its own values");
    write(x, to);
  });
  exec.wait();
}

template <class Matrix>
auto to_unique_csr(const executor_of<Matrix>& exec, const Matrix& features) {
  if constexpr (sparse_graph<Matrix>) {
    return merge_duplicates(exec, as_csr(exec, features).view);
  } else {
    return merge_duplicates(exec, reverse_to_csr(exec, features.stored));
  }
}

template <class Matrix, class Write>
auto transform_rows(const executor_of<Matrix>& exec, const Matrix& features, Write write) {
  using real = feature_type<Matrix>;
  if constexpr (traits_of<Matrix>::is_sparse) {
    auto result = to_unique_csr(exec, features);
    write(as_feature_rows(exec, result).view, result.payloads().view());
    return result;
  } else {
    const as_feature_rows x(exec, features);
    matrix<real, typename Matrix::space> result(exec, x.view.rows, x.view.columns);
    write(x.view, span<real, typename Matrix::space>(result.view().data(), x.view.entries));
    return result;
  }
}

}  // namespace detail

/// 1 where a value is above the threshold, and otherwise 0. Sparse input keeps its entries, and
/// refuses a negative threshold.
template <feature_matrix Matrix>
auto binarize(const executor_of<Matrix>& exec, const Matrix& features,
              feature_type<Matrix> threshold = 0) {
  return detail::transform_rows(exec, features, [&](const auto& x, auto to) {
    detail::write_binarized(exec, x, threshold, to);
  });
}

/// The same, on the first argument's executor.
template <feature_matrix Matrix>
auto binarize(const Matrix& features, feature_type<Matrix> threshold = 0) {
  return binarize(detail::default_executor(features), features, threshold);
}

/// Writes the values of `binarize` into `out`.
template <feature_matrix Matrix, values_for<Matrix> Output>
void binarize_into(const executor_of<Matrix>& exec, const Matrix& features,
                   feature_type<Matrix> threshold, Output&& out) {
  detail::transform_into(exec, features, out, [&](const auto& x, auto to) {
    detail::write_binarized(exec, x, threshold, to);
  });
}

/// Divides each row by its norm, which neither overflows nor underflows. Rows of zeros stay.
template <feature_matrix Matrix>
auto normalize_rows(const executor_of<Matrix>& exec, const Matrix& features,
                    row_norm norm = row_norm::l2) {
  return detail::transform_rows(
      exec, features, [&](const auto& x, auto to) { detail::write_normalized(exec, x, norm, to); });
}

/// The same, on the first argument's executor.
template <feature_matrix Matrix>
auto normalize_rows(const Matrix& features, row_norm norm = row_norm::l2) {
  return normalize_rows(detail::default_executor(features), features, norm);
}

/// Writes the values of `normalize_rows` into `out`.
template <feature_matrix Matrix, values_for<Matrix> Output>
void normalize_rows_into(const executor_of<Matrix>& exec, const Matrix& features, row_norm norm,
                         Output&& out) {
  detail::transform_into(exec, features, out, [&](const auto& x, auto to) {
    detail::write_normalized(exec, x, norm, to);
  });
}

}  // namespace sparsewalk
