#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace sparsewalk {

namespace detail {
enum class operation { number, constant, kronecker_delta, square_exponential, add, multiply };

struct expression_node {
  operation kind = operation::number;
  double parameter = 0;
  std::string feature{};

  bool operator==(const expression_node&) const = default;
};

/// An expression in postfix order.
using expression = std::vector<expression_node>;
}  // namespace detail

/// The similarity of two vertices or of two edges, as an expression over their named features.
///
/// Its final value must lie in [0, 1] on the graphs that it is used with; its parts need not.
class microkernel {
 public:
  /// A fixed value that ignores all features.
  microkernel(double value = 1);

  /// For the library's own use.
  explicit microkernel(detail::expression postfix);
  [[nodiscard]] const detail::expression& postfix() const { return postfix_; }

  /// The names of the features that it reads, sorted.
  [[nodiscard]] std::vector<std::string> features() const;

  bool operator==(const microkernel&) const = default;

 private:
  detail::expression postfix_;
};

/// The value `c`.
microkernel constant(double c);

/// 1 where the two values of `feature` are equal, and `h` where they differ.
microkernel kronecker_delta(std::string feature, double h);

/// `exp(-r^2 / (2 length_scale^2))`, where `r` is the distance between the two values of `feature`.
microkernel square_exponential(std::string feature, double length_scale);

microkernel operator+(const microkernel& left, const microkernel& right);
microkernel operator*(const microkernel& left, const microkernel& right);

/// Reads text such as `kronecker_delta(label, 0.5) * square_exponential(length, 0.05)`.
/// Throws `invalid_input`, with the column at fault.
microkernel parse_microkernel(std::string_view text);

/// Text that parses back to an equal microkernel.
std::string to_string(const microkernel& kernel);
std::ostream& operator<<(std::ostream& stream, const microkernel& kernel);

}  // namespace sparsewalk
