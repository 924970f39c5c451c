// The driver copies to ordinary memory through a buffer, on one thread. Here each of several
// threads has a page-locked buffer, which takes under half the time on an H200.

#include "runtime/download.hpp"

#include <atomic>
#include <mutex>

#include "sparsewalk/detail/cuda/runtime.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t most_downloaders = 8;
constexpr std::size_t piece_length = std::size_t{1} << 17;

/// They last as long as the process, since unlocking them would wait for the whole GPU.
struct locked_buffers {
  explicit locked_buffers(int device) {
    keep_unread_error(device, [&] {
      // Without the lock, copies are only slower.
      if (cudaHostRegister(pieces, sizeof pieces, cudaHostRegisterPortable) != cudaSuccess)
        cudaGetLastError();
    });
  }

  alignas(4096) double pieces[most_downloaders][piece_length];
  std::mutex in_use;
};

}  // namespace

void download(const cuda_executor& gpu, const host_executor& cpu,
              span<const double, device_space> from, const piece_taker& take) {
  const device_scope scope(gpu.device());
  static locked_buffers buffers(gpu.device());
  const std::scoped_lock lock(buffers.in_use);
  std::atomic<std::size_t> next = 0;
  run_tasks(cpu, min(most_downloaders, divide_up(from.size(), piece_length)),
            [&](std::size_t task) {
              const device_scope own_scope(gpu.device());
              const owned_stream stream = make_stream(gpu.device());
              double* piece = buffers.pieces[task];
              for (std::size_t first = 0; (first = next.fetch_add(piece_length)) < from.size();) {
                const std::size_t length = min(piece_length, from.size() - first);
                check_cuda(cudaMemcpyAsync(piece, from.data() + first, length * sizeof(double),
                                           cudaMemcpyDefault, stream.get()),
                           "copy memory");
                check_cuda(cudaStreamSynchronize(stream.get()), "copy memory");
                take(first, {piece, length});
              }
            });
}

}  // namespace sparsewalk::detail
