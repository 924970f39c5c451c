// Normalised values and distances need the kernel between each graph, or each vertex, and itself. A
// batch keeps the last few sets of those, so that queries against it do not solve them again.

#include <algorithm>

#include "marginalized/call.hpp"

namespace sparsewalk::detail {
namespace {

std::vector<std::int32_t> distinct_graphs(const job_side& side) {
  std::vector<std::int32_t> graphs(side.graphs.begin(), side.graphs.end());
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());
  return graphs;
}

/// All that the bits of a job's results depend on, or nothing if that is not known: a user's
/// callable may change between calls.
template <class... Settings>
std::string cache_key(const pair_job& job, const marginalized_kernel& kernel,
                      Settings... settings) {
  if (holds(microkernel_access::postfix(kernel.vertex), operation::custom) ||
      holds(microkernel_access::postfix(kernel.edge), operation::custom)) {
    return "";
  }
  std::string key = message("selves ", kernel.start, ';', kernel.vertex, ';', kernel.edge, ';');
  ((key += exact_text(static_cast<double>(settings)) + ';'), ...);
  return key.append(reinterpret_cast<const char*>(job.first.graphs.data()),
                    job.first.graphs.size_bytes());
}

}  // namespace

struct kernel_call::self_similarities {
  /// Ascending, and each once.
  std::vector<std::int32_t> graphs;
  std::vector<std::int64_t> offsets{};
  /// NaN where the solver did not converge.
  std::vector<double> values{};
  std::vector<double> slopes{};
};

std::shared_ptr<const kernel_call::self_similarities> kernel_call::self_similarities_of(
    const job_side& side) {
  const job_output& wanted = job_.output;
  const bool by_vertex = wanted.wanted == comparison::maximin ||
                         wanted.level == kernel_level::nodal ||
                         wanted.level == kernel_level::nodal_diagonal;
  const auto found = std::make_shared<self_similarities>(self_similarities{distinct_graphs(side)});
  pair_job job{{side.batch, found->graphs}, {side.batch, found->graphs}, {job_shape::list}};
  job_output& output = job.output;
  output.level = by_vertex ? kernel_level::nodal_diagonal : kernel_level::graph;
  output.parameters = wanted.parameters;
  const bool feeds_distance = wanted.wanted != comparison::similarity;
  const std::string key =
      cache_key(job, kernel_, kernel_.q, kernel_.q_bounds.fixed, kernel_.lmin, output.level,
                output.parameters, feeds_distance, options_.precision, options_.tolerance,
                options_.max_iterations, budget_.bytes, memory_.cpu.instructions());
  recent_results& recent = side.batch.storage.recent();
  if (auto known = recent.find<self_similarities>(key)) return known;

  found->offsets = layout_of(job).row_offsets;
  const std::size_t count = found->offsets.back();
  arena memory(static_cast<const any_backend&>(memory_));
  output.first.offsets = memory.share(found->offsets);
  output.values = memory.allocate<double>(count);
  output.gradient = memory.allocate<double>(count * output.parameters);
  prepared_kernel prepared = prepare(job);
  expected_ += job.num_pairs();
  const bool converged = run_passes(job, prepared, feeds_distance);
  selves_converged_ = selves_converged_ && converged;
  found->values = memory.read(output.values, count);
  found->slopes = memory.read(output.gradient, count * output.parameters);
  if (converged && !key.empty()) recent.keep(key, found);
  return found;
}

void kernel_call::attach_self_similarities() {
  const auto attach = [&](output_side& to, const job_side& side, const self_similarities& selves) {
    std::vector<std::int64_t> offsets;
    offsets.reserve(side.graphs.size());
    for (const std::int32_t graph : side.graphs) {
      offsets.push_back(
          selves.offsets[std::ranges::lower_bound(selves.graphs, graph) - selves.graphs.begin()]);
    }
    to.self_offsets = memory_.keep(offsets);
    to.selves = memory_.keep(selves.values);
    to.self_slopes = memory_.keep(selves.slopes);
  };
  const auto first = self_similarities_of(job_.first);
  const bool is_shared = job_.has_one_storage() && distinct_graphs(job_.second) == first->graphs;
  attach(job_.output.first, job_.first, *first);
  attach(job_.output.second, job_.second, *(is_shared ? first : self_similarities_of(job_.second)));
}

}  // namespace sparsewalk::detail
