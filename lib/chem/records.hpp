#pragma once

// Text is cut into records here, for threads to share. RDKit reads the atoms and bonds of each.

#include <map>
#include <span>

#include "sparsewalk/chem/atom_graph.hpp"
#include "sparsewalk/chem/molecule.hpp"

namespace sparsewalk::detail {

struct molecule_record {
  /// A SMILES, or a block of lines.
  std::string text{};
  std::string title{};
  /// Where it begins, from 1.
  std::size_t line = 0;
  std::map<std::string, std::string> properties{};
  /// Why it cannot be read, if that is so.
  std::string fault{};
  /// Its place among the records, from 0.
  std::size_t number = 0;
};

using molecule_records = std::vector<molecule_record>;

/// Whether it is the line of counts in a molfile.
bool names_a_version(std::string_view line);

using record_taker = std::function<void(molecule_record&&)>;

/// Gives each record of an SDF, MOL2 or `.smi` file in turn.
void split_records(std::span<const std::string_view> lines, molecule_notation written_in,
                   const record_taker& take);

struct molecule_graphs {
  graph_batch<host_space> graphs;
  std::vector<std::string> notices;
};

/// The graphs of the good records. It uses up their texts, and gives the others a fault.
molecule_graphs convert_records(const molecule_toolkit& toolkit, molecule_records& records,
                                const molecule_request& request,
                                const atom_graph_options& distances);

}  // namespace sparsewalk::detail
