#pragma once

#include <memory>

#include "bindings.hpp"
#include "sparsewalk/core/matrix.hpp"

namespace sparsewalk::python {

/// A vector or a row-major matrix of any type, in either memory space. It keeps its memory alive,
/// be that the caller's or a result's.
class any_array {
 public:
  explicit any_array(const nb::ndarray<nb::ro>& borrowed);

  template <class T, class Space>
  any_array(array<T, Space> values, nb::dlpack::dtype type = nb::dtype<T>())
      : type_(type), shape_{values.size()} {
    adopt<Space>(values.data(), std::move(values));
  }

  template <class T, class Space>
  any_array(matrix<T, Space> values)
      : type_(nb::dtype<T>()), shape_{values.rows(), values.columns()}, stride_(values.columns()) {
    adopt<Space>(values.view().data(), std::move(values));
  }

  /// A part of what `owner` holds.
  template <class T, class Space>
  any_array(std::shared_ptr<const void> owner, const array<T, Space>& part,
            nb::dlpack::dtype type = nb::dtype<T>())
      : owner_(std::move(owner)),
        data_(part.data()),
        type_(type),
        shape_{part.size()},
        is_on_host_(std::is_same_v<Space, host_space>) {}

  [[nodiscard]] nb::dlpack::dtype type() const { return type_; }
  [[nodiscard]] std::size_t item_bytes() const { return type_.bits / 8; }
  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return shape_[0] * columns(); }

  template <class T>
  [[nodiscard]] bool holds() const {
    return type_ == nb::dtype<T>();
  }

  /// `T` is the elements' type, or plain bytes of that size.
  template <class T, class Space>
  [[nodiscard]] span<const T, Space> elements() const {
    check<T, Space>();
    if (shape_[0] > 1 && stride_ != columns()) throw invalid_input("an array has gaps");
    return {static_cast<const T*>(data_), size()};
  }

  template <class T, class Space>
  [[nodiscard]] matrix_view<const T, Space> rows() const {
    check<T, Space>();
    return {static_cast<const T*>(data_), shape_[0], columns(), stride_};
  }

  [[nodiscard]] nb::ndarray<nb::numpy> to_numpy() const;
  [[nodiscard]] any_array upload(const cuda_executor& gpu) const;
  void copy_into(const cuda_executor& gpu, const nb::ndarray<nb::c_contig>& target) const;

 private:
  [[nodiscard]] std::size_t columns() const { return shape_.size() == 2 ? shape_[1] : 1; }

  template <class Space, class Owner>
  void adopt(const void* data, Owner&& owner) {
    data_ = data;
    is_on_host_ = std::is_same_v<Space, host_space>;
    owner_ = std::make_shared<const Owner>(std::forward<Owner>(owner));
  }

  template <class T, class Space>
  void check() const {
    if (sizeof(T) != item_bytes() ||
        (std::is_arithmetic_v<T> &&
         type_ != nb::dtype<std::conditional_t<std::is_arithmetic_v<T>, T, bool>>()))
      throw invalid_input("an array has the wrong type");
    if (is_on_host_ != std::is_same_v<Space, host_space>)
      throw invalid_input("an array is in the wrong memory space");
  }

  std::shared_ptr<const void> owner_;
  const void* data_ = nullptr;
  nb::dlpack::dtype type_;
  std::vector<std::size_t> shape_;
  std::size_t stride_ = 1;
  bool is_on_host_ = true;
};

/// An empty span for an absent array.
template <class T, class Space>
span<const T, Space> elements_or_none(const std::optional<any_array>& values) {
  return values ? values->elements<T, Space>() : span<const T, Space>{};
}

template <class T>
std::vector<T> to_vector(const any_array& values) {
  const span<const T> view = values.elements<T, host_space>();
  return {view.begin(), view.end()};
}

template <class T>
nb::ndarray<nb::numpy> numpy_copy(const std::vector<T>& values) {
  return any_array(copy_to(host_executor{}, values)).to_numpy();
}

}  // namespace sparsewalk::python
