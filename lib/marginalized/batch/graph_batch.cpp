#include "sparsewalk/graph/graph_batch.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "marginalized/batch/batch_arrays.hpp"
#include "marginalized/batch/batch_storage.hpp"
#include "marginalized/batch/feature_table.hpp"
#include "runtime/hash.hpp"

namespace sparsewalk {
namespace {

using detail::batch_content;
using detail::batch_storage;
using detail::hash_step;
using detail::item_kind;
using text::message;

template <class Space>
graph_batch<Space> whole_batch(batch_arrays arrays, const detail::any_backend& backend) {
  auto content = std::make_shared<const batch_content>(std::move(arrays));
  std::vector<std::int32_t> members(content->arrays.num_graphs());
  std::iota(members.begin(), members.end(), 0);
  return batch_storage::make_handle<Space>(std::move(content), backend, std::move(members));
}

void append_graphs(batch_arrays& to, const detail::batch_selection& from) {
  for (const std::int32_t graph : from.members) {
    detail::append_graph(to, from.storage.arrays(), graph);
  }
}

std::int32_t member_at(const std::vector<std::int32_t>& members, std::size_t index) {
  if (index >= members.size()) {
    throw invalid_input("graph ", index, " is out of range: the batch has ", members.size(),
                        " graphs");
  }
  return members[index];
}

std::size_t count_items(const batch_storage& storage, item_kind kind,
                        const std::vector<std::int32_t>& members) {
  std::size_t count = 0;
  for (const std::int32_t graph : members) {
    const auto [first, last] = detail::item_range(storage.arrays(), kind, graph);
    count += last - first;
  }
  return count;
}

template <class Range>
std::uint64_t hash_range(std::uint64_t hash, const Range& values) {
  hash = hash_step(hash, values.size());
  for (const auto value : values) {
    if constexpr (std::is_floating_point_v<decltype(value)>) {
      hash = hash_step(hash, std::bit_cast<std::uint64_t>(value + 0.0));
    } else {
      hash = hash_step(hash, static_cast<std::make_unsigned_t<decltype(value)>>(value));
    }
  }
  return hash;
}

std::uint64_t hash_features(std::uint64_t hash, detail::feature_table table) {
  std::ranges::sort(table, {}, &feature::name);
  hash = hash_step(hash, table.size());
  for (const feature& column : table) {
    hash = hash_step(hash_step(hash_range(hash, column.name), column.width), column.values.index());
    hash = std::visit([&](const auto& values) { return hash_range(hash, values); }, column.values);
    hash = hash_step(hash_range(hash, column.offsets), column.record_bytes);
  }
  return hash;
}

}  // namespace

template <memory_space Space>
graph_batch<Space>::graph_batch(std::shared_ptr<const batch_storage> storage,
                                std::vector<std::int32_t> members)
    : storage_(std::move(storage)),
      members_(std::make_shared<const std::vector<std::int32_t>>(std::move(members))) {}

template <memory_space Space>
std::size_t graph_batch<Space>::num_vertices() const {
  return count_items(*storage_, item_kind::vertex, *members_);
}

template <memory_space Space>
std::size_t graph_batch<Space>::num_edges() const {
  return count_items(*storage_, item_kind::edge, *members_);
}

template <memory_space Space>
std::size_t graph_batch<Space>::num_vertices(std::size_t graph) const {
  return count_items(*storage_, item_kind::vertex, {member_at(*members_, graph)});
}

template <memory_space Space>
std::size_t graph_batch<Space>::num_edges(std::size_t graph) const {
  return count_items(*storage_, item_kind::edge, {member_at(*members_, graph)});
}

template <memory_space Space>
bool graph_batch<Space>::is_directed() const {
  return storage_->arrays().directed;
}

template <memory_space Space>
graph_batch<Space> graph_batch<Space>::select(const std::vector<std::size_t>& indices) const {
  std::vector<std::int32_t> members;
  members.reserve(indices.size());
  for (const std::size_t index : indices) members.push_back(member_at(*members_, index));
  return {storage_, std::move(members)};
}

template <memory_space Space>
graph_batch<Space> graph_batch<Space>::slice(std::size_t first, std::size_t last,
                                             std::size_t step) const {
  if (first > last || last > size() || step == 0) {
    throw invalid_input("cannot slice from ", first, " to ", last, " in steps of ", step,
                        ": the batch has ", size(), " graphs");
  }
  std::vector<std::int32_t> members;
  for (std::size_t index = first; index < last; index += std::min(step, size())) {
    members.push_back((*members_)[index]);
  }
  return {storage_, std::move(members)};
}

template <memory_space Space>
batch_arrays graph_batch<Space>::arrays() const {
  batch_arrays copy = detail::empty_like(storage_->arrays());
  append_graphs(copy, batch_storage::selection_of(*this));
  return copy;
}

template <memory_space Space>
std::uint64_t graph_batch<Space>::fingerprint() const {
  batch_arrays content = arrays();
  std::uint64_t hash = hash_range(hash_range(0, content.vertex_offsets), content.edge_offsets);
  hash = hash_range(hash_range(hash, content.targets), content.weights);
  content.start_weights.resize(content.vertex_offsets.back(), 1);
  hash = hash_range(hash, content.start_weights);
  hash = hash_features(hash, std::move(content.vertex_features));
  hash = hash_features(hash, std::move(content.edge_features));
  return hash_features(hash, std::move(content.graph_features));
}

template <memory_space Space>
executor_for<Space> graph_batch<Space>::executor() const {
  if constexpr (std::is_same_v<Space, device_space>) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it is set in this space
    return *storage_->backend().gpu;
  } else {
    return {};
  }
}

