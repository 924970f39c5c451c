#include "marginalized/self_similarities.hpp"

#include <algorithm>

namespace sparsewalk::detail {
namespace {

struct self_similarities {
  /// Ascending, and each once.
  std::vector<std::int32_t> graphs;
  std::vector<std::int64_t> offsets{};
  std::vector<double> values{};
  std::vector<double> slopes{};
  bool converged = true;
};

std::vector<std::int32_t> distinct(std::vector<std::int32_t> graphs) {
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());
  return graphs;
}

/// All that the bits of a job's results depend on, or nothing if that is not known: a user's
/// callable may change between calls.
std::string key_of(const pair_job& job, bool feeds_distance, const job_solver& solver) {
  const marginalized_kernel& kernel = solver.kernel;
  if (holds(microkernel_access::postfix(kernel.vertex), operation::custom) ||
      holds(microkernel_access::postfix(kernel.edge), operation::custom)) {
    return "";
  }
  const solver_options& options = solver.options;
  std::string key = message("selves ", kernel.start, ';', kernel.vertex, ';', kernel.edge);
  const auto add = [&](const auto&... numbers) {
    ((key += ';' + exact_text(static_cast<double>(numbers))), ...);
  };
  add(kernel.q, kernel.q_bounds.fixed, kernel.lmin, job.output.level, job.output.parameters,
      feeds_distance, options.precision, options.tolerance, options.max_iterations,
      solver.budget.bytes, solver.backend.cpu.instructions());
  const std::vector<std::int32_t>& graphs = job.first.graphs;
  return (key += ';')
      .append(reinterpret_cast<const char*>(graphs.data()), graphs.size() * sizeof graphs[0]);
}

self_similarities solve(pair_job job, bool feeds_distance, job_solver& solver) {
  self_similarities found{job.first.graphs, layout_of(job).row_offsets};
  const std::size_t count = found.offsets.back();
  arena memory(solver.backend);
  job_output& output = job.output;
  output.first.offsets = memory.keep(found.offsets);
  output.values = memory.allocate<double>(count);
  output.gradient = memory.allocate<double>(count * output.parameters);
  prepared_kernel prepared = solver.prepare(job);
  solver.expect(job.num_pairs());
  found.converged = solver.solve(job, prepared, feeds_distance);
  found.values = memory.read(output.values, count);
  found.slopes = memory.read(output.gradient, count * output.parameters);
  return found;
}

std::shared_ptr<const self_similarities> find_or_solve(const job_side& side,
                                                       const job_output& wanted,
                                                       job_solver& solver) {
  const bool by_vertex = wanted.wanted == comparison::maximin ||
                         wanted.level == kernel_level::nodal ||
                         wanted.level == kernel_level::nodal_diagonal;
  const job_side each{side.batch, distinct(side.graphs)};
  const pair_job job{each,
                     each,
                     {.shape = job_shape::list,
                      .level = by_vertex ? kernel_level::nodal_diagonal : kernel_level::graph,
                      .parameters = wanted.parameters}};
  const bool feeds_distance = wanted.wanted != comparison::similarity;
  const std::string key = key_of(job, feeds_distance, solver);
  recent_results& recent = side.batch.storage.recent();
  if (auto known = recent.find<self_similarities>(key)) return known;
  auto found = std::make_shared<const self_similarities>(solve(job, feeds_distance, solver));
  if (!key.empty() && found->converged) recent.keep(key, found);
  return found;
}

void attach(output_side& to, const job_side& side, const self_similarities& selves, arena& memory) {
  std::vector<std::int64_t> offsets;
  offsets.reserve(side.graphs.size());
  for (const std::int32_t graph : side.graphs) {
    offsets.push_back(
        selves.offsets[std::ranges::lower_bound(selves.graphs, graph) - selves.graphs.begin()]);
  }
  to.self_offsets = memory.keep(offsets);
  to.selves = memory.keep(selves.values);
  to.self_slopes = memory.keep(selves.slopes);
}

}  // namespace

bool attach_self_similarities(pair_job& job, job_solver& solver, arena& memory) {
  const auto first = find_or_solve(job.first, job.output, solver);
  const bool is_shared = job.has_one_storage() && distinct(job.second.graphs) == first->graphs;
  const auto second = is_shared ? first : find_or_solve(job.second, job.output, solver);
  attach(job.output.first, job.first, *first, memory);
  attach(job.output.second, job.second, *second, memory);
  return first->converged && second->converged;
}

}  // namespace sparsewalk::detail
