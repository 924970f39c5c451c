#pragma once

#include <algorithm>
#include <utility>

#include "sparsewalk/primitives/loops.hpp"
#ifdef __CUDACC__
#include <thrust/sort.h>
#endif

namespace sparsewalk {

/// Sorts `keys` in place, and moves each of `values` with its key. Equal keys keep their order, so
/// both backends give one result. It is Thrust's sort on the GPU, and a merge sort on the CPU.
/// Waits.
template <executor Executor, sized_vector Keys, any_vector Values,
          class Before = std::less<element_of<Keys>>>
void sort_by_key(const Executor& exec, Keys&& keys, Values&& values, Before before = {}) {
  const auto key = detail::begin_on(exec, keys);
  const auto value = detail::begin_on(exec, values);
  // Thrust knows `less` and `greater` by their types, and sorts numbers by radix under them.
  const auto precedes = [&] {
    if constexpr (detail::is_one_of<Before, std::less<element_of<Keys>>,
                                    std::greater<element_of<Keys>>>) {
      return detail::operator_on(exec, before);
    } else {
      return detail::callable_on<bool>(exec, before);
    }
  }();
  const std::size_t count = detail::size_of(keys);
  detail::check_length("the values", detail::size_of(values, count), count);
  if constexpr (detail::runs_on_gpu<Executor>) {
#if defined(THRUST_VERSION) && THRUST_VERSION < 200800
    // Its radix sort counts in `int`, and would leave the keys unsorted.
    if (count > INT32_MAX) throw invalid_input("sorting 2^31 keys or more needs CUDA 12.9");
#endif
#ifdef __CUDACC__
    detail::with_thrust(exec, [&](auto policy) {
      thrust::stable_sort_by_key(policy, key, key + count, value, precedes);
    });
#endif
    exec.wait();
  } else {
    using entry = std::pair<element_of<Keys>, element_of<Values>>;
    const host_executor& cpu = detail::backend_of(exec);
    const auto by_key = [&](const entry& a, const entry& b) { return precedes(a.first, b.first); };
    auto entries =
        tabulate<entry>(cpu, count, [&](std::size_t at) { return entry(key[at], value[at]); });
    const auto place = [&](std::size_t at) { return entries.data() + std::min(at, count); };
    detail::for_each_chunk(cpu, count, [&](std::size_t first, std::size_t last) {
      std::stable_sort(place(first), place(last), by_key);
    });
    for (std::size_t run = detail::chunk_size; run < count; run *= 2) {
      detail::run_tasks(cpu, detail::divide_up(count, 2 * run), [&](std::size_t pair) {
        std::inplace_merge(place(2 * pair * run), place((2 * pair + 1) * run),
                           place((2 * pair + 2) * run), by_key);
      });
    }
    for_each(cpu, count, [&](std::size_t at) {
      key[at] = std::move(entries[at].first);
      value[at] = std::move(entries[at].second);
    });
  }
}

}  // namespace sparsewalk
