#pragma once

#include <concepts>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk {

/// Tags memory that the CPU reads.
struct host_space {};

/// Tags memory that the GPU reads.
struct device_space {};

template <class Space>
concept memory_space = std::same_as<Space, host_space> || std::same_as<Space, device_space>;

}  // namespace sparsewalk
