// Recursive descent over
//
//   sum     = product { "+" product }
//   product = operand { "*" operand }
//   operand = number | "(" sum ")" | name "(" [ feature "," ] number ")"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "kernel/expression.hpp"
#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/message.hpp"

namespace sparsewalk {
namespace {

using detail::message;
using detail::operation;

class parser {
 public:
  explicit parser(std::string_view text) : text_(text) {}

  microkernel parse() {
    sum(0);
    if (position_ < text_.size()) refuse("expected '+', '*' or the end");
    return microkernel(std::move(postfix_));
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    constexpr std::size_t longest_quote = 200;
    throw invalid_input(message("column ", position_ + 1, " of '", text_.substr(0, longest_quote),
                                text_.size() > longest_quote ? "...': " : "': ", cause));
  }

  /// Skips blanks, and returns the next character or 0.
  char peek() {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    return position_ < text_.size() ? text_[position_] : '\0';
  }

  bool accept(char symbol) {
    if (peek() != symbol) return false;
    ++position_;
    return true;
  }

  void expect(char symbol) {
    if (!accept(symbol)) refuse(message("expected '", symbol, "'"));
  }

  double number() {
    peek();
    double value = 0;
    const char* first = text_.data() + position_;
    const auto [end, status] = std::from_chars(first, text_.data() + text_.size(), value);
    if (status == std::errc::result_out_of_range) refuse("the number is out of range");
    if (status != std::errc{}) refuse("expected a number");
    position_ += end - first;
    return value;
  }

  std::string_view name() {
    const std::size_t first = position_;
    while (position_ < text_.size() && detail::is_name_part(text_[position_])) ++position_;
    return text_.substr(first, position_ - first);
  }

  /// A name, or any text in quotes, within which the quote is doubled.
  std::string feature() {
    const char quote = peek();
    if (detail::is_name_start(quote)) return std::string(name());
    if (quote != '"' && quote != '\'') refuse("expected the name of a feature");
    std::string found;
    while (true) {
      const std::size_t close = text_.find(quote, position_ + 1);
      if (close == std::string_view::npos) refuse("the quote is never closed");
      found += text_.substr(position_ + 1, close - position_ - 1);
      position_ = close + 1;
      if (position_ == text_.size() || text_[position_] != quote) return found;
      found += quote;
    }
  }

  detail::expression_node call() {
    const std::size_t start = position_;
    const std::string_view called = name();
    const auto* named =
        std::ranges::find(detail::named_microkernels, called, &detail::named_microkernel::name);
    if (named == detail::named_microkernels.end()) {
      std::string known;
      for (const auto& each : detail::named_microkernels) {
        known += message(known.empty() ? "" : ", ", each.name);
      }
      position_ = start;
      refuse(message("there is no microkernel '", called, "'; there are ", known));
    }
    detail::expression_node node{named->kind};
    expect('(');
    if (named->reads_feature) {
      node.feature = feature();
      expect(',');
    }
    node.parameter = number();
    expect(')');
    return node;
  }

  void operand(int depth) {
    if (accept('(')) {
      if (depth == detail::max_expression_depth) refuse("the brackets nest too deeply");
      sum(depth + 1);
      expect(')');
      return;
    }
    const char next = peek();
    const std::size_t start = position_;
    if (detail::is_name_start(next)) {
      postfix_.push_back(call());
    } else if (std::isdigit(static_cast<unsigned char>(next)) != 0 || next == '.' || next == '-') {
      postfix_.push_back({operation::number, number()});
    } else {
      refuse("expected a number, a microkernel or '('");
    }
    try {
      detail::check_node(postfix_.back());
    } catch (const invalid_input& fault) {
      position_ = start;
      refuse(fault.what());
    }
  }

  void product(int depth) {
    operand(depth);
    while (accept('*')) {
      operand(depth);
      postfix_.push_back({operation::multiply});
    }
  }

  void sum(int depth) {
    product(depth);
    while (accept('+')) {
      product(depth);
      postfix_.push_back({operation::add});
    }
  }

  std::string_view text_;
  std::size_t position_ = 0;
  detail::expression postfix_;
};

}  // namespace

microkernel parse_microkernel(std::string_view text) { return parser(text).parse(); }

}  // namespace sparsewalk
