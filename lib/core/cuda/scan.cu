#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <future>
#include <utility>

#include "core/scan.hpp"
#include "sparsewalk/core/array.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk::detail {

template <class Integer>
void exclusive_scan(const cuda_executor& exec, Integer* values, std::size_t count) {
  // Before version 2.7, CUB takes the count as an int.
  if (CUB_VERSION < 200700 && !std::in_range<int>(count)) {
    throw device_error(message("a scan of ", count, " items needs CUDA 12.8 or later"));
  }
  std::size_t bytes = 0;
  const auto call = [&](void* scratch) {
    const device_scope scope(exec.device());
    check_cuda(cub::DeviceScan::ExclusiveSum(scratch, bytes, values, count, exec.stream()), "scan");
  };
  // CUB takes an unread error of the thread for its own, and clears it. Another thread has none.
  const auto scan = [&](void* scratch) {
    const device_scope scope(exec.device());
    if (cudaPeekAtLastError() == cudaSuccess) return call(scratch);
    std::async(std::launch::async, call, scratch).get();
  };
  scan(nullptr);
  scan(array<std::byte, device_space>(exec, bytes).data());
}

template void exclusive_scan(const cuda_executor&, std::int32_t*, std::size_t);
template void exclusive_scan(const cuda_executor&, std::int64_t*, std::size_t);

}  // namespace sparsewalk::detail
