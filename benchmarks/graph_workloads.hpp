#pragma once

// The graphs that time_graphs runs on. A name that ends in "-x10" has ten times the edges.

#include <cstdint>
#include <sparsewalk/sparsewalk.hpp>
#include <string>
#include <vector>

#include "runtime/hash.hpp"

namespace sparsewalk::bench {

/// The one workload whose edges need 64-bit offsets.
inline constexpr std::string_view huge_workload = "stencil27-440";

template <class Offset, class Executor>
auto make_workload(const Executor& exec, const std::string& name) {
  using index = std::int32_t;
  const std::size_t factor = name.ends_with("-x10") ? 10 : 1;
  const std::size_t draws = factor << 25;
  const auto touching = gallery::stencil::touching;
  if (name.starts_with("grid2d-4096"))
    return gallery::grid<index, Offset>(exec, {4096, 4096 * factor});
  if (name.starts_with("stencil27-128"))
    return gallery::grid<index, Offset>(exec, {128, 128, 128 * factor}, touching);
  if (name.starts_with("uniform-22"))
    return gallery::uniform<index, Offset>(exec, factor << 22, draws);
  if (name.starts_with("rmat-22"))
    return gallery::rmat<index, Offset>(exec, factor == 1 ? 22 : 25, draws);
  if (name == huge_workload) return gallery::grid<index, Offset>(exec, {440, 440, 440}, touching);
  throw invalid_input("there is no workload " + name);
}

/// From 1 to 2, and different for an edge's two directions.
inline float weight_of(std::uint64_t source, std::uint64_t target) {
  return 1 + static_cast<float>(detail::hash_step(0, source << 32 | target) >> 41) * 0x1p-23F;
}

/// A cube of 256^3 cells. Each has six slots, which point along or against an axis or a diagonal.
inline padded_graph<std::int32_t, std::int32_t, float> make_padded_workload() {
  constexpr int side = 256;
  constexpr int cells = side * side * side;
  constexpr int steps[][3]{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}};
  constexpr std::size_t width = std::size(steps);
  constexpr int hole = std::numeric_limits<int>::max();
  array<int> targets(host_executor{}, width * cells);
  array<float> weights(host_executor{}, width * cells);
#pragma omp parallel for
  for (std::size_t at = 0; at < width * cells; ++at) {
    const int cell = static_cast<int>(at % cells);
    const int sign = detail::hash_step(0, at) % 2 == 0 ? 1 : -1;
    int target = 0;
    for (int axis = 0, stride = 1; axis < 3 && target != hole; ++axis, stride *= side) {
      const int moved = cell / stride % side + sign * steps[at / cells][axis];
      target = moved < 0 || moved >= side ? hole : target + moved * stride;
    }
    targets[at] = target;
    weights[at] = target == hole ? 0 : weight_of(cell, target);
  }
  return {cells, cells, width, std::move(targets), std::move(weights)};
}

}  // namespace sparsewalk::bench
