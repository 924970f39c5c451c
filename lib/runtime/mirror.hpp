#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "sparsewalk/core/array.hpp"

namespace sparsewalk::detail {

/// Makes host vectors readable by a backend, so that one struct of pointers serves both. For the
/// CPU it returns their own address; for a GPU, that of a copy which lives as long as the mirror.
class mirror {
 public:
  explicit mirror(std::optional<cuda_executor> gpu) : gpu_(std::move(gpu)) {}

  /// The copy is queued on the executor's stream. The runtime has read pageable memory by the time
  /// it returns, so on a GPU `values` may die at once.
  template <class T>
  const T* operator()(const std::vector<T>& values) {
    if (!gpu_ || values.empty()) return values.data();
    auto& bytes = copies_.emplace_back(*gpu_, values.size() * sizeof(T));
    queue_copy(*gpu_, values.data(), bytes.data(), bytes.size());
    return reinterpret_cast<const T*>(bytes.data());
  }

  /// Blocks until other streams may read the copies too.
  void wait() const {
    if (gpu_) gpu_->wait();
  }

 private:
  std::optional<cuda_executor> gpu_;
  std::vector<array<std::byte, device_space>> copies_;
};

inline std::optional<cuda_executor> gpu_of(const host_executor& /*exec*/) { return std::nullopt; }
inline std::optional<cuda_executor> gpu_of(const cuda_executor& exec) { return exec; }

}  // namespace sparsewalk::detail
