#pragma once

// What a model takes and gives. All of it is in host memory, and rows count from 0.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk {

/// One thing that is known of each row: a graph, or else `width` finite numbers.
struct model_input {
  std::string name;
  std::optional<graph_batch<host_space>> graphs{};
  std::vector<double> numbers{};
  std::size_t width = 1;
};

/// Rows whose inputs are made when they are needed, so that they need not all fit in memory.
struct row_source {
  std::size_t count;
  /// Gives the inputs of some rows, which ascend. A row may be asked for more than once.
  std::function<std::vector<model_input>(const std::vector<std::size_t>& rows)> read;
};

/// Of inputs that are in memory. Throws `invalid_input` if their numbers of rows differ.
row_source rows_of(const std::vector<model_input>& inputs);

/// What is to be predicted.
struct model_target {
  std::string name;
  /// One for each row, and NaN where it is missing. With `classes`, each is a position in those.
  std::vector<double> values;
  /// Empty for a regression.
  std::vector<std::string> classes{};
};

/// One target, for some rows. A row that was not predicted has NaN.
struct prediction {
  /// The expected value, or the position of the likeliest class.
  std::vector<double> values{};
  /// For a regression: the standard deviation of a new measurement.
  std::vector<double> deviations{};
  /// For a classification: each class's probability, row after row.
  std::vector<double> probabilities{};
};

/// How well a prediction fits a target, over the rows that have both.
struct assessment {
  std::size_t rows = 0;
  // For a regression. The coverage is the share of the rows that lie within their 95% interval.
  double rmse = 0;
  double mae = 0;
  double coverage = 0;
  // For a classification. The area under the ROC curve is the mean of each class's against the
  // rest.
  double accuracy = 0;
  double auc = 0;
  /// The rows that are more than 4 deviations off, or whose class got under 1%; the worst first.
  std::vector<std::size_t> outliers{};
};

/// Throws `invalid_input` if the two have different rows or classes.
assessment assess(const model_target& measured, const prediction& predicted);

/// Why one row gets its prediction. For classes, that is the score of the likeliest one, which is
/// near 1 for a clear member and near 0 for a clear stranger.
struct explanation {
  double value = 0;
  /// For each input, the part of `value` that comes from each vertex; none for numbers.
  std::vector<std::vector<double>> vertex_parts{};
  /// The part that belongs to no vertex: the targets' mean, and the terms without a graph kernel.
  double rest = 0;
  /// The training rows that weighed most. A prediction is the targets' mean, plus the sum of each
  /// training row's weight times its distance from that mean.
  std::vector<std::size_t> rows{};
  std::vector<double> weights{};
};

}  // namespace sparsewalk
