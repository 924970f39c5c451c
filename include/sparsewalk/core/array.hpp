#pragma once

#include <cstddef>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/core/span.hpp"
#include "sparsewalk/core/text.hpp"

namespace sparsewalk {

namespace detail {
/// Queues a copy on the executor's stream. Either side may be host or device memory.
void queue_copy(const cuda_executor& exec, const void* from, void* to, std::size_t bytes);

/// `count * size`, refused as too large when it overflows.
inline std::size_t checked_product(std::size_t count, std::size_t size) {
  if (size != 0 && count > std::numeric_limits<std::size_t>::max() / size) {
    throw out_of_memory(message("cannot allocate ", count, " x ", size, " elements"));
  }
  return count * size;
}

struct array_access;
}  // namespace detail

/// Owns uninitialised elements in one memory space. It can be moved; copies are explicit, through
/// `copy_to`. Device memory is freed in the order of the stream that allocated it.
template <class T, memory_space Space = host_space>
class array {
  static_assert(std::is_trivially_copyable_v<T>, "array elements must be trivially copyable");
  static_assert(alignof(T) <= detail::allocation_alignment,
                "array elements may be aligned to at most 256 bytes");
  static constexpr bool on_host = std::is_same_v<Space, host_space>;

 public:
  using value_type = T;
  using space = Space;

  /// Does not wait. Throws `out_of_memory`, with the size.
  array(const executor_for<Space>& exec, std::size_t size)
      : exec_(exec),
        data_(static_cast<T*>(exec.allocate(detail::checked_product(size, sizeof(T))))),
        size_(size) {}

  array(array&& other) noexcept
      : exec_(other.exec_),
        data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)) {}

  array& operator=(array&& other) noexcept {
    std::swap(exec_, other.exec_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }

  ~array() { exec_.deallocate(data_, size_ * sizeof(T)); }

  [[nodiscard]] const executor_for<Space>& executor() const { return exec_; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  [[nodiscard]] span<T, Space> view() & { return {data_, size_}; }
  [[nodiscard]] span<const T, Space> view() const& { return {data_, size_}; }
  void view() const&& = delete;  // It would dangle: name the array first.

  // clang-format off
  T& operator[](std::size_t index) requires on_host { return data_[index]; }
  const T& operator[](std::size_t index) const requires on_host { return data_[index]; }
  [[nodiscard]] T* begin() requires on_host { return data_; }
  [[nodiscard]] T* end() requires on_host { return data_ + size_; }
  [[nodiscard]] const T* begin() const requires on_host { return data_; }
  [[nodiscard]] const T* end() const requires on_host { return data_ + size_; }
  // clang-format on

 private:
  friend struct detail::array_access;

  executor_for<Space> exec_;
  T* data_;
  std::size_t size_;
};

namespace detail {
struct array_access {
  /// The same memory as elements of another type. It is how compiled code, which knows only the
  /// sizes of a user's types, hands over its results.
  template <class To, class From, class Space>
  static array<To, Space> retype(array<From, Space> from) {
    array<To, Space> to(from.exec_, 0);
    to.data_ = reinterpret_cast<To*>(std::exchange(from.data_, nullptr));
    to.size_ = std::exchange(from.size_, 0) * sizeof(From) / sizeof(To);
    return to;
  }

  /// Drops the elements from `end` on. Host memory that was never written takes no room.
  template <class T>
  static array<T> shorten(array<T> from, const T* end) {
    from.size_ = end - from.data_;
    return from;
  }
};
}  // namespace detail

/// Copies between views, and waits. Throws `invalid_input` unless their sizes are equal. Device
/// memory on either side needs a `cuda_executor`.
template <executor Executor, class From, class FromSpace, class To, class ToSpace>
  requires detail::adds_const_at_most<To, From>
void copy(const Executor& exec, span<From, FromSpace> from, span<To, ToSpace> to) {
  if (from.size() != to.size()) {
    throw invalid_input(
        text::message("cannot copy ", from.size(), " elements into a view of ", to.size()));
  }
  if (from.empty()) return;
  if constexpr (std::is_same_v<Executor, cuda_executor>) {
    detail::queue_copy(exec, from.data(), to.data(), from.size() * sizeof(To));
    exec.wait();
  } else {
    static_assert(std::is_same_v<FromSpace, host_space> && std::is_same_v<ToSpace, host_space>,
                  "copying device memory needs a cuda_executor");
    std::memmove(to.data(), from.data(), from.size() * sizeof(To));
  }
}

/// A copy of an array in the executor's memory space. Waits.
template <executor Executor, class T, class Space>
array<T, typename Executor::space> copy_to(const Executor& exec, const array<T, Space>& from) {
  array<T, typename Executor::space> to(exec, from.size());
  if constexpr (std::is_same_v<Space, device_space>) {
    exec.wait();  // The copy runs on the source's stream, which knows nothing of the allocation.
    copy(from.executor(), from.view(), to.view());
  } else {
    copy(exec, from.view(), to.view());
  }
  return to;
}

/// A copy of a view's elements in the executor's memory space. Waits.
template <executor Executor, class T, class Space>
array<std::remove_const_t<T>, typename Executor::space> copy_to(const Executor& exec,
                                                                span<T, Space> from) {
  array<std::remove_const_t<T>, typename Executor::space> to(exec, from.size());
  copy(exec, from, to.view());
  return to;
}

/// A copy of a standard container in the executor's memory space. Waits.
template <executor Executor, class T>
array<T, typename Executor::space> copy_to(const Executor& exec, const std::vector<T>& from) {
  return copy_to(exec, span<const T>(from));
}

/// An array's elements as a `std::vector`. Waits.
template <class T, class Space>
std::vector<T> to_vector(const array<T, Space>& from) {
  std::vector<T> to(from.size());
  copy(from.executor(), from.view(), span<T>(to));
  return to;
}

}  // namespace sparsewalk
