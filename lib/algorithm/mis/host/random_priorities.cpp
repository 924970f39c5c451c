#include "algorithm/mis/priority.hpp"
#include "sparsewalk/primitives/select.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace sparsewalk::detail {
namespace {

#ifdef __x86_64__
/// `random_priority` for eight vertices at a time, and gives the first that is left over. A word is
/// the low half of a lane, and the multiplication ignores the high one.
[[gnu::target("avx2")]] std::size_t draw_with_avx2(std::uint64_t seed, std::size_t first,
                                                   std::size_t last, std::uint32_t* out) {
  using lanes = std::uint64_t __attribute__((vector_size(32)));
  const __m256i first_factor = _mm256_set1_epi64x(philox::factors[0]);
  const __m256i second_factor = _mm256_set1_epi64x(philox::factors[1]);
  for (; first + 8 <= last; first += 8) {
    lanes a[2]{};
    lanes b[2]{};
    lanes c[2]{first + lanes{0, 2, 4, 6}, first + lanes{1, 3, 5, 7}};
    lanes d[2]{};
#pragma GCC unroll 10
    for (std::uint64_t round = 0; round < philox::rounds; ++round) {
      for (int half = 0; half < 2; ++half) {
        const auto from_a = reinterpret_cast<lanes>(
            _mm256_mul_epu32(first_factor, reinterpret_cast<__m256i>(a[half])));
        const auto from_c = reinterpret_cast<lanes>(
            _mm256_mul_epu32(second_factor, reinterpret_cast<__m256i>(c[half])));
        a[half] = from_c >> 32 ^ b[half] ^ (seed + round * philox::key_steps[0]);
        b[half] = from_c;
        c[half] = from_a >> 32 ^ d[half] ^ ((seed >> 32) + round * philox::key_steps[1]);
        d[half] = from_a;
      }
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + first),
                        reinterpret_cast<__m256i>((a[0] & 0xffffffff) | a[1] << 32));
  }
  return first;
}
#endif

}  // namespace

void draw_priorities(const host_executor& exec, std::uint64_t seed, span<std::uint32_t> out) {
  for_each_chunk(exec, out.size(), [&](std::size_t first, std::size_t last) {
#ifdef __x86_64__
    if (exec.instructions() >= instruction_set::avx2)
      first = draw_with_avx2(seed, first, last, out.data());
#endif
    for (; first < last; ++first) out[first] = random_priority(seed, static_cast<vertex_id>(first));
  });
}

}  // namespace sparsewalk::detail
