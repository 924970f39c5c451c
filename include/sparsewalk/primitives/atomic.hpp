#pragma once

#include <atomic>

#include "sparsewalk/core/host_device.hpp"
#ifdef __CUDACC__
#include <cuda/atomic>
#endif

namespace sparsewalk {

/// Relaxed atomic operations on a number of 4 or 8 bytes, for the functors of primitives. They are
/// libcu++'s on the GPU, and the standard library's on the CPU. Each `fetch_` gives the old value.
template <class T>
class atomic_ref {
#ifdef __CUDA_ARCH__
  using native = cuda::atomic_ref<T, cuda::thread_scope_device>;
  static constexpr auto relaxed = cuda::memory_order_relaxed;
  static constexpr bool is_built_in = std::is_same_v<T, int> || std::is_same_v<T, unsigned> ||
                                      std::is_same_v<T, unsigned long long> ||
                                      std::is_same_v<T, float>;
#else
  using native = std::atomic_ref<T>;
  static constexpr auto relaxed = std::memory_order_relaxed;
#endif

 public:
  SPARSEWALK_HOST_DEVICE explicit atomic_ref(T& cell) : cell_(cell) {}

  SPARSEWALK_HOST_DEVICE T load() const { return native(cell_).load(relaxed); }
  SPARSEWALK_HOST_DEVICE void store(T value) const { native(cell_).store(value, relaxed); }

  // libcu++'s forms of these two keep a thread's atomics from overlapping, and CUDA's built-in ones
  // do not. With those, reversing a padded graph takes 10% less time on an H200.
  SPARSEWALK_HOST_DEVICE T exchange(T value) const {
#ifdef __CUDA_ARCH__
    if constexpr (is_built_in) return atomicExch(&cell_, value);
#endif
    return native(cell_).exchange(value, relaxed);
  }
  SPARSEWALK_HOST_DEVICE T fetch_add(T value) const {
#ifdef __CUDA_ARCH__
    if constexpr (is_built_in || std::is_same_v<T, double>) return atomicAdd(&cell_, value);
#endif
    return native(cell_).fetch_add(value, relaxed);
  }

  SPARSEWALK_HOST_DEVICE T fetch_or(T value) const {
#ifdef __CUDA_ARCH__
    if constexpr (is_built_in) return atomicOr(&cell_, value);
#endif
    return native(cell_).fetch_or(value, relaxed);
  }

  // A load that may be as old as the last barrier, and a store that others may see only after the
  // next. The GPU's nearest cache can serve them, and they take single bytes too. Independent sets
  // take up to 10% less time with them than with `load` and `store`.
#ifdef __CUDA_ARCH__
  SPARSEWALK_HOST_DEVICE T peek() const { return cell_; }
  SPARSEWALK_HOST_DEVICE void poke(T value) const { cell_ = value; }
#else
  SPARSEWALK_HOST_DEVICE T peek() const { return load(); }
  SPARSEWALK_HOST_DEVICE void poke(T value) const { store(value); }
#endif

  /// Stores `desired` if the cell holds `expected`, and says whether it did.
  SPARSEWALK_HOST_DEVICE bool compare_exchange(T expected, T desired) const {
    if (load() != expected) return false;
#ifdef __CUDA_ARCH__
    if constexpr (is_built_in && std::is_integral_v<T>)
      return atomicCAS(&cell_, expected, desired) == expected;
#endif
    return native(cell_).compare_exchange_strong(expected, desired, relaxed);
  }

  // These two peek first, since most cells need no change. In that case the old value that they
  // give may be stale.
  SPARSEWALK_HOST_DEVICE T fetch_min(T value) const { return improve<false>(value); }
  SPARSEWALK_HOST_DEVICE T fetch_max(T value) const { return improve<true>(value); }

 private:
  template <bool raises>
  SPARSEWALK_HOST_DEVICE T improve(T value) const {
    T seen = peek();
    while (raises ? seen < value : value < seen) {
#ifdef __CUDA_ARCH__
      if constexpr (std::is_integral_v<T>)
        return raises ? native(cell_).fetch_max(value, relaxed)
                      : native(cell_).fetch_min(value, relaxed);
#endif
      if (native(cell_).compare_exchange_weak(seen, value, relaxed)) break;
    }
    return seen;
  }

  T& cell_;
};

}  // namespace sparsewalk
