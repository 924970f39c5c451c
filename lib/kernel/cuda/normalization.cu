#include <algorithm>

#include "kernel/backend.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk::detail {
namespace {

__global__ void normalize_entries(const normalization work) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t entry = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
       entry < work.rows * work.columns; entry += threads) {
    work(entry / work.columns, entry % work.columns);
  }
}

}  // namespace

void run_normalization(const cuda_executor& exec, const normalization& work) {
  constexpr std::size_t block_threads = 256;
  constexpr std::size_t max_blocks = 1 << 16;
  const device_scope scope(exec.device());
  const auto blocks = std::min(work.rows * work.columns / block_threads + 1, max_blocks);
  normalization argument = work;
  void* arguments[] = {&argument};
  check_cuda(cudaLaunchKernel(normalize_entries, dim3(blocks), dim3(block_threads), arguments, 0,
                              exec.stream()),
             "start the normalisation");
  exec.wait();
}

}  // namespace sparsewalk::detail
