#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk::detail {
namespace {

/// It is compiled for the same GPUs as all other kernels, and so stands for them.
__global__ void probe() {}

}  // namespace

void check_gpu_code() {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, probe), "load this build's code on the GPU");
}

}  // namespace sparsewalk::detail
