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

gpu_choice find_gpu(const backend_flags& flags) {
  if (flags.name == "cpu") return {};
  // Whoever names a GPU should not get the CPU in its place.
  if (flags.name == "auto" && !flags.device) return choose_gpu();
  return {cuda_executor({.device = flags.device.value_or(0)})};
}

any_executor choose_backend(const backend_flags& flags, const gpu_choice& found) {
  const auto& [gpu, reason] = found;
  const host_executor cpu({.threads = flags.threads});
  if (flags.name == "auto")
    say("using " + (gpu ? describe(*gpu) : describe(cpu)) + (reason.empty() ? "" : ": " + reason));
  return gpu ? any_executor(*gpu) : cpu;
}

}  // namespace sparsewalk::cli
