#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "marginalized/schedule/pass.hpp"

namespace sparsewalk::detail {

/// Solves the jobs of one public call, each in one or two passes, and keeps its report.
class job_solver {
 public:
  /// Throws `invalid_input` for a bad option.
  job_solver(const any_backend& on, const marginalized_kernel& definition,
             const solver_options& with);

  const any_backend backend;
  const marginalized_kernel& kernel;
  const solver_options& options;
  const scratch_budget budget;

  [[nodiscard]] prepared_kernel prepare(const pair_job& job) const;

  /// Adds to the total that progress is measured against. Every job's pairs must be in it.
  void expect(std::uint64_t pairs) { expected_ += pairs; }

  /// With `feeds_distance`, the values are self-similarities for a distance.
  /// Returns whether all pairs converged.
  bool solve(const pair_job& job, prepared_kernel& prepared, bool feeds_distance = false);

  /// Throws `convergence_error` if there are such pairs, unless the options allow them.
  solver_report finish(std::vector<graph_pair> unconverged);

 private:
  pass_totals run(pass work, std::uint64_t pairs);
  [[nodiscard]] std::string failure_text() const;

  solver_report report_;
  pass_totals failures_;
  std::uint64_t expected_ = 0;
  std::uint64_t done_ = 0;
};

}  // namespace sparsewalk::detail
