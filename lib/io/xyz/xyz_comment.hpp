#pragma once

#include "io/text/text_reader.hpp"
#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk::detail {

/// What the comment of a frame says, in extended XYZ.
struct xyz_comment {
  graph_description description;
  periodic_cell cell{};
  std::size_t element_column = 0;
  std::size_t position_column = 1;
};

/// Parses the file's current line as a frame's comment.
xyz_comment parse_xyz_comment(const text_reader& file);

}  // namespace sparsewalk::detail
