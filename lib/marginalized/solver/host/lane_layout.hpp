#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "marginalized/solver/host/pair_system.hpp"

namespace sparsewalk::detail {

/// All that a solver needs of a lane graph's edges, whatever the walked graph.
template <class T, class Coupling>
struct lane_layout : lane_columns {
  const graph_shape* shape = nullptr;
  /// The two sides of a job may be one batch, and yet differ in their keys.
  const oriented_problem* problem = nullptr;
  std::vector<T> slot_weights;
  std::vector<typename Coupling::key> slot_keys;
};

/// Lays out lane graphs for vectors of `lanes` numbers. Consecutive work items have the same lane
/// graphs, so it keeps the small ones that it met last.
template <class T, class Coupling>
class lane_layouts {
  static constexpr std::size_t kept_graphs = 256;
  static constexpr std::int32_t most_kept_items = 512;

 public:
  using layout = lane_layout<T, Coupling>;

  explicit lane_layouts(std::size_t lanes) : lanes_(lanes), kept_(kept_graphs) {}

  /// The result lasts until the next call. `number` is the lane graph's in the schedule.
  const layout& of(const solver_pair& pair, std::int64_t number) {
    const graph_shape& shape = pair.lane();
    const bool is_small = shape.vertices + shape.row_edges <= most_kept_items;
    layout& own = is_small ? kept_[number % kept_graphs] : large_;
    if (own.shape == &shape && own.problem == &pair.problem) return own;
    order_columns(own, pair);
    fill_slots(own, pair);
    own.shape = &shape;
    own.problem = &pair.problem;
    return own;
  }

 private:
  static std::int64_t degree(const solver_pair& pair, std::int32_t vertex) {
    const std::int64_t* offsets = pair.problem.lane.edge_offsets + pair.lane().first_vertex;
    return offsets[vertex + 1] - offsets[vertex];
  }

  void order_columns(layout& own, const solver_pair& pair) {
    const graph_shape& shape = pair.lane();
    const auto rank = [&](std::int32_t vertex) { return shape.max_degree - degree(pair, vertex); };
    next_column_.assign(shape.max_degree + 2, 0);
    for (std::int32_t vertex = 0; vertex < shape.vertices; ++vertex)
      ++next_column_[rank(vertex) + 1];
    std::partial_sum(next_column_.begin(), next_column_.end(), next_column_.begin());
    own.column_vertices.resize(shape.vertices);
    column_of_.resize(shape.vertices);
    for (std::int32_t vertex = 0; vertex < shape.vertices; ++vertex) {
      column_of_[vertex] = next_column_[rank(vertex)]++;
      own.column_vertices[column_of_[vertex]] = vertex;
    }
  }

  void fill_slots(layout& own, const solver_pair& pair) const {
    const Coupling coupling(pair);
    const walk_layout_view& graphs = pair.problem.lane;
    auto& offsets = own.slice_offsets;
    offsets.assign(1, 0);
    for (std::size_t column = 0; column < own.column_vertices.size(); column += lanes_) {
      offsets.push_back(offsets.back() + degree(pair, own.column_vertices[column]));
    }
    own.slot_columns.assign(offsets.back() * lanes_, 0);
    own.slot_weights.assign(offsets.back() * lanes_, 0);
    own.slot_keys.assign(offsets.back() * lanes_, coupling.padding_key());
    const std::int32_t first_vertex = pair.lane().first_vertex;
    for (std::size_t column = 0; column < own.column_vertices.size(); ++column) {
      const std::int32_t vertex = first_vertex + own.column_vertices[column];
      std::size_t slot = offsets[column / lanes_] * lanes_ + column % lanes_;
      for (auto edge = graphs.edge_offsets[vertex]; edge < graphs.edge_offsets[vertex + 1];
           ++edge, slot += lanes_) {
        own.slot_columns[slot] = column_of_[graphs.targets[edge] - first_vertex];
        own.slot_weights[slot] = static_cast<T>(graphs.scaled_weights[graphs.stored_edge(edge)]);
        own.slot_keys[slot] = coupling.lane_key(graphs.stored_edge(edge));
      }
    }
  }

  std::size_t lanes_;
  std::vector<layout> kept_;
  layout large_;
  std::vector<std::int32_t> next_column_;
  std::vector<std::int32_t> column_of_;
};

}  // namespace sparsewalk::detail
