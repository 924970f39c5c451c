#include <unistd.h>

#include "sparsewalk/core/array.hpp"
#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk {
namespace {

using detail::check_cuda;
using detail::device_scope;
using text::byte_size_text;

struct driver_probe {
  int devices = 0;
  std::string failure;
  pid_t process = getpid();

  [[nodiscard]] bool is_forked() const { return devices > 0 && process != getpid(); }
};

// Asked once, before any other call: without a driver, some CUDA libraries print.
const driver_probe& probe_driver() {
  static const driver_probe probe = []() -> driver_probe {
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    if (status == cudaSuccess && devices > 0) return {devices, ""};
    cudaGetLastError();
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) return {0, "no NVIDIA driver is installed"};
    return {0, cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)};
  }();
  return probe;
}

device_properties read_properties(int device) {
  cudaDeviceProp found{};
  check_cuda(cudaGetDeviceProperties(&found, device), "read the GPU's properties");
  return {.name = found.name,
          .multiprocessors = found.multiProcessorCount,
          .memory_bytes = found.totalGlobalMem,
          .shared_bytes_per_block = found.sharedMemPerBlockOptin,
          .shared_bytes_per_multiprocessor = found.sharedMemPerMultiprocessor};
}

}  // namespace

int cuda_device_count() { return probe_driver().is_forked() ? 0 : probe_driver().devices; }

std::string cuda_unavailable_reason() {
  return probe_driver().is_forked() ? "this process was forked after its parent had started CUDA"
                                    : probe_driver().failure;
}

cuda_executor::cuda_executor(const cuda_options& options) {
  detail::start_gpu(options.device);
  const device_scope scope(options.device);
  detail::check_gpu_code();
  // A blocking stream keeps its order with the default one, where Thrust and `cudaMemcpy` work.
  auto stream = options.stream
                    ? detail::owned_stream(*options.stream, [](cuda_stream /*borrowed*/) {})
                    : detail::make_stream(options.device, cudaStreamDefault);
  state_ = std::make_shared<state>(
      state{options.device, read_properties(options.device), std::move(stream),
            options.memory ? options.memory : make_device_pool(options.device)});
}

void cuda_executor::wait() const {
  const device_scope scope(device());
  check_cuda(cudaStreamSynchronize(stream()), "finish its work");
}

void* cuda_executor::allocate(std::size_t bytes) const {
  if (bytes == 0) return nullptr;
  // A pool would map all the memory it can get before it gave up.
  if (bytes > properties().memory_bytes) {
    throw out_of_memory("cannot allocate ", byte_size_text(static_cast<double>(bytes)),
                        ": the GPU has ",
                        byte_size_text(static_cast<double>(properties().memory_bytes)));
  }
  const device_scope scope(device());
  return state_->memory->allocate(bytes, stream());
}

void cuda_executor::deallocate(void* memory, std::size_t bytes) const noexcept {
  if (memory == nullptr) return;
  const device_scope scope(device());
  state_->memory->deallocate(memory, bytes, stream());
}

void detail::queue_copy(const cuda_executor& exec, const void* from, void* to, std::size_t bytes) {
  const device_scope scope(exec.device());
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, exec.stream()), "copy memory");
}

}  // namespace sparsewalk
