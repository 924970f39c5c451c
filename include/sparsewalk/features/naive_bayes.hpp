#pragma once

// Naive Bayes classifiers, as scikit-learn defines them. They work in double precision, and never
// make sparse input dense. Fitting takes time linear in the entries, and predicting that times the
// classes. All calls wait. They throw `invalid_input` for a bad option or a prediction before any
// fit, `invalid_row` for an unknown label, and `invalid_entry` for a value that a model cannot
// take.

#include <vector>

#include "sparsewalk/features/class_statistics.hpp"
#include "sparsewalk/features/labels.hpp"

namespace sparsewalk {

enum class bayes_model { multinomial, bernoulli, complement, gaussian, categorical };

struct naive_bayes_options {
  bayes_model model = bayes_model::multinomial;
  /// Added to every count, in all models but the Gaussian. At 0, a class cannot have a row with a
  /// value that training never showed it.
  double alpha = 1;
  /// Whether the priors are the classes' shares of the weight, or all equal.
  bool fit_prior = true;
  /// One for each class, in place of either. The Gaussian model's sum to 1; others need only
  /// be in proportion. The complement model uses no priors.
  std::vector<double> priors{};
  /// Bernoulli: a feature is present above this.
  double threshold = 0;
  /// Complement: whether each class's weights are scaled to sum to 1.
  bool normalize = false;
  /// Gaussian: this share of the largest variance of a feature is added to every variance.
  double variance_smoothing = 1e-9;
  /// Categorical: every feature has at least this many categories, which are numbered from 0.
  std::size_t min_categories = 1;
  /// Bernoulli: if it is false there is no threshold, and features are from 0 to 1 already.
  bool binarize = true;
  /// One for each feature, in place of `alpha`.
  std::vector<double> alpha_by_feature{};
  /// One for each feature, in place of `min_categories`.
  std::vector<std::size_t> min_categories_by_feature{};
};

/// All that a model knows but its classes, for those who store one.
template <class Space>
struct naive_bayes_state {
  naive_bayes_options options;
  /// For the categorical model, it has a feature for each category of each feature.
  class_totals<Space> totals;
  /// Gaussian: all rows as one class, with no weights.
  class_totals<Space> overall;
  /// Categorical: each feature's first category in `totals`, and then their number.
  std::vector<std::int32_t> first_category;
  std::size_t features;
};

namespace detail {

enum class bayes_table { counts, log_probabilities, means, variances };

template <class Space>
naive_bayes_state<Space> start_bayes(const executor_for<Space>& exec, std::size_t classes,
                                     std::size_t features, const naive_bayes_options& options);
template <class Space>
void check_bayes(const naive_bayes_state<Space>& state, std::size_t classes);
template <class Space>
void change_options(naive_bayes_state<Space>& state, const naive_bayes_options& options);
template <class Real, class Space>
void fit_bayes(naive_bayes_state<Space>& state, const feature_rows<Real>& x,
               span<const std::int32_t, Space> codes, const row_options<Space>& rows);
template <class Space>
std::vector<double> priors_of(const naive_bayes_state<Space>& state);
template <class Space>
double variance_floor_of(const naive_bayes_state<Space>& state);
template <class Space>
matrix<double, Space> table_of(const naive_bayes_state<Space>& state, bayes_table which);
template <class Real, class Space>
matrix<double, Space> score_rows(const naive_bayes_state<Space>& state,
                                 const feature_rows<Real>& x);
template <class Space>
void to_log_probabilities(matrix<double, Space>& table);
template <class Space>
array<std::int32_t, Space> best_classes(const matrix<double, Space>& table);

}  // namespace detail

/// A classifier, in one memory space. It keeps a few numbers for each class and feature.
template <std::integral Label, memory_space Space = host_space>
class naive_bayes {
 public:
  /// A model that has seen nothing. Its classes are the distinct values of `labels`.
  template <labels_of<Label, Space> Labels>
  naive_bayes(const executor_for<Space>& exec, const Labels& labels,
              extent<std::size_t> num_features, const naive_bayes_options& options = {})
      : classes_(unique_labels(exec, labels)),
        state_(detail::start_bayes<Space>(exec, classes_.size(), num_features, options)) {}

  /// One that goes on from stored `classes()` and `state()`. Throws `invalid_input` if they
  /// disagree.
  naive_bayes(array<Label, Space> classes, naive_bayes_state<Space> state)
      : classes_(std::move(classes)), state_(std::move(state)) {
    detail::check_bayes(state_, classes_.size());
  }
  [[nodiscard]] const naive_bayes_state<Space>& state() const& { return state_; }
  [[nodiscard]] naive_bayes_state<Space> state() && { return std::move(state_); }

  /// Learns from more rows, and is then as if it had been fitted on all at once. A batch that is
  /// refused leaves it unchanged.
  template <feature_matrix_in<Space> Matrix, labels_of<Label, Space> Labels>
  void partial_fit(const Matrix& features, const Labels& labels,
                   const row_options<Space>& rows = {}) {
    const auto codes = encode_labels(exec(), labels, classes_, rows.mask);
    detail::fit_bayes(state_, detail::as_feature_rows(exec(), features).view, codes.view(), rows);
  }

