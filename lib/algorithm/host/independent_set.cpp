#include "algorithm/aggregations.hpp"
#include "algorithm/independent_sets.hpp"
#include "graph/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_INSTANTIATE(independent_sets)
SPARSEWALK_INSTANTIATE(aggregations)

}  // namespace sparsewalk::detail
