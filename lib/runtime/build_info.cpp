#include "sparsewalk/core/build_info.hpp"

namespace sparsewalk {

const char* version() { return SPARSEWALK_VERSION; }
const char* cuda_version() { return SPARSEWALK_CUDA_VERSION; }

}  // namespace sparsewalk
