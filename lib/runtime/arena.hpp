#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/mirror.hpp"

namespace sparsewalk::detail {

/// Either executor, so that the code which plans a call is compiled once. With a GPU, `cpu` does
/// the host's share.
struct any_backend {
  any_backend(const host_executor& exec = {}) : cpu(exec) {}
  any_backend(const cuda_executor& exec) : gpu(exec) {}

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

  host_executor cpu;
  std::optional<cuda_executor> gpu;
};

/// A backend, and memory of its own that lasts as long as this object.
class arena : public any_backend {
 public:
  explicit arena(const any_backend& backend = {}) : any_backend(backend) {}

  template <class T>
  T* allocate(std::size_t count) {
    const std::size_t bytes = checked_product(count, sizeof(T));
    return reinterpret_cast<T*>(gpu ? on_gpu_.emplace_back(*gpu, bytes).data()
                                    : on_cpu_.emplace_back(cpu, bytes).data());
  }

  /// A copy, which on a GPU is queued as by `mirror`.
  template <class T>
  const T* keep(const std::vector<T>& values) {
    T* kept = allocate<T>(values.size());
    if (gpu && !values.empty()) {
      queue_copy(*gpu, values.data(), kept, values.size() * sizeof(T));
    } else {
      std::copy(values.begin(), values.end(), kept);
    }
    return kept;
  }

 private:
  std::vector<array<std::byte>> on_cpu_;
  std::vector<array<std::byte, device_space>> on_gpu_;
};

}  // namespace sparsewalk::detail
