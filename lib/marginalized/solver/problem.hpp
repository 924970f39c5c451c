#pragma once

// All that a backend reads of a kernel and of two batches, with one batch walked and the other in
// the lanes.

#include <cstdint>

#include "marginalized/batch/local_classes.hpp"
#include "marginalized/batch/walk_layout.hpp"
#include "marginalized/microkernel/circuit.hpp"
#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

/// A table has a row for each walked class. A row has a 0 for padding and then each lane class.
/// Planes of derivatives follow the plane of values.
struct table_shape {
  std::int32_t pitch = 0;
  std::int64_t plane = 0;
};

struct similarity_side {
  /// Each item's class, as the table numbers it.
  const std::int32_t* class_of;
  /// The item that stands for each of the batch's classes.
  const std::int64_t* items;
  local_classes_view local;
};

/// A microkernel between the classes of two batches.
struct similarity_view {
  similarity_side walked;
  similarity_side lane;
  /// In the precision of the pass. If it is null, each pair has a table of its own, over the
  /// classes of its two graphs.
  const void* table = nullptr;
  table_shape shape{};
  circuit_view circuit{};
};

/// A square exponential of one real edge feature, as 2^-(scale (x - y))^2.
struct radial_view {
  const double* walked = nullptr;
  const double* lane = nullptr;
  double scale = 0;
  /// The length scale's column among the edge kernel's, or -1.
  std::int32_t column = -1;
  /// Its derivative is the value times this, times (scale (x - y))^2.
  double slope_factor = 0;
};

/// Starting weights, as a scale for each graph times weights of at most 1, which floats can hold.
struct start_view {
  /// Each of these two is null if it would hold only ones.
  const double* weights = nullptr;
  const double* scales = nullptr;
  /// The derivatives of the weights at a fixed scale, `plane` apart.
  const double* slopes = nullptr;
  std::int64_t plane = 0;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double weight(std::int32_t vertex) const {
    return weights == nullptr ? 1 : weights[vertex];
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double scale(std::int32_t graph) const {
    return scales == nullptr ? 1 : scales[graph];
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double slope(std::int32_t column,
                                                    std::int32_t vertex) const {
    return slopes[column * plane + vertex];
  }
};

/// What a vertex's part in y counts for in a value.
SPARSEWALK_HOST_DEVICE double share_of(const walk_layout_view& layout, const start_view& start,
                                       std::int32_t vertex) {
  return start.weight(vertex) * layout.plain_shares[vertex];
}

struct oriented_problem {
  walk_layout_view walked;
  walk_layout_view lane;
  start_view walked_start;
  start_view lane_start;
  similarity_view vertex;
  /// With a radial factor, the product of the edge kernel's other factors.
  similarity_view edge;
  radial_view radial;
  /// If the edge kernel is one Kronecker delta, its value for unequal edges.
  double mismatch;
  /// 1 - q.
  double survival;
  /// (1 - q)^2, times any constant factor of the edge kernel.
  double step_weight;
  /// Whether both layouts have their edges reversed, as for the adjoint system.
  bool is_reversed;
};

}  // namespace sparsewalk::detail
