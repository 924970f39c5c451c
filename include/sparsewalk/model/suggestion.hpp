#pragma once

// Choosing the next rows to measure, with `gaussian_process::suggest`.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace sparsewalk {

enum class suggestion_strategy {
  /// The rows of which the model knows least.
  variance,
  /// The best predictions.
  value,
  /// The best predictions, each improved by `exploration` times its deviation.
  upper_bound,
  /// The most that a row is expected to gain over the best measurement.
  expected_improvement
};

/// From the names above, with hyphens or underscores. Throws `invalid_input`.
suggestion_strategy parse_strategy(std::string_view name);

struct suggestion_options {
  /// Whether high values are good, or low ones. Of two classes, the last is the high one.
  std::optional<bool> maximize{};
  /// By default `upper_bound` if `maximize` is set, and otherwise `variance`.
  std::optional<suggestion_strategy> strategy{};
  double exploration = 1;
  std::size_t target = 0;
};

/// How much one row is worth measuring on its own.
struct rating {
  /// NaN for a row that the model was fitted on.
  double score;
  /// Equal for equal rows.
  std::uint64_t key;
};

/// The rows, ascending, among which `suggest` finds its `count`. For a pool that does not fit in
/// memory: `rate` each block, and then give `suggest` only these rows.
std::vector<std::size_t> shortlist(const std::vector<rating>& ratings, std::size_t count);

}  // namespace sparsewalk
