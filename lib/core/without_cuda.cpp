// The GPU interface of a CPU-only build. Programs compile and link unchanged, and learn at run time
// that there is no GPU.

#include "sparsewalk/core/array.hpp"
#include "sparsewalk/core/executor.hpp"

namespace sparsewalk {
namespace {

[[noreturn]] void refuse() {
  throw device_error("no GPU can be used: " + cuda_unavailable_reason());
}

}  // namespace

int cuda_device_count() { return 0; }
std::string cuda_unavailable_reason() { return "sparsewalk was built without CUDA"; }

std::shared_ptr<device_memory_resource> make_device_pool(int /*device*/) { refuse(); }

cuda_executor::cuda_executor(const cuda_options& /*options*/) { refuse(); }
void cuda_executor::wait() const { refuse(); }
void* cuda_executor::allocate(std::size_t /*bytes*/) const { refuse(); }
void cuda_executor::deallocate(void* /*memory*/, std::size_t /*bytes*/) const noexcept {}

void detail::queue_copy(const cuda_executor& /*exec*/, const void* /*from*/, void* /*to*/,
                        std::size_t /*bytes*/) {
  refuse();
}

}  // namespace sparsewalk
