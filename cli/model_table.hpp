#pragma once

#include "commands.hpp"

namespace sparsewalk::cli {

/// An input file as a table of text with a row for each record, and the model's inputs from its
/// usable rows.
class model_table {
 public:
  /// Says the file's notices, and which rows are skipped.
  explicit model_table(const table_request& request);

  /// Of the usable rows. `task` is empty to tell from the values.
  [[nodiscard]] model_target target(const std::string& name, const std::string& task) const;
  /// A usable row as messages name it.
  [[nodiscard]] std::string row_text(std::size_t row) const;

  /// Writes every row, and after its own cells those of the predictions.
  void write(const std::string& path, const std::vector<model_target>& targets,
             const std::vector<prediction>& found) const;

  std::vector<model_input> inputs;

 private:
  void take_cells(const graph_file& file);
  [[nodiscard]] std::size_t find_column(const std::string& name, const char* flag) const;
  void drop_rows_without(std::size_t column, bool may_skip);

  std::string path_;
  std::vector<std::string> header_;
  std::vector<std::vector<std::string>> cells_;
  std::vector<std::string> titles_;
  std::vector<std::size_t> usable_;
};

}  // namespace sparsewalk::cli
