// Graphs from molecules, atoms and files. Python's RDKit serves the library as its toolkit.

#include <nanobind/stl/array.h>

#include "any_array.hpp"
#include "any_batch.hpp"
#include "sparsewalk/io/graph_file.hpp"

namespace sparsewalk::python {
namespace {

using numbers = std::vector<int>;
/// The members of `parsed_molecule`, as `_rdkit.Molecule` lists them.
using molecule_fields =
    std::tuple<std::string, bool, std::vector<std::string>, numbers, numbers, numbers,
               std::vector<numbers>, std::vector<std::array<double, 3>>, numbers, numbers, numbers,
               numbers, std::string, std::string>;

std::vector<parsed_molecule> to_molecules(const nb::handle& taken) {
  std::vector<parsed_molecule> molecules;
  for (const nb::handle each : taken) {
    molecules.push_back(
        std::apply([](auto&&... fields) { return parsed_molecule{std::move(fields)...}; },
                   nb::cast<molecule_fields>(each)));
  }
  return molecules;
}

/// Runs `read(toolkit)` without the GIL, except while `parse` works.
template <class Read>
nb::tuple read_with(const nb::callable& parse, Read read) {
  const auto toolkit = [&](const std::vector<std::string>& texts, const molecule_request& request) {
    constexpr const char* notations[]{"smiles", "molfile", "mol2"};
    const nb::gil_scoped_acquire held;
    nb::list given;
    for (const std::string& text : texts) given.append(lenient_text(text));
    return to_molecules(parse(given, notations[static_cast<int>(request.written_in)]));
  };
  const graph_file file = [&] {
    const nb::gil_scoped_release released;
    return read(toolkit);
  }();
  nb::list notices;
  for (const std::string& notice : file.notices) notices.append(lenient_text(notice));
  nb::list descriptions;
  for (const auto& [title, properties] : file.descriptions) {
    const nb::dict fields;
    for (const auto& [key, value] : properties) fields[lenient_text(key)] = lenient_text(value);
    descriptions.append(nb::make_tuple(lenient_text(title), fields));
  }
  return nb::make_tuple(any_batch{file.graphs}, notices, descriptions, file.skipped);
}

/// Each structure has its atomic numbers, its positions and its cell.
any_batch from_atoms(const std::vector<std::tuple<any_array, any_array, periodic_cell>>& structures,
                     const graph_read_options& options) {
  atom_graph({}, {}, {}, options.distances);  // So that no molecule is blamed for a bad option.
  std::vector<labelled_graph> graphs;
  for (const auto& [elements, positions, cell] : structures) {
    try {
      const auto points = positions.elements<double, host_space>();
      std::vector<std::array<double, 3>> places(points.size() / 3);
      for (std::size_t at = 0; at < 3 * places.size(); ++at) places[at / 3][at % 3] = points[at];
      graphs.push_back(atom_graph(to_vector<int>(elements), places, cell, options.distances));
    } catch (const invalid_input& fault) {
      throw invalid_input("molecule " + std::to_string(graphs.size()) + ": " + fault.what());
    }
  }
  return {make_batch(graphs)};
}

std::optional<char> one_character(const std::optional<std::string>& text, const char* role) {
  if (text && text->size() != 1)
    throw invalid_input(role + std::string(" must be one ASCII character"));
  return text ? std::optional((*text)[0]) : std::nullopt;
}

}  // namespace

void bind_molecules(nb::module_& module) {
  using namespace nb::literals;
  using maybe_text = const std::optional<std::string>&;
  nb::class_<graph_read_options>(module, "Reading")
      .def(
          "__init__",
          [](graph_read_options* self, const std::string& format, bool skip_bad_records,
             bool explicit_hydrogens, bool geometry, std::optional<double> cutoff,
             const std::string& weight, const std::string& smiles, std::optional<bool> header,
             maybe_text separator, maybe_text decimal, bool directed) {
            new (self) graph_read_options{
                parse_file_format(format),
                skip_bad_records,
                explicit_hydrogens,
                geometry,
                {cutoff, parse_edge_weight(weight)},
                smiles,
                {header, one_character(separator, "separator"), one_character(decimal, "decimal")},
                0,
                directed};
          },
          "format"_a = "auto", "skip_bad_records"_a = false, "explicit_hydrogens"_a = false,
          "geometry"_a = false, "cutoff"_a = nb::none(), "weight"_a = "tent", "smiles"_a = "smiles",
          "header"_a = nb::none(), "separator"_a = nb::none(), "decimal"_a = nb::none(),
          "directed"_a = false);
  module.def("read_graphs", [](const nb::bytes& path, const graph_read_options& options,
                               const nb::callable& parse) {
    const std::string name(path.c_str(), path.size());
    return read_with(parse,
                     [&](const auto& toolkit) { return read_graphs_with(toolkit, name, options); });
  });
  module.def("from_smiles", [](const std::vector<std::string>& smiles,
                               const graph_read_options& options, const nb::callable& parse) {
    return read_with(
        parse, [&](const auto& toolkit) { return from_smiles_with(toolkit, smiles, options); });
  });
  module.def("from_molecules",
             [](const nb::list& taken) { return any_batch{bond_graphs(to_molecules(taken))}; });
  module.def("from_atoms", &from_atoms, without_gil{});
}

}  // namespace sparsewalk::python
