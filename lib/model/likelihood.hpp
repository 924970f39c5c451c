#pragma once

#include "model/target.hpp"

namespace sparsewalk::detail {

/// What fitting minimises: minus the logarithm of a target's marginal likelihood, and of its
/// parameters' priors (Rasmussen and Williams, 2006, section 5.4). A point has the parameters'
/// logarithms.
class target_loss {
 public:
  target_loss(const pair_tables& tables, const target_model& target);

  /// Where the priors are centred.
  static std::vector<double> first_point(const covariance_form& form);
  [[nodiscard]] std::vector<double> parameters_at(std::span<const double> point) const;

  /// Infinite if the covariance is not positive definite.
  double operator()(std::span<const double> point, std::span<double> gradient);
  /// After that call, adds the derivatives by the values of one input's kernel to `out`.
  void add_kernel_slopes_to(std::size_t input, double* out) const;

  /// The best point. Throws `invalid_input` if no noise makes the covariance positive definite.
  std::vector<double> search(const model_progress& progress);
  /// Gives the target its parameters, weights and factor. The loss cannot be used afterwards.
  void settle(std::span<const double> point, target_model& target);

 private:
  void fill(std::span<const double> point);

  const pair_tables& tables_;
  std::size_t size_;
  std::vector<double> outputs_;
  std::shared_ptr<arena> memory_;
  double* matrix_;
  arena scratch_;
  covariance_view view_;
  double* parameters_;
  std::vector<double> weights_;
};

}  // namespace sparsewalk::detail
