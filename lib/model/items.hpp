#pragma once

// An input's rows as distinct *items*, so that equal graphs are described and solved once.

#include "model/recipe.hpp"
#include "model/refinement.hpp"
#include "model/rows.hpp"
#include "runtime/arena.hpp"

namespace sparsewalk::detail {

struct input_items {
  /// Takes some rows of an input.
  static input_items of(const any_backend& backend, const input_recipe& recipe,
                        const model_input& input, const row_list& rows,
                        const descriptor_toolkit& toolkit, const model_progress& progress);

  /// Some rows, each as an item of its own.
  [[nodiscard]] input_items repeated(const any_backend& backend, const input_recipe& recipe,
                                     const row_list& rows) const;

  /// Its rows and then the others, with no item in common.
  [[nodiscard]] input_items followed_by(const any_backend& backend, const input_recipe& recipe,
                                        const input_items& later) const;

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
  /// The kernel among its first graphs, as a packed triangle. An exact model keeps it for updates.
  std::vector<double> solved_pairs;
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

/// A hash of each row's inputs.
std::vector<std::uint64_t> row_keys(const host_executor& exec, const model_recipe& recipe,
                                    const std::vector<input_items>& items);

}  // namespace sparsewalk::detail
