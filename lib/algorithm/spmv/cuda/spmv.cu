#include "algorithm/spmv/spmv.cpp"

namespace sparsewalk::detail {

SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, compiled_spmv, float)
SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, compiled_spmv, double)

}  // namespace sparsewalk::detail
