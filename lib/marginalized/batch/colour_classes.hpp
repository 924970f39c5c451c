#pragma once

// Sorts a graph's rows into colours, within which no two share an edge.

#include "marginalized/batch/walk_layout.hpp"

namespace sparsewalk::detail {

/// One graph of a batch, or its double cover, with nodes numbered from 0.
class walked_graph {
 public:
  walked_graph(const batch_arrays& arrays, const graph_shape& shape)
      : walked_graph(arrays.edge_offsets.data(), arrays.targets.data(), shape) {}
  walked_graph(const std::int64_t* offsets, const std::int32_t* targets, const graph_shape& shape)
      : offsets_(offsets),
        targets_(targets),
        first_(shape.first_vertex),
        vertices_(shape.vertices),
        doubled_(shape.rows > shape.vertices) {}

  [[nodiscard]] std::int32_t size() const { return doubled_ ? 2 * vertices_ : vertices_; }

  [[nodiscard]] std::int32_t vertex(std::int32_t node) const {
    return first_ + (node < vertices_ ? node : node - vertices_);
  }

  template <class Visit>
  void for_each_edge(std::int32_t node, Visit visit) const {
    const std::int32_t other_copy = doubled_ && node < vertices_ ? vertices_ : 0;
    const std::int32_t source = vertex(node);
    for (auto edge = offsets_[source]; edge < offsets_[source + 1]; ++edge)
      visit(targets_[edge] - first_ + other_copy, edge);
  }

  /// Prefetches the offsets of node `far`, and the targets of node `near`, which is visited sooner.
  void expect(std::int32_t far, std::int32_t near) const {
    __builtin_prefetch(offsets_ + vertex(far));
    __builtin_prefetch(targets_ + offsets_[vertex(near)]);
  }

 private:
  const std::int64_t* offsets_;
  const std::int32_t* targets_;
  std::int32_t first_;
  std::int32_t vertices_;
  bool doubled_;
};

/// The nodes of each colour.
using colour_classes = std::vector<std::vector<std::int32_t>>;

colour_classes colour_undirected(const walked_graph& graph);

/// A one-way edge leads to an earlier colour where it can, so that one sweep follows whole walks.
colour_classes colour_directed(const walked_graph& graph, const walked_graph& reversed);

}  // namespace sparsewalk::detail
