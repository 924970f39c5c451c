#include <algorithm>
#include <cmath>

#include "marginalized/schedule/job.hpp"
#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {
namespace {

std::vector<job_side> cut_side(const job_side& whole, const std::vector<std::int64_t>& offsets,
                               std::size_t max_lines) {
  std::vector<job_side> parts;
  const auto lines = [&](std::size_t first, std::size_t last) -> std::size_t {
    return offsets[last] - offsets[first];
  };
  for (std::size_t first = 0, last = 0; first < whole.graphs.size(); first = last) {
    last = partition_point(first + 1, whole.graphs.size(),
                           [&](std::size_t graph) { return lines(first, graph + 1) <= max_lines; });
    parts.push_back({whole.batch, whole.graphs.subspan(first, last - first), first, lines(0, first),
                     lines(first, last)});
  }
  return parts;
}

}  // namespace

std::vector<pair_job> cut_into_tiles(const pair_job& whole, const output_layout& layout,
                                     std::size_t max_entries) {
  std::vector<pair_job> tiles;
  if (whole.is_list()) {
    for (const job_side& rows : cut_side(whole.first, layout.row_offsets, max_entries)) {
      const auto partners = whole.second.graphs.subspan(rows.first_graph, rows.graphs.size());
      tiles.push_back({rows, {whole.second.batch, partners, rows.first_graph, 0, 1}, whole.output});
    }
    return tiles;
  }
  const std::size_t rows_that_fit = max_entries / std::max<std::size_t>(layout.columns(), 1);
  if (layout.rows() <= rows_that_fit) return {whole};
  // The two places of a one-sided pair hold different values, so its tiles have no mirror images.
  const bool is_triangle =
      whole.output.shape == job_shape::triangle && whole.output.level != kernel_level::one_sided;
  const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(max_entries)));
  const std::size_t height = std::max(side, rows_that_fit);
  const std::size_t width = max_entries / std::max<std::size_t>(std::min(height, layout.rows()), 1);
  const auto rows = cut_side(whole.first, layout.row_offsets, height);
  const auto columns = cut_side(whole.second, layout.column_offsets, is_triangle ? height : width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = is_triangle ? i : 0; j < columns.size(); ++j) {
      tiles.push_back({rows[i], columns[j], whole.output, is_triangle && i != j});
      tiles.back().output.shape =
          is_triangle && i == j ? job_shape::triangle : job_shape::rectangle;
    }
  }
  return tiles;
}

void place_piece(const pair_job& tile, std::size_t first, span<const double> piece,
                 std::size_t depth, double* to, std::size_t stride) {
  const std::size_t width = tile.second.lines * depth;
  const std::size_t last = first + piece.size();
  const std::size_t first_row = first / width;
  const std::size_t last_row = divide_up(last, width);
  // Copies what the piece has of a stretch of the tile.
  const auto place = [&](std::size_t begin, std::size_t length, std::size_t row,
                         std::size_t column) {
    double* stretch = to + (row * stride + column) * depth;
    for (std::size_t at = std::max(begin, first); at < std::min(begin + length, last); ++at)
      stretch[at - begin] = piece[at - first];
  };
  for (std::size_t row = first_row; row < last_row; ++row)
    place(row * width, width, tile.first.first_line + row, tile.second.first_line);
  // The piece stays in the cache while it is read by columns.
  for (std::size_t column = 0; tile.is_mirrored && column < tile.second.lines; ++column) {
    for (std::size_t row = first_row; row < last_row; ++row)
      place(row * width + column * depth, depth, tile.second.first_line + column,
            tile.first.first_line + row);
  }
}

}  // namespace sparsewalk::detail
