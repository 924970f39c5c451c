#include "formats/convert.cpp"
#include "formats/transform.cpp"
#include "formats/validate.cpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_INSTANTIATE(inspection)
SPARSEWALK_INSTANTIATE(conversions)
SPARSEWALK_INSTANTIATE(transforms)

}  // namespace sparsewalk::detail
