#include <map>
#include <utility>

#include "marginalized/microkernel/syntax.hpp"
#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/kernel/custom_function.hpp"

namespace sparsewalk {
namespace {

using detail::expression;
using detail::expression_node;
using detail::microkernel_access;
using detail::node_parameter;
using detail::operation;

void check_depth(const expression& postfix) {
  int depth = 0;
  for (const expression_node& node : postfix) {
    depth += 1 - detail::operand_count(node.kind);
    if (depth < 1) break;
    if (depth > detail::max_expression_depth) {
      throw invalid_input("a microkernel may nest at most ", detail::max_expression_depth, " deep");
    }
  }
  if (depth != 1) throw invalid_input("a microkernel must be one whole expression");
}

void number_columns(expression& postfix) {
  std::map<std::string, const node_parameter*> named;
  std::int32_t next = 0;
  for (expression_node& node : postfix) {
    for (node_parameter& parameter : node.parameters) {
      if (parameter.bounds.fixed) parameter.bounds = fixed_bounds;
      const node_parameter* first = &parameter;
      if (node.kind == operation::parameter)
        first = named.emplace(first->name, first).first->second;
      if (first == &parameter) {
        parameter.column = parameter.bounds.fixed ? -1 : next++;
        continue;
      }
      parameter.column = first->column;
      if (parameter != *first) {
        throw invalid_input("the parameter '", parameter.name,
                            "' is given two values or two bounds");
      }
    }
  }
}

microkernel leaf(expression_node node) { return microkernel_access::make({std::move(node)}); }

microkernel named_leaf(operation kind, std::vector<std::string> features,
                       std::initializer_list<std::pair<double, parameter_bounds>> parameters = {}) {
  expression_node node{kind, std::move(features)};
  for (const auto& [value, bounds] : parameters) {
    const std::string name(detail::find_named(kind)->parameters.at(node.parameters.size()));
    node.parameters.push_back({{name, value, bounds}});
  }
  return leaf(std::move(node));
}

microkernel side_feature(operation side, std::string feature,
                         std::optional<std::size_t> component) {
  expression_node node{side, {std::move(feature)}};
  if (component) node.numbers = {static_cast<double>(*component)};
  return leaf(std::move(node));
}

}  // namespace

microkernel::microkernel(double value) : microkernel(expression{{.numbers = {value}}}) {}

microkernel::microkernel(expression postfix) : postfix_(std::move(postfix)) {
  check_depth(postfix_);
  for (const expression_node& node : postfix_) detail::check_node(node);
  number_columns(postfix_);
}

microkernel microkernel::apply(operation kind, std::initializer_list<const microkernel*> operands) {
  expression postfix;
  for (const microkernel* operand : operands) {
    postfix.insert(postfix.end(), operand->postfix_.begin(), operand->postfix_.end());
  }
  detail::append_node(postfix, {kind});
  return microkernel(std::move(postfix));
}

std::vector<std::string> microkernel::features() const { return detail::features_of(postfix_); }

microkernel constant(double c, parameter_bounds bounds) {
  return named_leaf(operation::constant, {}, {{c, bounds}});
}

microkernel kronecker_delta(std::string feature, double h, parameter_bounds bounds) {
  return named_leaf(operation::kronecker_delta, {std::move(feature)}, {{h, bounds}});
}

microkernel square_exponential(std::string feature, double length_scale, parameter_bounds bounds) {
  return named_leaf(operation::square_exponential, {std::move(feature)}, {{length_scale, bounds}});
}

microkernel rational_quadratic(std::string feature, double length_scale, double alpha,
                               parameter_bounds bounds, parameter_bounds alpha_bounds) {
  return named_leaf(operation::rational_quadratic, {std::move(feature)},
                    {{length_scale, bounds}, {alpha, alpha_bounds}});
}

microkernel product(std::string feature) {
  return named_leaf(operation::product, {std::move(feature)});
}

microkernel dot_product(std::string feature) {
  return named_leaf(operation::dot_product, {std::move(feature)});
}

microkernel table(std::string feature, const std::vector<std::vector<double>>& similarities) {
  if (similarities.empty()) throw invalid_input("a table needs at least one row");
  expression_node node{operation::table, {std::move(feature)}};
  for (const std::vector<double>& row : similarities) {
    if (row.size() != similarities.size()) {
      throw invalid_input("a table must be square, but has ", similarities.size(),
                          " rows and a row of ", row.size());
    }
    node.numbers.insert(node.numbers.end(), row.begin(), row.end());
  }
  return leaf(std::move(node));
}

microkernel convolution(const microkernel& kernel, convolution_options options) {
  return microkernel_access::apply(
      options.mean ? operation::convolution_mean : operation::convolution_sum, kernel);
}

microkernel normalize(const microkernel& kernel) {
  return microkernel_access::apply(operation::normalize, kernel);
}

microkernel x_feature(std::string feature, std::optional<std::size_t> component) {
  return side_feature(operation::x_feature, std::move(feature), component);
}

microkernel y_feature(std::string feature, std::optional<std::size_t> component) {
  return side_feature(operation::y_feature, std::move(feature), component);
}

microkernel parameter(std::string name, double value, parameter_bounds bounds) {
  return leaf({operation::parameter, {}, {{{std::move(name), value, bounds}}}});
}

microkernel graph_size() { return leaf({operation::graph_size}); }

microkernel detail::wrap_custom(std::shared_ptr<const custom_function> function,
                                std::vector<std::string> features,
                                const std::vector<hyperparameter>& parameters) {
  expression_node node{operation::custom, std::move(features), {}, {}, std::move(function)};
  for (const hyperparameter& each : parameters) node.parameters.push_back({each});
  return leaf(std::move(node));
}

}  // namespace sparsewalk
