#pragma once

// What each backend provides to the marginalized kernel.

#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>

#include "kernel/schedule.hpp"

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

  SPARSEWALK_HOST_DEVICE void add(const pair_place& place, const pair_result& result) {
    const auto steps = static_cast<count>(result.iterations);
    const count pair = count(place.first().graph) << 32 | count(place.second().graph);
    const bool is_nan = result.end == outcome::not_a_number;
    add({1, steps, steps, result.end == outcome::out_of_iterations,
         result.end == outcome::imprecise || is_nan, is_nan ? pair : no_pair});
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

/// Solves a job's pairs in one precision. A pair that fails is stored as NaN.
struct pass {
  const pair_job& job;
  const prepared_kernel& kernel;
  bool is_double;
  pass_settings settings;
  /// May be empty. Takes the number of pairs done.
  std::function<void(std::uint64_t)> progress;
};

pass_totals run_pass(const host_executor& exec, const pass& work);
pass_totals run_pass(const cuda_executor& exec, const pass& work);

/// Divides the entries of a job's output by the roots of their self-similarities.
struct normalization {
  job_output output;
  std::size_t rows;
  /// 1 for a list.
  std::size_t columns;
  const double* self_similarities;
  /// The self-similarity of each row, and of each column or list entry.
  const std::int64_t* first_indices;
  const std::int64_t* second_indices;

  SPARSEWALK_HOST_DEVICE void operator()(std::size_t row, std::size_t column) const {
    const std::int64_t first = first_indices[row];
    const std::int64_t second = second_indices[output.shape == job_shape::list ? row : column];
    const double a = self_similarities[first];
    const double b = self_similarities[second];
    double& value = output.values[row * output.stride + column];
    if (std::isnan(a + b + value)) {
      value = NAN;
    } else if (a <= 0 || b <= 0) {
      value = 0;
    } else {
      value = first == second ? 1 : value / (sqrt(a) * sqrt(b));
    }
  }
};

/// Both wait.
void run_normalization(const host_executor& exec, const normalization& work);
void run_normalization(const cuda_executor& exec, const normalization& work);

}  // namespace sparsewalk::detail
