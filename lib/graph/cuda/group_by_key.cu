// Plans the passes of graph/cuda/radix_pass.cuh. CUB's sort would need the rows written out first,
// pairs packed and unpacked, keys of full width, and a further pass to find the offsets.

#include <algorithm>
#include <bit>
#include <vector>

#include "graph/cuda/radix_pass.cuh"
#include "graph/group_by_key.hpp"
#include "graph/instantiate.hpp"

namespace sparsewalk::detail {
namespace radix {

template <class T>
using device_array = array<T, device_space>;

/// The bits of the key that are left after each pass. The last pass writes within a segment, where
/// short runs cost little, so it takes a whole digit and the others share the rest.
inline std::vector<int> plan_shifts(std::uint64_t num_keys) {
  const int rest = static_cast<int>(std::bit_width(num_keys - 1)) - max_digit_bits;
  const int passes = (rest + max_digit_bits - 1) / max_digit_bits;
  std::vector<int> shifts;
  for (int left = passes - 1; left >= 0; --left)
    shifts.push_back(max_digit_bits + rest * left / passes);
  shifts.push_back(0);
  return shifts;
}

inline int key_size_for(int bits) {
  return bits == 0 ? 0 : static_cast<int>(std::bit_ceil(divide_up(bits, 8)));
}

/// Cuts the segments that one tile cannot hold into equal tiles.
template <class Index, class Offset>
device_array<tile<Offset>> list_tiles(const cuda_executor& exec, const pass<Index, Offset>& job) {
  const Offset* bounds = job.bounds;
  const std::size_t segments = job.segments;
  const std::size_t size = job.tile_size;
  auto firsts = tabulate<std::int32_t>(
      exec, segments + 1, SPARSEWALK_LAMBDA(std::size_t segment) {
        const std::size_t count = segment < segments ? bounds[segment + 1] - bounds[segment] : 0;
        return static_cast<std::int32_t>(count > size ? divide_up(count, size) : 0);
      });
  exclusive_scan(exec, firsts.data(), firsts.size());
  const std::int32_t* first = firsts.data();
  // As many as there can be, so that nobody waits to learn how many there are.
  const std::size_t most = job.count / size + std::min(job.count / size, segments);
  return tabulate<tile<Offset>>(
      exec, most, SPARSEWALK_LAMBDA(std::size_t index) {
        const auto number = static_cast<std::int32_t>(index);
        if (number >= first[segments]) return tile<Offset>{};
        const std::size_t segment = row_of_edge(first, std::size_t{0}, segments - 1, number);
        const std::size_t siblings = first[segment + 1] - first[segment];
        const std::size_t count = bounds[segment + 1] - bounds[segment];
        const std::size_t share = divide_up(divide_up(count, siblings), threads) * threads;
        const std::size_t skipped = share * (number - first[segment]);
        return tile<Offset>{static_cast<Offset>(bounds[segment] + skipped),
                            bounds[segment],
                            static_cast<std::uint32_t>(lesser(share, count - skipped)),
                            static_cast<std::uint32_t>(segment),
                            static_cast<std::uint32_t>(first[segment]),
                            static_cast<std::uint32_t>(siblings)};
      });
}

template <class Word, class Index, class Offset>
void run_pass(const cuda_executor& exec, pass<Index, Offset> job) {
  using shared = staging<Index, Offset, Word>;
  const std::size_t budget =
      std::min(wanted_shared_bytes, exec.properties().shared_bytes_per_block);
  job.tile_size = threads * std::min<std::size_t>(max_rounds, (budget - sizeof(shared)) /
                                                                  (threads * shared::entry_size));
  const std::size_t shared_bytes = sizeof(shared) + job.tile_size * shared::entry_size;
  const auto kernel = place_by_digit<Word, Index, Offset>;
  const device_scope scope(exec.device());
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(shared_bytes)),
             "reserve shared memory");

  const auto tiles = list_tiles(exec, job);
  device_array<Offset> table(exec, tiles.size() << job.digit_bits);
  job.listed_tiles = tiles.size();
  job.tiles = tiles.data();
  job.table = table.data();
  launch_kernel(exec, count_digits<Index, Offset>, {tiles.size(), threads}, job);
  if (!table.empty()) exclusive_scan(exec, table.data(), table.size());
  launch_kernel(exec, kernel, {tiles.size() + job.segments, threads, shared_bytes}, job);
}

template <class Index, class Offset>
void sort(const cuda_executor& exec, const grouping<Index, Offset>& job) {
  const std::size_t count = job.count;
  const std::vector<int> shifts = plan_shifts(job.num_keys);
  // Passes write in turn to the output and to these, and end on the output.
  const std::size_t spare_count = shifts.size() > 1 ? count : 0;
  device_array<Index> spare_values(exec, spare_count);
  device_array<std::byte> spare_words(exec, spare_count * job.word_size);
  const auto marks =
      mark_rows(exec, job.row_offsets, job.num_rows, job.values == nullptr ? count : 0);
  auto bounds = tabulate<Offset>(
      exec, 2, SPARSEWALK_LAMBDA(std::size_t end) { return static_cast<Offset>(end * count); });
  device_array<std::byte> keys(exec, 0);

  pass<Index, Offset> next{};
  next.count = count;
  next.shift = static_cast<int>(std::bit_width<std::uint64_t>(job.num_keys - 1));
  next.key_size = sizeof(Index);
  next.keys = job.keys;
  next.values = job.values;
  next.row_of = {job.row_offsets, marks.data()};
  next.words = job.words;
  for (std::size_t done = 0; done < shifts.size(); ++done) {
    const std::size_t left = shifts.size() - 1 - done;
    next.digit_bits = next.shift - shifts[done];
    next.shift = shifts[done];
    next.segments = bounds.size() - 1;
    next.bounds = bounds.data();
    next.out_segments = divide_up(job.num_keys, std::size_t{1} << next.shift);
    next.out_key_size = key_size_for(next.shift);
    device_array<Offset> out_bounds(exec, left > 0 ? next.out_segments + 1 : 0);
    device_array<std::byte> out_keys(exec, count * next.out_key_size);
    next.out_bounds = left > 0 ? out_bounds.data() : job.out_offsets;
    next.out_keys = out_keys.data();
    next.out_values = left % 2 == 0 ? job.out_values : spare_values.data();
    next.out_words = left % 2 == 0 ? job.out_words : spare_words.data();
    with_word_type(job.word_size, [&](auto word) { run_pass<decltype(word)>(exec, next); });

    bounds = std::move(out_bounds);
    keys = std::move(out_keys);
    next.key_size = next.out_key_size;
    next.keys = next.out_keys;
    next.values = next.out_values;
    next.words = next.out_words;
  }
}

}  // namespace radix

template <class Index, class Offset>
void group_by_key(const cuda_executor& exec, const grouping<Index, Offset>& job) {
  if (job.count > 0) return radix::sort(exec, job);
  const device_scope scope(exec.device());
  check_cuda(cudaMemsetAsync(job.out_offsets, 0, (std::size_t{1} + job.num_keys) * sizeof(Offset),
                             exec.stream()),
             "clear memory");
}

SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_GROUPING, cuda_executor)

}  // namespace sparsewalk::detail
