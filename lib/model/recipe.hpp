#pragma once

// What a model chooses before it sees a target: how it compares each input, and its covariance.

#include "model/covariance.hpp"
#include "sparsewalk/model/gaussian_process.hpp"

namespace sparsewalk::detail {

/// Molecules are graphs of bonds, and structures are atoms in 3D.
enum class input_kind { numbers, graphs, molecules, structures };

inline const char* to_string(input_kind kind) {
  constexpr const char* names[]{"numbers", "labelled graphs", "molecules by their bonds",
                                "atoms in 3D"};
  return names[static_cast<int>(kind)];
}

input_kind kind_of_graphs(const batch_arrays& arrays);

/// Labels match or not, and measurements by how close they are. Throws `invalid_input` for records.
microkernel compare_all(const std::vector<feature>& table, double least_mismatch = 0.5);

struct input_recipe {
  std::string name;
  input_kind kind = input_kind::numbers;
  /// How many numbers a row has. Those of a graph are its descriptors.
  std::size_t width = 0;
  marginalized_kernel kernel{};
  /// The features that tell subtrees apart.
  std::vector<std::string> vertex_labels{};
  std::vector<std::string> edge_labels{};

  [[nodiscard]] bool has_graphs() const { return kind != input_kind::numbers; }
  [[nodiscard]] bool needs_toolkit() const { return has_graphs() && width == num_descriptors; }
};

/// Without a toolkit, a graph is described by its numbers of vertices and edges, and its highest
/// degree.
inline constexpr std::size_t num_size_descriptors = 3;

struct model_recipe {
  model_recipe() = default;
  /// Throws `invalid_input` for options that do not fit the inputs.
  model_recipe(const std::vector<model_input>& given, const gaussian_process_options& options);

  /// Reads the covariance, and checks that each factor suits its input.
  void set_covariance(const std::string& text);
  [[nodiscard]] bool solves_kernel(std::size_t input) const {
    return form.uses(factor_kind::graph, input) || form.uses(factor_kind::similarity, input);
  }
  [[nodiscard]] bool measures_distance(std::size_t input) const {
    return form.uses(factor_kind::matern, input) || form.uses(factor_kind::gaussian, input);
  }
  /// The least variance of the noise, for a target whose own is 1.
  [[nodiscard]] double noise_floor() const;

  std::vector<input_recipe> inputs;
  covariance_form form;
};

}  // namespace sparsewalk::detail
