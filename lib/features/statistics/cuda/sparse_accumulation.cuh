#pragma once

// A block takes a stretch of the rows, in the order of their classes, and a strip of the columns.
// It sums each class in a table in shared memory, and then adds the table to the result.
//
//   A narrow strip has several copies of the table, so that threads seldom meet.
//   Long rows are cut into strips that the table holds.
//   Otherwise columns share slots. The first to come takes the slot, and that is mostly a frequent
//   one; the others, and the classes too small to pay for a table, go straight to the result.

#include <algorithm>
#include <bit>

#include "features/statistics/accumulation.hpp"
#include "sparsewalk/detail/cuda/warp.cuh"

namespace sparsewalk::detail::sparse_rows {

inline constexpr unsigned threads = 1024;
inline constexpr unsigned warps = threads / warp_size;

/// A strip is worth its two searches of each row if it has this many of the row's entries.
inline constexpr std::size_t least_entries_per_strip = 128;
/// So that the entries that a warp has of 32 rows can be counted in 32 bits.
inline constexpr std::size_t widest_strip = 1 << 26;
/// A multiprocessor gets a block in each *wave*. Waves of this many parts of the rows come first,
/// and then ever halved ones, so that few tables are flushed and yet all end together.
inline constexpr unsigned full_parts = 16;
inline constexpr unsigned closing_waves = 5;
static_assert(full_parts == 1 << (closing_waves - 1));
/// Where entries go straight to the result, one wave should touch no more of it than the cache
/// holds.
inline constexpr std::size_t cached_result_bytes = 16 << 20;
inline constexpr std::size_t most_full_waves = 5;
inline constexpr unsigned least_rows_per_part = 4;
inline constexpr std::uint32_t free_slot = ~0U;

struct tiling {
  unsigned strips;
  unsigned strip_width;
  unsigned full_waves;
  unsigned rows_per_part;
  /// A class with fewer rows in the block has no table.
  unsigned least_rows;
  /// The table's slots: a power of two if columns share them.
  unsigned slots;
  /// The copies of the table, which are a power of two.
  unsigned copies;
  bool shares_slots;
  /// A bit for each channel that has a table.
  unsigned tabled;
  unsigned tables;

  [[nodiscard]] __host__ __device__ unsigned waves() const { return full_waves + closing_waves; }
  /// The parts that one multiprocessor has done before a wave.
  [[nodiscard]] __host__ __device__ unsigned parts_before(unsigned wave) const {
    if (wave <= full_waves) return wave * full_parts;
    return (full_waves + 1) * full_parts - (full_parts >> (wave - full_waves));
  }
};

template <bool only_sums, class Real>
class block_sums {
 public:
  __device__ block_sums(const accumulation<Real>& job, const tiling& tile, double* memory)
      : job_(job),
        tile_(tile),
        first_column_(blockIdx.x % tile.strips * tile.strip_width),
        table_(memory),
        owners_(reinterpret_cast<std::uint32_t*>(memory +
                                                 (only_sums ? 1 : tile.tables) * table_size())) {}

  __device__ void clear() {
    for (double* cell = table_ + threadIdx.x; cell < reinterpret_cast<double*>(owners_);
         cell += threads)
      *cell = 0;
    for (unsigned slot = threadIdx.x; tile_.shares_slots && slot < tile_.slots; slot += threads)
      owners_[slot] = free_slot;
  }

  /// Each warp spreads the entries of up to 32 rows over its lanes.
  template <bool has_table>
  __device__ void add_rows(unsigned first, unsigned end, std::int32_t table_code) {
    const unsigned share = min<unsigned>((end - first + warps - 1) / warps, warp_size);
    first += threadIdx.x / warp_size * share;
    const auto row_from = [&](unsigned start) {
      return job_.order[min(start + min(lane_id(), share - 1), end - 1)];
    };
    // The next rows' numbers are loaded ahead, while these rows are added.
    for (std::int32_t next_row = row_from(first); first < end; first += warps * share) {
      const bool has_row = lane_id() < share && first + lane_id() < end;
      const std::int32_t row = next_row;
      next_row = row_from(first + warps * share);
      const stored_row<Real> entries = row_of(job_.x, row);
      const std::size_t skipped = first_column_ > 0 ? entries.before(first_column_) : 0;
      const std::size_t strip_end = std::size_t{first_column_} + tile_.strip_width;
      const std::size_t last =
          strip_end < job_.x.columns ? entries.before(strip_end) : entries.size;
      add_entries<has_table>(row, has_table ? table_code : job_.codes[row], entries.first + skipped,
                             has_row ? static_cast<unsigned>(last - skipped) : 0);
    }
  }

