#include "marginalized/batch/equivalent_vertices.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "marginalized/batch/feature_table.hpp"
#include "marginalized/batch/graph_runs.hpp"
#include "runtime/hash.hpp"

namespace sparsewalk::detail {
namespace {

// A long path needs a round for every other vertex, so this keeps the time linear.
constexpr int max_rounds = 32;
// A merged edge sums fewer than 2^29 weights.
constexpr double max_weight = std::numeric_limits<double>::max() / (1 << 29);

/// Hashes propose the cells of a graph, and a comparison of the values then proves them.
class refinement {
 public:
  refinement(const batch_arrays& arrays, const std::vector<std::int64_t>& reverse,
             std::vector<std::int32_t>& cells)
      : arrays_(arrays), reverse_(reverse), cells_(cells) {}

  void add_graph(std::size_t graph) {
    first_ = arrays_.vertex_offsets[graph];
    last_ = arrays_.vertex_offsets[graph + 1];
    if (!(hash_items() && refine() && avoid_loops() && cells_are_alike())) {
      std::iota(cells_.begin() + first_, cells_.begin() + last_, first_);
    }
  }

 private:
  [[nodiscard]] std::int32_t size() const { return last_ - first_; }
  [[nodiscard]] std::int64_t edges_of(std::int32_t vertex) const {
    return arrays_.edge_offsets[vertex];
  }
  [[nodiscard]] double start_weight(std::int32_t vertex) const {
    return arrays_.start_weights.empty() ? 1 : arrays_.start_weights[vertex];
  }

  static std::uint64_t hash_with(double number, const feature_table& table, std::size_t item) {
    std::uint64_t hash = hash_step(0, std::bit_cast<std::uint64_t>(number));
    for (const feature& column : table) hash = hash_item(hash, column, item);
    return hash;
  }

  /// Hashes each vertex and edge. Gives false if an edge's two directions differ, since merging
  /// could hide that fault from its error message.
  bool hash_items() {
    colours_.clear();
    for (std::int32_t vertex = first_; vertex < last_; ++vertex) {
      colours_.push_back(hash_with(start_weight(vertex), arrays_.vertex_features, vertex));
    }
    edge_colours_.clear();
    for (auto edge = edges_of(first_); edge < edges_of(last_); ++edge) {
      if (reverse_[edge] < edge) {
        if (compare_items(arrays_.edge_features, edge, reverse_[edge]) != 0) return false;
        edge_colours_.push_back(edge_colours_[reverse_[edge] - edges_of(first_)]);
      } else {
        if (arrays_.weights[edge] > max_weight) return false;
        edge_colours_.push_back(hash_with(arrays_.weights[edge], arrays_.edge_features, edge));
      }
    }
    return true;
  }

  /// Makes a cell of each colour, and returns how many there are.
  std::int32_t group_by_colour() {
    buckets_.assign(std::bit_ceil<std::size_t>(size()) * 4, -1);
    std::int32_t count = 0;
    for (std::int32_t own = 0; own < size(); ++own) {
      if (own + 16 < size())
        __builtin_prefetch(&buckets_[colours_[own + 16] & (buckets_.size() - 1)]);
      for (std::uint64_t at = colours_[own];; ++at) {
        std::int32_t& known = buckets_[at & (buckets_.size() - 1)];
        if (known < 0) known = own;
        if (colours_[known] != colours_[own]) continue;
        cells_[first_ + own] = first_ + known;
        count += known == own ? 1 : 0;
        break;
      }
    }
    return count;
  }

  /// Splits cells until none splits further. Fails if there is nothing left to merge.
  bool refine() {
    num_cells_ = group_by_colour();
    for (int round = 0; round < max_rounds && num_cells_ < size(); ++round) {
      std::swap(colours_, last_colours_);
      colours_.clear();
      const std::uint64_t* edge_colour = edge_colours_.data();
      for (std::int32_t vertex = first_; vertex < last_; ++vertex) {
        std::uint64_t around = 0;
        for (auto edge = edges_of(vertex); edge < edges_of(vertex + 1); ++edge) {
          around += hash_step(*edge_colour++, last_colours_[arrays_.targets[edge] - first_]);
        }
        colours_.push_back(hash_step(last_colours_[vertex - first_], around));
      }
      if (std::exchange(num_cells_, group_by_colour()) == num_cells_) return true;
    }
    return false;
  }

