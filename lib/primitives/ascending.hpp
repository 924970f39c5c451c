#pragma once

#include <bit>

#include "primitives/group_by_key.hpp"

namespace sparsewalk::detail {

struct key_range {
  std::uint64_t least;
  std::uint64_t most;
  std::uint64_t bits_set;

  SPARSEWALK_HOST_DEVICE key_range operator+(const key_range& other) const {
    return {min(least, other.least), max(most, other.most), bits_set | other.bits_set};
  }
};

/// The positions of fewer than 2^31 keys, in stable ascending order of the keys. It sorts only by
/// the bits that differ.
template <class Executor>
array_on<Executor, std::int32_t> ascending(const Executor& exec,
                                           const array_on<Executor, std::uint64_t>& given) {
  constexpr int digit_bits = 16;
  const std::size_t count = given.size();
  const std::uint64_t* keys = given.data();
  auto order = tabulate<std::int32_t>(
      exec, count, SPARSEWALK_LAMBDA(std::size_t at) { return static_cast<std::int32_t>(at); });
  if (count == 0) return order;
  const key_range range = reduce_over(
      exec, count, key_range{~std::uint64_t{0}, 0, 0}, plus{},
      SPARSEWALK_LAMBDA(std::size_t at) { return key_range{keys[at], keys[at], keys[at]}; });
  const std::uint64_t widest = range.most - range.least;
  for (int shift = std::countr_zero(range.bits_set); shift < 64 && widest >> shift != 0;
       shift += digit_bits) {
    constexpr std::uint64_t digit_mask = (1 << digit_bits) - 1;
    const std::int32_t* positions = order.data();
    const auto digits = tabulate<std::int32_t>(
        exec, count, SPARSEWALK_LAMBDA(std::size_t at) {
          return static_cast<std::int32_t>((keys[positions[at]] - range.least) >> shift &
                                           digit_mask);
        });
    const auto num_digits = static_cast<std::int32_t>(min(widest >> shift, digit_mask) + 1);
    array_on<Executor, std::int32_t> offsets(exec, num_digits + 1);
    array_on<Executor, std::int32_t> next(exec, count);
    group_by_key(exec, grouping<std::int32_t, std::int32_t>{.count = count,
                                                            .keys = digits.data(),
                                                            .num_keys = num_digits,
                                                            .values = positions,
                                                            .out_offsets = offsets.data(),
                                                            .out_values = next.data()});
    order = std::move(next);
  }
  return order;
}

}  // namespace sparsewalk::detail
