// Which GPU is current. The driver does this, and not the runtime: restoring the caller's GPU with
// `cudaSetDevice` would make a context there, and fail if another process has that GPU to itself.

#include <cuda.h>

#include <atomic>

#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"
#include "sparsewalk/detail/cuda/shared_library.hpp"

namespace sparsewalk::detail {
namespace {

struct driver_functions {
  shared_library library{"cuda", 1};
  decltype(&cuGetErrorString) error_text = library["cuGetErrorString"];
  decltype(&cuCtxGetCurrent) current_context = library["cuCtxGetCurrent"];
  decltype(&cuCtxGetDevice) current_device = library["cuCtxGetDevice"];
  decltype(&cuDevicePrimaryCtxRetain) retain = library["cuDevicePrimaryCtxRetain"];
  decltype(&cuCtxPushCurrent) push = library["cuCtxPushCurrent_v2"];
  decltype(&cuCtxPopCurrent) pop = library["cuCtxPopCurrent_v2"];
  decltype(&cuPointerGetAttribute) pointer_attribute = library["cuPointerGetAttribute"];
};

const driver_functions& driver() {
  static const driver_functions functions{};
  return functions;
}

/// The primary context of a GPU that was started. It is never released, since static objects may
/// outlive any owner.
std::atomic<CUcontext>& primary_context(int device) {
  static auto* const contexts = new std::atomic<CUcontext>[cuda_device_count()] {};
  return contexts[device];
}

/// Asking for the GPU of no context is a failed call, which compute-sanitizer would report.
bool find_current_gpu(CUdevice& device) {
  CUcontext context = nullptr;
  return driver().current_context(&context) == CUDA_SUCCESS && context != nullptr &&
         driver().current_device(&device) == CUDA_SUCCESS;
}

void check_any_gpu() {
  if (cuda_device_count() == 0)
    throw device_error("no GPU can be used: " + cuda_unavailable_reason());
}

}  // namespace

void start_gpu(int device) {
  check_any_gpu();
  if (device < 0 || device >= cuda_device_count()) {
    throw device_error("there is no GPU ", device, ": they are numbered from 0 to ",
                       cuda_device_count() - 1);
  }
  CUcontext context = nullptr;
  if (const CUresult status = driver().retain(&context, device); status != CUDA_SUCCESS) {
    const char* cause = nullptr;
    driver().error_text(status, &cause);
    throw device_error("CUDA could not start GPU ", device, ": ",
                       cause != nullptr ? cause : "unknown");
  }
  primary_context(device) = context;
}

cuda_executor executor_holding(const void* memory) {
  check_any_gpu();
  int device = 0;
  const auto address = reinterpret_cast<CUdeviceptr>(memory);
  const bool is_placed =
      memory != nullptr && driver().pointer_attribute(&device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                                      address) == CUDA_SUCCESS;
  if (!is_placed && !find_current_gpu(device)) device = 0;
  const cuda_executor exec({.device = device});
  const device_scope scope(device);
  check_cuda(cudaStreamSynchronize(cudaStreamLegacy), "finish its work");
  return exec;
}

device_scope::device_scope(int device) noexcept {
  CUdevice current = 0;
  const bool has_context = find_current_gpu(current);
  if (has_context && current == device) return;
  // To the runtime, no context means GPU 0, so that one may stay. A small call takes a fifth longer
  // if it has to switch at each of its steps.
  must_restore_ =
      driver().push(primary_context(device)) == CUDA_SUCCESS && (has_context || device != 0);
}

device_scope::~device_scope() {
  CUcontext context = nullptr;
  if (must_restore_) driver().pop(&context);
}

}  // namespace sparsewalk::detail
