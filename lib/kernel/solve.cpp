#include "kernel/solve.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/backend.hpp"

namespace sparsewalk::detail {
namespace {

// The relative rounding error past which a pair is solved again in double precision, or fails.
constexpr double rounding_limit = 1e-5;
// Whoever asks for single precision accepts its errors, but not a value with hardly a right digit.
constexpr double forced_single_rounding_limit = 1e-2;
// Single precision cannot honour a tolerance below this.
constexpr double single_tolerance = 1e-6;

void check_options(const marginalized_kernel& kernel, const solver_options& options) {
  const auto check_fraction = [](const char* name, double value) {
    if (value > 0 && value < 1) return;
    throw invalid_input(
        message(name, " must lie strictly between 0 and 1, but is ", exact_text(value)));
  };
  check_fraction("the stopping probability q", kernel.q);
  check_fraction("the tolerance", options.tolerance);
  if (kernel.lmin != 0 && kernel.lmin != 1) {
    throw invalid_input(message("lmin must be 0 or 1, but is ", kernel.lmin));
  }
  if (options.max_iterations < 1) {
    throw invalid_input(
        message("the iteration limit must be at least 1, but is ", options.max_iterations));
  }
}

void check_device(const std::optional<cuda_executor>& gpu, const job_side& side) {
  const auto& home = side.batch.storage.gpu();
  if (gpu && home && gpu->device() != home->device()) {
    throw invalid_input(message("the graphs are on GPU ", home->device(),
                                ", but the executor runs on GPU ", gpu->device()));
  }
}

std::vector<std::int32_t> distinct(std::vector<std::int32_t> graphs) {
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());
  return graphs;
}

/// One public call, which may take several jobs and two passes over each.
template <class Executor>
class kernel_call {
  using space = typename Executor::space;

 public:
  kernel_call(const Executor& exec, const marginalized_kernel& kernel,
              const solver_options& options)
      : exec_(exec), kernel_(kernel), options_(options) {}

  solver_report run(const pair_job& job) {
    solve_job(job);
    if (kernel_.normalize && job.num_pairs() > 0) normalize(job);
    if (failures_.unresolved() > 0) {
      report_.unconverged = find_unresolved(job);
      if (!options_.allow_unconverged) throw convergence_error(failure_text());
    }
    return std::move(report_);
  }

 private:
  void solve_job(const pair_job& job) {
    const prepared_kernel prepared(kernel_, job, gpu_of(exec_));
    if (job.num_pairs() == 0) return;
    const bool is_automatic = options_.precision == precision::automatic;
    const bool is_forced_single = options_.precision == precision::float32;
    const bool tries_single = is_automatic && options_.tolerance >= single_tolerance;
    pass work{job,
              prepared,
              !is_forced_single && !tries_single,
              {.tolerance = options_.tolerance,
               .rounding_limit = is_forced_single ? forced_single_rounding_limit : rounding_limit,
               .max_iterations = options_.max_iterations,
               .drops_first_term = kernel_.lmin == 1 && job.output.vectors.sources == nullptr,
               .refuses_tiny = tries_single,
               .only_unresolved = false},
              {}};
    pass_totals totals = run_counted(work, job.num_pairs());
    report_.pairs += totals.pairs;
    if (tries_single && totals.unresolved() > 0) {
      work.is_double = true;
      work.settings.refuses_tiny = false;
      work.settings.only_unresolved = true;
      totals = run_counted(work, totals.unresolved());
    }
    failures_.add(totals);
  }

  pass_totals run_counted(pass& work, std::uint64_t pairs) {
    const std::uint64_t before = std::exchange(planned_, planned_ + pairs);
    if (options_.progress) {
      work.progress = [this, before](auto done) { options_.progress(before + done, planned_); };
    }
    const pass_totals totals = run_pass(exec_, work);
    if (totals.invalid_pair != pass_totals::no_pair) {
      work.kernel.check_range(work.job, static_cast<std::int32_t>(totals.invalid_pair >> 32),
                              static_cast<std::int32_t>(totals.invalid_pair));
    }
    if (work.progress) work.progress(pairs);
    report_.double_precision_pairs += work.is_double ? totals.pairs : 0;
    report_.total_iterations += totals.iterations;
    report_.most_iterations =
        std::max<std::uint64_t>(report_.most_iterations, totals.most_iterations);
    return totals;
  }

