#pragma once

#include "model/items.hpp"
#include "model/loops.hpp"

namespace sparsewalk::detail {

using item_sets = std::vector<input_items>;

/// The tables from which covariances between two sets of rows are read. No table depends on a
/// target, or on the covariance's parameters.
class pair_tables {
 public:
  /// Solves the kernels, and sets the `selves` of `rows`. Both sets, which may be one, outlive it.
  pair_tables(const any_backend& backend, const model_recipe& recipe, item_sets& rows,
              const item_sets& columns, const model_progress& progress);

  /// Fills the tables of numbers. It comes before any view, and again for other training rows.
  void set_scalings(const std::vector<input_scaling>& scalings);

  /// The covariance between some rows of each set. It lies on `memory`, and has no parameters yet.
  [[nodiscard]] covariance_view view(arena& memory, const row_list& rows,
                                     const row_list& columns) const;

  /// The covariance between a row of the first set and itself, without the noise.
  [[nodiscard]] double prior_variance(const std::vector<double>& parameters, std::size_t row) const;

  [[nodiscard]] const any_backend& backend() const { return memory_; }
  [[nodiscard]] const model_recipe& recipe() const { return recipe_; }
  [[nodiscard]] const double* kernel_values(std::size_t input) const {
    return tables_[input].of(factor_kind::graph);
  }

  /// How many tables an input needs.
  static int count_tables(const model_recipe& recipe, std::size_t input);

 private:
  struct input_tables {
    [[nodiscard]] double* of(factor_kind kind) const { return by_kind[static_cast<int>(kind)]; }

    double* by_kind[6]{};
    double kernel_scale = 1;
    double distance_scale = 1;
    std::vector<double> squared_lengths{};
  };

  void solve_kernel(std::size_t input, input_items& rows, const model_progress& progress);
  table_fill fill_for(std::size_t input, factor_kind kind);

  arena memory_;
  const model_recipe& recipe_;
  const item_sets& rows_;
  const item_sets& columns_;
  std::vector<input_tables> tables_;
};

}  // namespace sparsewalk::detail