  __device__ void flush(std::size_t code) {
    for (unsigned slot = threadIdx.x; slot < tile_.slots; slot += threads) {
      const std::size_t column = first_column_ + (tile_.shares_slots ? owners_[slot] : slot);
#pragma unroll
      for (int which = 0; which < (only_sums ? 1 : num_channels); ++which) {
        if (!is_tabled(which)) continue;
        const double* cells = table_of(static_cast<channel>(which));
        double total = 0;
        for (unsigned copy = slot; copy < slot + tile_.copies; ++copy)
          total += cells[place_of(slot, copy)];
        if (total != 0) atomicAdd(job_.cells[which] + code * job_.x.columns + column, total);
      }
    }
  }

  bool has_fault = false;

 private:
  /// Entries in flight for each thread, as far as its registers go.
  static constexpr unsigned depth = only_sums && sizeof(Real) == 4 ? 8 : 4;

  [[nodiscard]] __device__ unsigned table_size() const { return tile_.slots * tile_.copies; }

  /// A slot's copies are side by side, so that a warp's threads are in different banks.
  [[nodiscard]] __device__ unsigned place_of(unsigned slot, unsigned copy) const {
    return slot * tile_.copies + (copy & (tile_.copies - 1));
  }

  [[nodiscard]] __device__ double* table_of(channel wanted) const {
    return table_ + __popc(tile_.tabled & ((1U << wanted) - 1)) * table_size();
  }
  [[nodiscard]] __device__ bool is_tabled(int which) const {
    return only_sums || (tile_.tabled >> which & 1) != 0;
  }

  __device__ bool owns_slot(unsigned slot, std::uint32_t column) {
    // A slot changes only once, so a plain look at it is either final or `free_slot`.
    std::uint32_t owner = *static_cast<volatile std::uint32_t*>(owners_ + slot);
    if (owner == free_slot) owner = atomicCAS(owners_ + slot, free_slot, column);
    return owner == column || owner == free_slot;
  }

  template <bool has_table>
  __device__ void add_entries(std::int32_t row, std::int32_t row_code, std::size_t begin,
                              unsigned count) {
    const unsigned through = warp_inclusive_sum(count);
    const unsigned total = shuffle(through, warp_size - 1);
    const std::size_t displacement = begin - (through - count);
    const double row_weight = job_.weight_of(row);
    const std::uint32_t row_hint =
        only_sums || job_.pivot_hints == nullptr ? 0 : job_.pivot_hints[row_code];
    unsigned owner = 0;
    unsigned owner_end = 0;
    std::size_t owner_displacement = 0;
    for (unsigned done = 0; done < total; done += depth * warp_size) {
      unsigned owners[depth];
      std::uint32_t columns[depth];
      Real values[depth];
#pragma unroll
      for (unsigned step = 0; step < depth; ++step) {
        const unsigned position = min(done + step * warp_size + lane_id(), total - 1);
        // Lanes search for their row only when one of them has left the last one.
        if (__any_sync(all_lanes, position >= owner_end)) {
          owner = lane_holding(position, through);
          owner_end = shuffle(through, owner);
          owner_displacement = shuffle(displacement, owner);
        }
        owners[step] = owner;
        // Columns are below 2^31, so only the low half of a 64-bit index is read. The loads are
        // streaming ones, so that entries do not push the result out of the cache.
        const std::size_t at = owner_displacement + position;
        const auto* indices = static_cast<const std::uint32_t*>(job_.x.indices.data);
        columns[step] = __ldcs(indices + (at << (job_.x.indices.is_wide ? 1 : 0)));
        values[step] = __ldcs(job_.x.values + at);
      }
      const auto cell_of = [&](unsigned step) {
        const std::size_t code = has_table ? row_code : shuffle(row_code, owners[step]);
        return code * job_.x.columns + columns[step];
      };
      // No load can pass an atomic, so these come first. They are scattered, and cost as much as
      // the sums unless the hint spares them.
      double pivots[depth];
#pragma unroll
      for (unsigned step = 0; step < depth; ++step) {
        const std::uint32_t hint =
            has_table || only_sums ? row_hint : shuffle(row_hint, owners[step]);
        const std::size_t cell = cell_of(step);
        pivots[step] = (hint >> columns[step] % 32 & 1) != 0 ? job_.pivots[cell] : 0;
      }
#pragma unroll
      for (unsigned step = 0; step < depth; ++step) {
        const double weight = job_.weights != nullptr ? shuffle(row_weight, owners[step]) : 1;
        const std::size_t cell = cell_of(step);
        if (done + step * warp_size + lane_id() < total)
          add_entry<has_table>(cell, columns[step], values[step], weight, pivots[step]);
      }
    }
  }

