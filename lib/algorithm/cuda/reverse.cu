#include "algorithm/reversals.hpp"
#include "graph/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_INSTANTIATE(reversals)

}  // namespace sparsewalk::detail
