#pragma once

// Expressions that compare vertices or edges. Building one runs on the host, in time linear in its
// length. It throws `invalid_input` for a value that makes no sense; features are looked up only
// when the kernel is used.

#include <cstddef>
#include <initializer_list>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sparsewalk/detail/kernel/expression.hpp"

namespace sparsewalk {

namespace detail {
struct microkernel_access;
}

/// The similarity of two vertices or of two edges, as an expression over their named features; or,
/// as a kernel's `start`, the weight of one vertex. docs/microkernels.md is the reference.
///
/// A similarity must be symmetric and lie in [0, 1] on the graphs that it is used with; its parts
/// need not.
class microkernel {
  using operation = detail::operation;

 public:
  /// None given. It counts as 1, but graphs that have features need one for vertices or for edges.
  microkernel() : microkernel(1) { is_given_ = false; }

  /// A fixed value that ignores all features.
  microkernel(double value);

  [[nodiscard]] bool is_given() const { return is_given_; }

  /// The names of the features that it reads, sorted.
  [[nodiscard]] std::vector<std::string> features() const;

  bool operator==(const microkernel& other) const { return postfix_ == other.postfix_; }

  // Pointwise arithmetic. Call the functions unqualified: `exp(k)`.
  // clang-format off
  friend microkernel operator-(const microkernel& x) { return apply(operation::negate, {&x}); }
  friend microkernel exp(const microkernel& x) { return apply(operation::exp, {&x}); }
  friend microkernel log(const microkernel& x) { return apply(operation::log, {&x}); }
  friend microkernel sqrt(const microkernel& x) { return apply(operation::sqrt, {&x}); }
  friend microkernel abs(const microkernel& x) { return apply(operation::abs, {&x}); }
  friend microkernel operator+(const microkernel& x, const microkernel& y) { return apply(operation::add, {&x, &y}); }
  friend microkernel operator-(const microkernel& x, const microkernel& y) { return apply(operation::subtract, {&x, &y}); }
  friend microkernel operator*(const microkernel& x, const microkernel& y) { return apply(operation::multiply, {&x, &y}); }
  friend microkernel operator/(const microkernel& x, const microkernel& y) { return apply(operation::divide, {&x, &y}); }
  friend microkernel pow(const microkernel& x, const microkernel& y) { return apply(operation::power, {&x, &y}); }
  friend microkernel min(const microkernel& x, const microkernel& y) { return apply(operation::min, {&x, &y}); }
  friend microkernel max(const microkernel& x, const microkernel& y) { return apply(operation::max, {&x, &y}); }
  // clang-format on

 private:
  friend struct detail::microkernel_access;

  explicit microkernel(detail::expression postfix);
  static microkernel apply(operation kind, std::initializer_list<const microkernel*> operands);

  detail::expression postfix_;
  bool is_given_ = true;
};

namespace detail {
struct microkernel_access {
  static microkernel make(expression postfix) { return microkernel(std::move(postfix)); }
  static const expression& postfix(const microkernel& kernel) { return kernel.postfix_; }
  static microkernel apply(operation kind, const microkernel& operand) {
    return microkernel::apply(kind, {&operand});
  }
};
}  // namespace detail

/// The value `c`, as a hyperparameter.
microkernel constant(double c, parameter_bounds bounds = {});

inline constexpr parameter_bounds default_h_bounds{1e-3, 1};

/// 1 where the two values of `feature` are equal, and `h` where they differ.
microkernel kronecker_delta(std::string feature, double h,
                            parameter_bounds bounds = default_h_bounds);

/// `exp(-r^2 / (2 length_scale^2))`, where `r` is the distance between the two values of `feature`.
microkernel square_exponential(std::string feature, double length_scale,
                               parameter_bounds bounds = {});

/// `(1 + r^2 / (2 alpha length_scale^2))^-alpha`.
microkernel rational_quadratic(std::string feature, double length_scale, double alpha,
                               parameter_bounds bounds = {}, parameter_bounds alpha_bounds = {});

/// The product of two scalars.
microkernel product(std::string feature);

/// The dot product of two vectors.
microkernel dot_product(std::string feature);

/// `similarities[x][y]`, for an integer feature from 0 on. The table must be symmetric.
microkernel table(std::string feature, const std::vector<std::vector<double>>& similarities);

struct convolution_options {
  /// Otherwise it is the sum.
  bool mean = true;
};

/// The mean, or else the sum, of `kernel` over all pairs of elements of the lists that it reads.
/// It is 0 if a list is empty.
microkernel convolution(const microkernel& kernel, convolution_options options = {});

/// `k(x, y) / sqrt(k(x, x) k(y, y))`, and 0 where the root is 0.
microkernel normalize(const microkernel& kernel);

/// For formulas: a scalar feature of the first side, or one component of a vector.
microkernel x_feature(std::string feature, std::optional<std::size_t> component = {});

/// The same, of the second side.
microkernel y_feature(std::string feature, std::optional<std::size_t> component = {});

/// For formulas. All uses of one name in a microkernel are one hyperparameter, and must agree.
microkernel parameter(std::string name, double value, parameter_bounds bounds = {});

/// For starting weights: `n`, the number of vertices in the graph.
microkernel graph_size();

/// Reads text such as `kronecker_delta(label, 0.5) * square_exponential(length, 0.05)`.
/// Throws `invalid_input`, with the column at fault.
microkernel parse_microkernel(std::string_view text);

/// Text that parses back to an equal microkernel, unless it holds a user's callable.
std::string to_string(const microkernel& kernel);

/// Writes `to_string(kernel)`.
std::ostream& operator<<(std::ostream& stream, const microkernel& kernel);

}  // namespace sparsewalk