  /// An edge within a cell becomes a loop, which doubles a solver's rows. Unless the graph has
  /// shrunk enough to pay for that, such cells are dissolved.
  bool avoid_loops() {
    if (2 * num_cells_ <= size()) return true;
    bool has_dissolved = false;
    for (std::int32_t vertex = first_; vertex < last_; ++vertex) {
      for (auto edge = edges_of(vertex); edge < edges_of(vertex + 1); ++edge) {
        if (cells_[arrays_.targets[edge]] != cells_[vertex]) continue;
        colours_[vertex - first_] = hash_step(colours_[vertex - first_], vertex - first_);
        has_dissolved = true;
      }
    }
    return !has_dissolved || refine();
  }

  bool cells_are_alike() {
    for (std::int32_t vertex = first_; vertex < last_; ++vertex) {
      const std::int32_t leader = cells_[vertex];
      if (leader == vertex) continue;
      sort_edges(arrays_, cells_, vertex, own_edges_);
      sort_edges(arrays_, cells_, leader, leader_edges_);
      const auto are_equal = [&](std::int64_t left, std::int64_t right) {
        return compare_edges(arrays_, cells_, left, right) == 0;
      };
      if (start_weight(vertex) != start_weight(leader) ||
          compare_items(arrays_.vertex_features, vertex, leader) != 0 ||
          !std::ranges::equal(own_edges_, leader_edges_, are_equal)) {
        return false;
      }
    }
    return true;
  }

  const batch_arrays& arrays_;
  const std::vector<std::int64_t>& reverse_;
  std::vector<std::int32_t>& cells_;
  std::int32_t first_ = 0;
  std::int32_t last_ = 0;
  std::int32_t num_cells_ = 0;
  std::vector<std::uint64_t> colours_;
  std::vector<std::uint64_t> last_colours_;
  std::vector<std::uint64_t> edge_colours_;
  std::vector<std::int32_t> buckets_;
  std::vector<std::int64_t> own_edges_;
  std::vector<std::int64_t> leader_edges_;
};

}  // namespace

std::vector<std::int32_t> find_cells(const batch_arrays& arrays,
                                     const std::vector<std::int64_t>& reverse) {
  std::vector<std::int32_t> cells(arrays.vertex_offsets.back());
  graph_runs(arrays).for_each([&](std::size_t /*run*/, std::size_t first, std::size_t last) {
    refinement refined(arrays, reverse, cells);
    for (std::size_t graph = first; graph < last; ++graph) refined.add_graph(graph);
  });
  return cells;
}

int compare_edges(const batch_arrays& arrays, const std::vector<std::int32_t>& cells,
                  std::int64_t left, std::int64_t right) {
  const auto key = [&](std::int64_t edge) {
    return std::pair(cells[arrays.targets[edge]], arrays.weights[edge]);
  };
  if (key(left) != key(right)) return key(left) < key(right) ? -1 : 1;
  return compare_items(arrays.edge_features, left, right);
}

void sort_edges(const batch_arrays& arrays, const std::vector<std::int32_t>& cells,
                std::int32_t vertex, std::vector<std::int64_t>& edges) {
  edges.resize(arrays.edge_offsets[vertex + 1] - arrays.edge_offsets[vertex]);
  std::iota(edges.begin(), edges.end(), arrays.edge_offsets[vertex]);
  std::ranges::sort(edges, [&](std::int64_t left, std::int64_t right) {
    const int order = compare_edges(arrays, cells, left, right);
    return order != 0 ? order < 0 : left < right;
  });
}

}  // namespace sparsewalk::detail
