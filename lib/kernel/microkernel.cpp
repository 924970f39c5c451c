#include "sparsewalk/kernel/microkernel.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

#include "kernel/expression.hpp"
#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/message.hpp"

namespace sparsewalk {
namespace {

using detail::expression;
using detail::expression_node;
using detail::message;
using detail::operation;

const detail::named_microkernel* find_named(operation kind) {
  const auto* found =
      std::ranges::find(detail::named_microkernels, kind, &detail::named_microkernel::kind);
  return found == detail::named_microkernels.end() ? nullptr : found;
}

microkernel combine(const microkernel& left, const microkernel& right, operation kind) {
  expression postfix = left.postfix();
  postfix.insert(postfix.end(), right.postfix().begin(), right.postfix().end());
  postfix.push_back({kind});
  return microkernel(std::move(postfix));
}

std::string feature_text(const std::string& name) {
  if (detail::is_name_start(name.front()) && std::ranges::all_of(name, detail::is_name_part)) {
    return name;
  }
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string leaf_text(const expression_node& node) {
  const auto* named = find_named(node.kind);
  if (named == nullptr) return detail::exact_text(node.parameter);
  return message(named->name, '(', named->reads_feature ? feature_text(node.feature) + ", " : "",
                 detail::exact_text(node.parameter), ')');
}

}  // namespace

void detail::check_node(const expression_node& node) {
  const auto* named = find_named(node.kind);
  const std::string_view name = named == nullptr ? "a microkernel" : named->name;
  if (!std::isfinite(node.parameter)) {
    throw invalid_input(message(name, " needs a finite number, not ", node.parameter));
  }
  if (named != nullptr && named->reads_feature && node.feature.empty()) {
    throw invalid_input(message(name, " needs the name of a feature"));
  }
  if (node.kind == operation::square_exponential && node.parameter <= 0) {
    throw invalid_input(message(name, " needs a positive length scale, not ", node.parameter));
  }
}

std::vector<microkernel> detail::factors(const microkernel& kernel) {
  // Read backwards, a postfix product is its own operators with whole factors between them.
  const expression& postfix = kernel.postfix();
  std::vector<microkernel> found;
  for (auto last = postfix.end(); last != postfix.begin();) {
    auto first = last - 1;
    if (first->kind != operation::multiply) {
      for (int missing = is_binary(first->kind) ? 2 : 0; missing > 0;) {
        missing += is_binary((--first)->kind) ? 1 : -1;
      }
      found.emplace_back(expression(first, last));
    }
    last = first;
  }
  std::ranges::reverse(found);
  return found;
}

microkernel::microkernel(double value) : microkernel(expression{{operation::number, value}}) {}

microkernel::microkernel(expression postfix) : postfix_(std::move(postfix)) {
  int depth = 0;
  for (const expression_node& node : postfix_) {
    detail::check_node(node);
    depth += detail::is_binary(node.kind) ? -1 : 1;
    if (depth < 1) break;
    if (depth > detail::max_expression_depth) {
      throw invalid_input(
          message("a microkernel may nest at most ", detail::max_expression_depth, " deep"));
    }
  }
  if (depth != 1) throw invalid_input("a microkernel must be one whole expression");
}

std::vector<std::string> microkernel::features() const {
  std::vector<std::string> names;
  for (const expression_node& node : postfix_) {
    if (!node.feature.empty()) names.push_back(node.feature);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

microkernel constant(double c) { return microkernel(expression{{operation::constant, c}}); }

microkernel kronecker_delta(std::string feature, double h) {
  return microkernel(expression{{operation::kronecker_delta, h, std::move(feature)}});
}

microkernel square_exponential(std::string feature, double length_scale) {
  return microkernel(expression{{operation::square_exponential, length_scale, std::move(feature)}});
}

microkernel operator+(const microkernel& left, const microkernel& right) {
  return combine(left, right, operation::add);
}

microkernel operator*(const microkernel& left, const microkernel& right) {
  return combine(left, right, operation::multiply);
}

std::string to_string(const microkernel& kernel) {
  enum binding { sum, product, leaf };
  std::vector<std::pair<std::string, binding>> operands;
  for (const expression_node& node : kernel.postfix()) {
    if (!detail::is_binary(node.kind)) {
      operands.emplace_back(leaf_text(node), leaf);
      continue;
    }
    const binding own = node.kind == operation::add ? sum : product;
    const auto [right, right_binding] = std::move(operands.back());
    operands.pop_back();
    auto& [left, left_binding] = operands.back();
    if (left_binding < own) left = message('(', left, ')');
    left += own == sum ? " + " : " * ";
    left += right_binding <= own ? message('(', right, ')') : right;
    left_binding = own;
  }
  return operands.back().first;
}

std::ostream& operator<<(std::ostream& stream, const microkernel& kernel) {
  return stream << to_string(kernel);
}

}  // namespace sparsewalk
