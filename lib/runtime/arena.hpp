#pragma once

#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include "sparsewalk/core/array.hpp"

namespace sparsewalk::detail {

/// Either executor, so that code which only plans work is compiled once. With a GPU, `cpu` does the
/// host's share.
struct any_backend {
  any_backend(const host_executor& exec = {}) : cpu(exec) {}
  any_backend(const cuda_executor& exec) : gpu(exec) {}
  static any_backend of(const std::variant<host_executor, cuda_executor>& exec) {
    return std::visit([](const auto& chosen) { return any_backend(chosen); }, exec);
  }

  template <class Visit>
  auto visit(Visit visit) const {
    return gpu ? visit(*gpu) : visit(cpu);
  }

  /// Copies from the backend's memory to the host. Waits.
  template <class T>
  void read(const T* from, std::size_t count, T* to) const {
    visit([&]<class Executor>(const Executor& exec) {
      copy(exec, span<const T, typename Executor::space>(from, count), span<T>(to, count));
    });
  }

  template <class T>
  [[nodiscard]] std::vector<T> read(const T* from, std::size_t count) const {
    std::vector<T> to(count);
    read(from, count, to.data());
    return to;
  }

  /// Copies a host container to the backend's memory. Waits.
  template <class Values, class T>
  void write(const Values& from, T* to) const {
    visit([&]<class Executor>(const Executor& exec) {
      copy(exec, span<const T>(from.data(), from.size()),
           span<T, typename Executor::space>(to, from.size()));
    });
  }

  host_executor cpu;
  std::optional<cuda_executor> gpu;
};

/// Memory on either backend, which is freed all at once. It lets one struct of plain pointers serve
/// both backends.
class arena : public any_backend {
 public:
  explicit arena(const any_backend& backend = {}) : any_backend(backend) {}

  template <class T>
  T* allocate(std::size_t count) {
    const std::size_t bytes = checked_product(count, sizeof(T));
    return reinterpret_cast<T*>(gpu ? on_gpu_.emplace_back(*gpu, bytes).data()
                                    : on_cpu_.emplace_back(cpu, bytes).data());
  }

  /// A copy, so `values` may go at once. On a GPU it is queued on the executor's stream.
  template <class Values, class T = typename Values::value_type>
  T* keep(const Values& values) {
    T* kept = allocate<T>(values.size());
    if (gpu && !values.empty()) {
      queue_copy(*gpu, values.data(), kept, values.size() * sizeof(T));
    } else {
      std::copy(values.begin(), values.end(), kept);
    }
    return kept;
  }

  /// The same for values that outlive the arena, which the CPU therefore reads in place.
  template <class Values>
  const typename Values::value_type* share(const Values& values) {
    return gpu ? keep(values) : values.data();
  }

  /// Blocks until other streams may read the copies too.
  void wait() const {
    if (gpu) gpu->wait();
  }

 private:
  std::vector<array<std::byte>> on_cpu_;
  std::vector<array<std::byte, device_space>> on_gpu_;
};

}  // namespace sparsewalk::detail
