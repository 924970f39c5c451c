#pragma once

#include <optional>

#include "sparsewalk/kernel/pairing.hpp"

namespace sparsewalk::detail {

/// Preparing a kernel reads the whole storage of each side. So this gives the same pairs with a
/// small selection in a storage of its own, or nothing if neither side is one. The large storage
/// keeps the last few of those.
template <class Space>
std::optional<graph_pairing<Space>> compacted(const graph_pairing<Space>& pairing);

}  // namespace sparsewalk::detail
