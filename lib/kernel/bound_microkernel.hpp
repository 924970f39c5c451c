#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernel/coupling.hpp"
#include "kernel/pair_job.hpp"

namespace sparsewalk::detail {

/// A microkernel joined to the features of a job's two batches.
class bound_microkernel {
 public:
  /// Throws `invalid_input` if a feature is missing, has different types on the two sides, or has a
  /// fault in one of the job's graphs.
  bound_microkernel(const microkernel& kernel, item_kind kind, const pair_job& job);

  [[nodiscard]] const placed_classes& first() const { return *first_; }
  [[nodiscard]] const placed_classes& second() const { return *second_; }

  /// Its value, unchecked, on a class of each side.
  [[nodiscard]] double operator()(std::int32_t first_class, std::int32_t second_class) const;

  [[nodiscard]] std::int64_t table_entries() const;

  /// Evaluates it for each pair of classes, if that is cheaper than doing so in the solver.
  /// Returns whether there is a table.
  bool try_table(const pair_job& job);
  [[nodiscard]] bool table_is_in_range() const;

  /// The result points into this object and into `place`.
  [[nodiscard]] similarity_view view(bool walks_second, mirror& place) const;

  /// Throws `invalid_input` if it leaves [0, 1] on these two graphs, naming where.
  void check_range(const pair_job& job, std::int32_t first_graph, std::int32_t second_graph) const;

 private:
  struct table {
    std::vector<float> single;
    std::vector<double> full;
  };

  item_kind kind_;
  const placed_classes* first_;
  const placed_classes* second_;
  std::vector<instruction> program_;
  table by_first_;
  /// The transpose, which is the same table when both sides have the same classes.
  table by_second_;
};

}  // namespace sparsewalk::detail
