#pragma once

#include <sparsewalk/sparsewalk.hpp>

/// Gives each vertex its `degree`, and the lists `near1` to `near4` if it has a label.
inline void add_neighbourhoods(sparsewalk::batch_arrays& graphs) {
  sparsewalk::feature::integers degrees;
  for (std::int32_t vertex = 0; vertex < graphs.vertex_offsets.back(); ++vertex)
    degrees.push_back(graphs.edge_offsets[vertex + 1] - graphs.edge_offsets[vertex]);
  graphs.vertex_features.push_back(sparsewalk::integer_feature("degree", degrees));
  if (find_feature(graphs.vertex_features, "label") != nullptr)
    graphs = with_neighbourhoods(make_batch(graphs), "label").arrays();
}
