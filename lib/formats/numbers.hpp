#pragma once

#include "formats/payloads.hpp"

namespace sparsewalk::detail {

__extension__ using wide_integer = __int128;

/// Reads and writes numbers of 4 or 8 bytes through a type that holds their sums.
template <class Wide>
struct widened;

template <>
struct widened<double> {
  SPARSEWALK_HOST_DEVICE static double read(raw_payloads from, std::size_t at) {
    return from.size == 4 ? read_word<float>(from.data, at) : read_word<double>(from.data, at);
  }
  SPARSEWALK_HOST_DEVICE static void write(raw_payloads like, void* to, std::size_t at,
                                           double value) {
    if (like.size == 4) static_cast<float*>(to)[at] = static_cast<float>(value);
    if (like.size == 8) static_cast<double*>(to)[at] = value;
  }
};

template <>
struct widened<wide_integer> {
  SPARSEWALK_HOST_DEVICE static wide_integer read(raw_payloads from, std::size_t at) {
    if (from.kind == number_kind::signed_integer) {
      return from.size == 4 ? read_word<std::int32_t>(from.data, at)
                            : read_word<std::int64_t>(from.data, at);
    }
    return from.size == 4 ? read_word<std::uint32_t>(from.data, at)
                          : read_word<std::uint64_t>(from.data, at);
  }
  SPARSEWALK_HOST_DEVICE static void write(raw_payloads like, void* to, std::size_t at,
                                           wide_integer value) {
    if (like.size == 4) static_cast<std::uint32_t*>(to)[at] = static_cast<std::uint32_t>(value);
    if (like.size == 8) static_cast<std::uint64_t*>(to)[at] = static_cast<std::uint64_t>(value);
  }
};

}  // namespace sparsewalk::detail
