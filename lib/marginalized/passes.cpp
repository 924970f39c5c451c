// Solves a job in one or two *passes*. By default the first is in single precision, and the second
// takes the pairs that failed in it again, in double precision.

#include <algorithm>
#include <cmath>

#include "marginalized/call.hpp"

namespace sparsewalk::detail {
namespace {

// The relative rounding error past which a pair is solved again in double precision, or fails.
constexpr double rounding_limit = 1e-5;
// Whoever asks for single precision accepts its errors, but not a value with hardly a right digit.
constexpr double forced_single_rounding_limit = 1e-2;
// Single precision cannot honour a tolerance below this.
constexpr double single_tolerance = 1e-6;

// The tolerance bounds a mean over all pairs of vertices. Where single ones matter, it is cut by
// their concentration, and at least by this.
constexpr double single_vertex_margin = 8;
// A distance is the root of an error in the values, so its tolerance is squared, down to this.
constexpr double least_distance_tolerance = 1e-14;

void check_options(const marginalized_kernel& kernel, const solver_options& options) {
  const auto check_fraction = [](const char* name, double value) {
    if (value > 0 && value < 1) return;
    throw invalid_input(name, " must lie strictly between 0 and 1, but is ", exact_text(value));
  };
  check_fraction("the stopping probability q", kernel.q);
  check_fraction("the tolerance", options.tolerance);
  if (kernel.lmin != 0 && kernel.lmin != 1) {
    throw invalid_input("lmin must be 0 or 1, but is ", kernel.lmin);
  }
  if (!(kernel.size_scale >= 1e-300))
    throw invalid_input("size_scale must be positive, but is ", exact_text(kernel.size_scale));
  if (std::isfinite(kernel.size_scale) && !kernel.normalize)
    throw invalid_input("size_scale is a part of the normalisation, so it needs normalize");
  if (options.max_iterations < 1) {
    throw invalid_input("the iteration limit must be at least 1, but is ", options.max_iterations);
  }
}

void check_device(const std::optional<cuda_executor>& gpu, const job_side& side) {
  const auto& home = side.batch.storage.backend().gpu;
  if (gpu && home && gpu->device() != home->device()) {
    throw invalid_input("the graphs are on GPU ", home->device(), ", but the executor runs on GPU ",
                        gpu->device());
  }
}

/// 1, with as many free hyperparameters as `part` has.
microkernel stand_in_for(const microkernel& part) {
  microkernel one;
  for (auto left = columns_of(microkernel_access::postfix(part)).last; left > 0; --left)
    one = one + 0 * constant(1);
  return one;
}

/// A batch with no edges, such as a query of one atom, has no edge features to read or to check,
/// and no value depends on them. Likewise for vertices.
marginalized_kernel fitted_to(const pair_job& job, marginalized_kernel kernel) {
  for (const job_side* side : {&job.first, &job.second}) {
    const batch_arrays& arrays = side->batch.storage.arrays();
    const auto drop_features = [](microkernel& part) {
      if (!part.features().empty()) part = stand_in_for(part);
    };
    if (arrays.targets.empty()) drop_features(kernel.edge);
    if (arrays.vertex_offsets.back() > 0) continue;
    drop_features(kernel.vertex);
    drop_features(kernel.start);
  }
  return kernel;
}

}  // namespace

prepared_kernel kernel_call::prepare(const pair_job& job) const {
  check_options(kernel_, options_);
  check_device(memory_.gpu, job.first);
  check_device(memory_.gpu, job.second);
  return {fitted_to(job, kernel_), job, memory_, budget_.tables()};
}

bool kernel_call::run_passes(const pair_job& job, prepared_kernel& prepared, bool feeds_distance) {
  if (job.num_pairs() == 0) return true;
  const bool is_distance = feeds_distance || job.output.wanted != comparison::similarity;
  const bool is_forced_single = options_.precision == precision::float32;
  const bool tries_single = options_.precision == precision::automatic &&
                            options_.tolerance >= single_tolerance && !feeds_distance;
  const bool weighs_vertices =
      prepared.stages(job.output).kind == stage_list::method::nodal || prepared.has_uneven_start();
  const double margin =
      weighs_vertices ? std::max(single_vertex_margin, prepared.concentration(job)) : 1;
  const double tolerance = options_.tolerance / margin;

  const auto pass_in = [&](bool is_double) {
    const double squared = std::max(tolerance * tolerance, least_distance_tolerance);
    const bool has_fallback = tries_single && !is_double;
    return pass(job, prepared, is_double,
                {.tolerance = is_double && is_distance ? std::min(tolerance, squared) : tolerance,
                 .rounding_limit = is_forced_single ? forced_single_rounding_limit : rounding_limit,
                 .max_iterations = options_.max_iterations,
                 .refuses_tiny = has_fallback,
                 .refuses_close = has_fallback,
                 .only_unresolved = tries_single && is_double},
                budget_);
  };
  pass_totals totals = run(pass_in(!is_forced_single && !tries_single), job.num_pairs());
  report_.pairs += totals.pairs;
  if (tries_single && totals.unresolved() > 0) {
    expected_ += totals.unresolved();
    totals = run(pass_in(true), totals.unresolved());
  }
  failures_.add(totals);
  return totals.unresolved() == 0;
}

pass_totals kernel_call::run(pass work, std::uint64_t pairs) {
  const std::uint64_t before = std::exchange(done_, done_ + pairs);
  if (options_.progress) {
    work.progress = [&](std::uint64_t done) {
      options_.progress(before + std::min(done, pairs), expected_);
    };
  }
  const pass_totals totals =
      memory_.visit([&](const auto& exec) { return run_pass(backend_of(exec), work); });
  if (totals.invalid_pair != pass_totals::no_pair) {
    work.kernel.check_values(work.job, static_cast<std::int32_t>(totals.invalid_pair >> 32),
                             static_cast<std::int32_t>(totals.invalid_pair));
  }
  if (work.progress) work.progress(pairs);
  report_.double_precision_pairs += work.is_double ? totals.pairs : 0;
  report_.total_iterations += totals.iterations;
  report_.most_iterations =
      std::max<std::uint64_t>(report_.most_iterations, totals.most_iterations);
  return totals;
}

}  // namespace sparsewalk::detail
