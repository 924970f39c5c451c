#pragma once

#include <string_view>
#include <vector>

#include "io/graphml/document.hpp"
#include "sparsewalk/graph/feature.hpp"

namespace sparsewalk::detail {

struct graphml_columns {
  std::vector<feature> features;
  /// Empty unless the edges have an attribute `weight`, which is then no feature.
  std::vector<double> weights;
};

/// The attributes of all the nodes, or of all the edges, as `domain` says. With `wants_features`
/// unset it gives only the weights.
graphml_columns read_attributes(const graphml_document& document, std::string_view domain,
                                const std::vector<const graphml_item*>& items, bool wants_features,
                                text_reader& file);

}  // namespace sparsewalk::detail
