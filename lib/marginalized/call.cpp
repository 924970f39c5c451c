#include "marginalized/call.hpp"

#include <algorithm>
#include <cmath>

#include "marginalized/self_similarities.hpp"

namespace sparsewalk::detail {

kernel_call::kernel_call(const any_backend& backend, pair_job job,
                         const std::vector<graph_pair>* pairs, const marginalized_kernel& kernel,
                         const solver_options& options)
    : job_(std::move(job)),
      pairs_(pairs),
      layout_(layout_of(job_)),
      solver_(backend, kernel, options),
      prepared_(solver_.prepare(job_)),
      memory_(backend) {
  job_output& output = job_.output;
  output.columns = layout_.columns();
  output.has_one_storage = job_.has_one_storage();
  if (output.level != kernel_level::graph) output.first.offsets = memory_.keep(layout_.row_offsets);
  if (output.level == kernel_level::nodal && !job_.is_list()) {
    output.second.offsets = memory_.keep(layout_.column_offsets);
  }
}

solver_report kernel_call::solve(double* values, std::size_t stride, double* gradient,
                                 vertex_pair* witnesses) {
  job_output& output = job_.output;
  output.values = values;
  output.stride = stride;
  output.gradient = gradient;
  output.witnesses = witnesses;
  begin(job_.num_pairs());
  solve_part(job_, whole_tile(output.shape, layout_));
  return finish();
}

solver_report kernel_call::solve_tiles(
    const std::function<void(const output_tile&, const job_output&)>& consume) {
  const std::size_t depth = 1 + job_.output.parameters;
  const auto tiles =
      cut_into_tiles(job_.output, layout_, solver_.budget.tile() / sizeof(double) / depth);
  std::uint64_t pairs = 0;
  std::size_t entries = 0;
  for (const output_tile& tile : tiles) {
    pairs += job_of(tile, job_).num_pairs();
    entries = std::max(entries, tile.entries());
  }
  job_.output.values = memory_.allocate<double>(checked_product(entries, depth));
  job_.output.gradient = job_.output.values + entries;
  begin(pairs);
  for (const output_tile& tile : tiles) {
    const pair_job part = job_of(tile, job_);
    solve_part(part, tile);
    consume(tile, part.output);
  }
  return finish();
}

void kernel_call::begin(std::uint64_t pairs) {
  solver_.expect(pairs);
  if (pairs > 0 && job_.output.needs_selves()) {
    selves_converged_ = attach_self_similarities(job_, solver_, memory_);
  }
}

void kernel_call::solve_part(const pair_job& part, const output_tile& tile) {
  const bool converged = solver_.solve(part, prepared_);
  if (!(converged && selves_converged_) && tile.entries() > 0) list_unconverged(part.output, tile);
}

/// A pair that failed has NaN as its first entry.
void kernel_call::list_unconverged(const job_output& output, const output_tile& tile) {
  const auto for_each_block = [](const tile_side& side, const auto& offsets, auto visit) {
    for (std::size_t graph = side.first_graph; graph < side.last_graph; ++graph) {
      if (offsets[graph + 1] > offsets[graph]) visit(graph, offsets[graph] - side.first_line);
    }
  };
  if (tile.shape == job_shape::list) {
    const auto values = memory_.read(output.values, (tile.rows.lines - 1) * output.stride + 1);
    for_each_block(tile.rows, layout_.row_offsets, [&](std::size_t entry, std::size_t row) {
      if (!std::isnan(values[row * output.stride])) return;
      unconverged_.push_back(pairs_ == nullptr ? graph_pair{entry, entry} : (*pairs_)[entry]);
    });
    return;
  }
  const bool is_symmetric = job_.output.shape == job_shape::triangle;
  for_each_block(tile.rows, layout_.row_offsets, [&](std::size_t i, std::size_t row) {
    const auto values = memory_.read(output.values + row * output.stride, tile.columns.lines);
    for_each_block(tile.columns, layout_.column_offsets, [&](std::size_t j, std::size_t column) {
      if (!std::isnan(values[column])) return;
      unconverged_.push_back(is_symmetric && j < i ? graph_pair{j, i} : graph_pair{i, j});
    });
  });
}

solver_report kernel_call::finish() {
  if (!job_.is_list()) {
    std::ranges::sort(unconverged_, {},
                      [](graph_pair pair) { return std::pair(pair.first, pair.second); });
    unconverged_.erase(std::unique(unconverged_.begin(), unconverged_.end()), unconverged_.end());
  }
  return solver_.finish(std::move(unconverged_));
}

}  // namespace sparsewalk::detail
