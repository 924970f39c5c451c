#pragma once

// What the options of a naive Bayes model mean, and which are refused.

#include <numeric>

#include "features/rows.hpp"
#include "sparsewalk/features/naive_bayes.hpp"

namespace sparsewalk::detail {

inline span<const double> alphas_of(const naive_bayes_options& options) {
  if (options.alpha_by_feature.empty()) return {&options.alpha, 1};
  return options.alpha_by_feature;
}

inline std::size_t min_categories_of(const naive_bayes_options& options, std::size_t feature) {
  const auto& each = options.min_categories_by_feature;
  return each.empty() ? options.min_categories : max<std::size_t>(each[feature], 1);
}

inline value_rules rules_of(const naive_bayes_options& options) {
  if (options.model == bayes_model::bernoulli && options.binarize)
    return {.threshold = options.threshold};
  return {.refuses_negative = options.model != bayes_model::gaussian};
}

/// Whether features are degrees of presence, which `fraction_check` must pass.
inline bool takes_fractions(const naive_bayes_options& options) {
  return options.model == bayes_model::bernoulli && !options.binarize;
}

struct fraction_check {
  template <class Real>
  SPARSEWALK_HOST_DEVICE bool operator()(std::size_t column, Real value) const {
    return value_check{true}(column, value) || value > 1;
  }

  static entry_fault fault_of(double value) {
    return value_check{true}(0, value) ? value_check::fault_of(value) : entry_fault::above_one;
  }
};

inline void check_not_negative(const char* name, double value) {
  if (value_check{true}(0, value))
    throw invalid_input(name, " must be finite and not negative, but is ", value);
}

inline void check_options(const naive_bayes_options& options, std::size_t classes,
                          std::size_t features) {
  if (classes == 0 || features == 0 || features > INT32_MAX)
    throw invalid_input("a model needs classes, and from 1 to 2^31 - 1 features, but has ", classes,
                        " and ", features);
  for (const double alpha : alphas_of(options)) check_not_negative("alpha", alpha);
  check_not_negative("variance_smoothing", options.variance_smoothing);
  if (options.min_categories == 0) throw invalid_input("min_categories must be at least 1");
  if (!options.alpha_by_feature.empty())
    check_length("alpha, with one for each feature,", options.alpha_by_feature.size(), features);
  if (!options.min_categories_by_feature.empty())
    check_length("min_categories, with one for each feature,",
                 options.min_categories_by_feature.size(), features);
  if (options.priors.empty()) return;
  check_length("the priors", options.priors.size(), classes);
  for (const double prior : options.priors) check_not_negative("a prior", prior);
  const double total = std::accumulate(options.priors.begin(), options.priors.end(), 0.0);
  if (total == 0 || (options.model == bayes_model::gaussian && std::abs(total - 1) > 1e-5))
    throw invalid_input("the priors must sum to 1, not ", total);
}

/// Refuses options under which the rows so far would have been counted differently.
inline void check_change(const naive_bayes_options& from, const naive_bayes_options& to,
                         std::size_t features) {
  if (from.model != to.model)
    throw invalid_input("the kind of a model cannot change; fit a new one");
  if (rules_of(from).threshold != rules_of(to).threshold)
    throw invalid_input(
        "the threshold to binarize at cannot change, since rows are counted by it; fit a new "
        "model");
  for (std::size_t feature = 0; to.model == bayes_model::categorical && feature < features;
       ++feature) {
    if (min_categories_of(to, feature) < min_categories_of(from, feature))
      throw invalid_input("min_categories can be raised but not lowered; fit a new model");
  }
}

}  // namespace sparsewalk::detail
