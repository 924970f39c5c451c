#pragma once

// What the feature algorithms take: rows of `float` or `double` features, as
//
//   a `matrix` or `matrix_view`                     dense, row-major
//   a CSR, COO or padded graph                      sparse; absent entries are zeros
//   `transposed(x)` of any of those                 dense column-major, or CSC
//
// Duplicate entries add up. Dense input, and CSR that is `sorted_unique`, are read in place; other
// input is first copied to such CSR. There are fewer than 2^31 rows and columns, and any number of
// entries. A value that is NaN or infinite is an `invalid_entry`.

#include <cstdint>
#include <memory>
#include <vector>

#include "sparsewalk/algorithm/reverse.hpp"
#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/detail/staging.hpp"
#include "sparsewalk/features/errors.hpp"
#include "sparsewalk/graph/transform.hpp"

namespace sparsewalk {

/// A view whose columns are the rows of the feature matrix.
template <class View>
struct transposed_view {
  using space = View::space;

  View stored;
};

namespace detail {
template <class Matrix>
auto stored_view(const Matrix& features) {
  if constexpr (requires { features.view(); }) {
    return features.view();
  } else {
    return features;
  }
}

template <class View>
struct matrix_traits {};
template <sparse_graph View>
struct matrix_traits<View> {
  using value_type = View::payload_type;
  static constexpr bool is_sparse = true;
};
template <class T, class Space>
struct matrix_traits<matrix_view<T, Space>> {
  using value_type = std::remove_const_t<T>;
  static constexpr bool is_sparse = false;
};
template <class View>
struct matrix_traits<transposed_view<View>> : matrix_traits<View> {};

template <class Matrix>
using traits_of = matrix_traits<decltype(stored_view(std::declval<const Matrix&>()))>;
}  // namespace detail

/// The type of a feature matrix's values.
template <class Matrix>
using feature_type = detail::traits_of<Matrix>::value_type;

template <class Matrix>
concept feature_matrix =
    std::same_as<feature_type<Matrix>, float> || std::same_as<feature_type<Matrix>, double>;

/// A feature matrix in this memory space.
template <class Matrix, class Space>
concept feature_matrix_in = feature_matrix<Matrix> && std::same_as<typename Matrix::space, Space>;

/// The transpose, as a view. Nothing is copied, so `stored` must outlive the result.
template <feature_matrix Matrix>
auto transposed(const Matrix& stored) {
  return transposed_view<decltype(detail::stored_view(stored))>{detail::stored_view(stored)};
}

/// A view of a temporary would dangle. Give the matrix or graph a name first.
template <feature_matrix Matrix>
  requires(!std::is_trivially_copyable_v<Matrix>)
void transposed(const Matrix&& stored) = delete;

namespace detail {

/// The numbers of rows and columns.
template <class View>
std::pair<std::size_t, std::size_t> shape_of(const View& features) {
  if constexpr (sparse_graph<View>) {
    check_sizes(features);
    return {features.num_rows, features.num_columns};
  } else if constexpr (requires { features.stored; }) {
    const auto [columns, rows] = shape_of(features.stored);
    return {rows, columns};
  } else {
    return {features.rows(), features.columns()};
  }
}

/// Offsets or indices of 32 or 64 bits, so that the compiled code has one form for both.
struct any_integers {
  const void* data = nullptr;
  bool is_wide = false;

  SPARSEWALK_HOST_DEVICE std::size_t operator[](std::size_t at) const {
    return is_wide ? static_cast<const std::int64_t*>(data)[at]
                   : static_cast<const std::int32_t*>(data)[at];
  }
};

/// Dense rows, or CSR with sorted and unique columns.
template <class Real>
struct feature_rows {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t entries = 0;
  const Real* values = nullptr;
  std::size_t row_stride = 0;
  std::size_t column_stride = 1;
  any_integers offsets{};
  any_integers indices{};

  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_sparse() const { return offsets.data != nullptr; }
};

/// Any feature matrix as `feature_rows`, with the copy that it may need.
template <feature_matrix Matrix>
class as_feature_rows {
  using real = feature_type<Matrix>;
  using space = Matrix::space;

 public:
  as_feature_rows(const executor_for<space>& exec, const Matrix& features) {
    take(exec, stored_view(features), false);
    if (!std::in_range<std::int32_t>(max(view.rows, view.columns))) {
      throw invalid_input("features need fewer than 2^31 rows and columns, not ", view.rows, " x ",
                          view.columns);
    }
  }

  feature_rows<real> view;

 private:
  template <class View>
  void take(const executor_for<space>& exec, const transposed_view<View>& features,
            bool is_transposed) {
    take(exec, features.stored, !is_transposed);
  }

  template <class T>
  void take(const executor_for<space>& /*exec*/, matrix_view<T, space> dense, bool is_transposed) {
    if (dense.stride() < dense.columns())
      throw invalid_input("a stride of ", dense.stride(), " cannot hold ", dense.columns(),
                          " elements");
    view = {dense.rows(), dense.columns(), dense.rows() * dense.columns(),
            dense.data(), dense.stride(),  1};
    if (!is_transposed) return;
    std::swap(view.rows, view.columns);
    std::swap(view.row_stride, view.column_stride);
  }

  template <sparse_graph View>
  void take(const executor_for<space>& exec, const View& sparse, bool is_transposed) {
    if (is_transposed) return take(exec, keep(reverse_to_csr(exec, sparse)).view(), false);
    const auto& rows = keep(as_csr(exec, sparse)).view;
    const auto unique =
        rows.order == row_order::sorted_unique ? rows : keep(merge_duplicates(exec, rows)).view();
    view = {static_cast<std::size_t>(unique.num_rows),
            static_cast<std::size_t>(unique.num_columns),
            unique.num_edges(),
            unique.payloads.data(),
            0,
            1,
            {unique.offsets.data(), sizeof(typename View::offset_type) == 8},
            {unique.targets.data(), sizeof(typename View::index_type) == 8}};
  }

  template <class Owner>
  const Owner& keep(Owner owner) {
    auto kept = std::make_shared<const Owner>(std::move(owner));
    copies_.push_back(kept);
    return *kept;
  }

  std::vector<std::shared_ptr<const void>> copies_;
};

}  // namespace detail
}  // namespace sparsewalk
