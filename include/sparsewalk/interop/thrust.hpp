#pragma once

// With this header, algorithms take Thrust's vectors in place, and Thrust's algorithms take our
// arrays. Nothing is copied. Thrust works on the default stream, with which an executor's own
// stream keeps its order. If the executor has a stream of yours, pass Thrust `thrust_policy(exec)`.

#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include "sparsewalk/core/view_of.hpp"
#include "sparsewalk/detail/cuda/thrust.hpp"

namespace sparsewalk {
namespace detail {

template <class Space>
struct thrust_viewer {
  static auto view(auto& values) {
    auto* data = thrust::raw_pointer_cast(values.data());
    return span<std::remove_pointer_t<decltype(data)>, Space>(data, values.size());
  }
};

template <class T, class Allocator>
struct viewer<thrust::device_vector<T, Allocator>> : thrust_viewer<device_space> {};
template <class T, class Allocator>
struct viewer<thrust::host_vector<T, Allocator>> : thrust_viewer<host_space> {};

}  // namespace detail

/// A policy that queues Thrust's algorithms on the executor's stream, with scratch from its pool.
/// They wait only for a result that they return. The executor's device must be the current one.
inline auto thrust_policy(const cuda_executor& exec) {
  return thrust::cuda::par_nosync(detail::thrust_scratch<cuda_executor>{exec}).on(exec.stream());
}

/// A Thrust iterator to the first element of an array or a span.
template <viewable Vector>
  requires not_a_temporary_owner<Vector>
auto thrust_begin(Vector&& values) {
  const auto view = view_of(values);
  if constexpr (std::is_same_v<typename decltype(view)::space, device_space>) {
    return thrust::device_pointer_cast(view.data());
  } else {
    return view.data();
  }
}

/// The iterator past the last element.
template <viewable Vector>
  requires not_a_temporary_owner<Vector>
auto thrust_end(Vector&& values) {
  return thrust_begin(values) + view_of(values).size();
}

}  // namespace sparsewalk
