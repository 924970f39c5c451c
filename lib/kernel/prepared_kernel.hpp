#pragma once

#include <array>
#include <optional>

#include "kernel/bound_microkernel.hpp"
#include "sparsewalk/kernel/options.hpp"

namespace sparsewalk::detail {

/// A kernel made ready for one job on one backend: its tables, and the cheapest coupling that can
/// express its edge kernel.
class prepared_kernel {
 public:
  /// Copies to a GPU are queued on the executor's stream.
  prepared_kernel(const marginalized_kernel& kernel, const pair_job& job,
                  const std::optional<cuda_executor>& gpu);

  [[nodiscard]] edge_form form() const { return form_; }
  [[nodiscard]] const bound_microkernel& vertex() const { return vertex_; }
  [[nodiscard]] const oriented_problem& problem(bool walks_second) const {
    return problems_[walks_second ? 1 : 0];
  }

  /// Throws `invalid_input` if a microkernel leaves [0, 1] on these two graphs.
  void check_range(const pair_job& job, std::int32_t first_graph, std::int32_t second_graph) const;

 private:
  edge_form choose_form(const microkernel& edge, const pair_job& job);
  std::optional<edge_form> try_radial(const microkernel& edge, const pair_job& job);

  bound_microkernel vertex_;
  bound_microkernel edge_;
  /// The edge kernel's square exponential, and the product of its other factors.
  std::optional<bound_microkernel> radial_;
  std::optional<bound_microkernel> radial_cofactor_;
  double radial_scale_ = 0;
  double constant_factor_ = 1;
  edge_form form_ = edge_form::program;
  mirror copies_;
  std::array<oriented_problem, 2> problems_{};
};

}  // namespace sparsewalk::detail
