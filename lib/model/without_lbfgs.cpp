#include "model/numerics.hpp"
#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {

// NOLINTNEXTLINE(performance-unnecessary-value-param): it has the real one's signature
std::vector<double> minimize(const objective& /*loss*/, std::vector<double> /*start*/,
                             double /*tolerance*/, const std::function<void(int)>& /*on_step*/) {
  throw error(
      "this build cannot fit models, since it lacks libLBFGS; install that (liblbfgs-dev on Debian "
      "and Ubuntu), and build again");
}

}  // namespace sparsewalk::detail
