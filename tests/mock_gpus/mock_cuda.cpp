#include "mock_cuda.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>

mock::machine mock::state;

namespace {

using mock::state;

/// A context, a stream, a pool or some memory is the address of its GPU's number.
int numbers[mock::count]{0, 1, 2, 3, 4};

int gpu_of(const void* handle) { return *static_cast<const int*>(handle); }

int current_gpu() {
  const int gpu = state.contexts.empty() ? 0 : state.contexts.back();
  state.touched.insert(gpu);
  return gpu;
}

template <class Handle>
cudaError_t make(Handle* handle) {
  *handle = reinterpret_cast<Handle>(&numbers[current_gpu()]);
  ++state.live_handles;
  return cudaSuccess;
}

cudaError_t use(const void* handle) {
  state.calls_on_another_gpu += gpu_of(handle) == current_gpu() ? 0 : 1;
  return cudaSuccess;
}

cudaError_t destroy(const void* handle) {
  --state.live_handles;
  return use(handle);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
CUresult cuGetErrorString(CUresult /*error*/, const char** text) {
  *text = "busy or unavailable";
  return CUDA_SUCCESS;
}
CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = state.contexts.empty() ? nullptr
                                    : reinterpret_cast<CUcontext>(&numbers[state.contexts.back()]);
  return CUDA_SUCCESS;
}
CUresult cuCtxGetDevice(CUdevice* gpu) {
  if (state.contexts.empty()) return CUDA_ERROR_INVALID_CONTEXT;
  *gpu = state.contexts.back();
  return CUDA_SUCCESS;
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice gpu) {
  state.touched.insert(gpu);
  *context = reinterpret_cast<CUcontext>(&numbers[gpu]);
  return gpu == mock::busy ? CUDA_ERROR_DEVICE_UNAVAILABLE : CUDA_SUCCESS;
}
CUresult cuCtxPushCurrent(CUcontext context) {
  state.contexts.push_back(gpu_of(context));
  return CUDA_SUCCESS;
}
CUresult cuCtxPopCurrent(CUcontext* /*context*/) {
  state.contexts.pop_back();
  return CUDA_SUCCESS;
}
CUresult cuPointerGetAttribute(void* gpu, CUpointer_attribute /*name*/, CUdeviceptr memory) {
  if (memory == 0) return CUDA_ERROR_INVALID_VALUE;
  *static_cast<int*>(gpu) = gpu_of(reinterpret_cast<void*>(memory));  // NOLINT(*-no-int-to-ptr)
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = mock::count;
  return cudaSuccess;
}
cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDA_VERSION;
  return cudaSuccess;
}
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorNotSupported ? "operation not supported" : "no kernel image";
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*gpu*/) {
  properties->totalGlobalMem = 1 << 20;
  return cudaSuccess;
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*found*/, const void* /*kernel*/) {
  return current_gpu() == mock::without_code ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return make(stream);
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream == cudaStreamLegacy ? cudaSuccess : use(stream);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* /*properties*/) {
  return current_gpu() == mock::without_pools ? cudaErrorNotSupported : make(pool);
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*name*/, void* /*value*/) {
  return use(pool);
}
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) { return destroy(pool); }
cudaError_t cudaMallocFromPoolAsync(void** memory, size_t /*bytes*/, cudaMemPool_t pool,
                                    cudaStream_t /*stream*/) {
  use(pool);
  return make(memory);
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) { return destroy(memory); }
cudaError_t cudaMemGetInfo(size_t* /*free*/, size_t* /*total*/) { return cudaErrorNotSupported; }
cudaError_t cudaMemcpyAsync(void* /*to*/, const void* /*from*/, size_t /*bytes*/,
                            cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  return use(stream);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
