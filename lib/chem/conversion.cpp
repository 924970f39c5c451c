// Turns records into graphs. It finds the texts that RDKit would misread or take too long over, and
// the molecules that it reads but that are not one graph.

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "chem/records.hpp"

namespace sparsewalk::detail {
namespace {

// RDKit's time grows with the square of a molecule's size, and its stack with the size.
constexpr std::size_t max_smiles_bytes = 20'000;
constexpr std::ptrdiff_t max_record_lines = 40'000;
// The lists of near atoms grow with the square of this.
constexpr int max_bonds = 32;

std::string fault_of_text(std::string_view text, molecule_notation written_in) {
  if (written_in != molecule_notation::smiles) {
    return std::ranges::count(text, '\n') > max_record_lines
               ? message("a molecule may have at most ", max_record_lines, " lines")
               : "";
  }
  if (text.empty()) return "the SMILES is missing";
  if (text.size() > max_smiles_bytes)
    return message("a SMILES may have at most ", max_smiles_bytes, " characters");
  // RDKit would stop at such a character, and give the molecule that comes before it.
  const auto* stray = std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; });
  return stray == text.end() ? ""
                             : message("character ", stray - text.begin() + 1,
                                       " of the SMILES is not printable ASCII");
}

std::string fault_of_symbol(std::string_view symbol) {
  if (symbol.starts_with('[')) {
    // Flags on one element, such as its number of ring bonds, come after an ampersand.
    const bool is_choice =
        symbol.substr(0, symbol.find_first_of("&;")).find_first_of("!,") != std::string_view::npos;
    return is_choice ? "the query atom " + excerpt(symbol) + " is not one element" : "";
  }
  const bool is_attachment =
      symbol.empty() || symbol.starts_with('*') ||
      (symbol[0] == 'R' && symbol.find_first_not_of("#0123456789", 1) == std::string_view::npos);
  return is_attachment ? "" : excerpt(symbol) + " is not an element";
}

std::string fault_of_atoms(const parsed_molecule& found, molecule_notation written_in) {
  for (const std::string& symbol : found.symbols) {
    if (std::string fault = fault_of_symbol(symbol); !fault.empty()) return fault;
  }
  std::vector<int> bonds(found.elements.size());
  std::vector<double> valences(found.hydrogens.begin(), found.hydrogens.end());
  for (std::size_t bond = 0; bond < found.bond_types.size(); ++bond) {
    const int type = found.bond_types[bond];
    for (const auto& [end, other] : {std::pair(found.bond_begins[bond], found.bond_ends[bond]),
                                     std::pair(found.bond_ends[bond], found.bond_begins[bond])}) {
      if (++bonds[end] > max_bonds)
        return message("an atom may have at most ", max_bonds, " bonds");
      if (found.elements[other] != 1) valences[end] += type == aromatic_bond ? 1.5 : type;
    }
  }
  // RDKit adds no hydrogens to MOL2, and takes each that is missing for a radical or a charge.
  for (std::size_t atom = 0; written_in == molecule_notation::mol2 && atom < valences.size();
       ++atom) {
    if (found.elements[atom] == 6 && valences[atom] + std::abs(found.charges[atom]) < 4)
      return "a carbon lacks hydrogens, and MOL2 must list them all";
  }
  return "";
}

/// Throws `invalid_input`.
labelled_graph graph_in_space(const parsed_molecule& found, const atom_graph_options& distances) {
  if (found.positions.size() != found.elements.size())
    throw invalid_input("it has no 3D coordinates");
  return atom_graph(found.elements, found.positions, {}, distances);
}

/// What the user should know of a molecule that is kept, or null.
const char* remark_on(const parsed_molecule& found, const molecule_request& request) {
  if (!request.wants_positions)
    return found.is_odd ? "an odd valence or aromatic ring is kept as it is drawn" : nullptr;
  return std::reduce(found.hydrogens.begin(), found.hydrogens.end()) >
                 std::ranges::count(found.elements, 1)
             ? "hydrogens that are not drawn have no place, and are left out"
             : nullptr;
}

}  // namespace

molecule_graphs convert_records(const molecule_toolkit& toolkit, molecule_records& records,
                                const molecule_request& request,
                                const atom_graph_options& distances) {
  check_options(distances);
  if (request.wants_positions && request.adds_hydrogens)
    throw invalid_input("a molecule in 3D has the hydrogens that are drawn, and none can be added");
  std::vector<std::string> texts;
  for (molecule_record& record : records) {
    if (record.fault.empty()) record.fault = fault_of_text(record.text, request.written_in);
    // RDKit 2022 drops the wedges of a flat drawing whose second line says 3D.
    if (record.fault.empty() && request.written_in == molecule_notation::molfile &&
        !request.wants_positions)
      record.text.erase(1, record.text.find('\n', 1) - 1);
    texts.push_back(record.fault.empty() ? std::move(record.text) : "");
  }
  std::vector<parsed_molecule> molecules = toolkit(texts, request);

  std::vector<parsed_molecule> kept;
  std::vector<labelled_graph> in_space;
  std::map<std::string_view, std::vector<std::size_t>> remarks;
  for (std::size_t at = 0; at < records.size(); ++at) {
    parsed_molecule& found = molecules.at(at);
    std::string& fault = records[at].fault;
    if (fault.empty())
      fault =
          found.fault.empty() ? fault_of_atoms(found, request.written_in) : printable(found.fault);
    try {
      if (fault.empty() && request.wants_positions)
        in_space.push_back(graph_in_space(found, distances));
    } catch (const invalid_input& failure) {
      fault = failure.what();
    }
    if (!fault.empty()) continue;
    if (const char* remark = remark_on(found, request))
      remarks[remark].push_back(records[at].number + 1);
    if (!request.wants_positions) kept.push_back(std::move(found));
  }
  molecule_graphs converted{
      request.wants_positions ? make_batch(in_space) : bond_graphs(kept, request.threads), {}};
  for (const auto& [what, places] : remarks)
    converted.notices.push_back(
        message(what, " (", places.size(), " of the records, first in record ", places[0], ')'));
  return converted;
}

}  // namespace sparsewalk::detail
