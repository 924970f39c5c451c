#pragma once

#include "commands.hpp"

namespace sparsewalk::cli {

using record_list = std::vector<std::size_t>;

/// The model's inputs from those of some records that are usable.
struct table_block {
  record_list usable;
  std::vector<model_input> inputs;
};

/// An input file as a table of text with a row for each record, and the model's inputs from it.
class model_table {
 public:
  /// Says the file's notices. The inputs get the `names`, if there are any, and otherwise those of
  /// their columns.
  explicit model_table(const table_request& request, std::vector<std::string> names = {});

  [[nodiscard]] const graph_table& file() const { return files_[0]; }

  /// The last argument moves the progress bar within the block.
  using block_taker =
      std::function<void(const record_list& all, const table_block&, const model_progress&)>;
  /// Reads all records in turn, and says which are skipped.
  void for_each_block(const block_taker& take) const;
  /// Of records that are known to be usable.
  [[nodiscard]] std::vector<model_input> inputs_of(const record_list& records) const;

  /// With a gap for each record that is not `usable`. `task` is empty to tell from the values.
  [[nodiscard]] model_target target(const std::string& name, const std::string& task,
                                    const record_list& usable) const;
  /// A record as messages name it.
  [[nodiscard]] std::string record_text(std::size_t record) const;

 private:
  [[nodiscard]] table_block read(record_list records, bool says_notices) const;
  [[nodiscard]] bool has_condition(std::size_t record, std::size_t column) const;
  [[nodiscard]] std::size_t find_column(const std::string& name, const char* flag) const;

  std::string path_;
  bool may_skip_;
  /// One for each column of graphs.
  std::vector<graph_table> files_;
  std::vector<std::size_t> conditions_;
  std::vector<std::string> names_;
};

}  // namespace sparsewalk::cli
