#include <algorithm>
#include <ranges>

#include "marginalized/batch/batch_arrays.hpp"
#include "marginalized/batch/feature_table.hpp"
#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk {
namespace {

/// Appends the lists of one graph's vertices to a feature for each distance.
void list_near_labels(const batch_arrays& arrays, std::size_t graph,
                      const feature::integers& labels, std::vector<feature>& lists) {
  const std::int32_t first = arrays.vertex_offsets[graph];
  const std::int32_t last = arrays.vertex_offsets[graph + 1];
  std::vector<std::int32_t> last_reached_from(last - first, -1);
  std::vector<std::int32_t> queue;
  for (std::int32_t centre = first; centre < last; ++centre) {
    queue = {centre};
    last_reached_from[centre - first] = centre;
    std::size_t head = 0;
    for (feature& list : lists) {
      auto& values = std::get<feature::integers>(list.values);
      for (const std::size_t level_end = queue.size(); head < level_end; ++head) {
        const std::int32_t vertex = queue[head];
        for (auto edge = arrays.edge_offsets[vertex]; edge < arrays.edge_offsets[vertex + 1];
             ++edge) {
          const std::int32_t target = arrays.targets[edge];
          if (std::exchange(last_reached_from[target - first], centre) == centre) continue;
          queue.push_back(target);
          values.push_back(labels[target]);
        }
      }
      std::sort(values.begin() + list.offsets.back(), values.end());
      if (std::ssize(values) == list.offsets.back()) values.push_back(0);
      list.offsets.push_back(std::ssize(values));
    }
  }
}

}  // namespace

void detail::add_neighbourhoods(const host_executor& exec, batch_arrays& arrays,
                                const std::string& name, int radius) {
  const feature* labels = find_feature(arrays.vertex_features, name);
  if (labels == nullptr || !labels->is_integer() || labels->width != 1 || labels->is_list()) {
    throw invalid_input("neighbourhoods need a vertex feature of single integers, and ",
                        excerpt(name), " is none; the graphs have ",
                        printable(feature_names(arrays.vertex_features)));
  }
  if (radius < 1 || radius > 100)
    throw invalid_input("the radius must be from 1 to 100, not ", radius);
  feature_table lists;
  for (int distance = 1; distance <= radius; ++distance)
    lists.push_back({message("near", distance), {}, 1, {0}, 0, labels->is_text});

  constexpr std::size_t graphs_a_task = 256;
  std::vector<feature_table> parts(divide_up(arrays.num_graphs(), graphs_a_task), lists);
  run_tasks(exec, parts.size(), [&](std::size_t part) {
    const std::size_t end = std::min(arrays.num_graphs(), (part + 1) * graphs_a_task);
    for (std::size_t graph = part * graphs_a_task; graph < end; ++graph)
      list_near_labels(arrays, graph, std::get<feature::integers>(labels->values), parts[part]);
  });
  run_tasks(exec, lists.size(), [&](std::size_t distance) {
    auto& values = std::get<feature::integers>(lists[distance].values);
    std::vector<std::int64_t>& offsets = lists[distance].offsets;
    std::size_t total = 0;
    for (const feature_table& part : parts) total += part[distance].offsets.back();
    values.reserve(total);
    offsets.reserve(arrays.vertex_offsets.back() + std::size_t{1});
    for (feature_table& part : parts) {
      const feature piece = std::move(part[distance]);
      for (const std::int64_t end : piece.offsets | std::views::drop(1))
        offsets.push_back(std::ssize(values) + end);
      std::ranges::copy(std::get<feature::integers>(piece.values), std::back_inserter(values));
    }
  });
  std::ranges::move(lists, std::back_inserter(arrays.vertex_features));
}

graph_batch<host_space> with_neighbourhoods(const graph_batch<host_space>& graphs,
                                            const std::string& name, int radius) {
  batch_arrays arrays = graphs.arrays();
  detail::add_neighbourhoods(host_executor{}, arrays, name, radius);
  return make_batch(std::move(arrays));
}

}  // namespace sparsewalk
