#pragma once

#include "sparsewalk/core/error.hpp"

namespace sparsewalk {

/// What `shortest_paths` and `page_rank` throw for a weight that is negative or NaN.
class weight_error : public invalid_input {
 public:
  weight_error(std::size_t from, std::size_t to, double value)
      : invalid_input(describe(std::to_string(from), std::to_string(to), value)),
        source(from),
        target(to),
        weight(value) {}

  /// The message, for vertices that have names.
  static std::string describe(const std::string& from, const std::string& to, double value) {
    return text::message("a weight must be 0 or more, but that of edge ", from, " -> ", to, " is ",
                         value);
  }

  std::size_t source;
  std::size_t target;
  double weight;
};

}  // namespace sparsewalk
