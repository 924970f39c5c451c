#pragma once

// Vertices or edges that agree on every feature that a microkernel reads form a class. Real data
// has few classes, so a microkernel is evaluated once for each pair of them.

#include <cstdint>
#include <vector>

#include "runtime/arena.hpp"
#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

enum class item_kind { vertex, edge };

inline const char* to_string(item_kind kind) {
  return kind == item_kind::vertex ? "vertex" : "edge";
}

struct feature_classes_view {
  /// By vertex or stored edge.
  const std::int32_t* class_of;
  /// By class: the first of its vertices or stored edges, which stands for all of them.
  const std::int64_t* items;
  std::int32_t count;
};

/// An item that no microkernel can use. It is an error only for calls that involve its graph.
struct feature_fault {
  std::int32_t graph;
  std::int64_t item;
  const feature* column;
  enum { not_finite, differs_by_direction } cause;
};

struct feature_classes {
  /// `reverse` has each edge's reverse; it is not read for vertices.
  feature_classes(const batch_arrays& arrays, const std::vector<std::int64_t>& reverse,
                  item_kind kind, const std::vector<const feature*>& columns,
                  const host_executor& exec);

  [[nodiscard]] feature_classes_view view_in(arena& memory) const {
    return {memory.share(class_of), memory.share(items), count()};
  }
  [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(items.size()); }

  array<std::int32_t> class_of;
  std::vector<std::int64_t> items;
  /// The first fault of each graph that has one, by ascending graph.
  std::vector<feature_fault> faults;
  /// On the batch's backend.
  feature_classes_view view{};
};

/// The least work for one thread that numbers classes.
inline constexpr std::int64_t least_run_items = 1 << 15;

/// The vertices, or the stored edges, of one graph.
std::pair<std::int64_t, std::int64_t> item_range(const batch_arrays& arrays, item_kind kind,
                                                 std::size_t graph);

}  // namespace sparsewalk::detail
