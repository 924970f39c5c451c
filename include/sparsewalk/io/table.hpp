#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk {

namespace detail {
class table_writer;
}

/// Writes rows of text, with commas to `.csv` and with tabs to `.tsv` or `.txt`. Cells may be
/// empty, or hold line breaks. It treats formulas and throws as `write_vertices` does.
class table_file {
 public:
  explicit table_file(const std::filesystem::path& path);
  table_file(const table_file&) = delete;
  table_file& operator=(const table_file&) = delete;
  ~table_file();

  void add_row(const std::vector<std::string>& cells);
  /// Until this call, any old file stays. Gives notices.
  std::vector<std::string> commit();

 private:
  std::unique_ptr<detail::table_writer> writer_;
};

}  // namespace sparsewalk
