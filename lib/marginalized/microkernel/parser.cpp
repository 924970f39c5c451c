// Recursive descent over
//
//   sum     = product { ("+" | "-") product }
//   product = signed { ("*" | "/") signed }
//   signed  = "-" signed | operand [ "^" signed ]
//   operand = number | "(" sum ")" | "n" | ("x" | "y") "." name [ "[" index "]" ] | call

#include <cctype>
#include <charconv>
#include <map>
#include <utility>

#include "marginalized/microkernel/syntax.hpp"
#include "sparsewalk/core/error.hpp"

namespace sparsewalk {
namespace {

using detail::expression_node;
using detail::operation;
using text::message;

/// Brackets, calls, signs and powers within one another. It bounds the recursion.
constexpr int max_nesting = 256;

class parser {
 public:
  explicit parser(std::string_view text) : text_(text) {}

  microkernel parse() {
    sum();
    if (position_ < text_.size()) refuse("expected an operator or the end");
    return detail::microkernel_access::make(std::move(postfix_));
  }

 private:
  [[noreturn]] void refuse_at(std::size_t position, std::string_view cause) const {
    constexpr std::size_t longest_quote = 200;
    throw invalid_input("column ", position + 1, " of '",
                        text::printable(text_.substr(0, longest_quote)),
                        text_.size() > longest_quote ? "...': " : "': ", cause);
  }
  [[noreturn]] void refuse(std::string_view cause) const { refuse_at(position_, cause); }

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

  std::string_view word() {
    peek();
    const std::size_t first = position_;
    while (position_ < text_.size() && detail::is_name_part(text_[position_])) ++position_;
    return text_.substr(first, position_ - first);
  }

  bool accept_word(std::string_view wanted) {
    peek();
    const std::size_t first = position_;
    if (word() == wanted) return true;
    position_ = first;
    return false;
  }

  template <class Number = double>
  Number number() {
    peek();
    Number value = 0;
    const char* first = text_.data() + position_;
    const auto [end, status] = std::from_chars(first, text_.data() + text_.size(), value);
    if (status == std::errc::result_out_of_range) refuse("the number is out of range");
    if (status != std::errc{}) refuse("expected a number");
    position_ += end - first;
    return value;
  }

