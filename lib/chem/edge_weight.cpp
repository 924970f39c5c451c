#include <cmath>

#include "sparsewalk/chem/atom_graph.hpp"

namespace sparsewalk {

void detail::check_options(const atom_graph_options& options) {
  const auto is_positive = [](double value) { return value > 0 && std::isfinite(value); };
  if (!is_positive(options.cutoff.value_or(1)))
    throw invalid_input("the cutoff must be positive, not ", options.cutoff.value_or(1));
  const auto& [a, b] = options.weight;
  if (!is_positive(a) || (b && (!is_positive(*b) || *b >= a)))
    throw invalid_input("a weight's powers must be positive, and a bell's first one the larger");
}

edge_weight parse_edge_weight(std::string_view text) {
  std::string form = text::lower_case(text);
  std::erase(form, ' ');
  if (form == "tent") return {};
  if (form == "bell") return {3, 2};
  const bool is_bell = form.starts_with("bell(");
  if ((is_bell || form.starts_with("tent(")) && form.ends_with(')')) {
    const std::string powers = form.substr(5, form.size() - 6);
    const std::size_t comma = is_bell ? powers.find(',') : std::string::npos;
    const auto a = text::parse_real(powers.substr(0, comma));
    const auto b = is_bell ? text::parse_real(powers.substr(comma + 1)) : std::nullopt;
    if (a && (!is_bell || (b && comma != std::string::npos))) {
      detail::check_options({.weight = {*a, b}});
      return {*a, b};
    }
  }
  throw invalid_input("a weight is tent, tent(a), bell or bell(a, b), not " + text::excerpt(text));
}

}  // namespace sparsewalk
