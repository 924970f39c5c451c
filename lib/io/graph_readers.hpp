#pragma once

#include "io/text_reader.hpp"
#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk::detail {

/// A folder, or a `_A.txt` file.
bool is_tu(const std::filesystem::path& path);
bool looks_like_xyz(text_reader file);
bool looks_like_sdf(text_reader file);

graph_file parse_tu(const std::filesystem::path& path);
graph_file parse_xyz(text_reader& file);
graph_file parse_sdf(text_reader& file, bool skips_bad_records);

}  // namespace sparsewalk::detail
