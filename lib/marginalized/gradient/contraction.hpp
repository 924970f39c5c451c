#pragma once

#include "marginalized/schedule/job.hpp"

namespace sparsewalk::detail {

/// Adds to `totals` the sum of a tile's gradients, each times its coefficient. Waits.
template <class Space>
void add_contraction(const executor_for<Space>& exec, const pair_job& tile,
                     matrix_view<const double, Space> coefficients, std::vector<double>& totals);

}  // namespace sparsewalk::detail
