#pragma once

// Every reader takes gzip, UTF-8 or UTF-16, any line ending, and the path "-" for standard input.
// It holds the whole file in memory, and its result is on the host. It throws `io_error`, naming
// the file, the line and the cause. docs/formats.md has the details.

#include <optional>
#include <string_view>

namespace sparsewalk {

enum class file_format {
  /// By the file's name where that says, and otherwise by its content.
  automatic,
  tu,
  xyz,
  /// SDF or MOL.
  sdf,
  graphml,
  matrix_market,
  edge_list,
  svmlight,
  /// CSV and its like. To `read_matrix` it is an edge list, and `read_graphs` takes its SMILES.
  table,
  mol2,
  /// A SMILES and a name on each line.
  smiles,
  metis,
  dimacs,
};

/// What a table leaves open. Unset, each follows from the file, or is asked for in an error.
struct table_options {
  /// Whether the first row, below any title, names the columns.
  std::optional<bool> header{};
  /// A blank stands for any run of blanks and tabs.
  std::optional<char> separator{};
  /// A point or a comma. The other may then group thousands.
  std::optional<char> decimal{};
};

/// Takes `auto`, `tu`, `xyz`, `sdf`, `mol`, `mol2`, `smi`, `graphml`, `mtx`, `edges`, `metis`,
/// `dimacs`, `svmlight`, `libsvm`, `table`, `csv` or `tsv`. Throws `invalid_input`.
file_format parse_file_format(std::string_view name);

/// For people to read, such as "Matrix Market".
const char* to_string(file_format format);

}  // namespace sparsewalk