  /// The model is then as if it had always had these options. Its counts cannot be made again, so
  /// another model or threshold, or a lower `min_categories`, is refused and changes nothing.
  void set_options(const naive_bayes_options& options) { detail::change_options(state_, options); }

  /// Ascending. They are the columns of scores, and the rows of tables. A temporary gives a copy.
  [[nodiscard]] const array<Label, Space>& classes() const& { return classes_; }
  [[nodiscard]] array<Label, Space> classes() const&& { return copy_to(exec(), classes_); }
  [[nodiscard]] std::size_t num_features() const { return state_.features; }

  /// Each class's total weight, and its prior.
  [[nodiscard]] std::vector<double> class_weights() const {
    return to_vector(state_.totals.weights);
  }
  [[nodiscard]] std::vector<double> priors() const { return detail::priors_of(state_); }

  /// Not Gaussian: the weighted counts, before smoothing. Tables have a column for each feature, or
  /// for each category of each.
  [[nodiscard]] matrix<double, Space> feature_counts() const {
    return detail::table_of(state_, detail::bayes_table::counts);
  }
  /// Not Gaussian: the logarithms of the smoothed shares. The complement model gives its weights.
  [[nodiscard]] matrix<double, Space> feature_log_probabilities() const {
    return detail::table_of(state_, detail::bayes_table::log_probabilities);
  }
  /// Categorical: each feature's first column in the tables, and then their number. Otherwise
  /// empty.
  [[nodiscard]] std::vector<std::int32_t> category_offsets() const { return state_.first_category; }

  /// Gaussian: 0 for a class with no weight.
  [[nodiscard]] matrix<double, Space> means() const {
    return detail::table_of(state_, detail::bayes_table::means);
  }
  /// Gaussian: they include `variance_floor()`.
  [[nodiscard]] matrix<double, Space> variances() const {
    return detail::table_of(state_, detail::bayes_table::variances);
  }
  /// Gaussian: what smoothing adds to every variance.
  [[nodiscard]] double variance_floor() const { return detail::variance_floor_of(state_); }

  /// For each row and class, the logarithm of the prior times the likelihood.
  template <feature_matrix_in<Space> Matrix>
  [[nodiscard]] matrix<double, Space> joint_log_likelihoods(const Matrix& features) const {
    return detail::score_rows(state_, detail::as_feature_rows(exec(), features).view);
  }

  /// The same, scaled so that each row's probabilities sum to 1.
  template <feature_matrix_in<Space> Matrix>
  [[nodiscard]] matrix<double, Space> log_probabilities(const Matrix& features) const {
    auto scores = joint_log_likelihoods(features);
    detail::to_log_probabilities(scores);
    return scores;
  }

  /// The likeliest label of each row; of equally likely ones, the lowest.
  template <feature_matrix_in<Space> Matrix>
  [[nodiscard]] array<Label, Space> predict(const Matrix& features) const {
    return decode_labels(exec(), detail::best_classes(joint_log_likelihoods(features)), classes_);
  }

 private:
  [[nodiscard]] const executor_for<Space>& exec() const { return classes_.executor(); }

  array<Label, Space> classes_;
  naive_bayes_state<Space> state_;
};

template <executor Executor, label_vector Labels, std::integral Features>
naive_bayes(const Executor&, const Labels&, Features, const naive_bayes_options& = {})
    -> naive_bayes<element_of<Labels>, typename Executor::space>;

/// A copy of a model in the executor's memory space.
template <executor Executor, class Label, class Space>
naive_bayes<Label, typename Executor::space> copy_to(const Executor& exec,
                                                     const naive_bayes<Label, Space>& from) {
  const auto& [options, totals, overall, first_category, features] = from.state();
  return {copy_to(exec, from.classes()),
          {options, copy_to(exec, totals), copy_to(exec, overall), first_category, features}};
}

/// A model of these rows, whose classes are the distinct `labels` that the mask keeps.
template <feature_matrix Matrix, labels_in<typename Matrix::space> Labels>
auto fit_naive_bayes(const executor_of<Matrix>& exec, const Matrix& features, const Labels& labels,
                     const naive_bayes_options& options = {},
                     const row_options<typename Matrix::space>& rows = {}) {
  auto classes = unique_labels(exec, labels, rows.mask);
  auto state = detail::start_bayes<typename Matrix::space>(
      exec, classes.size(), detail::shape_of(detail::stored_view(features)).second, options);
  naive_bayes model(std::move(classes), std::move(state));
  model.partial_fit(features, labels, rows);
  return model;
}

/// The same, on the first argument's executor.
template <feature_matrix Matrix, labels_in<typename Matrix::space> Labels>
auto fit_naive_bayes(const Matrix& features, const Labels& labels,
                     const naive_bayes_options& options = {},
                     const row_options<typename Matrix::space>& rows = {}) {
  return fit_naive_bayes(detail::default_executor(features), features, labels, options, rows);
}

}  // namespace sparsewalk