  void normalize(const pair_job& job) {
    // A graph that is on both sides is solved once, so that it is exactly 1 with itself.
    const std::vector<std::int32_t> first = distinct(job.first.graphs);
    std::vector<std::int32_t> second = distinct(job.second.graphs);
    const auto is_shared = [&](std::int32_t graph) {
      return job.has_one_storage() && std::ranges::binary_search(first, graph);
    };
    std::erase_if(second, is_shared);

    array<double, space> selves(exec_, first.size() + second.size());
    const auto solve_selves = [&](const job_side& side, double* values) {
      if (!side.graphs.empty()) solve_job({side, side, {job_shape::list, values}});
    };
    solve_selves({job.first.batch, first}, selves.data());
    solve_selves({job.second.batch, second}, selves.data() + first.size());

    const auto index_of = [&](const std::vector<std::int32_t>& among, std::int32_t graph) {
      return std::ranges::lower_bound(among, graph) - among.begin();
    };
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> columns;
    rows.reserve(job.first.graphs.size());
    columns.reserve(job.second.graphs.size());
    for (const std::int32_t graph : job.first.graphs) rows.push_back(index_of(first, graph));
    for (const std::int32_t graph : job.second.graphs) {
      columns.push_back(is_shared(graph) ? index_of(first, graph)
                                         : std::ssize(first) + index_of(second, graph));
    }
    mirror place(gpu_of(exec_));
    run_normalization(exec_, {job.output, rows.size(), job.is_list() ? 1 : columns.size(),
                              selves.data(), place(rows), place(columns)});
  }

  [[nodiscard]] std::vector<graph_pair> find_unresolved(const pair_job& job) const {
    const std::size_t rows = job.is_list() ? 1 : job.first.graphs.size();
    std::vector<double> values(job.second.graphs.size());
    std::vector<graph_pair> found;
    for (std::size_t row = 0; row < rows; ++row) {
      const span<const double, space> stored(job.output.values + row * job.output.stride,
                                             values.size());
      copy(exec_, stored, span<double>(values));
      const std::size_t first = job.output.shape == job_shape::triangle ? row : 0;
      for (std::size_t column = first; column < values.size(); ++column) {
        if (!std::isnan(values[column])) continue;
        found.push_back(job.is_list() ? job.listed_pair(column) : graph_pair{row, column});
      }
    }
    return found;
  }

  [[nodiscard]] std::string failure_text() const {
    constexpr std::size_t most_named = 5;
    const auto& pairs = report_.unconverged;
    std::string text = message(pairs.size(), pairs.size() == 1 ? " pair" : " pairs",
                               " of graphs did not converge:");
    for (std::size_t i = 0; i < std::min(pairs.size(), most_named); ++i) {
      text += message(i == 0 ? " (" : ", (", pairs[i].first, ", ", pairs[i].second, ")");
    }
    if (pairs.size() > most_named) text += ", ...";
    if (failures_.out_of_iterations > 0) {
      text += message("; the limit of ", options_.max_iterations, " iterations is too low");
    }
    if (failures_.imprecise > 0) {
      text +=
          options_.precision == precision::float32
              ? "; single precision is not enough"
              : "; even double precision is not enough for this q, tolerance and range of weights";
    }
    return text;
  }

  const Executor& exec_;
  const marginalized_kernel& kernel_;
  const solver_options& options_;
  solver_report report_;
  pass_totals failures_;
  std::uint64_t planned_ = 0;
};

}  // namespace

template <executor Executor>
solver_report solve(const Executor& exec, const pair_job& job, const marginalized_kernel& kernel,
                    const solver_options& options) {
  check_options(kernel, options);
  check_device(gpu_of(exec), job.first);
  check_device(gpu_of(exec), job.second);
  return kernel_call<Executor>(exec, kernel, options).run(job);
}

template solver_report solve(const host_executor&, const pair_job&, const marginalized_kernel&,
                             const solver_options&);
template solver_report solve(const cuda_executor&, const pair_job&, const marginalized_kernel&,
                             const solver_options&);

}  // namespace sparsewalk::detail
