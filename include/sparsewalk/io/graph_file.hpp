#pragma once

// Collections of labelled graphs in files: molecules, XYZ, TU data sets and GraphML.

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sparsewalk/chem/atom_graph.hpp"
#include "sparsewalk/chem/molecule.hpp"
#include "sparsewalk/graph/graph_batch.hpp"
#include "sparsewalk/io/format.hpp"

namespace sparsewalk {

/// What a file says of one graph as text.
struct graph_description {
  /// A molecule's name, or else its SMILES; an XYZ frame's comment; or a GraphML graph's id.
  std::string title{};
  /// An SDF record's data fields, a table's other columns, the `key=value` pairs of an XYZ comment,
  /// or a GraphML graph's attributes.
  std::map<std::string, std::string> properties{};

  bool operator==(const graph_description&) const = default;
};

/// What a reader found.
struct graph_file {
  graph_batch<host_space> graphs;
  file_format format;
  /// Everything that was guessed, merged, reordered or left out. Show these to the user.
  std::vector<std::string> notices;
  /// One for each graph, or none for a TU data set, whose graphs have features.
  std::vector<graph_description> descriptions{};
  /// The places in the file, from 0, of the records that were skipped.
  std::vector<std::size_t> skipped{};
};

struct graph_read_options {
  file_format format = file_format::automatic;
  /// Leave out a molecule that cannot be read, with a notice, and go on.
  bool skip_bad_records = false;
  /// Make a vertex of each hydrogen, drawn or not. Otherwise they are counted on their atoms.
  bool explicit_hydrogens = false;
  /// Join the atoms of SDF and MOL2 by their distances, as those of XYZ are, and not by bonds.
  bool geometry = false;
  atom_graph_options distances{};
  /// A table's column of SMILES, by its title or its number from 0.
  std::string smiles_column = "smiles";
  table_options table{};
  /// For molecules; 0 takes every core.
  int threads = 0;
  /// Whether the edges of a TU data set lead one way. The other formats say so themselves.
  bool directed = false;
};

/// `read_graphs` with another toolkit. A program that calls only these does not load RDKit.
graph_file read_graphs_with(const molecule_toolkit& toolkit, const std::filesystem::path& path,
                            const graph_read_options& options);
/// `from_smiles` with another toolkit.
graph_file from_smiles_with(const molecule_toolkit& toolkit, const std::vector<std::string>& smiles,
                            const graph_read_options& options);

/// Reads and validates a whole file, in time and memory that grow with its size. SDF, MOL2 and
/// SMILES need a build with RDKit. Throws `io_error`.
inline graph_file read_graphs(const std::filesystem::path& path,
                              const graph_read_options& options = {}) {
  return read_graphs_with(parse_with_rdkit, path, options);
}

/// The graphs that a file of these strings gives. Throws `invalid_input`, with a bad one's position
/// from 0.
inline graph_file from_smiles(const std::vector<std::string>& smiles,
                              const graph_read_options& options = {}) {
  return from_smiles_with(parse_with_rdkit, smiles, options);
}

}  // namespace sparsewalk
