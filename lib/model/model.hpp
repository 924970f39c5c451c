#pragma once

// Gaussian process regression, as in C. Rasmussen and C. Williams, "Gaussian Processes for Machine
// Learning" (2006). Classes are regressed as 0 and 1, and then calibrated.
//
// A *recipe* says how inputs are compared. Their distinct values are *items*, and *pair tables*
// hold each comparison of all pairs of items, once. Each *target* then fits the few parameters that
// combine those tables into its covariance, by L-BFGS on its marginal likelihood.

#include "model/target.hpp"

namespace sparsewalk::detail {

/// Checked inputs and targets, without the rows that have no target.
struct training_set {
  training_set(const any_executor& exec, const std::vector<model_input>& inputs,
               const std::vector<model_target>& given, const gaussian_process_options& options);
  training_set() = default;

  [[nodiscard]] std::vector<input_scaling> scalings_for(const row_list& chosen) const;

  any_backend backend;
  model_recipe recipe;
  item_sets items;
  std::vector<model_target> targets;
  /// Each row's number among the `given_rows`.
  row_list rows;
  std::size_t given_rows = 0;
};

struct model_state : training_set {
  [[nodiscard]] const target_model& target_at(std::size_t number) const {
    if (number >= fitted.size())
      throw invalid_input("there is no target ", number, ": the model has ", fitted.size());
    return fitted[number];
  }

  std::vector<input_scaling> scalings;
  std::vector<target_model> fitted;
  graph_read_options reading;
  descriptor_toolkit toolkit;
};

/// 0 up to `count`.
row_list all_rows(std::size_t count);

/// Sets the hyperparameters of the recipe's kernels, from some of these rows.
void fit_kernels(training_set& data, const row_list& rows, const model_progress& progress);

/// The model's inputs among those given, in its order. Throws `invalid_input` if one is missing or
/// unlike.
std::vector<model_input> matched_inputs(const model_state& model,
                                        const std::vector<model_input>& given);

/// Some rows of matched inputs, and their tables against the training set.
struct query_rows {
  query_rows(const model_state& model, const std::vector<model_input>& inputs,
             const row_list& rows);

  item_sets items;
  pair_tables tables;
};

}  // namespace sparsewalk::detail
