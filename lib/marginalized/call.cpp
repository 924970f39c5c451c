#include "marginalized/call.hpp"

#include <algorithm>
#include <cmath>
#include <future>

namespace sparsewalk::detail {
namespace {

scratch_budget budget_for(const any_backend& backend, const solver_options& options) {
  if (!backend.gpu) return {options.scratch_bytes};
  return {std::min(options.scratch_bytes, backend.gpu->properties().memory_bytes / 4)};
}

/// Calls `visit(graph, line)` for each graph that has lines, with the first of them in the job.
template <class Visit>
void for_each_graph(const job_side& side, const std::vector<std::int64_t>& offsets, Visit visit) {
  for (auto graph = side.first_graph; graph < side.first_graph + side.graphs.size(); ++graph) {
    if (offsets[graph + 1] > offsets[graph]) visit(graph, offsets[graph] - side.first_line);
  }
}

std::string failure_text(const std::vector<graph_pair>& pairs, const pass_totals& failures,
                         const solver_options& options) {
  constexpr std::size_t most_named = 5;
  const auto name = [](graph_pair pair) {
    return message('(', pair.first, ", ", pair.second, ')');
  };
  std::string text =
      message(pairs.size(), pairs.size() == 1 ? " pair" : " pairs",
              " of graphs did not converge: ", joined(pairs | std::views::take(most_named), name),
              pairs.size() > most_named ? ", ..." : "");
  if (failures.out_of_iterations > 0)
    text += message("; the limit of ", options.max_iterations, " iterations is too low");
  if (failures.imprecise == 0) return text;
  if (options.precision == precision::float32) return text + "; single precision is not enough";
  return text + "; even double precision is not enough for this q, tolerance and range of weights";
}

}  // namespace

kernel_call::kernel_call(const any_backend& backend, const pair_job& job,
                         const std::vector<graph_pair>* pairs, const marginalized_kernel& kernel,
                         const solver_options& options)
    : memory_(backend),
      kernel_(kernel),
      options_(options),
      budget_(budget_for(backend, options)),
      job_(job),
      pairs_(pairs),
      layout_(layout_of(job)),
      prepared_(prepare(job)) {
  job_output& output = job_.output;
  job_.first.lines = layout_.rows();
  job_.second.lines = output.columns = layout_.columns();
  output.has_one_storage = job_.has_one_storage();
  if (output.level != kernel_level::graph)
    output.first.offsets = memory_.share(layout_.row_offsets);
  if (output.level == kernel_level::nodal && !job_.is_list())
    output.second.offsets = memory_.share(layout_.column_offsets);
}

solver_report kernel_call::solve(double* values, std::size_t stride, double* gradient,
                                 vertex_pair* witnesses) {
  job_output& output = job_.output;
  output.values = values;
  output.stride = stride;
  output.gradient = gradient;
  output.witnesses = witnesses;
  begin(job_.num_pairs());
  solve_part(job_);
  return finish();
}

solver_report kernel_call::solve_tiles(const std::function<void(const pair_job&)>& consume,
                                       bool overlaps) {
  const std::size_t depth = 1 + parameters();
  const std::size_t most_entries = budget_.tile() / sizeof(double) / depth;
  const std::size_t buffers = overlaps && job_.entries() > most_entries ? 2 : 1;
  auto tiles = cut_into_tiles(job_, layout_, most_entries / buffers);
  std::uint64_t pairs = 0;
  std::size_t entries = 0;
  for (const pair_job& tile : tiles) {
    pairs += tile.num_pairs();
    entries = std::max(entries, tile.entries());
  }
  auto* memory = memory_.allocate<double>(checked_product(entries, depth * buffers));
  begin(pairs);
  std::future<void> consumed;
  for (std::size_t turn = 0; pair_job& tile : tiles) {
    double* values = memory + turn++ % buffers * entries * depth;
    job_output& output = tile.output;
    output.values = values;
    output.gradient = values + entries;
    output.stride = output.columns = tile.second.lines;
    output.first = job_.output.first.from(tile.first.first_graph);
    output.second = job_.output.second.from(tile.second.first_graph);
    solve_part(tile);
    if (consumed.valid()) consumed.get();
    if (buffers == 1 || &tile == &tiles.back()) {
      consume(tile);
    } else {
      consumed = std::async(std::launch::async, consume, std::cref(tile));
    }
  }
  return finish();
}

void kernel_call::begin(std::uint64_t pairs) {
  expected_ += pairs;
  if (pairs > 0 && job_.output.needs_selves()) attach_self_similarities();
}

void kernel_call::solve_part(const pair_job& part) {
  if ((run_passes(part, prepared_) && selves_converged_) || part.entries() == 0) return;
  // A pair that failed has NaN as its first entry.
  std::vector<graph_pair>& failed = report_.unconverged;
  const job_output& output = part.output;
  if (part.is_list()) {
    const auto values = memory_.read(output.values, (part.first.lines - 1) * output.stride + 1);
    for_each_graph(part.first, layout_.row_offsets, [&](std::size_t entry, std::size_t row) {
      if (!std::isnan(values[row * output.stride])) return;
      failed.push_back(pairs_ == nullptr ? graph_pair{entry, entry} : (*pairs_)[entry]);
    });
    return;
  }
  const bool is_symmetric = job_.output.shape == job_shape::triangle;
  for_each_graph(part.first, layout_.row_offsets, [&](std::size_t i, std::size_t row) {
    const auto values = memory_.read(output.values + row * output.stride, part.second.lines);
    for_each_graph(part.second, layout_.column_offsets, [&](std::size_t j, std::size_t column) {
      if (!std::isnan(values[column])) return;
      failed.push_back(is_symmetric && j < i ? graph_pair{j, i} : graph_pair{i, j});
    });
  });
}

solver_report kernel_call::finish() {
  std::vector<graph_pair>& failed = report_.unconverged;
  if (!job_.is_list()) {
    std::ranges::sort(failed, {},
                      [](graph_pair pair) { return std::pair(pair.first, pair.second); });
    failed.erase(std::unique(failed.begin(), failed.end()), failed.end());
  }
  if (!failed.empty() && !options_.allow_unconverged)
    throw convergence_error(failure_text(failed, failures_, options_));
  return std::move(report_);
}

}  // namespace sparsewalk::detail
