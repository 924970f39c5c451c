#pragma once

// Relaxed atomic operations for code that both backends compile. Each gives the old value.

#include <atomic>
#include <type_traits>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

/// CUDA's atomics take these types only. Values are never negative.
template <class T>
using atomic_word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

/// On the GPU the value may be as old as the last barrier.
template <class T>
SPARSEWALK_HOST_DEVICE T load_shared(T& cell) {
#ifdef __CUDA_ARCH__
  return cell;
#else
  return std::atomic_ref(cell).load(std::memory_order_relaxed);
#endif
}

/// For a cell that several threads may set to the same value.
template <class T>
SPARSEWALK_HOST_DEVICE void store_shared(T& cell, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  cell = value;
#else
  std::atomic_ref(cell).store(value, std::memory_order_relaxed);
#endif
}

template <class T>
SPARSEWALK_HOST_DEVICE T atomic_add(T& cell, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<atomic_word<T>*>(&cell), value);
#else
  return std::atomic_ref(cell).fetch_add(value, std::memory_order_relaxed);
#endif
}

template <class T>
SPARSEWALK_HOST_DEVICE T atomic_exchange(T& cell, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return atomicExch(reinterpret_cast<atomic_word<T>*>(&cell), value);
#else
  return std::atomic_ref(cell).exchange(value, std::memory_order_relaxed);
#endif
}

/// Raises a cell to at least `value`. It looks first, since most cells need no change.
template <class T>
SPARSEWALK_HOST_DEVICE T atomic_raise(T& cell, std::type_identity_t<T> value) {
  T seen = load_shared(cell);
#ifdef __CUDA_ARCH__
  if (seen < value) seen = atomicMax(reinterpret_cast<atomic_word<T>*>(&cell), value);
#else
  while (seen < value &&
         !std::atomic_ref(cell).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
  return seen;
}

}  // namespace sparsewalk::detail
