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
  if (flags.name == "cpu") return host_executor({.threads = flags.threads});
  // Whoever names a GPU should not get the CPU in its place.
  const bool needs_gpu = flags.name == "cuda" || flags.device;
  const auto [gpu, reason] =
      needs_gpu ? gpu_choice{cuda_executor({.device = flags.device.value_or(0)})} : choose_gpu();
  const host_executor cpu({.threads = flags.threads});
  if (flags.name == "auto")
    say("using " + (gpu ? describe(*gpu) : describe(cpu)) + (reason.empty() ? "" : ": " + reason));
  return gpu ? any_executor(*gpu) : cpu;
}

}  // namespace sparsewalk::cli
