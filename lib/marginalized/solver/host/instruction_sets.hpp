#pragma once

#include "sparsewalk/core/executor.hpp"

namespace sparsewalk::detail {

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_avx2(const Body& body) {
  body();
}

template <class Body>
[[gnu::target("avx2,fma,avx512f,avx512vl"), gnu::flatten]] void run_with_avx512(const Body& body) {
  body();
}
#endif

/// Compiles plain loops once for each instruction set, and runs them with one.
template <class Body>
void run_with([[maybe_unused]] instruction_set instructions, const Body& body) {
#ifdef __x86_64__
  if (instructions == instruction_set::avx512) return run_with_avx512(body);
  if (instructions == instruction_set::avx2) return run_with_avx2(body);
#endif
  body();
}

}  // namespace sparsewalk::detail
