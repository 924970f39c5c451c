#pragma once

// Loops. Like all primitives, they have one spelling for both executors, and need nvcc for the GPU.
// They queue their work there, and call their functors from many threads at once, in no order.
// docs/primitives.md has examples.

#include "sparsewalk/core/operators.hpp"
#include "sparsewalk/core/vector.hpp"
#include "sparsewalk/detail/host/tasks.hpp"
#ifdef __CUDACC__
#include <thrust/for_each.h>

#include "sparsewalk/detail/cuda/functors.cuh"
#endif

namespace sparsewalk {
namespace detail {

template <class Executor, class Values>
auto begin_on(const Executor& /*exec*/, Values& values) {
  static_assert(readable_in<Values, typename Executor::space>,
                "this vector is not in the executor's memory space");
  return begin_of(values);
}

/// A functor, or on the GPU its twin if it is one of the standard library's.
template <class Executor, class Function>
auto operator_on(const Executor& /*exec*/, Function function) {
  if constexpr (runs_on_gpu<Executor>) {
#ifdef __CUDACC__
    return device_twin(function);
#else
    static_assert(
        !runs_on_gpu<Executor>,
        "the library has no GPU code for these types and functors: compile this file with nvcc");
    return function;
#endif
  } else {
    return function;
  }
}

/// The same, in the form that Thrust needs.
template <class Result, class Executor, class Function>
auto callable_on(const Executor& exec, const Function& function) {
  auto own = operator_on(exec, function);
#ifdef __CUDACC__
  return std::conditional_t<runs_on_gpu<Executor>, device_function_of<Result, decltype(own)>,
                            decltype(own)>{own};
#else
  return own;
#endif
}

template <class Iterator, class Make>
struct store_made {
  Iterator out;
  Make make;

  SPARSEWALK_UNCHECKED_CALLS
  SPARSEWALK_HOST_DEVICE void operator()(std::size_t index) { out[index] = make(index); }
};

template <class T>
struct converted_to {
  SPARSEWALK_HOST_DEVICE T operator()(T value) const { return value; }
};

template <class T>
struct same_value {
  T value;

  SPARSEWALK_HOST_DEVICE const T& operator()(std::size_t /*index*/) const { return value; }
};

}  // namespace detail

/// Calls `body` with each element, which it may change, or with each index below a count.
template <executor Executor, sequence Values, class Body>
void for_each(const Executor& exec, Values&& values, const Body& body) {
  const auto first = detail::begin_on(exec, values);
  const auto call = detail::callable_on<void>(exec, body);
  const std::size_t count = detail::size_of(values);
  if constexpr (detail::runs_on_gpu<Executor>) {
#ifdef __CUDACC__
    detail::with_thrust(exec, [&](auto policy) { thrust::for_each_n(policy, first, count, call); });
#endif
  } else {
    detail::for_each_chunk(detail::backend_of(exec), count, [&](std::size_t at, std::size_t end) {
      auto own = call;  // Or its captures would be read again after every store.
      for (const auto from = first; at < end; ++at) own(from[at]);
    });
  }
}

/// Sets each element of `out` to `make(index)`.
template <executor Executor, sized_vector Output, class Make>
void tabulate_into(const Executor& exec, Output&& out, const Make& make) {
  const auto call = detail::callable_on<element_of<Output>>(exec, make);
  using store =
      detail::store_made<detail::iterator_of<Output>, std::remove_const_t<decltype(call)>>;
  for_each(exec, detail::size_of(out), store{detail::begin_on(exec, out), call});
}

/// A new array of `make(index)`.
template <class T, executor Executor, class Make>
array_on<Executor, T> tabulate(const Executor& exec, std::size_t count, const Make& make) {
  array_on<Executor, T> values(exec, count);
  tabulate_into(exec, values, make);
  return values;
}

/// A new array of copies of one value.
template <class T, executor Executor>
array_on<Executor, T> filled(const Executor& exec, std::size_t count, const T& value) {
  return tabulate<T>(exec, count, detail::same_value<T>{value});
}

}  // namespace sparsewalk
