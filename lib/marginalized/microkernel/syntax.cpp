#include "marginalized/microkernel/syntax.hpp"

#include <cmath>
#include <utility>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {
namespace {

void check_table(const expression_node& node) {
  const std::size_t side = table_side(node);
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < row; ++column) {
      if (node.numbers[row * side + column] == node.numbers[column * side + row]) continue;
      throw invalid_input("a table must be symmetric, but its entries [", row, "][", column,
                          "] and [", column, "][", row, "] differ");
    }
  }
}

}  // namespace

std::string node_name(const expression_node& node) {
  if (const auto* named = find_named(node.kind)) return std::string(named->name);
  if (node.kind == operation::x_feature) return "x." + node.features.front();
  if (node.kind == operation::y_feature) return "y." + node.features.front();
  if (node.kind == operation::graph_size) return "n";
  return node.kind == operation::custom ? "a user's callable" : "a microkernel";
}

void check_bounds(const hyperparameter& parameter) {
  if (parameter.bounds.fixed || parameter.bounds.low <= parameter.bounds.high) return;
  throw invalid_input("the bounds of ", parameter.name, " must be in order, but are (",
                      parameter.bounds.low, ", ", parameter.bounds.high, ")");
}

void check_node(const expression_node& node) {
  const auto refuse = [&](const auto&... need) {
    throw invalid_input(node_name(node), " needs ", need...);
  };
  for (const std::string& feature : node.features) {
    if (feature.empty()) refuse("the name of a feature");
  }
  for (const double number : node.numbers) {
    if (!std::isfinite(number)) refuse("a finite number, not ", number);
  }
  const bool is_radial =
      node.kind == operation::square_exponential || node.kind == operation::rational_quadratic;
  for (const hyperparameter& parameter : node.parameters) {
    if (parameter.name.empty()) refuse("a name for each parameter");
    if (!std::isfinite(parameter.value)) refuse("a finite number, not ", parameter.value);
    if (is_radial && parameter.value <= 0) {
      refuse("a positive ", &parameter == node.parameters.data() ? "length scale" : "alpha",
             ", not ", parameter.value);
    }
    check_bounds(parameter);
  }
  if (node.kind == operation::table) check_table(node);
}

void append_node(expression& postfix, expression_node node) {
  if (node.kind == operation::negate && postfix.back().kind == operation::number) {
    postfix.back().numbers.front() *= -1;
  } else {
    postfix.push_back(std::move(node));
  }
}

std::size_t table_side(const expression_node& node) {
  return std::lround(std::sqrt(static_cast<double>(node.numbers.size())));
}

std::vector<std::size_t> subexpression_starts(expression_span postfix) {
  std::vector<std::size_t> starts;
  starts.reserve(postfix.size());
  for (const expression_node& node : postfix) {
    std::size_t start = starts.size();
    for (int operand = 0; operand < operand_count(node.kind); ++operand) start = starts[start - 1];
    starts.push_back(start);
  }
  return starts;
}

std::vector<std::string> features_of(expression_span postfix) {
  std::vector<std::string> names;
  for (const expression_node& node : postfix) {
    names.insert(names.end(), node.features.begin(), node.features.end());
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

column_range columns_of(expression_span postfix) {
  column_range range;
  for (const expression_node& node : postfix) {
    for (const node_parameter& parameter : node.parameters) {
      if (parameter.column < 0) continue;
      range.first = range.last == 0 ? parameter.column : std::min(range.first, parameter.column);
      range.last = std::max(range.last, parameter.column + 1);
    }
  }
  return range;
}

}  // namespace sparsewalk::detail
