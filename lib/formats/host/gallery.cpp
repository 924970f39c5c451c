#include "formats/gallery.cpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_INSTANTIATE(generators)

}  // namespace sparsewalk::detail
