#include "sparsewalk/core/error.hpp"
#include "sparsewalk/core/executor.hpp"

namespace sparsewalk {

gpu_choice choose_gpu(int first) {
  gpu_choice choice{.reason = cuda_unavailable_reason()};
  for (int tried = 0; tried < cuda_device_count() && !choice.gpu; ++tried) {
    const int device = (first % cuda_device_count() + tried) % cuda_device_count();
    try {
      choice.gpu.emplace(cuda_options{.device = device});
    } catch (const device_error& fault) {
      choice.reason += text::message(tried > 0 ? "; " : "", "GPU ", device, ": ", fault.what());
    }
  }
  return choice;
}

}  // namespace sparsewalk
