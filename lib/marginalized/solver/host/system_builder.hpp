#pragma once

#include <algorithm>
#include <utility>

#include "marginalized/solver/host/instruction_sets.hpp"
#include "marginalized/solver/host/lane_layout.hpp"

namespace sparsewalk::detail {

/// Fills a `pair_system`, one walked graph and then any number of lane graphs at a time. Each
/// thread has one, and reuses its memory.
template <class T, class Coupling>
class system_builder final : public pair_system<T> {
  using key = typename Coupling::key;

  // Past this, a pair's coefficients are computed again each time that they are used.
  static constexpr std::size_t max_kept_coefficients = std::size_t{1} << 22;

 public:
  system_builder(instruction_set instructions, std::size_t lanes)
      : instructions_(instructions), lanes_(lanes), layouts_(lanes) {}

  void set_walked(const solver_pair& pair) {
    const oriented_problem& problem = *(problem_ = &pair.problem);
    const walk_layout_view& layout = problem.walked;
    const graph_shape& shape = this->walked = pair.walked();
    this->colour_offsets = layout.colour_offsets + shape.first_colour;
    this->is_reversed = problem.is_reversed;
    this->rows.clear();
    this->runs.clear();
    this->edges.clear();
    number_edge_classes(Coupling(pair));
    for (std::int64_t row = shape.first_row; row < shape.first_row + shape.rows; ++row) {
      const std::int64_t middle = layout.row_offsets[row] + layout.lower_degrees[row];
      const std::int32_t first_run = add_runs(layout.row_offsets[row], middle);
      const std::int32_t middle_run = add_runs(middle, layout.row_offsets[row + 1]);
      const std::int32_t vertex = layout.row_vertices[row];
      const auto share = static_cast<T>(share_of(layout, problem.walked_start, vertex));
      const bool is_copy = layout.row_is_copy[row] != 0;
      this->rows.push_back(
          {first_run, middle_run, static_cast<std::int32_t>(this->runs.size()),
           vertex - shape.first_vertex, problem.vertex.walked.local.class_of[vertex],
           static_cast<T>(layout.root_degrees[vertex]), share, is_copy ? 0 : share, is_copy});
    }
  }

  /// `number` is the lane graph's in the schedule.
  void set_lane(const solver_pair& pair, std::int64_t number) {
    this->lane = pair.lane();
    pair_ = &pair;
    this->slices = (this->lane.vertices + lanes_ - 1) / lanes_;
    this->columns = layout_ = &layouts_.of(pair, number);
    fill_vectors(pair);
    const std::size_t slots = layout_->slot_columns.size();
    this->keeps_coefficients = walked_keys_.size() * slots <= max_kept_coefficients;
    const std::size_t kept = this->keeps_coefficients ? walked_keys_.size() : 0;
    this->coefficient_rows = coefficients_.reserve(std::max<std::size_t>(kept, 1) * slots);
    for (std::size_t edge_class = 0; edge_class < kept; ++edge_class) {
      compute_coefficients(static_cast<std::int32_t>(edge_class),
                           this->coefficient_rows + edge_class * slots);
    }
  }

  void compute_coefficients(std::int32_t edge_class, T* out) const override {
    const Coupling coupling(*pair_);
    const key walked_key = walked_keys_[edge_class];
    const T* weights = layout_->slot_weights.data();
    const key* keys = layout_->slot_keys.data();
    const std::size_t slots = layout_->slot_keys.size();
    run_with(instructions_, [=, &coupling] {
      T* __restrict to = out;
      for (std::size_t slot = 0; slot < slots; ++slot)
        to[slot] = weights[slot] * coupling(walked_key, keys[slot]);
    });
  }

 private:
  /// Numbers the walked graph's edge classes from 0, and keeps a key for each.
  void number_edge_classes(const Coupling& coupling) {
    const walk_layout_view& layout = problem_->walked;
    first_row_edge_ = layout.row_offsets[this->walked.first_row];
    const std::int64_t* stored = layout.row_edges + first_row_edge_;
    by_key_.clear();
    for (std::int32_t edge = 0; edge < this->walked.row_edges; ++edge) {
      by_key_.emplace_back(coupling.walked_class(stored[edge]), edge);
    }
    std::ranges::sort(by_key_);
    walked_keys_.clear();
    edge_classes_.resize(by_key_.size());
    for (std::size_t at = 0; at < by_key_.size(); ++at) {
      const auto [batch_class, edge] = by_key_[at];
      if (at == 0 || batch_class != by_key_[at - 1].first) {
        walked_keys_.push_back(coupling.walked_key(stored[edge]));
      }
      edge_classes_[edge] = static_cast<std::int32_t>(walked_keys_.size()) - 1;
    }
  }

