#pragma once

// The classes met in each graph, numbered again from 0 in the order in which they are met.

#include "marginalized/batch/feature_classes.hpp"

namespace sparsewalk::detail {

struct local_classes_view {
  /// By vertex or stored edge.
  const std::int32_t* class_of;
  /// A graph's classes by their numbers in the batch, listed from the index of its first item.
  const std::int32_t* classes;
  /// By graph.
  const std::int32_t* counts;
};

struct local_classes {
  local_classes(const batch_arrays& arrays, item_kind kind, const feature_classes& in_batch,
                arena& memory);

  std::vector<std::int32_t> counts;
  local_classes_view view{};
};

/// Numbers each graph's classes by searching those that it has met, all in the backend's memory.
struct class_search {
  std::size_t graphs;
  /// Where each graph's items begin.
  const std::int64_t* offsets;
  const std::int32_t* batch_class_of;
  std::int32_t* class_of;
  std::int32_t* classes;
  std::int32_t* counts;
};

template <class Space>
void search_classes(const executor_for<Space>& exec, const class_search& job);

}  // namespace sparsewalk::detail
