// Stands in for the two files that need libLBFGS and cereal.

#include "model/model.hpp"
#include "model/numerics.hpp"

namespace sparsewalk::detail {
namespace {

[[noreturn]] void refuse_models() {
  throw error(
      "this build has no models; install libLBFGS and cereal (liblbfgs-dev and libcereal-dev on "
      "Debian and Ubuntu), and build again");
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): it has the real one's signature
std::vector<double> minimize(const objective& /*loss*/, std::vector<double> /*start*/,
                             double /*tolerance*/, const std::function<void(int)>& /*on_step*/) {
  refuse_models();
}

std::string model_to_bytes(const model_state& /*model*/, std::string_view /*banner*/) {
  refuse_models();
}

std::shared_ptr<const model_state> model_from_bytes(const any_executor& /*exec*/,
                                                    std::string_view /*bytes*/,
                                                    std::string_view /*banner*/,
                                                    const descriptor_toolkit& /*descriptors*/) {
  refuse_models();
}

}  // namespace sparsewalk::detail
