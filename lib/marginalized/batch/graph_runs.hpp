#pragma once

#include <vector>

#include "sparsewalk/detail/host/tasks.hpp"
#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

/// A batch with valid offsets, cut into runs of whole graphs that threads prepare side by side.
class graph_runs {
 public:
  /// Each run but the last has at least `least_items` vertices and edges.
  explicit graph_runs(const batch_arrays& arrays, const host_executor& exec = {},
                      std::int64_t least_items = 1 << 12)
      : exec_(exec) {
    const auto items_before = [&](std::size_t graph) {
      return arrays.vertex_offsets[graph] + arrays.edge_offsets[arrays.vertex_offsets[graph]];
    };
    while (starts_.back() < arrays.num_graphs()) {
      const std::int64_t wanted = items_before(starts_.back()) + least_items;
      starts_.push_back(
          partition_point(starts_.back() + 1, arrays.num_graphs(),
                          [&](std::size_t end) { return items_before(end) < wanted; }));
    }
  }

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

  /// Calls `body(run, first_graph, last_graph)`. If several throw, the first run's error arrives.
  template <class Body>
  void for_each(Body body) const {
    std::vector<std::exception_ptr> errors(size());
    run_tasks(exec_, size(), [&](std::size_t run) {
      try {
        body(run, starts_[run], starts_[run + 1]);
      } catch (...) {
        errors[run] = std::current_exception();
      }
    });
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  }

 private:
  host_executor exec_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace sparsewalk::detail
