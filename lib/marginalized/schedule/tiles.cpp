#include "marginalized/schedule/tiles.hpp"

#include <algorithm>
#include <cmath>

#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk::detail {
namespace {

std::vector<tile_side> cut_side(const std::vector<std::int64_t>& offsets, std::size_t max_lines) {
  std::vector<tile_side> parts;
  const auto lines = [&](std::size_t first, std::size_t last) -> std::size_t {
    return offsets[last] - offsets[first];
  };
  for (std::size_t first = 0; first + 1 < offsets.size(); first = parts.back().last_graph) {
    const std::size_t last = partition_point(first + 1, offsets.size() - 1, [&](std::size_t graph) {
      return lines(first, graph + 1) <= max_lines;
    });
    parts.push_back({first, last, lines(0, first), lines(first, last)});
  }
  return parts;
}

job_side part_of(const job_side& side, const tile_side& part) {
  const std::int32_t* graphs = side.graphs.data();
  return {side.batch, {graphs + part.first_graph, graphs + part.last_graph}};
}

}  // namespace

output_tile whole_tile(job_shape shape, const output_layout& layout) {
  const tile_side rows{0, layout.row_offsets.size() - 1, 0, layout.rows()};
  const std::size_t columns =
      shape == job_shape::list ? rows.last_graph : layout.column_offsets.size() - 1;
  return {shape, rows, {0, columns, 0, layout.columns()}};
}

std::vector<output_tile> cut_into_tiles(const job_output& output, const output_layout& layout,
                                        std::size_t max_entries) {
  std::vector<output_tile> tiles;
  if (output.shape == job_shape::list) {
    for (const tile_side& rows : cut_side(layout.row_offsets, max_entries)) {
      tiles.push_back({job_shape::list, rows, {rows.first_graph, rows.last_graph, 0, 1}});
    }
    return tiles;
  }
  const std::size_t rows_that_fit = max_entries / std::max<std::size_t>(layout.columns(), 1);
  if (layout.rows() <= rows_that_fit) return {whole_tile(output.shape, layout)};
  // The two places of a one-sided pair hold different values, so its tiles have no mirror images.
  const bool is_triangle =
      output.shape == job_shape::triangle && output.level != kernel_level::one_sided;
  const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(max_entries)));
  const std::size_t height = std::max(side, rows_that_fit);
  const std::size_t width = max_entries / std::max<std::size_t>(std::min(height, layout.rows()), 1);
  const std::vector<tile_side> rows = cut_side(layout.row_offsets, height);
  const std::vector<tile_side> columns =
      cut_side(layout.column_offsets, is_triangle ? height : width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = is_triangle ? i : 0; j < columns.size(); ++j) {
      const job_shape shape = is_triangle && i == j ? job_shape::triangle : job_shape::rectangle;
      tiles.push_back({shape, rows[i], columns[j], is_triangle && i != j});
    }
  }
  return tiles;
}

pair_job job_of(const output_tile& tile, const pair_job& whole) {
  job_output output = whole.output;
  output.shape = tile.shape;
  output.stride = output.columns = tile.columns.lines;
  output.first = output.first.from(tile.rows.first_graph);
  output.second = output.second.from(tile.columns.first_graph);
  return {part_of(whole.first, tile.rows), part_of(whole.second, tile.columns), output};
}

void place_tile(const output_tile& tile, const double* from, std::size_t depth, double* to,
                std::size_t stride, const host_executor& exec) {
  // A strip of rows stays in the cache while it is read by columns.
  const std::size_t width = tile.columns.lines;
  const std::size_t strip = std::max<std::size_t>(64, 4096 / std::max<std::size_t>(width, 1));
  const auto entry = [&](std::size_t row, std::size_t column) {
    return to + (row * stride + column) * depth;
  };
  run_tasks(exec, divide_up(tile.rows.lines, strip), [&](std::size_t task) {
    const std::size_t last = std::min(tile.rows.lines, (task + 1) * strip);
    for (std::size_t row = task * strip; row < last; ++row) {
      std::copy_n(from + row * width * depth, width * depth,
                  entry(tile.rows.first_line + row, tile.columns.first_line));
    }
    for (std::size_t column = 0; tile.is_mirrored && column < width; ++column) {
      for (std::size_t row = task * strip; row < last; ++row) {
        std::copy_n(from + (row * width + column) * depth, depth,
                    entry(tile.columns.first_line + column, tile.rows.first_line + row));
      }
    }
  });
}

}  // namespace sparsewalk::detail
