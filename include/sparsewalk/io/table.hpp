#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk {

/// Writes rows of text, with commas to `.csv` and with tabs to `.tsv` or `.txt`. Cells may be
/// empty, or hold line breaks. It treats formulas, throws and returns notices as `write_vertices`
/// does.
std::vector<std::string> write_table(const std::filesystem::path& path,
                                     const std::vector<std::vector<std::string>>& rows);

}  // namespace sparsewalk
