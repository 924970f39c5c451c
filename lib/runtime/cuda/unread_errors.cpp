#include <future>

#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk::detail {

void keep_unread_error(int device, const std::function<void()>& call) {
  const device_scope scope(device);
  if (cudaPeekAtLastError() == cudaSuccess) return call();
  std::async(std::launch::async, [&] {
    const device_scope same(device);
    call();
  }).get();
}

void allow_shared_bytes(int device, const void* kernel, std::size_t bytes) {
  keep_unread_error(device, [&] {
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(bytes)),
               "reserve shared memory");
  });
}

}  // namespace sparsewalk::detail
