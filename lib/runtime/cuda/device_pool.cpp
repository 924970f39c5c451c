#include <cstdint>

#include "sparsewalk/core/memory_resource.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk {
namespace {

using detail::check_cuda;
using text::byte_size_text;

class device_pool final : public device_memory_resource {
 public:
  explicit device_pool(int device) {
    detail::start_gpu(device);
    const detail::device_scope scope(device);
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    cudaMemPool_t pool = nullptr;
    check_cuda(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
    pool_.reset(pool, detail::destroy_on(device, &cudaMemPoolDestroy));
    // Past any lower limit, which counts memory in use too, every call would map its scratch anew.
    std::uint64_t kept_bytes = UINT64_MAX;
    check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
               "configure a memory pool");
  }

  void* allocate(std::size_t bytes, cuda_stream stream) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      std::size_t free = 0;
      std::size_t total = 0;
      check_cuda(cudaMemGetInfo(&free, &total), "measure free memory");
      throw out_of_memory("cannot allocate ", byte_size_text(static_cast<double>(bytes)),
                          " on the GPU: ", byte_size_text(static_cast<double>(free)), " is free");
    }
    check_cuda(status, "allocate memory");
    return memory;
  }

  void deallocate(void* memory, std::size_t /*bytes*/, cuda_stream stream) noexcept override {
    cudaFreeAsync(memory, stream);
  }

 private:
  std::shared_ptr<CUmemPoolHandle_st> pool_;
};

}  // namespace

std::shared_ptr<device_memory_resource> make_device_pool(int device) {
  return std::make_shared<device_pool>(device);
}

}  // namespace sparsewalk
