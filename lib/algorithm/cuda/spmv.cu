#include "algorithm/compiled_spmv.hpp"

namespace sparsewalk::detail {

SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, compiled_spmv, float)
SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, compiled_spmv, double)

}  // namespace sparsewalk::detail
