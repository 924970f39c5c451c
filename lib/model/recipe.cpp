#include "model/recipe.hpp"

#include <algorithm>
#include <iomanip>

#include "sparsewalk/kernel/presets.hpp"

namespace sparsewalk::detail {
namespace {

bool has_features(const std::vector<feature>& table, const microkernel& reader) {
  return std::ranges::all_of(reader.features(), [&](const std::string& name) {
    return find_feature(table, name) != nullptr;
  });
}

/// The root of the mean squared distance of a real feature's values from their mean, to three
/// digits.
double typical_distance(const feature& column) {
  const auto& values = std::get<feature::reals>(column.values);
  const auto count = static_cast<double>(values.size()) / static_cast<double>(column.width);
  std::vector<double> means(column.width);
  for (std::size_t at = 0; at < values.size(); ++at) means[at % column.width] += values[at] / count;
  double variance = 0;
  for (std::size_t at = 0; at < values.size(); ++at)
    variance += std::pow(values[at] - means[at % column.width], 2) / count;
  if (!std::isnormal(variance)) return 1;
  return parse_real(message(std::setprecision(3), std::sqrt(variance))).value_or(1);
}

/// A preset, times a comparison of the features that it does not read.
microkernel with_other_features(const microkernel& preset, std::vector<feature> table) {
  const std::vector<std::string> read = preset.features();
  std::erase_if(table,
                [&](const feature& column) { return std::ranges::count(read, column.name) > 0; });
  return table.empty() ? preset : preset * compare_all(table);
}

std::vector<std::string> labels_in(const std::vector<feature>& table) {
  std::vector<std::string> names;
  for (const feature& column : table) {
    if (column.is_integer() && !column.is_list()) names.push_back(column.name);
  }
  return names;
}

input_recipe recipe_for(const model_input& input, const gaussian_process_options& options) {
  if (!input.graphs) return {input.name, input_kind::numbers, input.width};
  const batch_arrays arrays = input.graphs->arrays();
  input_recipe recipe{input.name,
                      kind_of_graphs(arrays),
                      num_size_descriptors,
                      {},
                      labels_in(arrays.vertex_features),
                      labels_in(arrays.edge_features)};
  if (recipe.kind == input_kind::molecules) {
    if (options.descriptors.describe) recipe.width = num_descriptors;
    recipe.vertex_labels = {"element", "charge", "hydrogens", "ring_sizes"};
    recipe.edge_labels = {"order"};
  }
  marginalized_kernel& kernel = recipe.kernel;
  if (const auto given = options.kernels.find(input.name); given != options.kernels.end()) {
    kernel = given->second;
  } else if (recipe.kind == input_kind::structures) {
    kernel = presets::molecules_3d();
  } else {
    kernel = presets::molecules_2d();
    const bool has_preset = recipe.kind == input_kind::molecules;
    kernel.vertex = has_preset ? with_other_features(kernel.vertex, arrays.vertex_features)
                               : compare_all(arrays.vertex_features);
    kernel.edge = has_preset ? with_other_features(kernel.edge, arrays.edge_features)
                             : compare_all(arrays.edge_features);
    // Values then grow with the root of each graph's size: between a mean over vertices and a sum.
    kernel.start = 1 / sqrt(graph_size());
    kernel.normalize = false;
  }
  return recipe;
}

/// Each input has terms of its own, and one product lets several act together.
std::string default_covariance(const std::vector<input_recipe>& inputs) {
  std::string sum;
  std::string together;
  for (const input_recipe& input : inputs) {
    const auto of = [&](const char* factor) {
      return message(factor, '(', quoted_input(input.name), ')');
    };
    std::string local = of("similarity") + " * " + of("matern");
    std::string others = of("graph") + " + " + of("matern") + " + " + of("subtrees");
    if (input.kind == input_kind::numbers)
      std::tie(local, others) = std::pair(of("matern"), of("linear"));
    if (input.kind == input_kind::structures)
      std::tie(local, others) = std::pair(of("similarity"), of("graph"));
    sum += message(local, " + ", others, " + ");
    together += (together.empty() ? "" : " * ") + local;
  }
  return sum + (inputs.size() > 1 ? together + " + 1" : "1");
}

}  // namespace

input_kind kind_of_graphs(const batch_arrays& arrays) {
  const auto suits = [&](const marginalized_kernel& preset) {
    return has_features(arrays.vertex_features, preset.vertex) &&
           has_features(arrays.edge_features, preset.edge);
  };
  if (suits(presets::molecules_2d())) return input_kind::molecules;
  const bool has_no_others = arrays.vertex_features.size() == 1 && arrays.edge_features.size() == 1;
  return has_no_others && suits(presets::molecules_3d()) ? input_kind::structures
                                                         : input_kind::graphs;
}

microkernel compare_all(const std::vector<feature>& table, double least_mismatch) {
  std::optional<microkernel> product;
  for (const feature& column : table) {
    if (column.record_bytes > 0)
      throw invalid_input("the feature ", excerpt(column.name),
                          " holds records, so it needs a kernel that compares them");
    // Many labels, such as those of a one-hot code, must not take every similarity to 0.
    const double mismatch = std::max(least_mismatch, 1 - 2 / static_cast<double>(table.size()));
    const double length = column.is_integer() ? 0 : typical_distance(column);
    microkernel factor =
        column.is_integer() ? kronecker_delta(column.name, mismatch)
                            : square_exponential(column.name, length, {length / 100, length * 100});
    if (column.is_list()) factor = normalize(convolution(factor));
    product = product ? *product * factor : factor;
  }
  return product.value_or(1);
}

model_recipe::model_recipe(const std::vector<model_input>& given,
                           const gaussian_process_options& options) {
  for (const model_input& input : given) {
    if (std::ranges::count(given, input.name, &model_input::name) > 1)
      throw invalid_input("two inputs are named ", excerpt(input.name));
    inputs.push_back(recipe_for(input, options));
  }
  for (const auto& entry : options.kernels) {
    const auto found = std::ranges::find(inputs, entry.first, &input_recipe::name);
    if (found == inputs.end() || !found->has_graphs())
      throw invalid_input("there is a kernel for ", excerpt(entry.first),
                          ", which is no input of graphs");
  }
  set_covariance(options.covariance.empty() ? default_covariance(inputs) : options.covariance);
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const bool needs_numbers = measures_distance(at) || form.uses(factor_kind::linear, at);
    if (inputs[at].has_graphs() && !needs_numbers) inputs[at].width = 0;
  }
}

void model_recipe::set_covariance(const std::string& text) {
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), &input_recipe::name);
  form = {text, names};
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    if (!inputs[at].has_graphs() && (solves_kernel(at) || form.uses(factor_kind::subtrees, at)))
      throw invalid_input("the covariance compares ", excerpt(names[at]),
                          " as graphs, but it holds numbers");
  }
}

double model_recipe::noise_floor() const {
  // What is known of structures is mostly computed, and so has next to no noise. Elsewhere, a row
  // that was copied must not pass for a measurement that repeated exactly.
  return std::ranges::count(inputs, input_kind::structures, &input_recipe::kind) > 0 ? 1e-8 : 1e-4;
}

}  // namespace sparsewalk::detail
