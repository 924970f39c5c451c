#include "commands.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {

std::string describe(const host_executor& exec) {
  return "cpu (" + std::to_string(exec.threads()) +
         (exec.threads() == 1 ? " thread, " : " threads, ") + to_string(exec.instructions()) + ")";
}

std::string describe(const cuda_executor& exec) {
  return "cuda (GPU " + std::to_string(exec.device()) + ", " + exec.properties().name + ")";
}

any_executor choose_backend(const backend_flags& flags) {
  const bool is_auto = flags.name == "auto";
  // Whoever names a GPU should not get the CPU in its place.
  if (flags.name == "cuda" || (is_auto && (flags.device || cuda_device_count() > 0))) {
    cuda_executor gpu({.device = flags.device.value_or(0)});
    if (is_auto) say("using " + describe(gpu));
    return gpu;
  }
  const host_executor cpu({.threads = flags.threads});
  if (is_auto) say("using " + describe(cpu) + ": " + cuda_unavailable_reason());
  return cpu;
}

}  // namespace sparsewalk::cli
