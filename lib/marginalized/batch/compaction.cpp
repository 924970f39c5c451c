#include "marginalized/batch/compaction.hpp"

#include <numeric>

#include "marginalized/batch/batch_arrays.hpp"
#include "marginalized/batch/batch_storage.hpp"

namespace sparsewalk::detail {
namespace {

// In vertices and edges. A smaller storage is read in less time than a call's other steps take.
constexpr std::int64_t least_large_storage = 1 << 14;
// Making a batch costs about this many times as much as reading one that is prepared.
constexpr std::int64_t least_ratio = 32;

/// One side of a pairing. A list uses only the graphs at one end of its pairs.
template <class Space>
struct pairing_side {
  graph_batch<Space> batch;
  const std::vector<graph_pair>* pairs;
  std::size_t graph_pair::* end;

  [[nodiscard]] const batch_storage& storage() const {
    return batch_storage::selection_of(batch).storage;
  }
  [[nodiscard]] std::size_t uses() const { return pairs != nullptr ? pairs->size() : batch.size(); }
  [[nodiscard]] std::size_t position(std::size_t use) const {
    return pairs != nullptr ? (*pairs)[use].*end : use;
  }
  [[nodiscard]] std::int32_t graph(std::size_t use) const {
    return batch_storage::selection_of(batch).members[position(use)];
  }

  [[nodiscard]] bool is_small() const {
    const batch_arrays& arrays = storage().arrays();
    std::int64_t left = arrays.vertex_offsets.back() + arrays.edge_offsets.back();
    if (left < least_large_storage || uses() == 0) return false;
    for (std::size_t use = 0; use < uses() && left >= 0; ++use) {
      if (position(use) >= batch.size()) return false;  // The call will name the pair.
      for (const item_kind kind : {item_kind::vertex, item_kind::edge}) {
        const auto [first, last] = item_range(arrays, kind, graph(use));
        left -= least_ratio * (last - first);
      }
    }
    return left >= 0;
  }
};

/// The sides have one storage, and still have one afterwards: solvers know by that when a graph
/// meets itself. Graphs keep their positions, by which errors name them, and an empty graph stands
/// in for each that is not used.
template <class Space>
bool compact(std::initializer_list<pairing_side<Space>*> sides) {
  const pairing_side<Space> owner = **sides.begin();
  const batch_storage& storage = owner.storage();
  std::vector<std::int32_t> graphs;
  for (const pairing_side<Space>* side : sides) {
    if (!side->is_small()) return false;
    for (std::size_t use = 0; use < side->uses(); ++use) graphs.push_back(side->graph(use));
  }
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());

  const std::string key = "part " + std::string(reinterpret_cast<const char*>(graphs.data()),
                                                std::span(graphs).size_bytes());
  auto part = storage.recent().find<graph_batch<Space>>(key);
  if (!part) {
    batch_arrays arrays = empty_like(storage.arrays());
    for (const std::int32_t graph : graphs) append_graph(arrays, storage.arrays(), graph);
    arrays.graph_features.clear();
    arrays.vertex_offsets.push_back(std::int32_t{arrays.vertex_offsets.back()});
    std::vector<std::int32_t> all(graphs.size() + 1);
    std::iota(all.begin(), all.end(), 0);
    part = std::make_shared<const graph_batch<Space>>(
        batch_storage::make_handle<Space>(std::make_shared<const batch_content>(std::move(arrays)),
                                          storage.backend(), std::move(all)));
    storage.recent().keep(key, part);
  }
  for (pairing_side<Space>* side : sides) {
    std::vector<std::size_t> places(side->batch.size(), graphs.size());
    for (std::size_t use = 0; use < side->uses(); ++use)
      places[side->position(use)] =
          std::ranges::lower_bound(graphs, side->graph(use)) - graphs.begin();
    side->batch = part->select(places);
  }
  return true;
}

}  // namespace

template <class Space>
std::optional<graph_pairing<Space>> compacted(const graph_pairing<Space>& pairing) {
  const auto* pairs = pairing.kind == pairing_kind::listed ? &pairing.pairs : nullptr;
  pairing_side<Space> first{pairing.first, pairs, &graph_pair::first};
  pairing_side<Space> second{pairing.second, pairs, &graph_pair::second};
  if (&first.storage() == &second.storage()) {
    if (!compact({&first, &second})) return std::nullopt;
  } else if (const bool is_new = compact({&first}); !compact({&second}) && !is_new) {
    return std::nullopt;
  }
  return {{pairing.kind, first.batch, second.batch, pairing.pairs}};
}

template decltype(compacted<host_space>) compacted<host_space>;
template decltype(compacted<device_space>) compacted<device_space>;

}  // namespace sparsewalk::detail
