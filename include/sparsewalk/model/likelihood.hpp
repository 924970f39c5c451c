#pragma once

#include <optional>

#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/model/gaussian_process.hpp"

namespace sparsewalk {

struct gaussian_likelihood {
  /// Minus the logarithm of the likelihood of all targets.
  double loss;
  /// Its derivative by each entry of the covariance, for `contract_gradient`.
  matrix<double> slopes;
  /// The inverse of the covariance times each row of the targets.
  matrix<double> weights;
};

/// For a fit of the user's own: how likely each row of `targets` is under a symmetric `covariance`,
/// with a mean of 0. Gives nothing if that is not positive definite. Waits.
std::optional<gaussian_likelihood> likelihood_of(const any_executor& exec,
                                                 const matrix<double>& covariance,
                                                 const matrix<double>& targets);

}  // namespace sparsewalk
