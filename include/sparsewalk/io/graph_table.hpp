#pragma once

#include <memory>

#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk {

/// One record of a file, as text.
struct table_record {
  /// As in `graph_description`.
  std::string title;
  /// One for each column.
  std::vector<std::string> cells;
};

/// A file of graphs as a table, with a row for each record. Molecules become graphs only when they
/// are asked for, so it holds little more than the file's text. Other formats are read at once.
///
/// Records count from 0, and one out of range throws `invalid_input`. Threads may share it.
class graph_table {
 public:
  /// Throws `io_error`.
  explicit graph_table(const std::filesystem::path& path, const graph_read_options& options = {},
                       molecule_toolkit toolkit = parse_with_rdkit);

  [[nodiscard]] std::size_t size() const;
  /// A table's own columns; or the titles, data fields and graph features of other files.
  [[nodiscard]] const std::vector<std::string>& columns() const;
  /// Empty unless the file is a table.
  [[nodiscard]] const std::string& smiles_column() const;
  /// Of the file as a whole. Show these to the user.
  [[nodiscard]] const std::vector<std::string>& notices() const;

  [[nodiscard]] table_record record(std::size_t number) const;
  /// As `read_graphs` would give them, with the notices of only these records.
  [[nodiscard]] graph_file graphs(const std::vector<std::size_t>& records) const;

 private:
  struct content;
  std::shared_ptr<const content> content_;
};

}  // namespace sparsewalk
