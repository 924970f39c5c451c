#pragma once

// Files of molecules: SMILES in a table's column, and the records that `chem` finds among lines.

#include <mutex>

#include "chem/records.hpp"
#include "io/table/table_reader.hpp"
#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk::detail {

/// Goes through a file once, to check its layout and to note where each record begins. A record is
/// cut out again when it is wanted.
class molecule_file {
 public:
  molecule_file(text_reader file, file_format format, graph_read_options options);

  [[nodiscard]] std::size_t size() const { return starts_.size(); }
  [[nodiscard]] bool has_smiles() const { return written_in_ == molecule_notation::smiles; }
  [[nodiscard]] molecule_record record(std::size_t number) const;
  [[nodiscard]] graph_file graphs(const molecule_toolkit& toolkit,
                                  const std::vector<std::size_t>& numbers) const;

  /// A table's, or else those that its records fill.
  table_row columns;
  /// Empty unless it is a table.
  std::string smiles_column;
  std::vector<std::string> notices;

 private:
  struct start {
    /// The lines before it.
    std::size_t line;
    /// In a table, the bytes from there to the end.
    std::size_t bytes_left;
  };

  void index_rows(table_reader& table);
  void index_lines();
  /// Of the table's present row.
  [[nodiscard]] molecule_record row_record(const table_reader& table) const;

  mutable std::mutex mutex_;
  mutable text_reader file_;
  mutable std::optional<table_reader> table_;
  file_format format_;
  graph_read_options options_;
  molecule_notation written_in_;
  std::vector<start> starts_;
  std::vector<std::string_view> lines_;

  std::size_t smiles_place_ = 0;
  /// Of a table's properties, with an empty one for the SMILES.
  table_row names_;
  /// Whether each column's numbers get a decimal point.
  std::vector<bool> is_respelled_;
  /// A table's first row is split by rules of its own, so it is kept.
  molecule_record first_;
};

}  // namespace sparsewalk::detail