  /// A word, or any text in quotes, within which the quote is doubled.
  std::string name_of(std::string_view what) {
    const char quote = peek();
    if (detail::is_name_start(quote)) return std::string(word());
    if (quote != '"' && quote != '\'') refuse(message("expected the name of a ", what));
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

  template <class Read>
  auto list(Read read) {
    std::vector<decltype(read())> elements;
    expect('[');
    do {
      elements.push_back(read());
    } while (accept(','));
    expect(']');
    return elements;
  }

  parameter_bounds bounds() {
    if (accept_word("fixed")) return fixed_bounds;
    if (!accept('(')) refuse("expected 'fixed' or (low, high)");
    parameter_bounds range{number()};
    expect(',');
    range.high = number();
    expect(')');
    return range;
  }

  /// Reads `keyword = value`, after a comma.
  void option(expression_node& node) {
    const std::size_t keywords = node.parameters.size();
    for (std::size_t index = 0; index < keywords; ++index) {
      if (!accept_word(detail::bounds_keywords.at(index))) continue;
      expect('=');
      node.parameters[index].bounds = bounds();
      return;
    }
    if (keywords > 0)
      refuse(keywords == 1 ? "expected bounds=" : "expected bounds= or alpha_bounds=");
    if (!accept_word("mean")) refuse("expected mean=");
    expect('=');
    const bool is_sum = accept_word("false") || accept_word("False");
    if (!is_sum && !accept_word("true") && !accept_word("True")) refuse("expected true or false");
    node.kind = is_sum ? operation::convolution_sum : operation::convolution_mean;
  }

  expression_node call(const detail::named_operation& named) {
    expression_node node{named.kind};
    bool is_first = true;
    const auto next_argument = [&] { expect(std::exchange(is_first, false) ? '(' : ','); };
    const auto add_parameter = [&](std::string name) {
      next_argument();
      node.parameters.push_back({{std::move(name), number(), detail::default_bounds(node.kind)}});
    };
    for (int operand = 0; operand < detail::operand_count(node.kind); ++operand) {
      next_argument();
      sum();
    }
    if (named.reads_feature) {
      next_argument();
      node.features = {name_of("feature")};
    }
    if (node.kind == operation::parameter) {
      next_argument();
      add_parameter(name_of("parameter"));
    }
    for (const std::string_view name : named.parameters) {
      if (!name.empty()) add_parameter(std::string(name));
    }
    if (node.kind == operation::table) {
      next_argument();
      const auto rows = list([&] { return list([&] { return number(); }); });
      node = located([&] {
        return detail::microkernel_access::postfix(table(node.features.front(), rows)).front();
      });
    }
    const bool has_options = !node.parameters.empty() || detail::is_convolution(node.kind);
    while (has_options && accept(',')) option(node);
    expect(')');
    return node;
  }

  expression_node side_feature(operation side) {
    expect('.');
    expression_node node{side, {name_of("feature")}};
    if (accept('[')) {
      node.numbers = {static_cast<double>(number<std::uint32_t>())};
      expect(']');
    }
    return node;
  }

  expression_node named_operand() {
    const std::string_view name = word();
    if (name == "x") return side_feature(operation::x_feature);
    if (name == "y") return side_feature(operation::y_feature);
    if (name == "n") return {operation::graph_size};
    std::string listed;
    std::vector<std::string> known;
    for (const auto& each : detail::named_operations) {
      if (each.name == name) return call(each);
      listed += known.emplace_back(each.name) + ", ";
    }
    const std::string hint = text::suggestion(name, known);
    refuse_at(
        operand_start_,
        message("there is no microkernel ", text::excerpt(name),
                hint.empty() ? "; there are " + listed + "x.feature, y.feature and n" : hint));
  }

  /// What `make` returns. Its refusal gets the column of the operand that is being read.
  template <class Make>
  std::invoke_result_t<Make> located(Make make) const {
    try {
      return make();
    } catch (const invalid_input& fault) {
      refuse_at(operand_start_, fault.what());
    }
  }

  void add(expression_node node) {
    located([&] { detail::check_node(node); });
    waiting_ += 1 - detail::operand_count(node.kind);
    if (waiting_ > detail::max_expression_depth) {
      refuse_at(operand_start_, "the expression nests too deeply");
    }
    if (node.kind == operation::parameter) {
      const hyperparameter& own = node.parameters.front();
      if (parameters_.try_emplace(own.name, own).first->second != own) {
        refuse_at(operand_start_,
                  message(text::excerpt(own.name), " had another value or other bounds"));
      }
    }
    detail::append_node(postfix_, std::move(node));
  }

  void operand() {
    if (accept('(')) {
      sum();
      expect(')');
      return;
    }
    const char next = peek();
    const std::size_t outer_start = std::exchange(operand_start_, position_);
    if (detail::is_name_start(next)) {
      add(named_operand());
    } else if (std::isdigit(static_cast<unsigned char>(next)) != 0 || next == '.') {
      add({.numbers = {number()}});
    } else {
      refuse("expected a number, a microkernel or '('");
    }
    operand_start_ = outer_start;
  }

  void signed_power() {
    if (++nesting_ > max_nesting) refuse("the expression nests too deeply");
    if (accept('-')) {
      signed_power();
      add({operation::negate});
    } else {
      operand();
      if (accept('^')) {
        signed_power();
        add({operation::power});
      }
    }
    --nesting_;
  }

  void product() {
    signed_power();
    for (char symbol = peek(); accept('*') || accept('/'); symbol = peek()) {
      signed_power();
      add({symbol == '*' ? operation::multiply : operation::divide});
    }
  }

  void sum() {
    product();
    for (char symbol = peek(); accept('+') || accept('-'); symbol = peek()) {
      product();
      add({symbol == '+' ? operation::add : operation::subtract});
    }
  }

  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t operand_start_ = 0;
  int nesting_ = 0;
  int waiting_ = 0;
  std::map<std::string, hyperparameter> parameters_;
  detail::expression postfix_;
};

}  // namespace

microkernel parse_microkernel(std::string_view text) { return parser(text).parse(); }

}  // namespace sparsewalk
