#pragma once

#include <string>
#include <vector>

#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk::cli {

/// A number for each graph of `rows`, from the graph feature or the property `name`. With no name
/// it takes `label`, or else the only one there is. Words are numbered as `training` has them, so
/// that a test file agrees with it. It says what it chose.
std::vector<double> row_labels(const graph_file& rows, const graph_file& training,
                               std::string name);

}  // namespace sparsewalk::cli
