#pragma once

// Small owners and checks over the CUDA runtime.

#include <cuda_runtime_api.h>

#include <memory>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/message.hpp"

namespace sparsewalk::detail {

inline void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report this error as its own.
  throw device_error(message("CUDA could not ", action, ": ", cudaGetErrorString(status)));
}

/// Makes a device current, and restores the caller's on leaving. It never throws, so that
/// destructors can use it: a failure shows in the next CUDA call.
class device_scope {
 public:
  explicit device_scope(int device) noexcept : device_(device), outer_(device) {
    cudaGetDevice(&outer_);
    if (outer_ != device_) cudaSetDevice(device_);
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    if (outer_ != device_) cudaSetDevice(outer_);
  }

 private:
  int device_;
  int outer_;
};

using owned_stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;

inline owned_stream make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return {stream, &cudaStreamDestroy};
}

}  // namespace sparsewalk::detail
