#pragma once

// Gaussian process regression, as in C. Rasmussen and C. Williams, "Gaussian Processes for Machine
// Learning" (2006). Classes are regressed as 0 and 1, and then calibrated.
//
// A *recipe* says how inputs are compared. Their distinct values are *items*, and *pair tables*
// hold each comparison of all pairs of items, once. Each *target* then fits the few parameters that
// combine those tables into its covariance, by L-BFGS on its marginal likelihood.

#include "model/target.hpp"

namespace sparsewalk::detail {

/// Throws `invalid_input` unless it has so many values, each of which is sound or a gap.
void check_values(const model_target& target, std::size_t rows);
/// The same for a fit, which needs something to learn too.
void check_targets(const std::vector<model_target>& targets, std::size_t rows);

/// The rows whose inputs a model keeps: all that have a target, or its landmarks.
struct training_set {
  training_set(const any_executor& exec, const row_source& source, row_list chosen,
               const std::vector<model_target>& given, const gaussian_process_options& options);
  training_set() = default;

  /// Throws `out_of_memory` if its matrices cannot fit.
  void check_memory() const;
  [[nodiscard]] std::vector<input_scaling> scalings_for(const row_list& chosen) const;

  any_backend backend;
  model_recipe recipe;
  item_sets items;
  std::vector<model_target> targets;
  /// Each row's number among the `given_rows`.
  row_list rows;
  std::size_t given_rows = 0;
};

/// What a model with landmarks knows of all its given rows.
struct streamed_rows {
  std::vector<model_target> targets;
  std::vector<std::uint64_t> keys{};
  std::vector<prediction> left_out{};
};

struct model_state : training_set {
  /// With no target fitted yet, but the kernels are if the options say so.
  model_state(training_set data, const gaussian_process_options& options);
  model_state() = default;

  /// Solves the pairs that it lacks, and fits each target on all its rows.
  void fit_exactly(const model_progress& progress);

  [[nodiscard]] const target_model& target_at(std::size_t number) const {
    if (number >= fitted.size())
      throw invalid_input("there is no target ", number, ": the model has ", fitted.size());
    return fitted[number];
  }
  /// Over the given rows.
  [[nodiscard]] std::vector<model_target> given_targets() const;
  /// New rows go in blocks of this many, which bounds their tables' memory, and the time between
  /// two reports of progress.
  [[nodiscard]] std::size_t block_rows() const {
    return backend.gpu ? std::min<std::size_t>(divide_up(1 << 26, rows.size()), 1 << 14)
                       : std::max<std::size_t>(divide_up(1 << 18, rows.size()), 128);
  }

  std::vector<input_scaling> scalings;
  std::vector<target_model> fitted;
  graph_read_options reading;
  descriptor_toolkit toolkit;
  /// Set if its rows are landmarks.
  std::optional<streamed_rows> streamed;
};

/// The content of a file, whose first line is the `banner` and a version.
std::string model_to_bytes(const model_state& model, std::string_view banner);
std::shared_ptr<const model_state> model_from_bytes(const any_executor& exec,
                                                    std::string_view bytes, std::string_view banner,
                                                    const descriptor_toolkit& descriptors);

/// Sets the hyperparameters of the recipe's kernels, from some of these rows.
void fit_kernels(training_set& data, const row_list& rows, const model_progress& progress);

/// The model's inputs among those given, in its order. Throws `invalid_input` if one is missing or
/// unlike.
std::vector<model_input> matched_inputs(const model_state& model,
                                        const std::vector<model_input>& given);

/// Some rows of matched inputs.
item_sets items_of(const model_state& model, const std::vector<model_input>& inputs,
                   const row_list& rows);

/// The same, and their tables against the training set.
struct query_rows {
  query_rows(const model_state& model, const std::vector<model_input>& inputs,
             const row_list& rows);

  item_sets items;
  pair_tables tables;
  /// All of them, by their places in the tables.
  row_list places;
};

}  // namespace sparsewalk::detail
