#pragma once

// An input's rows as distinct *items*, so that equal graphs are described and solved once.

#include "model/recipe.hpp"
#include "model/refinement.hpp"
#include "runtime/arena.hpp"

namespace sparsewalk::detail {

using row_list = std::vector<std::size_t>;

struct input_items {
  /// Takes some rows of an input. Throws `invalid_row` for a number that is not finite.
  static input_items of(const any_backend& backend, const input_recipe& recipe,
                        const model_input& input, const row_list& rows,
                        const descriptor_toolkit& toolkit, const model_progress& progress);

  /// Some rows, each as an item of its own.
  [[nodiscard]] input_items repeated(const any_backend& backend, const input_recipe& recipe,
                                     const row_list& rows) const;

  /// Sets the graphs, with all that follows from them at little cost.
  void set_graphs(const any_backend& backend, const input_recipe& recipe,
                  const graph_batch<host_space>& distinct);

  template <class Executor>
  [[nodiscard]] const graph_batch<typename Executor::space>& graphs_on(
      const Executor& /*exec*/) const {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): `value` checks
    return std::get<std::optional<graph_batch<typename Executor::space>>>(graphs).value();
  }

  std::vector<std::int32_t> item_of;
  std::size_t count = 0;
  /// `width` for each item. A descriptor that RDKit could not give is NaN.
  std::vector<double> numbers;
  std::tuple<std::optional<graph_batch<host_space>>, std::optional<graph_batch<device_space>>>
      graphs;
  subtree_lists subtrees;
  /// The kernel between each graph and itself, once that has been solved.
  std::vector<double> selves;
};

/// `recipe.width` numbers for each graph.
std::vector<double> describe_graphs(const host_executor& exec, const input_recipe& recipe,
                                    const graph_batch<host_space>& graphs,
                                    const descriptor_toolkit& toolkit,
                                    const model_progress& progress);

/// What puts an input on a common scale. It comes from the training rows alone.
struct input_scaling {
  input_scaling() = default;
  input_scaling(const input_items& items, std::size_t width, const row_list& rows);

  /// Each item's numbers in deviations from the mean. A missing one is 0. Descriptors are clipped,
  /// since a rare substructure is hundreds of deviations out.
  [[nodiscard]] std::vector<double> standardized(const input_items& items) const;

  std::vector<double> means;
  /// 0 for a column that is constant.
  std::vector<double> inverse_deviations;
  double median_distance = 1;
  double mean_self = 1;
};

/// The number of rows that all inputs have. Throws `invalid_input` if they differ.
std::size_t count_rows(const std::vector<model_input>& inputs);

}  // namespace sparsewalk::detail
