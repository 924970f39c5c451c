#include "marginalized/batch/colour_classes.hpp"

#include <algorithm>

namespace sparsewalk::detail {
namespace {

// In place of a colour.
constexpr std::int32_t unseen = -3;
constexpr std::int32_t queued = -2;
constexpr std::int32_t on_path = -1;

/// Each colour costs a GPU a barrier, so along a longer walk the colours begin again.
constexpr std::int32_t most_levels = 16;

/// Goes breadth first, as for an undirected graph. But a node waits for those that its one-way
/// edges lead to, which a depth-first search colours.
class directed_colouring {
 public:
  directed_colouring(const walked_graph& graph, const walked_graph& reversed)
      : graph_(graph), reversed_(reversed) {
    std::vector<std::int32_t> last_led_to(graph.size(), -1);
    for (std::int32_t node = 0; node < graph.size(); ++node) {
      reversed.for_each_edge(node, [&](std::int32_t other, auto) { last_led_to[other] = node; });
      graph.for_each_edge(node, [&](std::int32_t other, auto) {
        if (last_led_to[other] != node) successors_.push_back(other);
      });
      offsets_.push_back(successors_.size());
    }
    std::size_t head = 0;
    for (std::int32_t root = 0; root < graph.size(); ++root) {
      for (search_from(root); head < queue_.size(); ++head) search_from(queue_[head]);
    }
  }

  colour_classes classes;

 private:
  void search_from(std::int32_t root) {
    const auto enter = [&](std::int32_t node) {
      if (colour_[node] >= on_path) return;
      colour_[node] = on_path;
      path_.emplace_back(node, offsets_[node]);
    };
    for (enter(root); !path_.empty();) {
      auto& [node, next] = path_.back();
      if (next < offsets_[node + 1]) {
        enter(successors_[next++]);
      } else {
        paint(node);
        path_.pop_back();
      }
    }
  }

  void paint(std::int32_t node) {
    const auto meet = [&](std::int32_t other, auto) {
      if (colour_[other] >= 0) last_refused_to_[colour_[other]] = node;
      if (colour_[other] != unseen) return;
      colour_[other] = queued;
      queue_.push_back(other);
    };
    graph_.for_each_edge(node, meet);
    reversed_.for_each_edge(node, meet);
    std::int32_t lowest = 0;
    for (std::size_t at = offsets_[node]; at < offsets_[node + 1]; ++at)
      lowest = std::max(lowest, colour_[successors_[at]] + 1);
    if (lowest >= most_levels) lowest = 0;
    while (last_refused_to_[lowest] == node) ++lowest;
    colour_[node] = lowest;
    if (std::cmp_equal(lowest, classes.size())) classes.emplace_back();
    classes[lowest].push_back(node);
  }

  const walked_graph& graph_;
  const walked_graph& reversed_;
  /// By one-way edges, in CSR form.
  std::vector<std::size_t> offsets_{0};
  std::vector<std::int32_t> successors_;
  std::vector<std::int32_t> colour_ = std::vector(graph_.size(), unseen);
  std::vector<std::int32_t> last_refused_to_ = std::vector(graph_.size() + 1, -1);
  std::vector<std::int32_t> queue_;
  std::vector<std::pair<std::int32_t, std::size_t>> path_;
};

}  // namespace

// Greedy colouring in breadth-first order gives a bipartite graph two colours, and a molecule with
// odd rings only a few vertices of a third.
colour_classes colour_undirected(const walked_graph& graph) {
  colour_classes classes;
  std::vector<std::int32_t> colour(graph.size(), unseen);
  std::vector<std::int32_t> last_refused_to(graph.size() + 1, -1);
  std::vector<std::int32_t> queue;
  std::size_t head = 0;
  for (std::int32_t root = 0; root < graph.size(); ++root) {
    if (colour[root] == unseen) queue.push_back(root);
    for (; head < queue.size(); ++head) {
      const std::int32_t node = queue[head];
      graph.for_each_edge(node, [&](std::int32_t other, auto) {
        if (colour[other] >= 0) last_refused_to[colour[other]] = node;
        if (colour[other] != unseen) return;
        colour[other] = queued;
        queue.push_back(other);
      });
      std::int32_t lowest = 0;
      while (last_refused_to[lowest] == node) ++lowest;
      colour[node] = lowest;
      if (std::cmp_equal(lowest, classes.size())) classes.emplace_back();
      classes[lowest].push_back(node);
    }
  }
  // Solvers eliminate the first colour and do less work on the last, so the largest two go there.
  std::ranges::stable_sort(classes, std::greater{}, [](const auto& nodes) { return nodes.size(); });
  if (classes.size() > 2) std::rotate(classes.begin() + 1, classes.begin() + 2, classes.end());
  return classes;
}

colour_classes colour_directed(const walked_graph& graph, const walked_graph& reversed) {
  return directed_colouring(graph, reversed).classes;
}

}  // namespace sparsewalk::detail
