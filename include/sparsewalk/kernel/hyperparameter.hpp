#pragma once

#include <string>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk {

/// The range within which a hyperparameter may be fitted. It does not limit the value itself.
struct parameter_bounds {
  double low = 1e-5;
  double high = 1e5;
  /// A fixed hyperparameter is not fitted, has no range, and gets no column of a gradient.
  bool fixed = false;

  bool operator==(const parameter_bounds&) const = default;
};

inline constexpr parameter_bounds fixed_bounds{.fixed = true};

struct hyperparameter {
  std::string name;
  double value = 1;
  parameter_bounds bounds{};

  bool operator==(const hyperparameter&) const = default;
};

}  // namespace sparsewalk