  template <bool has_table>
  __device__ void add_entry(std::size_t cell, std::uint32_t column, Real value, double weight,
                            double pivot) {
    has_fault |= job_.check(column, value);
    const std::uint32_t in_strip = column - first_column_;
    const unsigned slot = tile_.shares_slots ? in_strip & (tile_.slots - 1) : in_strip;
    if (has_table && (!tile_.shares_slots || owns_slot(slot, in_strip))) {
      const unsigned place = place_of(slot, threadIdx.x);
      job_.template for_each_term<only_sums>(value, weight, pivot, [&](channel which, double term) {
        is_tabled(which) ? atomicAdd(table_of(which) + place, term)
                         : atomicAdd(job_.cells[which] + cell, term);
      });
    } else {
      job_.template for_each_term<only_sums>(value, weight, pivot, [&](channel which, double term) {
        atomicAdd(job_.cells[which] + cell, term);
      });
    }
  }

  const accumulation<Real>& job_;
  const tiling& tile_;
  std::uint32_t first_column_;
  double* table_;
  std::uint32_t* owners_;
};

template <bool only_sums, class Real>
__global__ void __launch_bounds__(threads)
    add_strips(const __grid_constant__ accumulation<Real> job,
               const __grid_constant__ tiling tile) {
  extern __shared__ double class_table[];
  block_sums<only_sums, Real> sums(job, tile, class_table);
  // Blocks that run together are spread over all classes, and so read rows that lie together. But
  // if entries go straight to the result, the cache had better hold that, for a few classes at a
  // time.
  const unsigned number = blockIdx.x / tile.strips;
  const unsigned per_wave = gridDim.x / tile.strips / tile.waves();
  const unsigned parts = tile.parts_before(tile.waves());
  const unsigned earlier_parts = tile.parts_before(number / per_wave);
  const unsigned own_parts = tile.parts_before(number / per_wave + 1) - earlier_parts;
  const unsigned first_part = tile.shares_slots
                                  ? earlier_parts * per_wave + number % per_wave * own_parts
                                  : earlier_parts + number % per_wave * parts;
  const auto row_at = [&](std::size_t part) {
    return static_cast<unsigned>(min(job.kept_rows, part * tile.rows_per_part));
  };
  unsigned at = row_at(first_part);
  const unsigned end = row_at(first_part + own_parts);
  while (at < end) {
    const std::int32_t code = job.codes[job.order[at]];
    unsigned next = min<unsigned>(job.starts[code + 1], end);
    if (next - at < tile.least_rows) {
      // Small classes go many at a time, to keep all warps busy.
      next = at + min(tile.least_rows, end - at);
      sums.template add_rows<false>(at, next, code);
    } else {
      sums.clear();
      __syncthreads();
      sums.template add_rows<true>(at, next, code);
      __syncthreads();
      sums.flush(code);
      __syncthreads();
    }
    at = next;
  }
  if (sums.has_fault) *job.has_fault = 1;
}

inline tiling plan(const device_properties& device, std::size_t rows, std::size_t columns,
                   std::size_t row_length, std::size_t classes, unsigned tabled) {
  const auto tables = static_cast<unsigned>(max(std::popcount(tabled), 1));
  const std::size_t slot_bytes = tables * sizeof(double);
  const std::size_t capacity = device.shared_bytes_per_block / slot_bytes;
  const std::size_t most_strips = max<std::size_t>(row_length / least_entries_per_strip, 1);
  const auto multiprocessors = static_cast<std::size_t>(device.multiprocessors);
  std::size_t strips =
      max(min(divide_up(columns, capacity), most_strips), divide_up(columns, widest_strip));
  // A few long rows fill the GPU only in many strips.
  strips = max(strips, min(most_strips, multiprocessors * warps / rows));
  const std::size_t strip_width = divide_up(columns, strips);
  strips = divide_up(columns, strip_width);
  const std::size_t entries_per_row = max<std::size_t>(row_length / strips, 1);

  const bool shares_slots = strip_width > capacity;
  const std::size_t slots =
      shares_slots ? std::bit_floor(device.shared_bytes_per_block / (slot_bytes + sizeof free_slot))
                   : strip_width;
  const std::size_t copies =
      shares_slots ? 1 : std::bit_floor(min<std::size_t>(capacity / slots, threads));
  const std::size_t result_bytes = shares_slots ? classes * columns * slot_bytes : 0;
  const std::size_t full_waves =
      std::clamp<std::size_t>(result_bytes / cached_result_bytes, 1, most_full_waves);
  const std::size_t parts =
      max<std::size_t>(multiprocessors / strips, 1) * (full_waves + 1) * full_parts;
  const auto narrow = [](std::size_t value) { return static_cast<unsigned>(value); };
  return {narrow(strips),
          narrow(strip_width),
          narrow(full_waves),
          narrow(max<std::size_t>(divide_up(rows, parts), least_rows_per_part)),
          narrow(divide_up(max<std::size_t>(slots * copies, 4 * threads), entries_per_row)),
          narrow(slots),
          narrow(copies),
          shares_slots,
          tabled,
          tables};
}

/// Some channels take terms only where the pivot is not 0. If that is rare, the others had better
/// have their room.
template <class Real>
unsigned channels_to_table(const accumulation<Real>& job) {
  unsigned tabled = 0;
  for (int which = 0; which < num_channels; ++which)
    tabled |= job.cells[which] != nullptr ? 1U << which : 0;
  if (job.weights != nullptr || job.x.entries / job.x.rows > job.x.columns / 4) return tabled;
  if (!job.counts_nonzeros) tabled &= ~(1U << nonzero_channel);
  if (job.cells[sum_channel] != nullptr) tabled &= ~(1U << shifted_channel);
  return tabled;
}

template <bool only_sums, class Real>
void run(const cuda_executor& exec, const accumulation<Real>& job) {
  const tiling tile = plan(exec.properties(), job.kept_rows, job.x.columns,
                           job.x.entries / job.x.rows, job.classes, channels_to_table(job));
  const std::size_t slot_bytes = tile.tables * sizeof(double);
  const auto kernel = add_strips<only_sums, Real>;
  allow_shared_bytes(exec.device(), reinterpret_cast<const void*>(kernel),
                     exec.properties().shared_bytes_per_block);
  const std::size_t shared_bytes =
      tile.slots * (tile.copies * slot_bytes + (tile.shares_slots ? sizeof free_slot : 0));
  const std::size_t per_wave =
      divide_up(job.kept_rows, std::size_t{tile.rows_per_part} * tile.parts_before(tile.waves()));
  const launch_shape shape{per_wave * tile.waves() * tile.strips, threads, shared_bytes};
  launch_kernel(exec, kernel, shape, job, tile);
}

}  // namespace sparsewalk::detail::sparse_rows