  /// Returns the number of the first run that it adds.
  std::int32_t add_runs(std::int64_t first, std::int64_t last) {
    const walk_layout_view& layout = problem_->walked;
    by_class_.clear();
    for (std::int64_t edge = first - first_row_edge_; edge < last - first_row_edge_; ++edge) {
      by_class_.emplace_back(edge_classes_[edge], edge);
    }
    std::ranges::sort(by_class_);
    const auto first_run = static_cast<std::int32_t>(this->runs.size());
    for (const auto& [edge_class, edge] : by_class_) {
      if (std::ssize(this->runs) == first_run || this->runs.back().edge_class != edge_class) {
        const auto next = static_cast<std::int32_t>(this->edges.size());
        this->runs.push_back({static_cast<std::int32_t>(edge_class), next, next});
      }
      const double weight = layout.scaled_weights[layout.row_edges[first_row_edge_ + edge]];
      this->edges.push_back({layout.row_targets[first_row_edge_ + edge],
                             static_cast<T>(weight * problem_->step_weight)});
      ++this->runs.back().last_edge;
    }
    return first_run;
  }

  void fill_vectors(const solver_pair& pair) {
    const similarity_view& vertex_kernel = problem_->vertex;
    const std::size_t pitch = this->slices * lanes_;
    const std::size_t classes = vertex_kernel.walked.local.counts[pair.walked_member.graph];
    const std::size_t rows = this->walked.rows;
    const std::size_t kept_rows =
        rows - (pair.stages.is_directed ? 0 : this->walked.first_colour_rows);
    const std::size_t more_rows = pair.stages.is_directed ? 2 * rows + 1 : 0;
    T* next = vectors_.reserve((4 + classes + rows + 3 * kept_rows + more_rows) * pitch);
    const auto take = [&](std::size_t count) { return std::exchange(next, next + count * pitch); };
    this->column_roots = take(1);
    this->column_shares = take(1);
    this->similarity = take(classes);
    std::fill(this->column_roots, next, T{0});
    this->run_sum = take(1);
    this->product = take(1);
    this->t = take(rows);
    this->z = take(kept_rows);
    this->s = take(kept_rows);
    this->y = take(kept_rows);
    this->more = take(more_rows);

    const std::int32_t* vertices = layout_->column_vertices.data();
    const std::int32_t first_vertex = this->lane.first_vertex;
    for (std::int32_t column = 0; column < this->lane.vertices; ++column) {
      const std::int32_t vertex = first_vertex + vertices[column];
      this->column_roots[column] = static_cast<T>(problem_->lane.root_degrees[vertex]);
      this->column_shares[column] =
          static_cast<T>(share_of(problem_->lane, problem_->lane_start, vertex));
    }
    const std::int32_t* class_of = vertex_kernel.lane.class_of + first_vertex;
    for (std::size_t local = 0; local < classes; ++local) {
      const T* row = pair.vertex_row<T>(static_cast<std::int32_t>(local));
      for (std::int32_t column = 0; column < this->lane.vertices; ++column) {
        this->similarity[local * pitch + column] = row[class_of[vertices[column]]];
      }
    }
  }

  instruction_set instructions_;
  std::size_t lanes_;
  const oriented_problem* problem_ = nullptr;
  const solver_pair* pair_ = nullptr;
  std::int64_t first_row_edge_ = 0;
  std::vector<std::pair<detail::edge_class, std::int32_t>> by_key_;
  std::vector<std::pair<std::int64_t, std::int32_t>> by_class_;
  std::vector<std::int32_t> edge_classes_;
  std::vector<key> walked_keys_;
  lane_layouts<T, Coupling> layouts_;
  const lane_layout<T, Coupling>* layout_ = nullptr;
  aligned_scratch<T> vectors_;
  aligned_scratch<T> coefficients_;
};

}  // namespace sparsewalk::detail
