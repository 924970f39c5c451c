#pragma once

#include <sparsewalk/graph/csr.hpp>

namespace sparsewalk::bench {

/// The milliseconds of only the sort in a reversal by CUB: of the targets, on just the bits that
/// they use, with a source and a weight for each. Listing the sources and finding the offsets are
/// left out.
double time_cub_sort(const cuda_executor& exec,
                     const csr_view<int, int, float, device_space>& graph);

}  // namespace sparsewalk::bench
