// The only file that sees RDKit. python/sparsewalk/_rdkit.py takes the same steps.

// Before 1.86, Boost's MPL names the values next to an enum's, which clang refuses from version 20.
#include <boost/version.hpp>
#if defined(__clang__) && BOOST_VERSION < 108600
#include <boost/mpl/aux_/static_cast.hpp>
#include <type_traits>
#undef BOOST_MPL_AUX_STATIC_CAST
#define BOOST_MPL_AUX_STATIC_CAST(T, value) static_cast<T>(std::is_enum_v<T> ? 0 : (value))
#endif

#if __has_include(<GraphMol/CIPLabeler/CIPLabeler.h>)
#include <GraphMol/CIPLabeler/CIPLabeler.h>
#else
#include <CIPLabeler/CIPLabeler.h>
#endif
#include <GraphMol/Descriptors/MQN.h>
#include <GraphMol/Descriptors/MolSurf.h>
#include <GraphMol/Descriptors/Property.h>
#include <GraphMol/FileParsers/FileParsers.h>
#include <GraphMol/QueryAtom.h>
#include <GraphMol/RDKitBase.h>
#include <GraphMol/SmilesParse/SmartsWrite.h>
#include <GraphMol/SmilesParse/SmilesParse.h>
#include <RDGeneral/versions.h>

#include <cmath>
#include <csignal>
#include <mutex>

#include "sparsewalk/chem/descriptors.hpp"
#include "sparsewalk/chem/molecule.hpp"
#include "sparsewalk/core/build_info.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk {
namespace {

using namespace detail;

static_assert(aromatic_bond == RDKit::Bond::AROMATIC && dative_bond == RDKit::Bond::DATIVE);

namespace ops = RDKit::MolOps;
using owned_molecule = std::unique_ptr<RDKit::RWMol>;

#if __has_include(<RDGeneral/ControlCHandler.h>)
/// From 2025.09 on, RDKit catches Ctrl-C, notes it in one flag for all threads, and may leave its
/// handler behind. So such calls take turns, and then put back the program's handler.
class interrupt_keeper {
 public:
  interrupt_keeper() { sigaction(SIGINT, nullptr, &own_); }
  interrupt_keeper(const interrupt_keeper&) = delete;
  interrupt_keeper& operator=(const interrupt_keeper&) = delete;
  ~interrupt_keeper() { sigaction(SIGINT, &own_, nullptr); }

