#pragma once

// Runs each search on the executor's team, and on one CPU thread if the team gives up.

#include <bit>
#include <cmath>
#include <optional>

#include "algorithm/mis/host/neighbour_selection.hpp"
#include "algorithm/mis/host/serial.hpp"
#include "algorithm/mis/mis.hpp"
#include "algorithm/mis/nearest_roots.hpp"
#include "algorithm/mis/ranking.hpp"
#include "algorithm/mis/undirected.hpp"
#ifdef __CUDACC__
#include "sparsewalk/detail/cuda/grid.cuh"
#else
#include "sparsewalk/detail/host/grid.hpp"
#endif

namespace sparsewalk::detail {

/// Elements where the CPU can read them: in place, or a copy. They may be null.
template <class T, class Space>
class on_host {
 public:
  on_host(const executor_for<Space>& exec, const T* data, std::size_t size)
      : view(data, data != nullptr ? size : 0) {
    if constexpr (std::is_same_v<Space, device_space>) {
      copy_ = array<T>(host_executor{}, view.size());
      copy(exec, span<const T, Space>(data, view.size()), copy_.view());
      view = copy_.view();
    }
  }

  span<const T> view;

 private:
  array<T> copy_{host_executor{}, 0};
};

template <class Index, class Offset, class Space>
struct graph_on_host {
  explicit graph_on_host(const undirected<Index, Offset, Space>& from)
      : offsets(from.exec, from.graph.offsets.data(), from.graph.offsets.size()),
        targets(from.exec, from.graph.targets.data(), from.graph.targets.size()),
        view{from.graph.num_rows, from.graph.num_rows, offsets.view, targets.view} {}

  on_host<Offset, Space> offsets;
  on_host<Index, Space> targets;
  csr_pattern<Index, Offset, host_space> view;
};

template <class Executor, class T>
array_on<Executor, T> brought_to(const Executor& exec, array<T> values) {
  if constexpr (std::is_same_v<Executor, host_executor>) {
    return values;
  } else {
    return copy_to(exec, values);
  }
}

template <class Space>
priority_table table_of(const array<std::uint32_t, Space>& priorities, std::size_t vertices) {
  return {priorities.data(), rank_step(vertices)};
}

/// A value for each vertex, which is above k for the members, or nothing if the team gave up.
template <class Index, class Offset, class Space>
std::optional<array<std::uint32_t, Space>> select_by_team(
    const undirected<Index, Offset, Space>& on, priority_table priority,
    const std::uint8_t* eligible) {
  // One thread that goes through memory in order is quicker than any number that do not.
  if (std::is_same_v<Space, host_space> && priority.values == nullptr) return std::nullopt;
  const std::size_t count = on.vertices;
  array<std::uint32_t, Space> reach(on.exec, count);
  if constexpr (std::is_same_v<Space, host_space>) {
    if (on.k == 1) {
      array<vertex_id> lists(on.exec, 2 * count);
      const neighbour_selection<Index, Offset> job{on.vertices,
                                                   on.graph.offsets.data(),
                                                   on.graph.targets.data(),
                                                   priority,
                                                   eligible,
                                                   reach.data(),
                                                   lists.data()};
      if (!run_team(on.exec, on.graph, job)) return std::nullopt;
      return reach;
    }
  }
  array<std::uint64_t, Space> labels(on.exec, count);
  array<std::uint8_t, Space> is_beaten(on.exec, count);
  array<std::uint32_t, Space> listed_in(on.exec, on.k > 2 ? count : 0);
  array<vertex_id, Space> lists(on.exec, 4 * count);
  // At first, about one candidate in each ball of k edges.
  const double size = static_cast<double>(count) + 1;
  const double ball =
      min(std::pow(1 + static_cast<double>(on.graph.num_edges()) / size, on.k), size);
  const auto first_band = static_cast<std::uint64_t>(static_cast<double>(priority_count) / ball);
  const selection job{on.vertices,      on.k,          priority,
                      eligible,         first_band,    static_cast<int>(std::bit_width(count)),
                      reach.data(),     labels.data(), is_beaten.data(),
                      listed_in.data(), lists.data()};
  if (!run_team(on.exec, on.graph, job)) return std::nullopt;
  return reach;
}

template <class Index, class Offset, class Space>
independent_set<Index, Space> select_members(const undirected<Index, Offset, Space>& on,
                                             const array<std::uint32_t, Space>& priorities) {
  const auto found = select_by_team(on, table_of(priorities, on.vertices), on.mask);
  if (found) {
    const std::uint32_t* reach = found->data();
    const std::uint32_t k = on.k;
    return {select_indices<Index>(
                on.exec, on.vertices,
                SPARSEWALK_LAMBDA(std::size_t vertex) { return reach[vertex] > k; }),
            false};
  }
  const auto order = by_priority(on.exec, priorities);
  host_executor host;
  if constexpr (std::is_same_v<Space, host_space>) host = on.exec;
  auto members = serial_searches<Index, Offset>::select(
      host, graph_on_host(on).view, on.k,
      on_host<std::int32_t, Space>(on.exec, order.data(), order.size()).view,
      on_host<std::uint8_t, Space>(on.exec, on.mask, on.vertices).view.data());
  return {brought_to(on.exec, std::move(members)), true};
}

template <class Index, class Space>
void place_root_keys(const executor_for<Space>& exec, span<const Index, Space> roots,
                     priority_table priority, std::uint64_t* keys, std::size_t count) {
  generate(
      exec, keys, count, SPARSEWALK_LAMBDA(std::size_t /*vertex*/) { return std::uint64_t{0}; });
  for_each_index(
      exec, roots.size(), SPARSEWALK_LAMBDA(std::size_t at) {
        const auto root = static_cast<vertex_id>(roots.data()[at]);
        keys[root] = priority.key(root);
      });
}

/// As in `spread_cells`.
template <class Space>
struct territories {
  array<std::uint64_t, Space> keys;
  array<std::uint32_t, Space> distances;
};

template <class Index, class Offset, class Space>
territories<Space> spread_from(const undirected<Index, Offset, Space>& on,
                               span<const Index, Space> roots, priority_table priority,
                               join_rule join) {
  const std::size_t count = on.vertices;
  territories<Space> found{{on.exec, count}, {on.exec, count}};
  std::uint64_t* keys = found.keys.data();
  const auto mark_roots = [&] { place_root_keys(on.exec, roots, priority, keys, count); };
  mark_roots();
  array<std::uint64_t, Space> offers(on.exec, count);
  array<vertex_id, Space> lists(on.exec, 2 * count);
  if (run_team(on.exec, on.graph,
               spreading{{on.vertices, on.k, join, keys, found.distances.data()},
                         offers.data(),
                         lists.data()}))
    return found;

  mark_roots();
  auto serial_keys = copy_to(host_executor{}, found.keys);
  array<std::uint32_t> distances(host_executor{}, count);
  serial_searches<Index, Offset>::spread(
      graph_on_host(on).view, {on.vertices, on.k, join, serial_keys.data(), distances.data()});
  return {brought_to(on.exec, std::move(serial_keys)), brought_to(on.exec, std::move(distances))};
}

}  // namespace sparsewalk::detail
