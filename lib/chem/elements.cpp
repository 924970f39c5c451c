#include "chem/elements.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace sparsewalk::detail {
namespace {

// By atomic number, with van der Waals radii in angstroms: the values of the CRC Handbook of
// Chemistry and Physics, as the mendeleev package lists them.
constexpr std::array<std::pair<std::string_view, double>, 103> elements{
    {{"h", 1.10},  {"he", 1.40}, {"li", 1.82}, {"be", 1.53}, {"b", 1.92},  {"c", 1.70},
     {"n", 1.55},  {"o", 1.52},  {"f", 1.47},  {"ne", 1.54}, {"na", 2.27}, {"mg", 1.73},
     {"al", 1.84}, {"si", 2.10}, {"p", 1.80},  {"s", 1.80},  {"cl", 1.75}, {"ar", 1.88},
     {"k", 2.75},  {"ca", 2.31}, {"sc", 2.15}, {"ti", 2.11}, {"v", 2.07},  {"cr", 2.06},
     {"mn", 2.05}, {"fe", 2.04}, {"co", 2.00}, {"ni", 1.97}, {"cu", 1.96}, {"zn", 2.01},
     {"ga", 1.87}, {"ge", 2.11}, {"as", 1.85}, {"se", 1.90}, {"br", 1.85}, {"kr", 2.02},
     {"rb", 3.03}, {"sr", 2.49}, {"y", 2.32},  {"zr", 2.23}, {"nb", 2.18}, {"mo", 2.17},
     {"tc", 2.16}, {"ru", 2.13}, {"rh", 2.10}, {"pd", 2.10}, {"ag", 2.11}, {"cd", 2.18},
     {"in", 1.93}, {"sn", 2.17}, {"sb", 2.06}, {"te", 2.06}, {"i", 1.98},  {"xe", 2.16},
     {"cs", 3.43}, {"ba", 2.68}, {"la", 2.43}, {"ce", 2.42}, {"pr", 2.40}, {"nd", 2.39},
     {"pm", 2.38}, {"sm", 2.36}, {"eu", 2.35}, {"gd", 2.34}, {"tb", 2.33}, {"dy", 2.31},
     {"ho", 2.30}, {"er", 2.29}, {"tm", 2.27}, {"yb", 2.26}, {"lu", 2.24}, {"hf", 2.23},
     {"ta", 2.22}, {"w", 2.18},  {"re", 2.16}, {"os", 2.16}, {"ir", 2.13}, {"pt", 2.13},
     {"au", 2.14}, {"hg", 2.23}, {"tl", 1.96}, {"pb", 2.02}, {"bi", 2.07}, {"po", 1.97},
     {"at", 2.02}, {"rn", 2.20}, {"fr", 3.48}, {"ra", 2.83}, {"ac", 2.47}, {"th", 2.45},
     {"pa", 2.43}, {"u", 2.41},  {"np", 2.39}, {"pu", 2.43}, {"am", 2.44}, {"cm", 2.45},
     {"bk", 2.44}, {"cf", 2.45}, {"es", 2.45}, {"fm", 2.45}, {"md", 2.46}, {"no", 2.46},
     {"lr", 2.46}}};

}  // namespace

std::optional<element> find_element(std::string_view name) {
  int number = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), number).ptr ==
      name.data() + name.size()) {
    return find_element(number);
  }
  const auto* found = std::ranges::find(elements, lower_case(name.substr(0, 3)),
                                        [](const auto& known) { return known.first; });
  return find_element(static_cast<int>(found - elements.begin()) + 1);
}

std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

void check_atom_names(const labelled_graph& graph, const std::vector<std::string_view>& names) {
  constexpr std::string_view doubtful[]{"CA", "CD", "CE", "ND", "NE", "HE", "HG", "HO"};
  const auto& lengths = std::get<feature::reals>(graph.edge_features[0].values);
  for (std::size_t edge = 0; edge < lengths.size(); ++edge) {
    if (lengths[edge] > 1.65) continue;
    for (const std::int32_t atom : {graph.edges[edge].first, graph.edges[edge].second}) {
      if (std::ranges::count(doubtful, without_number(names[atom])) == 0) continue;
      throw invalid_input(excerpt(names[atom]),
                          " is bonded as the name of an atom in a "
                          "protein would be; give symbols of elements, such as C or Ca");
    }
  }
}

std::optional<element> find_element(int number) {
  if (number < 1 || number > std::ssize(elements)) return std::nullopt;
  return element{number, elements[number - 1].second, elements[number - 1].first};
}

}  // namespace sparsewalk::detail