graph_batch<host_space> make_batch(const std::vector<labelled_graph>& graphs) {
  return make_batch(detail::flatten(graphs));
}

graph_batch<host_space> make_batch(batch_arrays arrays) {
  return whole_batch<host_space>(std::move(arrays), {});
}

template <class Executor, class Space>
graph_batch<typename Executor::space> copy_to(const Executor& exec,
                                              const graph_batch<Space>& from) {
  using to_space = typename Executor::space;
  const auto [storage, members] = batch_storage::selection_of(from);
  if (std::is_same_v<to_space, device_space> && members.size() < storage.arrays().num_graphs()) {
    return whole_batch<to_space>(from.arrays(), exec);
  }
  return batch_storage::make_handle<to_space>(storage.content(), exec, members);
}

template <class Space>
graph_batch<Space> with_start_weights(const graph_batch<Space>& graphs,
                                      std::vector<double> weights) {
  batch_arrays arrays = graphs.arrays();
  arrays.start_weights = std::move(weights);
  return whole_batch<Space>(std::move(arrays),
                            batch_storage::selection_of(graphs).storage.backend());
}

template <class Space>
graph_batch<Space> concatenate(const graph_batch<Space>& first, const graph_batch<Space>& second) {
  batch_arrays joined = first.arrays();
  const auto tail = batch_storage::selection_of(second);
  const auto adopt_or_check = [&](auto table, std::size_t held, std::size_t added,
                                  const char* kind) {
    const detail::feature_table& others = tail.storage.arrays().*table;
    if (added == 0) return;
    if (held == 0) joined.*table = detail::empty_like(others);
    detail::widen_features(joined.*table, others, message("the second batch's ", kind));
  };
  adopt_or_check(&batch_arrays::vertex_features, first.num_vertices(), second.num_vertices(),
                 "vertex");
  adopt_or_check(&batch_arrays::edge_features, first.num_edges(), second.num_edges(), "edge");
  adopt_or_check(&batch_arrays::graph_features, first.size(), second.size(), "graph");
  append_graphs(joined, tail);
  return whole_batch<Space>(std::move(joined),
                            batch_storage::selection_of(first).storage.backend());
}

using host_batch = graph_batch<host_space>;
using device_batch = graph_batch<device_space>;

template class graph_batch<host_space>;
template class graph_batch<device_space>;
template host_batch copy_to(const host_executor&, const host_batch&);
template host_batch copy_to(const host_executor&, const device_batch&);
template device_batch copy_to(const cuda_executor&, const host_batch&);
template device_batch copy_to(const cuda_executor&, const device_batch&);
template host_batch with_start_weights(const host_batch&, std::vector<double>);
template device_batch with_start_weights(const device_batch&, std::vector<double>);
template host_batch concatenate(const host_batch&, const host_batch&);
template device_batch concatenate(const device_batch&, const device_batch&);

}  // namespace sparsewalk
