#pragma once

#include "sparsewalk/primitives/scan.hpp"
#ifdef __CUDACC__
#include <thrust/copy.h>
#endif

namespace sparsewalk {

/// The elements for which `keep` holds, in their order, by CUB on the GPU. Given a count, they are
/// indices of the count's type. `keep` may see an element twice, and must not change its answer.
/// Waits.
template <executor Executor, sequence Values, class Keep>
array_on<Executor, element_of<Values>> copy_if(const Executor& exec, const Values& values,
                                               Keep keep) {
  using value = element_of<Values>;
  const auto from = detail::begin_on(exec, values);
  const auto test = detail::callable_on<bool>(exec, keep);
  const std::size_t count = detail::size_of(values);
  if constexpr (detail::runs_on_gpu<Executor>) {
    array<value, device_space> all(exec, count);
    std::size_t kept = 0;
#ifdef __CUDACC__
    detail::with_thrust(exec, [&](auto policy) {
      // Older versions of Thrust count in `int` here.
      constexpr std::size_t part = 1 << 30;
      for (std::size_t first = 0; first < count; first += part) {
        const auto end = from + std::min(first + part, count);
        kept = thrust::copy_if(policy, from + first, end, all.data() + kept, test) - all.data();
      }
    });
#endif
    // A result holds on to at most twice its own memory.
    if (2 * kept < count) return copy_to(exec, all.view().subspan(0, kept));
    return detail::array_access::reuse<value>(std::move(all), kept);
  } else {
    const host_executor& cpu = detail::backend_of(exec);
    const auto one_if_kept = [own = test](auto&& element) mutable {
      return own(element) ? 1U : 0U;
    };
    const auto sizes = detail::reduce_chunks<unsigned>(cpu, from, count, plus{}, one_if_kept);
    std::vector<std::size_t> starts(sizes.size() + 1);
    inclusive_scan(cpu, sizes, starts.data() + 1);
    array_on<Executor, value> kept(exec, starts.back());
    detail::for_each_chunk(cpu, count, [&](std::size_t at, std::size_t last) {
      auto step = one_if_kept;
      value* next = kept.data() + starts[at / detail::chunk_size];
      // It writes every element, since a branch on `keep` would often be mispredicted.
      for (const value* end = next + sizes[at / detail::chunk_size]; next != end && at < last;
           ++at) {
        *next = from[at];
        next += step(from[at]);
      }
    });
    return kept;
  }
}

}  // namespace sparsewalk
