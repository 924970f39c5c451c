#include "io/sdf/molecule.hpp"

#include <algorithm>

#include "io/elements.hpp"

namespace sparsewalk::detail {
namespace {

/// `R`, `R#`, `R1` or `*`: a place where something else is attached.
bool is_placeholder(std::string_view symbol) {
  return symbol == "*" || symbol == "R#" ||
         (symbol.starts_with('R') &&
          symbol.find_first_not_of("0123456789", 1) == std::string_view::npos);
}

bool is_query(std::string_view symbol) {
  constexpr std::string_view wildcards[]{"A", "AH", "Q", "QH", "L", "X", "XH", "M", "MH"};
  return symbol.starts_with('[') || symbol.starts_with("NOT") ||
         std::ranges::count(wildcards, symbol) > 0;
}

}  // namespace

bool record_lines::next() {
  if (is_closed_ || !file.next_line()) return false;
  is_closed_ = trimmed(file.line()) == "$$$$";
  return !is_closed_;
}

bool record_lines::next_filled() {
  while (next()) {
    if (!trimmed(file.line()).empty()) return true;
  }
  return false;
}

std::string_view record_lines::require(std::string_view missing) {
  if (!next_filled()) file.refuse("it ends before ", missing);
  return file.line();
}

bool is_table_end(std::string_view line) {
  return line.starts_with('M') && trimmed(line.substr(1)) == "END";
}

int molecule_builder::element_of(std::string_view symbol) {
  if (const auto number = atomic_number(symbol)) return *number;
  if (is_heavy_hydrogen(symbol)) {
    file_.note(heavy_hydrogen_notice);
    return 1;
  }
  if (is_query(symbol)) file_.refuse("the query atom ", excerpt(symbol), " is not one element");
  if (!is_placeholder(symbol)) file_.refuse(excerpt(symbol), " is not an element");
  file_.note("R-groups and attachment points get the element 0");
  return 0;
}

std::int32_t molecule_builder::vertex_of(std::int64_t atom) const {
  if (atom < 1 || atom > atoms()) file_.refuse("atom ", atom, " is not from 1 to ", atoms());
  return static_cast<std::int32_t>(atom - 1);
}

void molecule_builder::add_atom(std::string_view symbol, std::int64_t charge) {
  elements_.push_back(element_of(symbol));
  charges_.push_back(charge);
}

void molecule_builder::add_bond(std::int64_t first, std::int64_t second, std::int64_t type) {
  const std::int32_t u = vertex_of(first);
  const std::int32_t v = vertex_of(second);
  if (u == v) file_.refuse("a bond joins an atom to itself");
  if (!joined_.insert(std::minmax(u, v)).second)
    file_.refuse("these two atoms have a bond already");
  if (type < 0 || type > 10) file_.refuse("there is no bond type ", type);
  if (type == 0 || type > 4)
    file_.note("query, coordination and hydrogen bonds have their type's number as their order");
  edges_.emplace_back(u, v);
  orders_.push_back(type);
}

void molecule_builder::set_charge(std::int64_t atom, std::int64_t charge) {
  charges_[vertex_of(atom)] = charge;
}

void molecule_builder::clear_charges() { std::ranges::fill(charges_, 0); }

labelled_graph molecule_builder::finish() {
  labelled_graph graph{static_cast<std::int32_t>(atoms()), std::move(edges_)};
  graph.vertex_features = {integer_feature("element", std::move(elements_)),
                           integer_feature("charge", std::move(charges_))};
  graph.edge_features = {integer_feature("order", std::move(orders_))};
  return graph;
}

}  // namespace sparsewalk::detail
