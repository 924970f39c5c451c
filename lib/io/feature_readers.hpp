#pragma once

#include <map>

#include "io/text/text_reader.hpp"
#include "sparsewalk/io/feature_file.hpp"

namespace sparsewalk::detail {

/// A file's rows, before its columns are agreed with those of other files.
struct parsed_rows {
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int32_t> columns;
  std::vector<double> values;
  /// The labels as they are spelled, numbered as they first appear, and each row's number.
  std::map<std::string, std::int32_t, std::less<>> spellings;
  std::vector<std::int32_t> labels;
  std::vector<std::string> notices;
  std::size_t repeats = 0;
  /// The number of svmlight's first column, if an option or a comment gives it.
  std::optional<int> base;

  /// Only for a table. Its features have no titles unless it has a header.
  std::size_t width = 0;
  std::vector<std::string> titles;
  std::string label_title;
  /// Among the columns that are not ignored.
  std::size_t label_place = 0;

  void add_label(std::string_view spelling) {
    auto known = spellings.find(spelling);
    if (known == spellings.end()) known = spellings.emplace(spelling, spellings.size()).first;
    labels.push_back(known->second);
  }

  /// Sorts its entries by column, and adds up those that repeat one.
  void end_row(const text_reader& file);
};

/// Leaves the file rewound.
bool is_svmlight(text_reader& file);
/// Columns are numbered as the file numbers them.
parsed_rows parse_svmlight(text_reader& file, std::optional<int> index_base);
/// `training` is null for the first file.
parsed_rows parse_feature_table(text_reader& file, const feature_read_options& options,
                                const parsed_rows* training);

/// A training file and any test files, which are all svmlight or all tables.
std::vector<feature_file> parse_feature_files(std::vector<text_reader>& texts, bool is_svmlight,
                                              const feature_read_options& options);

}  // namespace sparsewalk::detail
