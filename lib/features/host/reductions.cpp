#include "features/class_functions.hpp"
#include "features/label_functions.hpp"
#include "features/row_functions.hpp"
#include "graph/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_SPACE, class_functions)
SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_SPACE, label_functions)
SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_REAL, row_functions)

}  // namespace sparsewalk::detail
