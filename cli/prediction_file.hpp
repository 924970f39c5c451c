#pragma once

#include "commands.hpp"

namespace sparsewalk::cli {

/// A table of records, each with its own cells and then those of the predictions.
class prediction_file {
 public:
  /// With `has_numbers`, a column `row` comes between them.
  prediction_file(std::string path, const graph_table& input, std::vector<model_target> targets,
                  bool has_numbers = false);

  /// `row` is its place in each of `found`, if it has a prediction.
  void add(std::size_t record, const std::vector<prediction>& found,
           std::optional<std::size_t> row);
  void commit();

 private:
  std::string path_;
  const graph_table& input_;
  std::vector<model_target> targets_;
  bool has_numbers_;
  table_file file_;
  std::size_t width_ = 0;
};

}  // namespace sparsewalk::cli
