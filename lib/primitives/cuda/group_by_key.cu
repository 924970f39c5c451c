// Plans the passes of primitives/cuda/radix_pass.cuh. CUB's sort would need the rows written out
// first, pairs packed and unpacked, keys of full width, and a further pass to find the offsets. On
// an H100, that sort alone takes 1.8 to 2.3 ms for 54 to 67 million edges, and a whole reversal by
// this one 1.0 to 2.1 ms.

#include <algorithm>
#include <bit>
#include <vector>

#include "primitives/cuda/radix_band.cuh"
#include "primitives/cuda/radix_placing.cuh"
#include "primitives/group_by_key.hpp"
#include "sparsewalk/primitives/scan.hpp"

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
  auto firsts =
      tabulate<std::int32_t>(exec, segments + 1, [=] SPARSEWALK_LAMBDA(std::size_t segment) {
        const std::size_t count = segment < segments ? bounds[segment + 1] - bounds[segment] : 0;
        return static_cast<std::int32_t>(count > size ? divide_up(count, size) : 0);
      });
  exclusive_scan(exec, firsts, firsts);
  const std::int32_t* first = firsts.data();
  // The list is sized for the worst case, so that the host need not wait for the true count.
  const std::size_t most = job.count / size + std::min(job.count / size, segments);
  return tabulate<tile<Offset>>(exec, most, [=] SPARSEWALK_LAMBDA(std::size_t index) {
    const auto number = static_cast<std::int32_t>(index);
    if (number >= first[segments]) return tile<Offset>{};
    const std::size_t segment = row_of_edge(first, std::size_t{0}, segments - 1, number);
    const std::size_t siblings = first[segment + 1] - first[segment];
    const std::size_t count = bounds[segment + 1] - bounds[segment];
    const std::size_t share = divide_up(divide_up(count, siblings), threads) * threads;
    const std::size_t skipped = share * (number - first[segment]);
    return tile<Offset>{static_cast<Offset>(bounds[segment] + skipped),
                        bounds[segment],
                        static_cast<std::uint32_t>(min(share, count - skipped)),
                        static_cast<std::uint32_t>(segment),
                        static_cast<std::uint32_t>(first[segment]),
                        static_cast<std::uint32_t>(siblings)};
  });
}

template <class Word, class Index, class Offset>
class sorter {
 public:
  sorter(const cuda_executor& exec, const grouping<Index, Offset>& job)
      : exec_(exec),
        job_(job),
        marks_(
            mark_rows(exec, job.row_offsets, job.num_rows, job.values == nullptr ? job.count : 0)),
        bounds_(exec, 0),
        keys_(exec, 0),
        spare_values_(exec, 0),
        spare_words_(exec, 0) {
    next_.count = job.count;
    next_.shift = static_cast<int>(std::bit_width<std::uint64_t>(job.num_keys - 1));
    next_.key_size = sizeof(Index);
    next_.keys = job.keys;
    next_.values = job.values;
    next_.row_of = {job.row_offsets, marks_.data()};
    next_.words = job.words;
  }

  void run() {
    const std::vector<int> shifts = plan_shifts(job_.num_keys);
    if (shifts.size() > 1) {
      spare_values_ = {exec_, job_.count};
      spare_words_ = {exec_, job_.count * job_.word_size};
    }
    if (shifts.size() > 2 && job_.count >= least_banded_entries && try_band())
      return run_pass(0, 0);
    for (std::size_t done = 0; done < shifts.size(); ++done) {
      run_pass(shifts[done], shifts.size() - 1 - done);
    }
  }

 private:
  using shared = staging<Index, Offset, Word>;

  [[nodiscard]] std::size_t shared_budget() const {
    return std::min(wanted_shared_bytes, exec_.properties().shared_bytes_per_block);
  }

  /// The next pass, which leaves `shift` bits of the key.
  template <unsigned Rounds>
  [[nodiscard]] pass<Index, Offset> pass_to(int shift) const {
    pass<Index, Offset> own = next_;
    const std::size_t affordable = (shared_budget() - sizeof(shared)) / shared::entry_size;
    own.tile_size = threads * std::min<std::size_t>(Rounds, affordable / threads);
    own.digit_bits = std::min(next_.shift - shift, max_digit_bits);
    own.shift = shift;
    own.out_segments = divide_up(job_.num_keys, std::size_t{1} << shift);
    own.out_key_size = key_size_for(shift);
    return own;
  }

  /// Passes write in turn to the output and to the spare arrays, and end on the output.
  template <unsigned Rounds>
  void place(pass<Index, Offset> own, std::size_t passes_left) {
    device_array<std::byte> out_keys(exec_, job_.count * own.out_key_size);
    own.out_keys = out_keys.data();
    own.out_values = passes_left % 2 == 0 ? job_.out_values : spare_values_.data();
    own.out_words = passes_left % 2 == 0 ? job_.out_words : spare_words_.data();
    const auto kernel = place_by_digit<Rounds, Word, Index, Offset>;
    allow_shared_bytes(exec_.device(), reinterpret_cast<const void*>(kernel), shared_budget());
    const std::size_t shared_bytes = sizeof(shared) + own.tile_size * shared::entry_size;
    launch_kernel(exec_, kernel, {own.listed_tiles + own.segments, threads, shared_bytes}, own);
    keys_ = std::move(out_keys);
    next_.shift = own.shift;
    next_.key_size = own.out_key_size;
    next_.keys = own.out_keys;
    next_.values = own.out_values;
    next_.words = own.out_words;
  }

