#include <ostream>
#include <utility>

#include "marginalized/microkernel/syntax.hpp"
#include "sparsewalk/core/text.hpp"

namespace sparsewalk {
namespace {

using detail::expression_node;
using detail::operation;
using text::exact_text;
using text::message;

/// The precedence of a text's outermost operator, from the lowest.
enum class binding { sum, product, sign, power, whole };

struct printed {
  std::string text;
  binding holds = binding::whole;

  /// The text, in brackets if its precedence is below `needed`.
  [[nodiscard]] std::string as(binding needed) && {
    return holds < needed ? message('(', text, ')') : std::move(text);
  }
};

std::string name_text(const std::string& name) {
  if (detail::is_name_start(name.front()) && std::ranges::all_of(name, detail::is_name_part)) {
    return name;
  }
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string table_text(const expression_node& node) {
  std::vector<std::string> rows;
  std::vector<std::string> row;
  for (const double entry : node.numbers) {
    row.push_back(exact_text(entry));
    if (row.size() < detail::table_side(node)) continue;
    rows.push_back(message('[', text::joined(std::exchange(row, {})), ']'));
  }
  return message('[', text::joined(rows), ']');
}

std::string call_text(const expression_node& node, std::vector<std::string> arguments) {
  const bool is_custom = node.kind == operation::custom;
  for (const std::string& feature : node.features) arguments.push_back(name_text(feature));
  for (const hyperparameter& parameter : node.parameters) {
    if (node.kind == operation::parameter) arguments.push_back(name_text(parameter.name));
    arguments.push_back((is_custom ? parameter.name + '=' : "") + exact_text(parameter.value));
  }
  if (is_custom) return message("callable(", text::joined(arguments), ')');

  for (std::size_t number = 0; number < node.parameters.size(); ++number) {
    const parameter_bounds& bounds = node.parameters[number].bounds;
    if (bounds == detail::default_bounds(node.kind)) continue;
    const auto range = message('(', exact_text(bounds.low), ", ", exact_text(bounds.high), ')');
    arguments.push_back(
        message(detail::bounds_keywords.at(number), '=', bounds.fixed ? "fixed" : range));
  }
  if (node.kind == operation::table) arguments.push_back(table_text(node));
  if (node.kind == operation::convolution_sum) arguments.emplace_back("mean=false");
  return message(detail::node_name(node), '(', text::joined(arguments), ')');
}

printed print_leaf(const expression_node& node) {
  if (node.kind == operation::number) {
    const std::string text = exact_text(node.numbers.front());
    return {text, text.front() == '-' ? binding::sign : binding::whole};
  }
  if (node.kind == operation::graph_size) return {"n"};
  if (!detail::reads_one_side(node.kind)) {
    return {call_text(node, {})};
  }
  return {message(node.kind == operation::x_feature ? "x." : "y.", name_text(node.features.front()),
                  node.numbers.empty() ? "" : message('[', exact_text(node.numbers[0]), ']'))};
}

printed print_binary(const expression_node& node, printed left, printed right) {
  const auto infix = [&](binding of_left, const char* symbol, binding of_right, binding own) {
    return printed{std::move(left).as(of_left) + symbol + std::move(right).as(of_right), own};
  };
  using enum binding;
  if (node.kind == operation::add) return infix(sum, " + ", product, sum);
  if (node.kind == operation::subtract) return infix(sum, " - ", product, sum);
  if (node.kind == operation::multiply) return infix(product, " * ", sign, product);
  if (node.kind == operation::divide) return infix(product, " / ", sign, product);
  if (node.kind == operation::power) return infix(whole, " ^ ", sign, power);
  return {call_text(node, {left.text, right.text})};
}

}  // namespace

std::string to_string(const microkernel& kernel) {
  std::vector<printed> operands;
  const auto take = [&] {
    printed last = std::move(operands.back());
    operands.pop_back();
    return last;
  };
  for (const expression_node& node : detail::microkernel_access::postfix(kernel)) {
    if (detail::operand_count(node.kind) == 0) {
      operands.push_back(print_leaf(node));
    } else if (node.kind == operation::negate) {
      operands.push_back({'-' + take().as(binding::sign), binding::sign});
    } else if (detail::operand_count(node.kind) == 1) {
      operands.push_back({call_text(node, {take().text})});
    } else {
      printed right = take();
      operands.push_back(print_binary(node, take(), std::move(right)));
    }
  }
  return take().text;
}

std::ostream& operator<<(std::ostream& stream, const microkernel& kernel) {
  return stream << to_string(kernel);
}

}  // namespace sparsewalk
