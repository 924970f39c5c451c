#pragma once

#include <cstddef>
#include <ranges>
#include <type_traits>

#include "sparsewalk/core/host_device.hpp"
#include "sparsewalk/core/memory_space.hpp"

namespace sparsewalk {

/// Whether this file may index a view of that space. Only nvcc compiles code for the GPU.
template <class Space>
concept addressable =
#if defined(__CUDACC__) || defined(SPARSEWALK_WITHOUT_CUDA)
    true;
#else
    std::is_same_v<Space, host_space>;
#endif

template <class From, class To>
concept adds_const_at_most = std::is_same_v<From, To> || std::is_same_v<const From, To>;

namespace detail {
template <class T>
inline constexpr bool is_view = std::ranges::enable_borrowed_range<T>;
}

/// Holds for a forwarded argument that a view may refer to. A view of a temporary owner would
/// dangle: name the owner first.
template <class Argument>
concept not_a_temporary_owner =
    std::is_lvalue_reference_v<Argument> || detail::is_view<std::remove_cvref_t<Argument>> ||
    requires(Argument&& graph) { std::move(graph).view(); };

/// A view of consecutive elements in one memory space. It is trivially copyable and owns nothing.
template <class T, memory_space Space = host_space>
class span {
 public:
  using element_type = T;
  using space = Space;

  span() = default;
  SPARSEWALK_HOST_DEVICE span(T* data, std::size_t size) : data_(data), size_(size) {}

  template <adds_const_at_most<T> U>
  SPARSEWALK_HOST_DEVICE span(span<U, Space> other) : span(other.data(), other.size()) {}

  /// Views a standard container, which is no temporary.
  template <std::ranges::contiguous_range Range>
    requires std::is_same_v<Space, host_space> && not_a_temporary_owner<Range> &&
             adds_const_at_most<std::remove_reference_t<std::ranges::range_reference_t<Range>>, T>
  span(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): constrained
      : span(std::ranges::data(range), std::ranges::size(range)) {}

  [[nodiscard]] SPARSEWALK_HOST_DEVICE T* data() const { return data_; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t size() const { return size_; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool empty() const { return size_ == 0; }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE span subspan(std::size_t first, std::size_t count) const {
    return {data_ + first, count};
  }

  SPARSEWALK_HOST_DEVICE T& operator[](std::size_t index) const
    requires addressable<Space>
  {
    return data_[index];
  }
  [[nodiscard]] T* begin() const
    requires std::is_same_v<Space, host_space>
  {
    return data_;
  }
  [[nodiscard]] T* end() const
    requires std::is_same_v<Space, host_space>
  {
    return data_ + size_;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

namespace detail {
template <class T, class Space>
inline constexpr bool is_view<span<T, Space>> = true;
}

}  // namespace sparsewalk
