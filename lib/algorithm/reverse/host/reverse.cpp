#include "algorithm/reverse/reverse.cpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_INSTANTIATE(reversals)

}  // namespace sparsewalk::detail
