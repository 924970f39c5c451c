#include "features/naive_bayes/naive_bayes.cpp"
#include "features/statistics/covariance.cpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_SPACE, bayes_models)
SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_REAL, bayes_functions)
SPARSEWALK_FOR_EACH_SPACE(SPARSEWALK_BY_REAL, covariances)

}  // namespace sparsewalk::detail
