// Reads a covariance, and multiplies it out into a sum of products:
//
//   sum     = product { "+" product }
//   product = operand [ "^" digit ] { "*" operand [ "^" digit ] }
//   operand = "1" | "(" sum ")" | factor "(" input ")"

#include "model/covariance.hpp"

#include <algorithm>
#include <array>
#include <iomanip>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::array factor_names{"graph",  "similarity", "subtrees",
                                  "matern", "gaussian",   "linear"};

bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

class covariance_parser {
 public:
  using sum_of_products = std::vector<std::vector<covariance_factor>>;

  covariance_parser(const std::string& text, const std::vector<std::string>& inputs)
      : in_(text), inputs_(inputs) {}

  sum_of_products whole() {
    sum_of_products terms = sum(0);
    if (peek() != EOF) refuse("expected + or *");
    return terms;
  }

 private:
  static constexpr std::size_t most_terms = 256;
  static constexpr std::size_t most_factors = 64;
  static constexpr int most_nesting = 32;

  int peek() {
    column_ = static_cast<std::size_t>(
                  (in_ >> std::ws).rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)) +
              1;
    return in_.peek();
  }
  bool takes(char sign) { return peek() == sign && in_.get() != EOF; }
  void expect(char sign) {
    if (!takes(sign)) refuse("expected ", sign);
  }
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    throw invalid_input("the covariance, at column ", column_, ": ", cause...);
  }

  int position_among(const std::vector<std::string>& known, const char* what) {
    std::string word;
    if (peek() == '\'') {
      in_ >> std::quoted(word, '\'');
    } else {
      while (is_word_character(static_cast<char>(in_.peek()))) word += static_cast<char>(in_.get());
    }
    const auto found = std::ranges::find(known, word);
    if (found == known.end())
      refuse("there is no ", what, ' ', excerpt(word), "; there are ", joined(known, excerpt));
    return static_cast<int>(found - known.begin());
  }

  [[nodiscard]] sum_of_products times(const sum_of_products& left,
                                      const sum_of_products& right) const {
    sum_of_products terms;
    for (const auto& first : left) {
      for (const auto& second : right) {
        auto& term = terms.emplace_back(first);
        term.insert(term.end(), second.begin(), second.end());
        if (terms.size() > most_terms || term.size() > most_factors)
          refuse("it multiplies out to more than ", most_terms, " terms, or ", most_factors,
                 " factors in one");
      }
    }
    return terms;
  }

  sum_of_products operand(int depth) {
    if (takes('1')) return {{}};
    if (takes('(')) {
      if (depth == most_nesting) refuse("brackets are nested too deeply");
      sum_of_products inner = sum(depth + 1);
      expect(')');
      return inner;
    }
    const auto kind = static_cast<factor_kind>(
        position_among({factor_names.begin(), factor_names.end()}, "factor"));
    expect('(');
    const int input = position_among(inputs_, "input");
    expect(')');
    return {{{kind, input}}};
  }

  sum_of_products product(int depth) {
    sum_of_products terms{{}};
    do {
      const sum_of_products base = operand(depth);
      int power = 1;
      if (takes('^') &&
          (peek() == EOF || !(in_ >> power) || power < 1 || power > 9 || in_.peek() == '.'))
        refuse("a power is a whole number from 1 to 9; `similarity` fits its own");
      for (; power > 0; --power) terms = times(terms, base);
    } while (takes('*'));
    return terms;
  }

  sum_of_products sum(int depth) {
    sum_of_products terms = product(depth);
    while (takes('+')) std::ranges::move(product(depth), std::back_inserter(terms));
    return terms;
  }

  std::istringstream in_;
  const std::vector<std::string>& inputs_;
  std::size_t column_ = 1;
};

}  // namespace

std::string quoted_input(const std::string& name) {
  return !name.empty() && std::ranges::all_of(name, is_word_character)
             ? name
             : message(std::quoted(name, '\''));
}

covariance_form::covariance_form(const std::string& written, const std::vector<std::string>& inputs)
    : text(written) {
  const auto terms = covariance_parser(written, inputs).whole();
  const auto name_of = [&](const covariance_factor& factor) {
    return message(factor_names[static_cast<int>(factor.kind)], '(',
                   quoted_input(inputs[factor.input]), ')');
  };
  parameter_names.resize(terms.size());
  for (std::size_t number = 0; number < terms.size(); ++number) {
    std::string term;
    for (const covariance_factor& factor : terms[number])
      term += (term.empty() ? "" : " * ") + name_of(factor);
    parameter_names[number] = "weight of " + (term.empty() ? "1" : term);
    for (covariance_factor factor : terms[number]) {
      const bool has_power = factor.kind == factor_kind::similarity;
      if (has_power || factor.kind == factor_kind::matern || factor.kind == factor_kind::gaussian) {
        factor.parameter = static_cast<int>(parameter_names.size());
        parameter_names.push_back(message(has_power ? "extra power of " : "inverse length of ",
                                          name_of(factor), " in term ", number + 1));
      }
      factors.push_back(factor);
    }
    term_starts.push_back(static_cast<int>(factors.size()));
  }
  parameter_names.emplace_back("noise");
}

bool covariance_form::uses(factor_kind kind, std::size_t input) const {
  return std::ranges::any_of(factors, [&](const covariance_factor& each) {
    return each.kind == kind && std::cmp_equal(each.input, input);
  });
}

}  // namespace sparsewalk::detail
