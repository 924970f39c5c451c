#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "marginalized/batch/batch_arrays.hpp"
#include "marginalized/batch/feature_table.hpp"
#include "marginalized/batch/graph_runs.hpp"

namespace sparsewalk::detail {
namespace {

// Solvers count a graph's rows and edges in 32 bits, and double both when it has a self loop.
constexpr std::int64_t max_graph_size = std::int64_t{1} << 29;

void check_sizes(const batch_arrays& arrays) {
  const auto& offsets = arrays.vertex_offsets;
  if (offsets.empty() || offsets.front() != 0 || !std::ranges::is_sorted(offsets)) {
    throw invalid_input("a batch's vertex offsets must start at 0 and never decrease");
  }
  validate(arrays.adjacency());
  if (!arrays.weights.empty() && arrays.weights.size() != arrays.targets.size()) {
    throw invalid_input("the batch has ", arrays.targets.size(), " stored edges but ",
                        arrays.weights.size(), " weights");
  }
  check_start_weights(arrays.start_weights, offsets.back(), "the batch");
  check_features(arrays.vertex_features, offsets.back(), "vertex");
  check_features(arrays.edge_features, arrays.targets.size(), "edge");
  check_features(arrays.graph_features, arrays.num_graphs(), "graph");
}

[[noreturn]] void refuse_edge(const batch_arrays& arrays, std::size_t graph, std::int64_t edge,
                              const std::string& cause) {
  throw invalid_input("graph ", graph, ": edge ", edge_text(arrays, graph, edge), ' ', cause);
}

void check_edges(const batch_arrays& arrays, std::size_t graph) {
  const std::int32_t first = arrays.vertex_offsets[graph];
  const std::int32_t last = arrays.vertex_offsets[graph + 1];
  if (last - first > max_graph_size ||
      arrays.edge_offsets[last] - arrays.edge_offsets[first] > max_graph_size) {
    throw invalid_input("graph ", graph, " has more than 2^29 vertices or stored edges");
  }
  for (auto edge = arrays.edge_offsets[first]; edge < arrays.edge_offsets[last]; ++edge) {
    if (arrays.targets[edge] < first || arrays.targets[edge] >= last) {
      refuse_edge(arrays, graph, edge, "leads into another graph");
    }
    const double weight = arrays.weights[edge];
    if (!std::isfinite(weight) || weight < 0) {
      refuse_edge(arrays, graph, edge,
                  message("has the weight ", weight, "; weights must be finite and not negative"));
    }
  }
}

/// Finds the reverses of one graph's edges after another's.
class edge_matcher {
 public:
  edge_matcher(const batch_arrays& arrays, std::vector<std::int64_t>& reverse)
      : arrays_(arrays), reverse_(reverse) {}

  /// Gives false for a directed graph that is not symmetric, and throws for an undirected one.
  bool match(std::size_t graph) {
    const std::int32_t first = arrays_.vertex_offsets[graph];
    const std::int32_t last = arrays_.vertex_offsets[graph + 1];
    const auto& offsets = arrays_.edge_offsets;
    sort_by_target(first, last);
    next_.assign(offsets.begin() + first, offsets.begin() + last);
    const auto fail = [&](std::int64_t edge, const auto&... cause) {
      if (arrays_.directed) return false;
      refuse_edge(arrays_, graph, edge, message(cause..., "; if the graph is directed, say so"));
    };
    // Sources come in ascending order, so each edge's reverse is the next unused one of its target.
    for (std::int32_t source = first; source < last; ++source) {
      for (auto at = offsets[source]; at < offsets[source + 1]; ++at) {
        const std::int64_t edge = order_[at - offsets[first]];
        const std::int32_t target = arrays_.targets[edge];
        if (next_[target - first] == offsets[target + 1]) return fail(edge, "has no reverse");
        const std::int64_t back = order_[next_[target - first]++ - offsets[first]];
        if (arrays_.targets[back] != source)
          return fail(arrays_.targets[back] < source ? back : edge, "has no reverse");
        if (arrays_.weights[back] != arrays_.weights[edge]) {
          return fail(edge, "has the weight ", exact_text(arrays_.weights[edge]),
                      ", but its reverse has ", exact_text(arrays_.weights[back]));
        }
        if (arrays_.directed && compare_items(arrays_.edge_features, edge, back) != 0) return false;
        reverse_[edge] = back;
      }
    }
    return true;
  }

 private:
  // Parallel edges sort by what they carry, so that the two directions list them alike.
  void sort_by_target(std::int32_t first, std::int32_t last) {
    const auto& offsets = arrays_.edge_offsets;
    order_.resize(offsets[last] - offsets[first]);
    std::iota(order_.begin(), order_.end(), offsets[first]);
    const auto precedes = [&](std::int64_t a, std::int64_t b) {
      if (arrays_.targets[a] != arrays_.targets[b]) return arrays_.targets[a] < arrays_.targets[b];
      if (arrays_.weights[a] != arrays_.weights[b]) return arrays_.weights[a] < arrays_.weights[b];
      return compare_items(arrays_.edge_features, a, b) < 0;
    };
    for (std::int32_t vertex = first; vertex < last; ++vertex) {
      std::sort(order_.begin() + (offsets[vertex] - offsets[first]),
                order_.begin() + (offsets[vertex + 1] - offsets[first]), precedes);
    }
  }

  const batch_arrays& arrays_;
  std::vector<std::int64_t>& reverse_;
  std::vector<std::int64_t> order_;
  std::vector<std::int64_t> next_;
};

}  // namespace

void check_start_weights(const std::vector<double>& weights, std::size_t vertices,
                         const std::string& owner) {
  if (!weights.empty() && weights.size() != vertices) {
    throw invalid_input(owner, " has ", vertices, " vertices but ", weights.size(),
                        " starting weights");
  }
  const auto bad = std::ranges::find_if_not(weights, [](double p) { return std::isfinite(p); });
  if (bad != weights.end()) {
    throw invalid_input(owner, " has the starting weight ", *bad, " at vertex ",
                        bad - weights.begin(), "; starting weights must be finite");
  }
}

std::string edge_text(const batch_arrays& arrays, std::size_t graph, std::int64_t edge) {
  const std::int32_t first = arrays.vertex_offsets[graph];
  const auto source =
      std::ranges::upper_bound(arrays.edge_offsets, edge) - arrays.edge_offsets.begin() - 1;
  return message(source - first, " -> ", arrays.targets[edge] - first);
}

edge_symmetry check_batch(batch_arrays& arrays) {
  check_sizes(arrays);
  arrays.weights.resize(arrays.targets.size(), 1);
  std::vector<std::int64_t> reverse(arrays.targets.size());
  std::atomic<bool> is_symmetric = true;
  graph_runs(arrays).for_each([&](std::size_t /*run*/, std::size_t first, std::size_t last) {
    edge_matcher matcher(arrays, reverse);
    for (std::size_t graph = first; graph < last; ++graph) {
      check_edges(arrays, graph);
      if (is_symmetric && !matcher.match(graph)) is_symmetric = false;
    }
  });
  if (!is_symmetric) std::iota(reverse.begin(), reverse.end(), 0);
  return {!is_symmetric, std::move(reverse)};
}

}  // namespace sparsewalk::detail
