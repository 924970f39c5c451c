#pragma once

#include <functional>
#include <vector>

#include "marginalized/job_solver.hpp"
#include "marginalized/schedule/tiles.hpp"

namespace sparsewalk::detail {

/// One public call: it prepares the kernel, finds the self-similarities, and solves the job whole
/// or tile by tile.
class kernel_call {
 public:
  /// `job` says what its output holds, but not where. `pairs` names the entries of a list, and is
  /// null if entry `i` is the pair (i, i).
  kernel_call(const any_backend& backend, pair_job job, const std::vector<graph_pair>* pairs,
              const marginalized_kernel& kernel, const solver_options& options);

  [[nodiscard]] const output_layout& layout() const { return layout_; }
  /// The columns of the gradient, or 0 if none is wanted.
  [[nodiscard]] std::size_t parameters() const { return job_.output.parameters; }

  /// Into the backend's memory.
  solver_report solve(double* values, std::size_t stride, double* gradient, vertex_pair* witnesses);

  /// `consume` gets each tile with its output, which is in the backend's memory and has no gaps.
  solver_report solve_tiles(
      const std::function<void(const output_tile&, const job_output&)>& consume);

 private:
  void begin(std::uint64_t pairs);
  void solve_part(const pair_job& part, const output_tile& tile);
  void list_unconverged(const job_output& output, const output_tile& tile);
  solver_report finish();

  pair_job job_;
  const std::vector<graph_pair>* pairs_;
  output_layout layout_;
  job_solver solver_;
  prepared_kernel prepared_;
  arena memory_;
  bool selves_converged_ = true;
  std::vector<graph_pair> unconverged_;
};

}  // namespace sparsewalk::detail
