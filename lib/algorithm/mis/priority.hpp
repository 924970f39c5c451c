#pragma once

#include <cstdint>

#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/core/span.hpp"
#include "sparsewalk/primitives/frontier_view.hpp"
#ifdef __CUDACC__
#include <curand_philox4x32_x.h>
#endif

namespace sparsewalk::detail {

inline constexpr std::uint64_t priority_count = std::uint64_t{1} << 32;

namespace philox {
inline constexpr std::uint32_t rounds = 10;
inline constexpr std::uint64_t factors[]{0xd2511f53, 0xcd9e8d57};
inline constexpr std::uint32_t key_steps[]{0x9e3779b9, 0xbb67ae85};
}  // namespace philox

/// What `curand(&state)` gives after `curand_init(seed, vertex, 0, &state)` with a Philox4x32-10
/// state. The CPU follows the paper (Salmon, Moraes, Dror and Shaw, 2011), and needs no toolkit.
SPARSEWALK_HOST_DEVICE std::uint32_t random_priority(std::uint64_t seed, vertex_id vertex) {
  const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
#ifdef __CUDA_ARCH__
  return curand_Philox4x32_10({0, 0, vertex, 0}, {low(seed), low(seed >> 32)}).x;
#else
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = vertex;
  std::uint32_t d = 0;
  for (std::uint32_t round = 0; round < philox::rounds; ++round) {
    const std::uint64_t from_a = philox::factors[0] * a;
    const std::uint64_t from_c = philox::factors[1] * c;
    a = low(from_c >> 32) ^ b ^ (low(seed) + round * philox::key_steps[0]);
    b = low(from_c);
    c = low(from_a >> 32) ^ d ^ (low(seed >> 32) + round * philox::key_steps[1]);
    d = low(from_a);
  }
  return a;
#endif
}

/// Each vertex's `random_priority`, with vector instructions.
void draw_priorities(const host_executor& exec, std::uint64_t seed, span<std::uint32_t> out);

/// Each vertex's priority, where the highest chooses first. Most orders spread them
/// evenly over 32 bits, so that a threshold says what share of the vertices is above it.
struct priority_table {
  /// Null for the order of the vertices' numbers.
  const std::uint32_t* values;
  /// The gap between consecutive ranks.
  std::uint32_t step;

  SPARSEWALK_HOST_DEVICE std::uint32_t operator[](vertex_id vertex) const {
    return values != nullptr ? values[vertex] : ~(vertex * step);
  }

  /// The priority with ties broken by the vertex. It is never 0.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::uint64_t key(vertex_id vertex) const {
    return std::uint64_t{(*this)[vertex]} << 32 | (vertex + 1);
  }
};

SPARSEWALK_HOST_DEVICE vertex_id vertex_of_key(std::uint64_t key) {
  return static_cast<vertex_id>(key) - 1;
}

}  // namespace sparsewalk::detail
