#include "graph/conversions.hpp"
#include "graph/inspection.hpp"
#include "graph/instantiate.hpp"
#include "graph/transforms.hpp"

namespace sparsewalk::detail {

SPARSEWALK_INSTANTIATE(inspection)
SPARSEWALK_INSTANTIATE(conversions)
SPARSEWALK_INSTANTIATE(transforms)

}  // namespace sparsewalk::detail
