#include <map>

#include "chem/elements.hpp"
#include "sparsewalk/chem/descriptors.hpp"

namespace sparsewalk {
namespace {

const feature::integers& integers_of(const std::vector<feature>& features, const char* name) {
  const feature* column = find_feature(features, name);
  if (column == nullptr || !column->is_integer() || column->is_list() || column->width != 1)
    throw invalid_input("a SMILES needs a graph of bonds, with the integer feature '", name, "'");
  return std::get<feature::integers>(column->values);
}

class smiles_writer {
 public:
  explicit smiles_writer(const batch_arrays& arrays) : arrays_(arrays) {}

  [[nodiscard]] std::string write(std::size_t graph) const {
    std::string smiles;
    std::map<std::pair<std::int32_t, std::int32_t>, std::size_t> closures;
    for (auto atom = arrays_.vertex_offsets[graph]; atom < arrays_.vertex_offsets[graph + 1];
         ++atom) {
      if (is_counted(atom)) continue;
      smiles += (smiles.empty() ? "" : ".") + atom_text(atom);
      for (auto edge = arrays_.edge_offsets[atom]; edge < arrays_.edge_offsets[atom + 1]; ++edge) {
        const std::int32_t other = arrays_.targets[edge];
        if (is_counted(other) || orders_[edge] < 1 || orders_[edge] > 4) continue;
        const std::size_t number =
            closures.try_emplace(std::minmax(atom, other), closures.size() + 1).first->second;
        smiles += "-=#:"[orders_[edge] - 1] + ("%(" + std::to_string(number) + ')');
      }
    }
    return smiles;
  }

 private:
  /// Whether it is a hydrogen that is a vertex, and is also among its neighbour's `hydrogens`.
  [[nodiscard]] bool is_counted(std::int32_t atom) const {
    const std::int64_t edge = arrays_.edge_offsets[atom];
    return elements_[atom] == 1 && arrays_.edge_offsets[atom + 1] == edge + 1 &&
           elements_[arrays_.targets[edge]] != 1;
  }

  [[nodiscard]] std::string atom_text(std::int32_t atom) const {
    const auto known = detail::find_element(static_cast<int>(elements_[atom]));
    std::string text = '[' + std::string(known ? known->symbol : "*");
    if (known && aromatic_[atom] == 0) text[1] += 'A' - 'a';
    if (hydrogens_[atom] > 0 && elements_[atom] != 1)
      text += 'H' + std::to_string(hydrogens_[atom]);
    if (charges_[atom] != 0)
      text += (charges_[atom] > 0 ? "+" : "") + std::to_string(charges_[atom]);
    return text + ']';
  }

  const batch_arrays& arrays_;
  const feature::integers& elements_ = integers_of(arrays_.vertex_features, "element");
  const feature::integers& charges_ = integers_of(arrays_.vertex_features, "charge");
  const feature::integers& hydrogens_ = integers_of(arrays_.vertex_features, "hydrogens");
  const feature::integers& aromatic_ = integers_of(arrays_.vertex_features, "aromatic");
  const feature::integers& orders_ =
      arrays_.targets.empty() ? elements_ : integers_of(arrays_.edge_features, "order");
};

}  // namespace

std::vector<std::string> to_smiles(const graph_batch<host_space>& molecules) {
  const batch_arrays arrays = molecules.arrays();
  const smiles_writer writer(arrays);
  std::vector<std::string> texts(molecules.size());
  for (std::size_t graph = 0; graph < texts.size(); ++graph) texts[graph] = writer.write(graph);
  return texts;
}

}  // namespace sparsewalk
