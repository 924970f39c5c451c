#pragma once

#include <cstdint>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

/// Folds a word into a running hash with one SplitMix64 step. Unlike `std::hash`, its values are
/// the same everywhere.
SPARSEWALK_HOST_DEVICE constexpr std::uint64_t hash_step(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) + 0x9e3779b97f4a7c15;
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31);
}

}  // namespace sparsewalk::detail
