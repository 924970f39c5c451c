#pragma once

// Small owners and checks over the CUDA runtime.

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {

inline void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the caller would take this error for one of their own.
  throw device_error("CUDA could not ", action, ": ", cudaGetErrorString(status));
}

/// Makes the context of a GPU, which lasts until the process ends. Throws `device_error`.
void start_gpu(int device);

/// Throws `device_error` if the build has no code that the current GPU runs.
void check_gpu_code();

/// Makes a GPU that was started current, and restores the caller's context on leaving. Every call
/// of the runtime needs one around it, or the runtime would start GPU 0. It never throws, so that
/// destructors can use it.
class device_scope {
 public:
  explicit device_scope(int device) noexcept;
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope();

 private:
  bool must_restore_ = false;
};

/// Runs `call` on a GPU. It is for calls that clear their thread's last error, as CUB and
/// `cudaFuncSetAttribute` do: while the caller has left one unread, they get another thread.
void keep_unread_error(int device, const std::function<void()>& call);

/// Lets a kernel have this much dynamic shared memory.
void allow_shared_bytes(int device, const void* kernel, std::size_t bytes);

/// A deleter that calls `destroy` with a handle's own GPU current.
template <class Destroy>
auto destroy_on(int device, Destroy destroy) {
  return [device, destroy](auto* handle) {
    const device_scope scope(device);
    destroy(handle);
  };
}

using owned_stream = std::shared_ptr<CUstream_st>;

inline owned_stream make_stream(int device, unsigned flags = cudaStreamNonBlocking) {
  const device_scope scope(device);
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, flags), "create a stream");
  return {stream, destroy_on(device, &cudaStreamDestroy)};
}

}  // namespace sparsewalk::detail
