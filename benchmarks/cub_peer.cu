#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <sparsewalk/primitives/loops.hpp>

#include "cub_peer.hpp"
#include "timing.hpp"

namespace sparsewalk::bench {

double time_cub_sort(const cuda_executor& exec,
                     const csr_view<int, int, float, device_space>& graph) {
  const auto count = static_cast<int>(graph.num_edges());
  const int bits = std::bit_width(static_cast<unsigned>(graph.num_columns - 1));
  const auto values = filled(exec, count, std::uint64_t{0});
  array<std::uint64_t, device_space> sorted_values(exec, count);
  array<int, device_space> sorted_keys(exec, count);
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    detail::check_cuda(cub::DeviceRadixSort::SortPairs(
                           scratch, bytes, graph.targets.data(), sorted_keys.data(), values.data(),
                           sorted_values.data(), count, 0, bits, exec.stream()),
                       "sort");
    exec.wait();
  };
  sort(nullptr);
  array<std::byte, device_space> scratch(exec, bytes);
  return warm_median_ms([&] { sort(scratch.data()); });
}

}  // namespace sparsewalk::bench
