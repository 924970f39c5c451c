#pragma once

#include <optional>
#include <vector>

#include "sparsewalk/core/array.hpp"

namespace sparsewalk::test {

/// A pool whose memory never starts as zeros.
class dirty_memory final : public device_memory_resource {
 public:
  void* allocate(std::size_t bytes, cuda_stream stream) override {
    void* memory = pool_->allocate(bytes, stream);
    if (!filler_) filler_.emplace(cuda_options{.stream = stream});
    const std::vector<unsigned char> junk(bytes, 0xa5);
    copy(*filler_, span<const unsigned char>(junk),
         span<unsigned char, device_space>(static_cast<unsigned char*>(memory), bytes));
    return memory;
  }

  void deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept override {
    pool_->deallocate(memory, bytes, stream);
  }

 private:
  std::shared_ptr<device_memory_resource> pool_ = make_device_pool();
  std::optional<cuda_executor> filler_;
};

/// Executors that must all give the same results: with other thread counts, or a dirty pool.
inline std::vector<host_executor> variants_of(const host_executor& /*exec*/) {
  return {host_executor({.threads = 1}), host_executor({.threads = 2}),
          host_executor({.threads = 5})};
}

inline std::vector<cuda_executor> variants_of(const cuda_executor& exec) {
  return {exec, cuda_executor({.memory = std::make_shared<dirty_memory>()})};
}

}  // namespace sparsewalk::test
