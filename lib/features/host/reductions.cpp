#include "features/labels.cpp"
#include "features/row_transforms.cpp"
#include "features/statistics/statistics.cpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_SPACE, class_functions)
SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_SPACE, label_functions)
SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_REAL, row_functions)

}  // namespace sparsewalk::detail
