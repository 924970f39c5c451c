// Turns atoms and bonds into the features of docs/molecules.md.

#include <algorithm>

#include "marginalized/batch/batch_arrays.hpp"
#include "sparsewalk/chem/molecule.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk {
namespace {

using namespace detail;

/// As in SDF files. Any other kind of bond gets RDKit's own number, plus 100.
std::int64_t order_of(int type) {
  if (type >= 1 && type <= 3) return type;
  return type == aromatic_bond ? 4 : type == dative_bond ? 9 : 100 + type;
}

/// Unlike RDKit's chiral tags, CIP labels do not depend on the order of the atoms.
std::int64_t cip_code(const std::string& labels, std::size_t item) {
  if (labels.empty() || labels[item] == ' ') return 0;
  const std::size_t place = std::string_view("RSrsMPmpEZez").find(labels[item]);
  return place == std::string_view::npos ? 0 : static_cast<std::int64_t>(place % 8 + 1);
}

/// A column of the molecules' atoms or bonds, whichever `counted` lists.
template <class Value>
feature molecule_column(const char* name, const std::vector<parsed_molecule>& molecules,
                        std::vector<int> parsed_molecule::* counted, Value value_of) {
  std::size_t items = 0;
  for (const parsed_molecule& each : molecules) items += (each.*counted).size();
  feature::integers values;
  values.reserve(items);
  for (const parsed_molecule& each : molecules) {
    for (std::size_t item = 0; item < (each.*counted).size(); ++item)
      values.push_back(value_of(each, item));
  }
  return integer_feature(name, std::move(values));
}

feature aromatic_atoms(const std::vector<parsed_molecule>& molecules) {
  feature::integers flags;
  for (const parsed_molecule& each : molecules) {
    const std::size_t first = flags.size();
    flags.resize(first + each.elements.size());
    for (std::size_t bond = 0; bond < each.bond_types.size(); ++bond) {
      if (each.bond_types[bond] == aromatic_bond)
        flags[first + each.bond_begins[bond]] = flags[first + each.bond_ends[bond]] = 1;
    }
  }
  return integer_feature("aromatic", std::move(flags));
}

feature ring_sizes(const std::vector<parsed_molecule>& molecules) {
  feature::integers sizes;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::pair<int, std::int64_t>> members;
  for (const parsed_molecule& each : molecules) {
    members.clear();
    for (const std::vector<int>& ring : each.rings) {
      for (const int atom : ring) members.emplace_back(atom, std::ssize(ring));
    }
    std::ranges::sort(members);
    auto next = members.begin();
    for (int atom = 0; atom < std::ssize(each.elements); ++atom) {
      for (; next != members.end() && next->first == atom; ++next) sizes.push_back(next->second);
      if (std::ssize(sizes) == offsets.back()) sizes.push_back(0);
      offsets.push_back(std::ssize(sizes));
    }
  }
  return {"ring_sizes", std::move(sizes), 1, std::move(offsets)};
}

}  // namespace

graph_batch<host_space> bond_graphs(const std::vector<parsed_molecule>& molecules, int threads) {
  const host_executor exec({.threads = threads});
  const auto computed = [&](const char* name, std::vector<int> parsed_molecule::* counted,
                            auto value_of) {
    return [=, &molecules] { return molecule_column(name, molecules, counted, value_of); };
  };
  const auto copied = [&](const char* name, std::vector<int> parsed_molecule::* values) {
    return computed(name, values, [=](auto& each, auto item) { return (each.*values)[item]; });
  };
  const auto make_all = [&](const std::vector<std::function<feature()>>& makers) {
    std::vector<feature> features(makers.size());
    run_tasks(exec, makers.size(), [&](std::size_t at) { features[at] = makers[at](); });
    return features;
  };
  batch_arrays arrays;
  arrays.vertex_features = make_all(
      {copied("element", &parsed_molecule::elements), copied("charge", &parsed_molecule::charges),
       copied("hydrogens", &parsed_molecule::hydrogens), [&] { return aromatic_atoms(molecules); },
       computed("chirality", &parsed_molecule::elements,
                [](auto& each, auto atom) { return cip_code(each.atom_labels, atom); }),
       [&] { return ring_sizes(molecules); }});
  arrays.edge_features =
      make_all({computed("order", &parsed_molecule::bond_types,
                         [](auto& each, auto bond) { return order_of(each.bond_types[bond]); }),
                copied("conjugated", &parsed_molecule::conjugated),
                computed("stereo", &parsed_molecule::bond_types,
                         [](auto& each, auto bond) { return cip_code(each.bond_labels, bond); })});

  // The order of the edges is part of a fingerprint, by which a stored matrix knows its graphs.
  std::vector<directed_edge> edges;
  edges.reserve(2 * std::get<feature::integers>(arrays.edge_features[0].values).size());
  for (const parsed_molecule& each : molecules) {
    const std::int32_t first = arrays.vertex_offsets.back();
    add_vertices(arrays, std::ssize(each.elements));
    const std::size_t start = edges.size();
    for (std::size_t bond = 0; bond < each.bond_types.size(); ++bond) {
      edges.push_back(
          {first + each.bond_begins[bond], first + each.bond_ends[bond], start / 2 + bond});
    }
    for (std::size_t bond = 0; bond < each.bond_types.size(); ++bond) {
      const directed_edge forward = edges[start + bond];
      edges.push_back({forward.target, forward.source, forward.item});
    }
  }
  set_edges(arrays, edges);
  add_neighbourhoods(exec, arrays, "element", 4);
  return make_batch(std::move(arrays));
}

}  // namespace sparsewalk