  void run_pass(int shift, std::size_t passes_left) {
    const std::size_t blocks = std::max<std::size_t>(
        bounds_.size(), blocks_per_multiprocessor(short_rounds, sizeof(Index)) *
                            exec_.properties().multiprocessors);
    if (job_.count / blocks < short_rounds * threads) {
      run_pass<short_rounds>(shift, passes_left);
    } else {
      run_pass<long_rounds>(shift, passes_left);
    }
  }

  template <unsigned Rounds>
  void run_pass(int shift, std::size_t passes_left) {
    pass<Index, Offset> own = pass_to<Rounds>(shift);
    const bool is_first = bounds_.empty();
    own.segments = is_first ? 0 : bounds_.size() - 1;
    own.bounds = is_first ? nullptr : bounds_.data();
    device_array<Offset> out_bounds(exec_, passes_left > 0 ? own.out_segments + 1 : 0);
    own.out_bounds = passes_left > 0 ? out_bounds.data() : job_.out_offsets;
    const auto tiles = is_first || longest_segment_ <= own.tile_size
                           ? device_array<tile<Offset>>(exec_, 0)
                           : list_tiles(exec_, own);
    own.listed_tiles = is_first ? divide_up(job_.count, own.tile_size) : tiles.size();
    device_array<Offset> table(exec_, own.listed_tiles << own.digit_bits);
    own.tiles = tiles.data();
    own.table = table.data();
    launch_kernel(exec_, count_digits<Rounds, Index, Offset>, {own.listed_tiles, threads}, own);
    if (!table.empty()) exclusive_scan(exec_, table, table);
    place<Rounds>(own, passes_left);
    bounds_ = std::move(out_bounds);
  }

  /// Does all passes but the last, if the keys lie in a band. Waits to learn that.
  bool try_band() {
    pass<Index, Offset> own = pass_to<long_rounds>(max_digit_bits);
    if (own.out_segments > job_.count) return false;
    const std::size_t tiles = own.listed_tiles = divide_up(job_.count, own.tile_size);
    device_array<Offset> table(exec_, tiles * max_digits);
    device_array<Offset> out_bounds(exec_, own.out_segments + 1);
    auto notes = filled(exec_, 2 + 2 * own.out_segments + tiles, std::uint32_t{0});
    std::uint32_t* const by_segment = notes.data() + 2;
    const band found{by_segment + 2 * own.out_segments, by_segment, by_segment + own.out_segments,
                     reinterpret_cast<band_findings*>(notes.data())};
    own.table = table.data();
    own.windows = found.windows;
    own.out_bounds = out_bounds.data();
    launch_kernel(exec_, count_in_windows<Index, Offset>, {tiles, threads}, own, found);
    launch_kernel(exec_, sum_over_tiles<Index, Offset>,
                  {divide_up(out_bounds.size(), warps), threads}, own, found);
    const band_findings findings = fetch(exec_, found.findings);
    if (findings.is_broken != 0) return false;
    longest_segment_ = findings.longest_segment;
    exclusive_scan(exec_, out_bounds, out_bounds);
    place<long_rounds>(own, 1);
    bounds_ = std::move(out_bounds);
    return true;
  }

  const cuda_executor& exec_;
  const grouping<Index, Offset>& job_;
  device_array<Index> marks_;
  /// The input of the next pass.
  pass<Index, Offset> next_{};
  device_array<Offset> bounds_;
  /// An upper bound on the length of a segment.
  std::size_t longest_segment_ = job_.count;
  device_array<std::byte> keys_;
  device_array<Index> spare_values_;
  device_array<std::byte> spare_words_;
};

}  // namespace radix

template <class Index, class Offset>
void group_by_key(const cuda_executor& exec, const grouping<Index, Offset>& job) {
  if (job.count > 0) {
    return with_word_type(job.word_size, [&]<class Word>(Word /*word*/) {
      radix::sorter<Word, Index, Offset>(exec, job).run();
    });
  }
  const device_scope scope(exec.device());
  check_cuda(cudaMemsetAsync(job.out_offsets, 0, (std::size_t{1} + job.num_keys) * sizeof(Offset),
                             exec.stream()),
             "clear memory");
}

template void group_by_key(const cuda_executor&, const grouping<std::int32_t, std::int32_t>&);
template void group_by_key(const cuda_executor&, const grouping<std::int32_t, std::int64_t>&);
template void group_by_key(const cuda_executor&, const grouping<std::int64_t, std::int64_t>&);

}  // namespace sparsewalk::detail
