#include "algorithm/aggregate/aggregate.cpp"
#include "algorithm/mis/mis.cpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_INSTANTIATE(independent_sets)
SPARSEWALK_INSTANTIATE(aggregations)

}  // namespace sparsewalk::detail
