#include "features/bayes_functions.hpp"
#include "features/covariances.hpp"
#include "graph/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_SPACE, bayes_models)
SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_REAL, bayes_functions)
SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_REAL, covariances)

}  // namespace sparsewalk::detail
