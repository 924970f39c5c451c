#pragma once

#include <limits>
#include <vector>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/kernel/hyperparameter.hpp"
#include "sparsewalk/kernel/microkernel.hpp"

namespace sparsewalk {

/// The graphs have features, and the kernel has neither `vertex` nor `edge`. The message lists the
/// features, and shows an expression.
class no_microkernel_error : public invalid_input {
 public:
  using invalid_input::invalid_input;
};

/// Defines a marginalized graph kernel: what is computed, not how.
struct marginalized_kernel {
  /// Graphs that have features need one of these two. An explicit 1 ignores the features.
  microkernel vertex{};
  microkernel edge{};
  /// The probability that a walk stops at each step, strictly between 0 and 1.
  double q = 0.01;
  /// 0, or 1 to leave out the walks of no steps.
  int lmin = 0;
  /// Divide each value by the root of the two self-similarities; 0 where one of them is 0.
  bool normalize = false;
  /// How much the walks from a vertex count: a formula in the vertex `x` and its graph's size `n`.
  /// It multiplies any starting weights that the graphs have.
  microkernel start{};
  parameter_bounds q_bounds{1e-4, 1 - 1e-4};
  /// With `normalize`, each value is also multiplied by `exp(-((K(G, G) - K(H, H)) /
  /// size_scale)^2)`, so that graphs of unlike size stay apart. It is not fitted.
  double size_scale = std::numeric_limits<double>::infinity();

  /// Those of `start`, then q, those of `vertex` and those of `edge`, each from left to right. They
  /// have names such as `q` and `vertex.element.h`.
  [[nodiscard]] std::vector<hyperparameter> hyperparameters() const;

  /// Those that are not fixed, which are the columns of a gradient.
  [[nodiscard]] std::vector<hyperparameter> free_hyperparameters() const;
  [[nodiscard]] std::vector<double> free_values() const;

  /// Throws `invalid_input` for values that do not fit, and then changes nothing.
  void set_free_values(const std::vector<double>& values);
  /// Sets the value and the bounds of the one that has this name. It throws in the same way.
  void set_hyperparameter(const hyperparameter& changed);

  bool operator==(const marginalized_kernel&) const = default;
};

}  // namespace sparsewalk
