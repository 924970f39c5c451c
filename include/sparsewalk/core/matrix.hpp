#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "sparsewalk/core/array.hpp"

namespace sparsewalk {

/// A view of a dense row-major matrix, whose rows start `stride` elements apart.
template <class T, memory_space Space = host_space>
class matrix_view {
 public:
  using space = Space;

  matrix_view() = default;
  SPARSEWALK_HOST_DEVICE matrix_view(T* data, std::size_t rows, std::size_t columns)
      : matrix_view(data, rows, columns, columns) {}
  SPARSEWALK_HOST_DEVICE matrix_view(T* data, std::size_t rows, std::size_t columns,
                                     std::size_t stride)
      : data_(data), rows_(rows), columns_(columns), stride_(stride) {}

  template <adds_const_at_most<T> U>
  SPARSEWALK_HOST_DEVICE matrix_view(matrix_view<U, Space> other)
      : matrix_view(other.data(), other.rows(), other.columns(), other.stride()) {}

  [[nodiscard]] SPARSEWALK_HOST_DEVICE T* data() const { return data_; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t rows() const { return rows_; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t columns() const { return columns_; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t stride() const { return stride_; }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE span<T, Space> row(std::size_t index) const {
    return {data_ + index * stride_, columns_};
  }

  SPARSEWALK_HOST_DEVICE T& operator()(std::size_t row, std::size_t column) const
    requires addressable<Space>
  {
    return data_[row * stride_ + column];
  }

 private:
  T* data_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t stride_ = 0;
};

/// Owns a dense row-major matrix.
template <class T, memory_space Space = host_space>
class matrix {
  static constexpr bool on_host = std::is_same_v<Space, host_space>;

 public:
  using space = Space;

  /// The elements are uninitialised. Throws `out_of_memory`, with the size.
  matrix(const executor_for<Space>& exec, std::size_t rows, std::size_t columns)
      : elements_(exec, detail::checked_product(rows, columns)), rows_(rows), columns_(columns) {}

  /// Takes over `rows * columns` elements.
  matrix(array<T, Space> elements, std::size_t rows, std::size_t columns)
      : elements_(std::move(elements)), rows_(rows), columns_(columns) {
    if (elements_.size() != detail::checked_product(rows, columns)) {
      throw invalid_input(elements_.size(), " elements do not make a ", rows, " x ", columns,
                          " matrix");
    }
  }

  /// Copies are explicit: `matrix b(a)`, or from a view in either space. Both wait.
  explicit matrix(const matrix& other) = default;
  template <class U, class From>
  matrix(const executor_for<Space>& exec, matrix_view<U, From> from)
      : matrix(copy_to(exec, from)) {}
  matrix(matrix&&) noexcept = default;
  matrix& operator=(matrix&&) noexcept = default;
  ~matrix() = default;

  [[nodiscard]] const executor_for<Space>& executor() const { return elements_.executor(); }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] const array<T, Space>& elements() const& { return elements_; }
  [[nodiscard]] array<T, Space> elements() && { return std::move(elements_); }

  [[nodiscard]] matrix_view<T, Space> view() & { return {elements_.data(), rows_, columns_}; }
  [[nodiscard]] matrix_view<const T, Space> view() const& {
    return {elements_.data(), rows_, columns_};
  }
  void view() const&& = delete;  // It would dangle: name the matrix first.

  T& operator()(std::size_t row, std::size_t column)
    requires on_host
  {
    return view()(row, column);
  }
  const T& operator()(std::size_t row, std::size_t column) const
    requires on_host
  {
    return view()(row, column);
  }

 private:
  array<T, Space> elements_;
  std::size_t rows_;
  std::size_t columns_;
};

/// A copy of a matrix in the executor's memory space. Waits.
template <executor Executor, class T, class Space>
matrix<T, typename Executor::space> copy_to(const Executor& exec, const matrix<T, Space>& from) {
  return {copy_to(exec, from.elements()), from.rows(), from.columns()};
}

/// The same for a view. The copy has no gaps between its rows.
template <executor Executor, class T, class Space>
auto copy_to(const Executor& exec, matrix_view<T, Space> from) {
  using result = matrix<std::remove_const_t<T>, typename Executor::space>;
  if (from.stride() == from.columns()) {
    return result(copy_to(exec, span<T, Space>(from.data(), from.rows() * from.columns())),
                  from.rows(), from.columns());
  }
  result to(exec, from.rows(), from.columns());
  const auto copier = detail::copier_for(exec, from);
  for (std::size_t row = 0; row < from.rows(); ++row)
    copy(copier, from.row(row), to.view().row(row));
  return to;
}

}  // namespace sparsewalk
