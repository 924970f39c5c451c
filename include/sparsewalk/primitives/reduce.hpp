#pragma once

// Reductions, by CUB on the GPU. They wait. Each gives the same bits in every run, and on the CPU
// for every thread count.

#include "sparsewalk/primitives/loops.hpp"
#ifdef __CUDACC__
#include <thrust/transform_reduce.h>
#endif

namespace sparsewalk {
namespace detail {

template <class T, class Iterator, class Reduce, class Transform>
array<T> reduce_chunks(const host_executor& exec, Iterator values, std::size_t count, Reduce reduce,
                       Transform transform) {
  array<T> totals(exec, divide_up(count, chunk_size));
  for_each_chunk(exec, count, [&](std::size_t first, std::size_t last) {
    auto total = static_cast<T>(transform(values[first]));
    for (std::size_t at = first + 1; at < last; ++at)
      total = reduce(total, static_cast<T>(transform(values[at])));
    totals[first / chunk_size] = total;
  });
  return totals;
}

template <class Iterator, class Holds>
struct position_if {
  Iterator values;
  Holds holds;

  SPARSEWALK_UNCHECKED_CALLS
  SPARSEWALK_HOST_DEVICE std::size_t operator()(std::size_t at) {
    return holds(values[at]) ? at : ~std::size_t{0};
  }
};

}  // namespace detail

/// Combines `initial` and each `transform(element)`, in the type of `initial`. `reduce` must be
/// associative and commutative.
template <executor Executor, sequence Values, class T, class Reduce, class Transform>
T transform_reduce(const Executor& exec, const Values& values, T initial, Reduce reduce,
                   Transform transform) {
  const auto first = detail::begin_on(exec, values);
  const auto term = detail::callable_on<T>(exec, transform);
  const std::size_t count = detail::size_of(values);
  if constexpr (detail::runs_on_gpu<Executor>) {
#ifdef __CUDACC__
    if (count == 0) return initial;
    detail::with_thrust(exec, [&](auto policy) {
      initial = thrust::transform_reduce(policy, first, first + count, term, initial,
                                         detail::callable_on<T>(exec, reduce));
    });
#endif
  } else {
    for (const T& total :
         detail::reduce_chunks<T>(detail::backend_of(exec), first, count, reduce, term))
      initial = reduce(initial, total);
  }
  return initial;
}

/// The first position whose element `holds`, or else the length. It tests every element, once.
template <executor Executor, sequence Values, class Holds>
std::size_t find_if(const Executor& exec, const Values& values, Holds holds) {
  auto test = detail::callable_on<bool>(exec, holds);
  const std::size_t count = detail::size_of(values);
  return transform_reduce(exec, count, count, minimum{},
                          detail::position_if<detail::iterator_of<const Values>, decltype(test)>{
                              detail::begin_on(exec, values), test});
}

}  // namespace sparsewalk
