#pragma once

// What each backend provides to the marginalized kernel.

#include <chrono>
#include <cstdint>
#include <functional>

#include "marginalized/prepared_kernel.hpp"

namespace sparsewalk::detail {

/// Counts over one pass. The type of its fields is the one that CUDA's atomics take.
struct pass_totals {
  using count = unsigned long long;
  static constexpr count no_pair = ~count{0};

  count pairs = 0;
  count iterations = 0;
  count most_iterations = 0;
  count out_of_iterations = 0;
  count imprecise = 0;
  /// The least `first graph << 32 | second graph` that met a NaN at its start.
  count invalid_pair = no_pair;

  [[nodiscard]] count unresolved() const { return out_of_iterations + imprecise; }

  SPARSEWALK_HOST_DEVICE void add(const solver_pair& pair, const pair_result& result) {
    const auto steps = static_cast<count>(result.iterations);
    const count graphs = count(pair.first().graph) << 32 | count(pair.second().graph);
    const bool is_nan = result.end == outcome::not_a_number;
    add({1, steps, steps, result.end == outcome::out_of_iterations,
         result.end == outcome::imprecise || is_nan, is_nan ? graphs : no_pair});
  }

  SPARSEWALK_HOST_DEVICE void add(const pass_totals& other) {
    pairs += other.pairs;
    iterations += other.iterations;
    out_of_iterations += other.out_of_iterations;
    imprecise += other.imprecise;
    if (other.most_iterations > most_iterations) most_iterations = other.most_iterations;
    if (other.invalid_pair < invalid_pair) invalid_pair = other.invalid_pair;
  }
};

/// How often a pass reports its progress.
inline constexpr std::chrono::milliseconds progress_period{100};

/// How a call divides its working memory.
struct scratch_budget {
  std::size_t bytes;

  /// For solvers whose vectors do not fit on chip.
  [[nodiscard]] std::size_t spilled() const { return bytes / 8 * 3; }
  [[nodiscard]] std::size_t records() const { return bytes / 8 * 3; }
  /// The share for each microkernel's tables.
  [[nodiscard]] std::size_t tables() const { return bytes / 16; }
  [[nodiscard]] std::size_t tile() const { return bytes / 8; }
};

/// Solves a job's pairs in one precision. A pair that fails is stored as NaN.
struct pass {
  pass(const pair_job& pairs, prepared_kernel& prepared, bool in_double, pass_settings with,
       scratch_budget within)
      : job(pairs),
        kernel(prepared),
        is_double(in_double),
        settings(with),
        budget(within),
        stages(prepared.stages(pairs.output)),
        problems{prepared.problem(false, in_double), prepared.problem(true, in_double)},
        reversed_problems{prepared.problem(false, in_double, true),
                          prepared.problem(true, in_double, true)},
        vertex_source(prepared.vertex_source()),
        edge_source(prepared.edge_source()) {}

  const pair_job& job;
  const prepared_kernel& kernel;
  bool is_double;
  pass_settings settings;
  scratch_budget budget;
  stage_list stages;
  /// With the first batch walked, and with the second.
  oriented_problem problems[2];
  oriented_problem reversed_problems[2];
  /// Each is null unless pairs have tables of their own, and no circuit fills those.
  const table_source* vertex_source;
  const table_source* edge_source;
  /// May be empty. Takes the number of pairs done.
  std::function<void(std::uint64_t)> progress{};
};

pass_totals run_pass(const host_executor& exec, const pass& work);
pass_totals run_pass(const cuda_executor& exec, const pass& work);

}  // namespace sparsewalk::detail
