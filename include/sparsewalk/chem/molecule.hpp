#pragma once

// The seam between RDKit and the library. A *toolkit* parses text into atoms and bonds: RDKit's C++
// library by default, or its Python one for the Python package. The library derives all features.

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk {

struct parsed_molecule {
  /// Why it cannot be read, if that is so.
  std::string fault{};
  /// Whether it failed RDKit's checks of valences or aromatic rings, and was taken as drawn.
  bool is_odd = false;
  /// The SMARTS of each query atom, and the label of each other atom that has no element.
  std::vector<std::string> symbols{};

  std::vector<int> elements{};
  std::vector<int> charges{};
  /// On each atom, whether they are implicit or listed as atoms too.
  std::vector<int> hydrogens{};
  std::vector<std::vector<int>> rings{};
  /// Only where they are asked for, and the record is in 3D.
  std::vector<std::array<double, 3>> positions{};

  std::vector<int> bond_begins{};
  std::vector<int> bond_ends{};
  /// The values of RDKit's `Bond::BondType`.
  std::vector<int> bond_types{};
  std::vector<int> conjugated{};

  /// The CIP label of each atom and bond, or a blank. Empty stands for all blanks.
  std::string atom_labels{};
  std::string bond_labels{};
};

enum class molecule_notation { smiles, molfile, mol2 };

struct molecule_request {
  molecule_notation written_in = molecule_notation::smiles;
  bool adds_hydrogens = false;
  /// Hydrogens then stay as they are drawn, and nothing gets a CIP label.
  bool wants_positions = false;
  int threads = 0;
};

/// Gives a molecule for each text. An empty text is one that is known to be bad.
using molecule_toolkit = std::function<std::vector<parsed_molecule>(
    const std::vector<std::string>& texts, const molecule_request& request)>;

/// The toolkit of RDKit's C++ library. A build without that throws `io_error`.
std::vector<parsed_molecule> parse_with_rdkit(const std::vector<std::string>& texts,
                                              const molecule_request& request);

/// The graphs of their bonds, with every feature. None may have a fault.
graph_batch<host_space> bond_graphs(const std::vector<parsed_molecule>& molecules, int threads = 0);

namespace detail {
inline constexpr int aromatic_bond = 12;
inline constexpr int dative_bond = 17;
}  // namespace detail

}  // namespace sparsewalk