 private:
  static inline std::mutex turns_;
  std::lock_guard<std::mutex> turn_{turns_};
  struct sigaction own_{};
};

/// Whether Ctrl-C kept RDKit from finishing a molecule's CIP labels.
bool was_interrupted(const RDKit::ROMol& whole) {
  return !whole.hasProp(RDKit::common_properties::_CIPComputed);
}
#else
struct [[maybe_unused]] interrupt_keeper {};
[[maybe_unused]] bool was_interrupted(const RDKit::ROMol& /*whole*/) { return false; }
#endif

/// Parses a molecule as it is drawn, without perceiving rings or aromaticity.
owned_molecule parse(const std::string& text, molecule_notation written_in) {
  if (written_in == molecule_notation::molfile)
    return owned_molecule(RDKit::MolBlockToMol(text, false, false, false));
  if (written_in == molecule_notation::mol2)
    return owned_molecule(RDKit::Mol2BlockToMol(text, false, false));
  RDKit::SmilesParserParams options;
  // With `parseName`, all that follows a stray blank would be dropped.
  options.sanitize = options.removeHs = options.parseName = false;
  return owned_molecule(RDKit::SmilesToMol(text, options));
}

void count_hydrogens_on_their_atoms(RDKit::RWMol& drawn) {
  if (drawn.getNumHeavyAtoms() == drawn.getNumAtoms()) return;
  ops::RemoveHsParameters options;
  options.removeIsotopes = options.removeDefiningBondStereo = options.removeDummyNeighbors =
      options.removeNontetrahedralNeighbors = true;
  options.showWarnings = options.removeHydrides = false;
  ops::removeHs(drawn, options, false);
}

/// Perceives rings, aromaticity and conjugation. A drawing may fail the checks that a SMILES must
/// pass, so it is tried again without them.
owned_molecule sanitized(const std::string& text, const molecule_request& request,
                         parsed_molecule& found) {
  constexpr unsigned any_valence = ops::SANITIZE_ALL ^ ops::SANITIZE_PROPERTIES;
  constexpr unsigned any_rings = any_valence ^ ops::SANITIZE_KEKULIZE;
  for (unsigned steps = ops::SANITIZE_ALL;;
       steps = steps == any_valence ? any_rings : any_valence) {
    owned_molecule drawn = parse(text, request.written_in);
    if (!drawn) throw std::runtime_error("RDKit cannot parse it");
    if (!request.adds_hydrogens && !request.wants_positions) count_hydrogens_on_their_atoms(*drawn);
    try {
      unsigned failed_step = 0;
      ops::sanitizeMol(*drawn, failed_step, steps);
      return drawn;
    } catch (const RDKit::MolSanitizeException&) {
      if (request.written_in == molecule_notation::smiles || steps == any_rings) throw;
      found.is_odd = true;
    }
  }
}

/// Labelling a highly symmetric cage can take for ever. This is a template, since only RDKit from
/// 2023 on can give up.
template <class Molecule>
void assign_cip_labels(Molecule& whole) {
  constexpr unsigned about_a_second = 1'250'000;
  if constexpr (requires { RDKit::CIPLabeler::assignCIPLabels(whole, about_a_second); }) {
    for (;;) {
      {
        const interrupt_keeper keeper;
        RDKit::CIPLabeler::assignCIPLabels(whole, about_a_second);
      }
      if (!was_interrupted(whole)) return;
      static_cast<void>(std::raise(SIGINT));
    }
  } else {
    int corners = 0;
    for (const RDKit::Atom* atom : whole.atoms()) {
      const bool is_corner = whole.getRingInfo()->numAtomRings(atom->getIdx()) >= 3;
      corners += is_corner && atom->getChiralTag() != RDKit::Atom::CHI_UNSPECIFIED ? 1 : 0;
    }
    if (corners > 12)
      throw invalid_input("RDKit 2022 cannot label a cage of so many stereocentres");
    RDKit::CIPLabeler::assignCIPLabels(whole);
  }
}

void label_stereo(RDKit::RWMol& whole, molecule_notation written_in) {
  if (written_in == molecule_notation::mol2) ops::detectBondStereochemistry(whole);
  ops::assignStereochemistry(whole, true, true);
  // RDKit's stereo perception leaves labels of its own, which only approximate the CIP rules.
  for (RDKit::Atom* atom : whole.atoms()) {
    if (atom->hasProp("_CIPCode")) atom->clearProp("_CIPCode");
  }
  assign_cip_labels(whole);
}

std::string property(const RDKit::RDProps& item, const std::string& name, std::string otherwise) {
  item.getPropIfPresent(name, otherwise);
  return otherwise;
}

void take(RDKit::RWMol& whole, parsed_molecule& found) {
  for (const RDKit::Atom* atom : whole.atoms()) {
    found.elements.push_back(atom->getAtomicNum());
    found.charges.push_back(atom->getFormalCharge());
    found.hydrogens.push_back(static_cast<int>(atom->getTotalNumHs(true)));
    found.atom_labels += property(*atom, "_CIPCode", " ").at(0);
    if (atom->hasQuery()) {
      found.symbols.push_back(
          RDKit::SmartsWrite::GetAtomSmarts(static_cast<const RDKit::QueryAtom*>(atom)));
    } else if (atom->getAtomicNum() == 0) {
      found.symbols.push_back(property(*atom, "dummyLabel", ""));
    }
  }
  for (const RDKit::Bond* bond : whole.bonds()) {
    found.bond_begins.push_back(static_cast<int>(bond->getBeginAtomIdx()));
    found.bond_ends.push_back(static_cast<int>(bond->getEndAtomIdx()));
    found.bond_types.push_back(bond->getBondType());
    found.conjugated.push_back(bond->getIsConjugated() ? 1 : 0);
    found.bond_labels += property(*bond, "_CIPCode", " ").at(0);
  }
  found.rings = whole.getRingInfo()->atomRings();
}

parsed_molecule convert(const std::string& text, const molecule_request& request) try {
  parsed_molecule found;
  const owned_molecule whole = sanitized(text, request, found);
  if (!request.wants_positions) {
    if (request.written_in != molecule_notation::smiles ||
        text.find_first_of("@/\\|") != std::string::npos)
      label_stereo(*whole, request.written_in);
    if (request.adds_hydrogens) {
      ops::addHs(*whole);
      ops::symmetrizeSSSR(*whole);
    }
  } else if (whole->getNumConformers() > 0 && whole->getConformer().is3D()) {
    for (const auto& place : whole->getConformer().getPositions())
      found.positions.push_back({place.x, place.y, place.z});
  }
  take(*whole, found);
  return found;
} catch (const std::bad_alloc&) {
  throw;
} catch (const RDKit::MolSanitizeException& fault) {
  return {.fault = fault.what()};
} catch (const invalid_input& fault) {
  return {.fault = fault.what()};
} catch (const std::exception& fault) {
  return {.fault = std::string("its syntax is wrong: ") + fault.what()};
}

std::vector<double> descriptors_of(const std::string& smiles,
                                   const RDKit::Descriptors::Properties& properties) try {
  namespace descriptors = RDKit::Descriptors;
  parsed_molecule unused;
  const owned_molecule whole = sanitized(smiles, {}, unused);
  std::vector<double> values = properties.computeProperties(*whole);
  const auto append = [&](const auto& more) {
    values.insert(values.end(), more.begin(), more.end());
  };
  append(descriptors::calcSlogP_VSA(*whole));
  append(descriptors::calcSMR_VSA(*whole));
  append(descriptors::calcPEOE_VSA(*whole));
  append(descriptors::calcMQNs(*whole));
  return values;
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception&) {
  return {};
}

/// From 2026 on, RDKit may catch Ctrl-C and give wrong descriptors, which only a second run shows.
/// A program that blocks the signal, as the command does, needs none.
bool needs_second_run() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return std::string_view(RDKit::rdkitVersion) >= "2026" && sigismember(&blocked, SIGINT) == 0;
}

