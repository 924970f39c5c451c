#include "model/conversion.hpp"

#include "chem/elements.hpp"

namespace sparsewalk::detail {
namespace {

batch_arrays first_graphs(const graph_batch<host_space>& graphs) {
  return graphs.slice(0, std::min<std::size_t>(graphs.size(), 16)).arrays();
}

/// The first value of an item's feature, or NaN if there is none.
double number_at(const std::vector<feature>& table, const char* name, std::int64_t item) {
  const feature* column = find_feature(table, name);
  if (column == nullptr || column->is_list()) return NAN;
  return std::visit(
      [&](const auto& values) { return static_cast<double>(values[item * column->width]); },
      column->values);
}

/// By the first atom that has hydrogens, if there is one.
std::optional<bool> has_hydrogen_vertices(const batch_arrays& arrays) {
  const auto is_hydrogen = [&](std::int32_t atom) {
    return number_at(arrays.vertex_features, "element", atom) == 1;
  };
  for (std::int32_t atom = 0; atom < arrays.vertex_offsets.back(); ++atom) {
    if (!is_hydrogen(atom) && number_at(arrays.vertex_features, "hydrogens", atom) > 0)
      return std::any_of(arrays.targets.begin() + arrays.edge_offsets[atom],
                         arrays.targets.begin() + arrays.edge_offsets[atom + 1], is_hydrogen);
  }
  return std::nullopt;
}

/// Whether these options give the first edge, if there is one, its weight.
std::optional<bool> has_weights_of(const batch_arrays& arrays, const atom_graph_options& options) {
  if (arrays.targets.empty()) return std::nullopt;
  const auto source =
      std::ranges::upper_bound(arrays.edge_offsets, 0) - arrays.edge_offsets.begin() - 1;
  std::vector<int> ends;
  for (const std::int64_t atom : {source, std::ptrdiff_t{arrays.targets[0]}}) {
    const double element = number_at(arrays.vertex_features, "element", atom);
    if (!(std::abs(element) < 1000) || !find_element(ends.emplace_back(element))) return false;
  }
  const double length = number_at(arrays.edge_features, "length", 0);
  if (!std::isfinite(length)) return false;
  const labelled_graph pair = atom_graph(ends, {{0, 0, 0}, {length, 0, 0}}, {}, options);
  return !pair.weights.empty() &&
         std::abs(pair.weights[0] - (arrays.weights.empty() ? 1 : arrays.weights[0])) < 1e-6;
}

}  // namespace

graph_read_options reading_as_shown(graph_read_options reading, input_kind kind,
                                    const graph_batch<host_space>& graphs) {
  if (kind == input_kind::molecules)
    reading.explicit_hydrogens =
        has_hydrogen_vertices(first_graphs(graphs)).value_or(reading.explicit_hydrogens);
  return reading;
}

void check_made_alike(const input_recipe& input, const graph_read_options& reading,
                      const graph_batch<host_space>& training,
                      const graph_batch<host_space>& given) {
  if (given.empty()) return;
  const batch_arrays known = first_graphs(training);
  const batch_arrays fresh = first_graphs(given);
  const auto refuse = [&](const auto&... cause) {
    throw invalid_input("the input ", excerpt(input.name), " is unlike the model's, which has ",
                        to_string(input.kind), cause...);
  };
  for (const std::string& name : input.vertex_labels) {
    if (find_feature(fresh.vertex_features, name) == nullptr)
      refuse(" with the vertex feature ", excerpt(name));
  }
  if (input.kind == input_kind::molecules) {
    const auto then = has_hydrogen_vertices(known);
    const auto now = has_hydrogen_vertices(fresh);
    if (then && now && then != now) refuse(*then ? ", with" : ", without", " explicit hydrogens");
  } else if (input.kind == input_kind::structures) {
    const auto then = has_weights_of(known, reading.distances);
    const auto now = has_weights_of(fresh, reading.distances);
    if (then && now && then != now)
      refuse(" under another cutoff or weight; make new graphs as those were made");
  }
}

}  // namespace sparsewalk::detail
