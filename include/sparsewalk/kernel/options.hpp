#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk {

/// The arithmetic of the solver. Results are stored as `double` in every case.
enum class precision {
  /// Single, and then double for each pair whose rounding error could pass 1e-5.
  automatic,
  float32,
  float64,
};

/// Says how a kernel is computed.
struct solver_options {
  sparsewalk::precision precision = precision::automatic;
  /// A pair has converged when its residual has shrunk by this factor.
  double tolerance = 1e-6;
  int max_iterations = 100'000;
  /// A pair that does not converge throws `convergence_error`. With this set, its value is NaN and
  /// the report lists it.
  bool allow_unconverged = false;
  /// Called now and then, on the calling thread, with the pairs done and the pairs known so far to
  /// need solving. An exception from it stops the work and reaches the caller.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
  /// The working memory of a call, unless one pair needs more. On a GPU it is also held to a
  /// quarter of the device's memory.
  std::size_t scratch_bytes = std::size_t{1} << 31;
};

/// How the solver fared.
struct solver_report {
  /// Pairs solved, including the self-similarities that normalisation needed and did not have.
  std::uint64_t pairs = 0;
  /// Those of them whose value comes from double precision.
  std::uint64_t double_precision_pairs = 0;
  std::uint64_t total_iterations = 0;
  /// The most that one pair took.
  std::uint64_t most_iterations = 0;
  /// The pairs whose entries are NaN, in the order of the output. A Gram matrix lists its upper
  /// triangle.
  std::vector<graph_pair> unconverged{};

  [[nodiscard]] bool converged() const { return unconverged.empty(); }
};

}  // namespace sparsewalk
