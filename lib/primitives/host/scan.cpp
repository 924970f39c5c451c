#include "primitives/scan.hpp"

#include <cstdint>
#include <numeric>
#include <vector>

#include "primitives/host/loops.hpp"

namespace sparsewalk::detail {

template <class Integer>
void exclusive_scan(const host_executor& exec, Integer* values, std::size_t count) {
  const auto scan = [](Integer* first, Integer* last, Integer sum) {
    for (; first != last; ++first) sum += std::exchange(*first, sum);
  };
  if (exec.threads() == 1) return scan(values, values + count, 0);
  std::vector<Integer> totals(divide_up(count, chunk_size));
  for_each_chunk(exec, count, [&](std::size_t first, std::size_t last) {
    totals[first / chunk_size] = std::accumulate(values + first, values + last, Integer{0});
  });
  scan(totals.data(), totals.data() + totals.size(), 0);
  for_each_chunk(exec, count, [&](std::size_t first, std::size_t last) {
    scan(values + first, values + last, totals[first / chunk_size]);
  });
}

template void exclusive_scan(const host_executor&, std::int32_t*, std::size_t);
template void exclusive_scan(const host_executor&, std::int64_t*, std::size_t);

}  // namespace sparsewalk::detail
