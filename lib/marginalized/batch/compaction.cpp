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

bool is_small_part(const batch_arrays& arrays, const std::vector<std::int32_t>& graphs) {
  std::int64_t left = arrays.vertex_offsets.back() + arrays.edge_offsets.back();
  if (left < least_large_storage || graphs.empty()) return false;
  return std::ranges::all_of(graphs, [&](std::int32_t graph) {
    for (const item_kind kind : {item_kind::vertex, item_kind::edge}) {
      const auto [first, last] = item_range(arrays, kind, graph);
      left -= least_ratio * (last - first);
    }
    return left >= 0;
  });
}

/// The sides have one storage, and still have one afterwards: solvers know by that when a graph
/// meets itself.
template <class Space>
bool compact(std::initializer_list<graph_batch<Space>*> sides) {
  const graph_batch<Space> owner = **sides.begin();
  const batch_storage& storage = batch_storage::selection_of(owner).storage;
  std::vector<std::int32_t> graphs;
  for (const graph_batch<Space>* side : sides) {
    const std::vector<std::int32_t>& members = batch_storage::selection_of(*side).members;
    if (!is_small_part(storage.arrays(), members)) return false;
    graphs.insert(graphs.end(), members.begin(), members.end());
  }
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());

  const std::string key = "part " + std::string(reinterpret_cast<const char*>(graphs.data()),
                                                std::span(graphs).size_bytes());
  auto part = storage.recent().find<graph_batch<Space>>(key);
  if (!part) {
    batch_arrays arrays = empty_like(storage.arrays());
    for (const std::int32_t graph : graphs) append_graph(arrays, storage.arrays(), graph);
    std::vector<std::int32_t> all(graphs.size());
    std::iota(all.begin(), all.end(), 0);
    part = std::make_shared<const graph_batch<Space>>(
        batch_storage::make_handle<Space>(std::make_shared<const batch_content>(std::move(arrays)),
                                          storage.backend(), std::move(all)));
    storage.recent().keep(key, part);
  }
  for (graph_batch<Space>* side : sides) {
    std::vector<std::size_t> places;
    for (const std::int32_t graph : batch_storage::selection_of(*side).members)
      places.push_back(std::ranges::lower_bound(graphs, graph) - graphs.begin());
    *side = part->select(places);
  }
  return true;
}

}  // namespace

template <class Space>
std::optional<graph_pairing<Space>> compacted(const graph_pairing<Space>& pairing) {
  graph_batch<Space> first = pairing.first;
  graph_batch<Space> second = pairing.second;
  if (&batch_storage::selection_of(first).storage == &batch_storage::selection_of(second).storage) {
    if (!compact({&first, &second})) return std::nullopt;
  } else if (const bool is_new = compact({&first}); !compact({&second}) && !is_new) {
    return std::nullopt;
  }
  return {{pairing.kind, first, second, pairing.pairs}};
}

template decltype(compacted<host_space>) compacted<host_space>;
template decltype(compacted<device_space>) compacted<device_space>;

}  // namespace sparsewalk::detail
