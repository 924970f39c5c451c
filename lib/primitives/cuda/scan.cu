#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <utility>

#include "primitives/scan.hpp"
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
  const auto scan = [&](void* scratch) {
    keep_unread_error(exec.device(), [&] {
      check_cuda(cub::DeviceScan::ExclusiveSum(scratch, bytes, values, count, exec.stream()),
                 "scan");
    });
  };
  scan(nullptr);
  scan(array<std::byte, device_space>(exec, bytes).data());
}

template void exclusive_scan(const cuda_executor&, std::int32_t*, std::size_t);
template void exclusive_scan(const cuda_executor&, std::int64_t*, std::size_t);

}  // namespace sparsewalk::detail
