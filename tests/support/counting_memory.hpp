#pragma once

#include <algorithm>

#include "sparsewalk/core/memory_resource.hpp"

namespace sparsewalk::test {

/// A pool that keeps count of what it lends.
class counting_memory final : public device_memory_resource {
 public:
  void* allocate(std::size_t bytes, cuda_stream stream) override {
    void* memory = pool_->allocate(bytes, stream);
    in_use += bytes;
    peak = std::max(peak, in_use);
    return memory;
  }

  void deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept override {
    pool_->deallocate(memory, bytes, stream);
    in_use -= bytes;
  }

  std::size_t in_use = 0;
  std::size_t peak = 0;

 private:
  std::shared_ptr<device_memory_resource> pool_ = make_device_pool();
};

}  // namespace sparsewalk::test
