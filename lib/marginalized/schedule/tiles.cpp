#include <algorithm>
#include <cmath>

#include "marginalized/schedule/job.hpp"
#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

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

void place_tile(const pair_job& tile, const double* from, std::size_t depth, double* to,
                std::size_t stride, const host_executor& exec) {
  // A strip of rows stays in the cache while it is read by columns.
  const std::size_t width = tile.second.lines;
  const std::size_t strip = std::max<std::size_t>(64, 4096 / std::max<std::size_t>(width, 1));
  const auto entry = [&](std::size_t row, std::size_t column) {
    return to + (row * stride + column) * depth;
  };
  run_tasks(exec, divide_up(tile.first.lines, strip), [&](std::size_t task) {
    const std::size_t last = std::min(tile.first.lines, (task + 1) * strip);
    for (std::size_t row = task * strip; row < last; ++row) {
      std::copy_n(from + row * width * depth, width * depth,
                  entry(tile.first.first_line + row, tile.second.first_line));
    }
    for (std::size_t column = 0; tile.is_mirrored && column < width; ++column) {
      for (std::size_t row = task * strip; row < last; ++row) {
        std::copy_n(from + (row * width + column) * depth, depth,
                    entry(tile.second.first_line + column, tile.first.first_line + row));
      }
    }
  });
}

}  // namespace sparsewalk::detail
