// The GPU interface of a CPU-only build. Programs compile and link unchanged, and learn at run time
// that there is no GPU.

#include "runtime/download.hpp"

namespace sparsewalk {
namespace {
[[noreturn]] void refuse_cuda() {
  throw device_error("no GPU can be used: " + cuda_unavailable_reason());
}
}  // namespace

int cuda_device_count() { return 0; }
std::string cuda_unavailable_reason() { return "sparsewalk was built without CUDA"; }

cuda_executor detail::executor_holding(const void* /*memory*/) { refuse_cuda(); }
const host_executor& detail::backend_of(const cuda_executor& /*exec*/) { refuse_cuda(); }

std::shared_ptr<device_memory_resource> make_device_pool(int /*device*/) { refuse_cuda(); }

cuda_executor::cuda_executor(const cuda_options& /*options*/) { refuse_cuda(); }
void cuda_executor::wait() const { refuse_cuda(); }
void* cuda_executor::allocate(std::size_t /*bytes*/) const { refuse_cuda(); }
void cuda_executor::deallocate(void* /*memory*/, std::size_t /*bytes*/) const noexcept {}

void detail::queue_copy(const cuda_executor& /*exec*/, const void* /*from*/, void* /*to*/,
                        std::size_t /*bytes*/) {
  refuse_cuda();
}

void detail::download(const cuda_executor& /*gpu*/, const host_executor& /*cpu*/,
                      span<const double, device_space> /*from*/, const piece_taker& /*take*/) {
  refuse_cuda();
}

}  // namespace sparsewalk