std::vector<std::vector<double>> describe(const std::vector<std::string>& smiles, int threads) {
  const interrupt_keeper keeper;
  static const RDKit::Descriptors::Properties properties(
      {rdkit_properties.begin(), rdkit_properties.end()});
  // RDKit makes its tables and patterns at first use, which threads must not race to do.
  static const auto first_use = descriptors_of("OC(=O)c1ccccn1", properties);
  std::vector<std::vector<double>> rows(smiles.size());
  const bool runs_twice = needs_second_run();
  const auto agree = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  run_tasks(host_executor({.threads = threads}), smiles.size(), [&](std::size_t at) {
    std::vector<double> before;
    do {
      before = std::exchange(rows[at], descriptors_of(smiles[at], properties));
    } while (runs_twice && !std::ranges::equal(before, rows[at], agree));
  });
  return rows;
}

}  // namespace

descriptor_toolkit rdkit_descriptors() { return {RDKit::rdkitVersion, describe}; }

std::vector<parsed_molecule> parse_with_rdkit(const std::vector<std::string>& texts,
                                              const molecule_request& request) {
  // RDKit completes each of its two sets of CIP rules at first use, and threads that race to do so
  // crash. This molecule needs both: its middle centre is pseudoasymmetric.
  static const parsed_molecule first_use = convert("C[C@H](O)[C@H](O)[C@@H](C)O", {});
  std::vector<parsed_molecule> molecules(texts.size());
  run_tasks(host_executor({.threads = request.threads}), texts.size(), [&](std::size_t at) {
    if (!texts[at].empty()) molecules[at] = convert(texts[at], request);
  });
  return molecules;
}

}  // namespace sparsewalk

const char* sparsewalk::rdkit_version() { return RDKit::rdkitVersion; }
