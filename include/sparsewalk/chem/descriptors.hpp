#pragma once

// Numbers that describe whole molecules, such as logP and surface areas.

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk {

/// Those of RDKit's `Properties` that agree between its versions from 2022.09 to 2026.09.
inline constexpr std::array rdkit_properties{"exactmw",
                                             "amw",
                                             "lipinskiHBA",
                                             "lipinskiHBD",
                                             "NumRotatableBonds",
                                             "NumHBD",
                                             "NumHeavyAtoms",
                                             "NumAtoms",
                                             "NumHeteroatoms",
                                             "NumAmideBonds",
                                             "FractionCSP3",
                                             "NumRings",
                                             "NumAromaticRings",
                                             "NumAliphaticRings",
                                             "NumSaturatedRings",
                                             "NumHeterocycles",
                                             "NumAromaticHeterocycles",
                                             "NumSaturatedHeterocycles",
                                             "NumAliphaticHeterocycles",
                                             "NumSpiroAtoms",
                                             "NumBridgeheadAtoms",
                                             "labuteASA",
                                             "tpsa",
                                             "CrippenClogP",
                                             "CrippenMR",
                                             "hallKierAlpha"};

/// Those properties, the 12 SlogP, 10 SMR and 14 PEOE surface areas, and the 42 MQNs.
inline constexpr std::size_t num_descriptors = rdkit_properties.size() + 12 + 10 + 14 + 42;

/// What works out descriptors: RDKit's C++ library, its Python one, or nothing if it is empty.
struct descriptor_toolkit {
  std::string version{};
  /// The descriptors of each SMILES, or none for one that RDKit refuses. It may use so many
  /// threads.
  std::function<std::vector<std::vector<double>>(const std::vector<std::string>& smiles,
                                                 int threads)>
      describe{};
};

/// That of RDKit's C++ library, or an empty one in a build without it.
descriptor_toolkit rdkit_descriptors();

/// A SMILES for each graph of bonds, without stereochemistry or dative bonds. It is meant for
/// programs: each bond is written as a ring closure. Throws `invalid_input` for other graphs.
std::vector<std::string> to_smiles(const graph_batch<host_space>& molecules);

}  // namespace sparsewalk
