#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "marginalized/schedule/job.hpp"
#include "marginalized/solver/problem.hpp"

namespace sparsewalk::detail {

/// The arrays of a `start_view`, for all graphs of a storage.
struct start_weights {
  /// With the derivatives by the formula's first `columns` parameters.
  start_weights(const microkernel& formula, std::int32_t columns, const batch_storage& storage,
                const host_executor& exec);

  std::vector<double> weights;
  std::vector<double> scales;
  std::vector<double> slopes;
  /// By graph, as `prepared_kernel::concentration` defines it.
  std::vector<double> concentrations;
  std::int64_t vertices;
  /// By graph: a vertex whose weight cannot be used, and why.
  std::map<std::int32_t, std::pair<std::int32_t, std::string>> faults;
  arena memory;
  start_view view;
};

/// Null if all weights are 1 and have no derivatives. The batch keeps the last few. Throws
/// `invalid_input` for a bad formula, or a fault in one of the side's graphs.
std::shared_ptr<const start_weights> start_weights_of(const microkernel& formula,
                                                      std::int32_t columns, const job_side& side,
                                                      const host_executor& exec);

}  // namespace sparsewalk::detail
