#include "graph/generators.hpp"
#include "graph/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_INSTANTIATE(generators)

}  // namespace sparsewalk::detail
