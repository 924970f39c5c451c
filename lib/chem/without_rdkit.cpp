#include "sparsewalk/chem/descriptors.hpp"
#include "sparsewalk/chem/molecule.hpp"
#include "sparsewalk/core/build_info.hpp"
#include "sparsewalk/core/error.hpp"

namespace sparsewalk {

std::vector<parsed_molecule> parse_with_rdkit(const std::vector<std::string>& /*texts*/,
                                              const molecule_request& /*request*/) {
  throw io_error(
      "this build cannot read SDF, MOL2 or SMILES, since it has no RDKit; install RDKit's C++ "
      "library (librdkit-dev on Debian and Ubuntu, and from conda-forge), and build again");
}

descriptor_toolkit rdkit_descriptors() { return {}; }

}  // namespace sparsewalk

const char* sparsewalk::rdkit_version() { return ""; }
