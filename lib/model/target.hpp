#pragma once

// One target's part of a model. It is regressed as one or more *outputs*: a regression's own
// values, or a column of 0 and 1 for each class. Two classes need only the second one's.

#include "model/pair_tables.hpp"

namespace sparsewalk::detail {

struct target_model {
  /// Takes those of `among` that have a value, and standardises the outputs.
  target_model(const model_target& target, const row_list& among);
  target_model() = default;

  [[nodiscard]] std::size_t outputs() const { return classes.size() > 2 ? classes.size() : 1; }
  /// One output of a measured value.
  [[nodiscard]] double standardized(double value, std::size_t output) const;
  /// All of its own rows, output after output.
  [[nodiscard]] std::vector<double> standardized() const;
  /// A class's score, or a regression's value, from a row's standardised outputs.
  [[nodiscard]] double score(const double* of_outputs, std::size_t which) const;

  /// Fits the parameters, and then factors the covariance and calibrates the classes.
  void fit(const pair_tables& tables, const model_progress& progress);

  /// For some rows of the tables' first set.
  [[nodiscard]] prediction predict(const pair_tables& tables, const row_list& chosen) const;
  /// For its own rows.
  [[nodiscard]] prediction leave_one_out() const;

  /// From standardised outputs, row after row, and the variances of their measurements.
  [[nodiscard]] prediction from_outputs(const std::vector<double>& means,
                                        const std::vector<double>& variances) const;
  /// From the outputs that some rows get when they are left out, and those rows' classes.
  void calibrate(const std::vector<double>& means, const std::vector<double>& truths);

  std::string name;
  std::vector<std::string> classes;
  /// Among the model's rows.
  row_list rows;
  std::vector<double> values;
  std::vector<double> offsets;
  double spread = 1;

  /// In the order of `covariance_form`.
  std::vector<double> parameters;
  /// The inverse of the covariance times each output, and that inverse's diagonal.
  std::vector<double> weights;
  std::vector<double> precisions;
  /// A class's logit is its score times the first of these, plus its own among the rest.
  std::vector<double> calibration;
  /// What landmarks' variances are multiplied by, to match the errors on a sample of the rows.
  double variance_scale = 1;
  /// The covariance's Cholesky factor, on the backend.
  const double* factor = nullptr;
  std::shared_ptr<arena> memory;

 private:
  /// Row after row.
  [[nodiscard]] std::vector<double> left_out_outputs() const;
};

/// What a target makes of some rows of the tables' first set, in standardised outputs.
struct posterior {
  /// Without `wants_variances`, those are 0 and `whitened` is null.
  posterior(const target_model& target, const pair_tables& tables, const row_list& chosen,
            bool wants_variances = true);

  arena scratch;
  /// Row after row.
  std::vector<double> means;
  /// Without the noise, and before `variance_scale`.
  std::vector<double> variances;
  /// Each row's covariances with the target's rows, times the inverse of its factor.
  double* whitened = nullptr;
};

/// The covariances between some rows of the tables' two sets, on `memory`. With `noise`, the two
/// lists are equal.
double* covariances_on(arena& memory, const pair_tables& tables,
                       const std::vector<double>& parameters, const row_list& rows,
                       const row_list& columns, std::optional<double> noise = {});

/// A prediction for `count` rows, of which those `at` have `part`'s and the others NaN.
void place_rows(prediction& whole, std::size_t count, const prediction& part, const row_list& at);

}  // namespace sparsewalk::detail
