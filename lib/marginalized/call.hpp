#pragma once

#include <functional>
#include <vector>

#include "marginalized/schedule/pass.hpp"

namespace sparsewalk::detail {

/// One public call. It prepares the kernel, finds the self-similarities, solves its job whole or
/// tile by tile, and keeps the report.
class kernel_call {
 public:
  /// `job` says what its output holds, but not yet where. `pairs` names the entries of a list, and
  /// is null if entry `i` is the pair (i, i). Throws `invalid_input` for a bad option.
  kernel_call(const any_backend& backend, const pair_job& job, const std::vector<graph_pair>* pairs,
              const marginalized_kernel& kernel, const solver_options& options);

  [[nodiscard]] const output_layout& layout() const { return layout_; }
  /// The columns of the gradient, or 0 if none is wanted.
  [[nodiscard]] std::size_t parameters() const { return job_.output.parameters; }

  /// Solves the whole job into the backend's memory.
  solver_report solve(double* values, std::size_t stride, double* gradient, vertex_pair* witnesses);

  /// `consume` gets each solved tile, whose output is in the backend's memory and has no gaps. If
  /// it `overlaps`, it runs on another thread while the next tile is solved.
  solver_report solve_tiles(const std::function<void(const pair_job&)>& consume,
                            bool overlaps = false);

 private:
  struct self_similarities;

  void begin(std::uint64_t pairs);
  void solve_part(const pair_job& part);
  solver_report finish();

  // In passes.cpp.
  [[nodiscard]] prepared_kernel prepare(const pair_job& job) const;
  /// Returns whether all pairs converged. `feeds_distance` marks self-similarities for a distance.
  bool run_passes(const pair_job& job, prepared_kernel& prepared, bool feeds_distance = false);
  pass_totals run(pass work, std::uint64_t pairs);

  // In self_similarities.cpp.
  void attach_self_similarities();
  std::shared_ptr<const self_similarities> self_similarities_of(const job_side& side);

  arena memory_;
  const marginalized_kernel& kernel_;
  const solver_options& options_;
  scratch_budget budget_;
  pair_job job_;
  const std::vector<graph_pair>* pairs_;
  output_layout layout_;
  prepared_kernel prepared_;
  bool selves_converged_ = true;
  solver_report report_;
  pass_totals failures_;
  /// The pairs known to need solving, and those solved, for reports of progress.
  std::uint64_t expected_ = 0;
  std::uint64_t done_ = 0;
};

}  // namespace sparsewalk::detail
