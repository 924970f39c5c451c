#pragma once

// Prefix sums, by CUB on the GPU, where they only queue their work. `combine` must be associative.
// `out` has the length of `values`, and may be the same vector, but must not overlap it otherwise.

#include <optional>

#include "sparsewalk/primitives/reduce.hpp"
#ifdef __CUDACC__
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>
#endif

namespace sparsewalk {
namespace detail {

/// Inclusive if `initial` is `std::nullopt`.
template <class T, class Executor, class Values, class Output, class Initial, class Combine>
void scan(const Executor& exec, const Values& values, Output& out, Initial initial, Combine given) {
  constexpr bool is_inclusive = std::is_same_v<Initial, std::nullopt_t>;
  const auto from = begin_on(exec, values);
  const auto to = begin_on(exec, out);
  const auto combine = callable_on<T>(exec, given);
  const std::size_t count = size_of(values);
  check_length("the output", size_of(out, count), count);
  if constexpr (runs_on_gpu<Executor>) {
#ifdef __CUDACC__
    with_thrust(exec, [&](auto policy) {
      if constexpr (is_inclusive) {
        // Thrust would add in the type of the input, which may be narrower.
        const auto first = thrust::make_transform_iterator(from, converted_to<T>{});
        thrust::inclusive_scan(policy, first, first + count, to, combine);
      } else {
        thrust::exclusive_scan(policy, from, from + count, to, initial, combine);
      }
    });
#endif
  } else {
    const auto scan_range = [=](std::size_t at, std::size_t end, std::optional<T> before) {
      T sum = before ? *before : static_cast<T>(from[at]);
      if (!before) to[at++] = sum;
      for (; at < end; ++at) {
        T next = combine(sum, static_cast<T>(from[at]));
        to[at] = is_inclusive ? next : sum;
        sum = std::move(next);
      }
    };
    const host_executor& cpu = backend_of(exec);
    if (count == 0) return;
    if (cpu.threads() == 1 && std::is_integral_v<T>) return scan_range(0, count, initial);
    std::vector<std::optional<T>> starts{initial};
    for (const T& total : reduce_chunks<T>(cpu, from, count, combine, std::identity{})) {
      const std::optional<T> before = starts.back();
      starts.push_back(before ? static_cast<T>(combine(*before, total)) : total);
    }
    for_each_chunk(cpu, count, [&](std::size_t first, std::size_t last) {
      scan_range(first, last, starts[first / chunk_size]);
    });
  }
}

}  // namespace detail

/// Sets `out[i]` to the combination of `initial` and the values before `i`, in `out`'s type.
template <executor Executor, sequence Values, any_vector Output, class Combine = plus>
void exclusive_scan(const Executor& exec, const Values& values, Output&& out,
                    stored_as<Output, element_of<Values>> initial = {}, Combine combine = {}) {
  detail::scan<decltype(initial)>(exec, values, out, initial, combine);
}

/// Sets `out[i]` to the combination of the values up to `i` and at it.
template <executor Executor, sequence Values, any_vector Output, class Combine = plus>
void inclusive_scan(const Executor& exec, const Values& values, Output&& out,
                    Combine combine = {}) {
  detail::scan<stored_as<Output, element_of<Values>>>(exec, values, out, std::nullopt, combine);
}

}  // namespace sparsewalk
