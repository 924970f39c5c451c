#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/core/span.hpp"

namespace sparsewalk {

namespace detail {
/// Queues a copy on the executor's stream. Either side may be host or device memory.
void queue_copy(const cuda_executor& exec, const void* from, void* to, std::size_t bytes);

/// `count * size`, refused as too large when it overflows.
inline std::size_t checked_product(std::size_t count, std::size_t size) {
  if (size != 0 && count > std::numeric_limits<std::size_t>::max() / size) {
    throw out_of_memory("cannot allocate ", count, " x ", size, " elements");
  }
  return count * size;
}

/// Whether a copy of its bytes is a copy of it. Unlike trivial copying, this holds for pairs too.
template <class T>
inline constexpr bool is_bytewise =
    std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

struct array_access;
}  // namespace detail

/// Owns elements in one memory space. Those of plain types, such as numbers, start uninitialised.
/// Device memory is freed in the order of the stream that allocated it.
template <class T, memory_space Space = host_space>
class array {
  static constexpr bool on_host = std::is_same_v<Space, host_space>;
  static_assert(on_host || detail::is_bytewise<T>,
                "on the GPU, elements need a trivial copy constructor and destructor");
  static_assert(alignof(T) <= detail::allocation_alignment,
                "array elements may be aligned to at most 256 bytes");

 public:
  using value_type = T;
  using space = Space;

  /// Does not wait. Throws `out_of_memory`, with the size.
  array(const executor_for<Space>& exec, std::size_t size) : array(exec) {
    bytes_ = detail::checked_product(size, sizeof(T));
    data_ = static_cast<T*>(exec.allocate(bytes_));
    if constexpr (!detail::is_bytewise<T>) std::uninitialized_value_construct_n(data_, size);
    size_ = size;
  }

  /// Copies are explicit: `array b(a)`, or from a view in either space. Both wait.
  explicit array(const array& other) : array(other.exec_, other.view()) {}
  template <class U, class From>
    requires std::is_same_v<const U, const T>
  array(const executor_for<Space>& exec, span<U, From> from) : array(copy_to(exec, from)) {}

  array(array&& other) noexcept : array(other.exec_) { *this = std::move(other); }
  array& operator=(array&& other) noexcept {
    std::swap(exec_, other.exec_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }

  ~array() {
    std::destroy_n(data_, size_);
    exec_.deallocate(data_, bytes_);
  }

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

  explicit array(const executor_for<Space>& exec) : exec_(exec) {}

  executor_for<Space> exec_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;
};

/// An array in the memory space of an executor or a graph.
template <class Where, class T>
using array_on = array<T, typename Where::space>;

namespace detail {
struct array_access {
  /// The same memory as `size` elements of another type. It is how compiled code, which knows only
  /// the sizes of a user's types, hands over its results.
  template <class To, class From, class Space>
  static array<To, Space> reuse(array<From, Space> from, std::size_t size) {
    array<To, Space> to(from.exec_);
    to.data_ = reinterpret_cast<To*>(std::exchange(from.data_, nullptr));
    to.size_ = size;
    to.bytes_ = from.bytes_;
    from.size_ = 0;
    return to;
  }
};

template <class To, class From, class Space>
array<To, Space> retype(array<From, Space>&& from) {
  const std::size_t size = from.size() * sizeof(From) / sizeof(To);
  return array_access::reuse<To>(std::move(from), size);
}
}  // namespace detail

/// Copies between views, and waits. Throws `invalid_input` unless their sizes are equal. Device
/// memory on either side needs a `cuda_executor`.
template <executor Executor, class From, class FromSpace, class To, class ToSpace>
  requires adds_const_at_most<To, From>
void copy(const Executor& exec, span<From, FromSpace> from, span<To, ToSpace> to) {
  if (from.size() != to.size()) {
    throw invalid_input("cannot copy ", from.size(), " elements into a view of ", to.size());
  }
  if (from.empty()) return;
  if constexpr (std::is_same_v<Executor, cuda_executor>) {
    detail::queue_copy(exec, from.data(), to.data(), from.size() * sizeof(To));
    exec.wait();
  } else {
    static_assert(std::is_same_v<FromSpace, host_space> && std::is_same_v<ToSpace, host_space>,
                  "copying device memory needs a cuda_executor");
    if constexpr (detail::is_bytewise<To>) {
      std::memmove(static_cast<void*>(to.data()), from.data(), from.size() * sizeof(To));
    } else {
      std::ranges::copy(from, to.data());
    }
  }
}

/// One element of the executor's memory, on the host. Waits.
template <executor Executor, class T>
T fetch(const Executor& exec, const T* element) {
  T value{};
  copy(exec, span<const T, typename Executor::space>(element, 1), span<T>(&value, 1));
  return value;
}

namespace detail {
/// The executor that copies `from` to `exec`'s space. An owner on a GPU uses its own, whose stream
/// has the work that fills it.
template <class Executor, class Data>
auto copier_for(const Executor& exec, const Data& from) {
  constexpr bool is_owner = requires { from.executor(); };
  if constexpr (std::is_same_v<typename Data::space, device_space> &&
                (is_owner || std::is_same_v<Executor, host_executor>)) {
    return default_executor(from);
  } else {
    return exec;
  }
}

template <class Executor, class Copier, class T, class Space>
array_on<Executor, std::remove_const_t<T>> copy_with(const Executor& exec, const Copier& copier,
                                                     span<T, Space> from) {
  array_on<Executor, std::remove_const_t<T>> to(exec, from.size());
  // The copier's stream knows nothing of the allocation.
  if constexpr (std::is_same_v<Space, device_space>) exec.wait();
  copy(copier, from, to.view());
  return to;
}
}  // namespace detail

/// A copy of an array in the executor's memory space. Waits.
template <executor Executor, class T, class Space>
array_on<Executor, T> copy_to(const Executor& exec, const array<T, Space>& from) {
  return detail::copy_with(exec, detail::copier_for(exec, from), from.view());
}

/// The same for a view.
template <executor Executor, class T, class Space>
array_on<Executor, std::remove_const_t<T>> copy_to(const Executor& exec, span<T, Space> from) {
  return detail::copy_with(exec, detail::copier_for(exec, from), from);
}

/// The same for a standard vector.
template <executor Executor, class T>
array_on<Executor, T> copy_to(const Executor& exec, const std::vector<T>& from) {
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
