#pragma once

#include <cstddef>
#include <cstdint>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk {

/// Frontiers name vertices in 32 bits, whatever the graph's index type.
using vertex_id = std::uint32_t;
inline constexpr vertex_id no_vertex = ~vertex_id{0};

/// A list of vertices, in no order and each at most once.
struct frontier_view {
  vertex_id* vertices = nullptr;
  std::uint32_t size = 0;
};

/// A frontier, and how many levels it has moved.
struct search_progress {
  frontier_view frontier;
  std::size_t level = 0;
};

namespace detail {
struct same_vertex {
  SPARSEWALK_HOST_DEVICE vertex_id operator()(vertex_id vertex) const { return vertex; }
};
}  // namespace detail

}  // namespace sparsewalk
