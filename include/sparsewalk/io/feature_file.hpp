#pragma once

// Labelled rows of features in files: svmlight, and tables such as CSV.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/io/format.hpp"

namespace sparsewalk {

struct feature_file {
  /// A table's zeros are not stored.
  csr_graph<std::int32_t, std::int64_t, double> features;
  /// The distinct labels: ascending if all are numbers, and otherwise in the order of their bytes.
  /// They keep their spelling, unless all are whole numbers. Empty if the file has no labels.
  std::vector<std::string> classes;
  /// For each row, its label's position in `classes`.
  std::vector<std::int32_t> codes;
  file_format format;
  /// Everything that was guessed or left out. Show these to the user.
  std::vector<std::string> notices;
};

struct feature_read_options {
  file_format format = file_format::automatic;
  /// A table's column of labels, by its title or its number from 0. By default the one titled
  /// `label`, or else the last.
  std::string label_column{};
  /// The number of svmlight's first column. If it is not set, and no comment says, that is 0 if
  /// any file has a column 0, and otherwise 1.
  std::optional<int> index_base{};
  /// A table's columns that are neither features nor labels, such as names, by title or number.
  std::vector<std::string> ignored_columns{};
  table_options table{};
};

/// Reads a training file and any test files, so that their columns agree. svmlight files all get
/// the width of the widest. A test file may have no labels, and a test table's columns are matched
/// by their titles if it and the first have them. Throws `io_error`.
std::vector<feature_file> read_feature_files(const std::vector<std::filesystem::path>& paths,
                                             const feature_read_options& options = {});

/// The same for one file.
feature_file read_features(const std::filesystem::path& path,
                           const feature_read_options& options = {});

/// The label of each code, one a line, in a `.txt`, `.tsv` or `.csv` file, as `write_vertices`
/// writes names. It throws the same, and returns notices.
std::vector<std::string> write_labels(const std::filesystem::path& path,
                                      const std::vector<std::string>& classes,
                                      std::span<const std::int32_t> codes);

}  // namespace sparsewalk
