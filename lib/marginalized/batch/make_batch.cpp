#include "sparsewalk/graph/make_batch.hpp"

#include "marginalized/batch/batch_arrays.hpp"
#include "marginalized/batch/feature_table.hpp"

namespace sparsewalk::detail {

std::int32_t joined_edges::add_graph(std::int64_t rows, std::int64_t columns) {
  if (rows != columns)
    throw invalid_input("graph ", arrays.num_graphs(), " must be square, but is ", rows, " x ",
                        columns);
  const std::int32_t first = arrays.vertex_offsets.back();
  add_vertices(arrays, rows);
  return first;
}

void joined_edges::split(std::vector<std::int32_t> vertex_offsets) {
  if (vertex_offsets.empty() || vertex_offsets.back() != arrays.vertex_offsets.back())
    throw invalid_input("the vertex offsets must end with the number of vertices, ",
                        arrays.vertex_offsets.back());
  arrays.vertex_offsets = std::move(vertex_offsets);
}

graph_batch<host_space> joined_edges::finish(batch_options options) {
  check_features(options.edge_features, ends.size(), "edge");
  arrays.vertex_features = std::move(options.vertex_features);
  arrays.edge_features = std::move(options.edge_features);
  arrays.graph_features = std::move(options.graph_features);
  arrays.start_weights = std::move(options.start_weights);
  arrays.directed = options.directed;
  const bool adds_reverses = !options.has_both_directions && !options.directed;
  std::vector<directed_edge> edges;
  edges.reserve(ends.size() * (adds_reverses ? 2 : 1));
  for (const auto& [source, target] : ends) edges.push_back({source, target, edges.size()});
  for (std::size_t item = 0; item < ends.size() && adds_reverses; ++item) {
    const auto [source, target] = ends[item];
    if (source != target) edges.push_back({target, source, item});
  }
  set_edges(arrays, edges);
  return make_batch(std::move(arrays));
}

}  // namespace sparsewalk::detail
